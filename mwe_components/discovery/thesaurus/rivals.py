"""Scoring two-word candidates against their rivals."""

import logging
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from operator import add
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats
from ...arrays.arrow import among, flags, list_with_counts
from ...arrays.sparse import cells_of
from ...matching.lexicon import stop_words
from ...matching.patterns import NGRAM, Pattern
from ...parallel.workers import Workers
from ..counting.counts import Counts, LemmaPairs
from ..counting.streams import join_words
from .substitutability import Rivals, Sets, compare, m_s
from .synonym_sets import WORD_CLASSES, Thesaurus

logger = logging.getLogger(__name__)

_RIVALS_SHOWN = 3
# A thesaurus that knows a smaller share of the candidates' words is probably for another language.
_LEAST_KNOWN = 0.1


@dataclass(frozen=True)
class Coverage:
    """How many two-word candidates, and how many of their words, a thesaurus has synonyms for."""

    candidates: int = 0
    covered: int = 0  # with a synonym in either slot
    scored: int = 0
    words: int = 0  # distinct ones, in slots that could have synonyms
    known: int = 0  # those that have any

    def __add__(self, other: "Coverage") -> "Coverage":
        return Coverage(*map(add, astuple(self), astuple(other)))

    def record(self, name: str, lang: str) -> dict[str, Any]:
        """Describe the coverage for the run's record, and warn if it is very low."""
        if self.known < _LEAST_KNOWN * self.words:
            cause = f"Is it in the corpus's language, and is that {lang} (--lang)?"
            if name == "corpus":
                cause = "The corpus is too small to give one."
            logger.warning(
                f"The thesaurus {name} has synonyms for only {self.known:,} of the candidates' "
                f"{self.words:,} words. {cause}"
            )
        counts = {"candidates": self.candidates, "covered": self.covered, "scored": self.scored}
        return {"name": name, **counts}


def substitute(
    pairs: LemmaPairs, pattern: Pattern | None, thesaurus: Thesaurus, lang: str, workers: Workers
) -> tuple[dict[str, Any], Coverage]:
    """Return the candidates' columns, with `rivals` still as numbers.

    Without a pattern to give word classes, all senses count.
    """
    if pattern is None:
        slots = [_Slot(WORD_CLASSES, among(pairs.lemmas, stop_words(lang)))] * 2
    else:
        slots = [_Slot.of(tags, len(pairs.lemmas)) for tags in (pattern.first, pattern.second)]
    score = partial(_score, pairs, thesaurus, slots)
    (plain, coverage), (extended, _) = workers.map(score, [False, True])
    return plain | extended, coverage


@dataclass(frozen=True, eq=False)
class _Slot:
    """The word classes of one of a pair's places, and the lemmas that have no synonyms there."""

    classes: Sequence[str]
    fixed: Bools

    @classmethod
    def of(cls, tags: Sequence[str], size: int) -> "_Slot":
        """Describe a slot. If it admits a closed class, such as particles, it has no synonyms."""
        closed = not {*tags} <= {*WORD_CLASSES, "PROPN"}
        classes = [tag for tag in tags if tag in WORD_CLASSES]
        return cls(classes, np.full(size, closed or not classes))


def _score(
    pairs: LemmaPairs, thesaurus: Thesaurus, slots: Sequence[_Slot], extended: bool
) -> tuple[dict[str, Any], Coverage]:
    made = {
        slot: thesaurus.sets(pairs.lemmas, slot.classes, slot.fixed, extended) for slot in {*slots}
    }
    sets: tuple[Sets, Sets] = made[slots[0]], made[slots[1]]
    cells = pairs.table, pairs.first, pairs.second
    if extended:
        return {"m_ze": compare(*cells, sets)[0]}, Coverage()
    z, rivals = compare(*cells, sets, _RIVALS_SHOWN)
    s = np.where(np.isnan(z), np.nan, m_s(cells_of(*cells), rivals))
    columns = {"m_s": s, "m_z": z, "rivals": rivals}
    return columns, _coverage(pairs, sets, slots, z)


def _coverage(
    pairs: LemmaPairs, sets: Sequence[Sets], slots: Sequence[_Slot], z: Floats
) -> Coverage:
    has_synonyms = [each.sizes[each.of] > 1 for each in sets]
    covered = has_synonyms[0][pairs.first] | has_synonyms[1][pairs.second]
    known = np.concatenate(
        [
            has[np.unique(words[~slot.fixed[words]])]
            for has, words, slot in zip(
                has_synonyms, (pairs.first, pairs.second), slots, strict=True
            )
        ]
    )
    counts = len(z), covered.sum(), np.isfinite(z).sum(), len(known), known.sum()
    return Coverage(*map(int, counts))


def describe_rivals(rivals: Rivals, counts: Counts, forms: pa.Array, words: pa.Array) -> pa.Array:
    """List each candidate's rivals in their commonest forms, as in "big cats (3); huge cat (1)".

    `forms` has the candidates' written forms, and `words` is the corpus's vocabulary.
    """
    assert counts.forms is not None and counts.pairs is not None
    lemmas, keys = counts.pairs.lemmas, rivals.first * np.int64(len(words)) + rivals.second
    kinds, distinct = pd.factorize(keys)
    pairs = np.column_stack(np.divmod(distinct, len(words)))
    inflected = counts.forms.commonest(*pairs.T)
    if counts.pattern != NGRAM:  # a span's first part may be several words, which have no one form
        inflected[flags(pc.match_substring(lemmas.take(pairs[:, 0]), " "))] = -1
    unknown = inflected[:, 0] < 0
    phrases = pc.if_else(unknown, join_words(lemmas, pairs), join_words(words, inflected.clip(0)))
    if counts.pattern == NGRAM:  # a rival that is a candidate is shown with its capitals
        own = pd.Index(counts.words[:, 0] * np.int64(len(words)) + counts.words[:, 1])
        rows = own.get_indexer(inflected[:, 0] * len(words) + inflected[:, 1])
        phrases = pc.coalesce(forms.take(pa.array(rows, mask=rows < 0)), phrases)
    return list_with_counts(phrases.take(kinds), rivals.counts, rivals.candidates, len(forms))
