"""Choosing a thesaurus, and scoring two-word candidates against their rivals."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Bools, bounds_of
from ..corpus.store import Corpus
from ..errors import MweError
from ..matching.lexicon import stop_words
from ..matching.pairs import Pattern
from ..semantics.embedding import nearest
from ..semantics.vectors import WordVectors, vectors_for
from ..sparse import cells_of
from ..workers import Workers
from .counts import LemmaPairs
from .streams import among, spell
from .substitutability import Rivals, Sets, compare, m_s
from .thesaurus import WORD_CLASSES, Sense, Thesaurus
from .thesaurus_files import read_thesaurus, wordnet

logger = logging.getLogger(__name__)

_NEIGHBOURS = 10
_RIVALS_SHOWN = 3
# A thesaurus that knows a smaller share of the candidates' words is probably for another language.
_LEAST_KNOWN = 0.1


def load_thesaurus(name: str | None, encoding: str | None) -> Thesaurus | None:
    """Read the thesaurus that a user named, if it is a file, before any long work."""
    if name in (None, "none", "corpus", "wordnet"):
        return None
    if not Path(name).is_file():
        raise MweError(f"{name}: there is no such thesaurus. Name a file, corpus, wordnet or none.")
    return read_thesaurus(Path(name), encoding)


def thesaurus_for(corpus: Corpus, name: str | None, workers: Workers) -> Thesaurus | None:
    """Return the thesaurus that is not a user's file: by default WordNet's, for English."""
    if name == "corpus":
        return distributional(vectors_for(corpus, None, workers), corpus.lang)
    return wordnet() if name == "wordnet" or (name is None and corpus.lang == "en") else None


def distributional(vectors: WordVectors, lang: str, neighbours: int = _NEIGHBOURS) -> Thesaurus:
    """Take each content word's nearest neighbours for its synonyms."""
    rows = [row for row, lemma in enumerate(vectors.lemmas) if lemma not in stop_words(lang)]
    lemmas = [vectors.lemmas[row] for row in rows]
    found = zip(lemmas, nearest(vectors.vectors[rows], neighbours).tolist(), strict=True)
    senses = (Sense([lemmas[row] for row in near if row >= 0], lemma) for lemma, near in found)
    return Thesaurus.of("corpus", senses)


@dataclass(frozen=True, eq=False)
class Substitution:
    """The columns of one pattern's two-word candidates, and what the thesaurus knew of them."""

    columns: dict[str, Any]
    covered: Bools  # for each candidate: has it a synonym in either slot?
    known: Bools  # for each distinct word in a slot that could have synonyms: has it any?

    @classmethod
    def of(
        cls,
        pairs: LemmaPairs,
        pattern: Pattern | None,
        thesaurus: Thesaurus,
        lang: str,
        workers: Workers,
    ) -> "Substitution":
        """Score candidates. Without a pattern to give their word classes, all senses count."""
        if pattern is None:
            slots = [_Slot(WORD_CLASSES, among(pairs.lemmas, stop_words(lang)))] * 2
        else:
            slots = [_Slot.of(tags, len(pairs.lemmas)) for tags in (pattern.first, pattern.second)]
        extended, plain = workers.map(partial(_score, pairs, thesaurus, slots), [True, False])
        return cls(plain.columns | extended.columns, plain.covered, plain.known)


def coverage(
    thesaurus: Thesaurus | None, found: Sequence[Substitution], lang: str
) -> dict[str, Any] | None:
    """Record how much of the list a thesaurus covers, and warn if that is next to nothing."""
    if thesaurus is None:
        return None
    known, words = sum(int(s.known.sum()) for s in found), sum(len(s.known) for s in found)
    if known < _LEAST_KNOWN * words:
        cause = f"Is it in the corpus's language, and is that {lang} (--lang)?"
        if thesaurus.name == "corpus":
            cause = "The corpus is too small to give one."
        logger.warning(
            f"The thesaurus {thesaurus.name} has synonyms for only {known:,} of the candidates' "
            f"{words:,} words. {cause}"
        )
    return {
        "name": thesaurus.name,
        "candidates": sum(len(each.covered) for each in found),
        "covered": sum(int(each.covered.sum()) for each in found),
        "scored": sum(int(np.isfinite(each.columns["m_z"]).sum()) for each in found),
    }


@dataclass(frozen=True, eq=False)
class _Slot:
    """The word classes of one of a pair's places, and the lemmas that have no synonyms there."""

    classes: Sequence[str]
    fixed: Bools

    @classmethod
    def of(cls, tags: Sequence[str], size: int) -> "_Slot":
        """A slot that admits a closed class, as a particle's does, holds function words."""
        closed = not {*tags} <= {*WORD_CLASSES, "PROPN"}
        classes = [tag for tag in tags if tag in WORD_CLASSES]
        return cls(classes, np.full(size, closed or not classes))


def _score(
    pairs: LemmaPairs, thesaurus: Thesaurus, slots: Sequence[_Slot], extended: bool
) -> Substitution:
    made = {
        slot: thesaurus.sets(pairs.lemmas, slot.classes, slot.fixed, extended) for slot in {*slots}
    }
    sets: tuple[Sets, Sets] = made[slots[0]], made[slots[1]]
    cells = pairs.table, pairs.first, pairs.second
    has_synonyms = [each.sizes[each.of] > 1 for each in sets]
    covered = has_synonyms[0][pairs.first] | has_synonyms[1][pairs.second]
    known = [
        has[np.unique(words[~slot.fixed[words]])]
        for has, words, slot in zip(has_synonyms, cells[1:], slots, strict=True)
    ]
    z, rivals = compare(*cells, sets, 0 if extended else _RIVALS_SHOWN)
    columns: dict[str, Any] = {"m_ze": z}
    if not extended:
        s = np.where(np.isnan(z), np.nan, m_s(cells_of(*cells), rivals))
        columns = {"m_s": s, "m_z": z, "rivals": _describe(rivals, pairs)}
    return Substitution(columns, covered, np.concatenate(known))


def _describe(rivals: Rivals, pairs: LemmaPairs) -> pa.Array:
    """List each candidate's rivals, as in "powerful tea (3); potent tea (1)"."""
    text = partial(pa.scalar, type=pa.large_string())
    phrases = spell(pairs.lemmas, np.column_stack([rivals.first, rivals.second]))
    counts = pa.array(rivals.counts).cast(pa.large_string())
    entries = pc.binary_join_element_wise(phrases, text(" ("), counts, text(")"), text(""))
    sizes = np.bincount(rivals.candidates, minlength=len(pairs.first))
    lists = pa.LargeListArray.from_arrays(bounds_of(sizes), entries, mask=pa.array(sizes == 0))
    return pc.binary_join(lists, text("; "))
