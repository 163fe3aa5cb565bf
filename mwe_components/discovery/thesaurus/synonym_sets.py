"""Synonym sets, plain and extended."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, eye_array, vstack

from ...arrays import Bools, Ints
from ...arrays.arrow import places_in
from ...arrays.sparse import cell_rows, cross_count
from .clustering import complete_link
from .substitutability import Sets

WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")


class Sense(NamedTuple):
    """Folded synonyms of a headword or, without one, of each other. The class may be unknown."""

    synonyms: Sequence[str]
    headword: str | None = None
    word_class: str = ""


@dataclass(frozen=True, eq=False)
class Thesaurus:
    """Senses of words in alphabetical order. `heads` and `members` are senses × words."""

    name: str
    words: pa.Array
    heads: csr_array
    members: csr_array
    classes: Ints  # each sense's place in WORD_CLASSES, or −1

    @classmethod
    def of(cls, name: str, senses: Iterable[Sense]) -> "Thesaurus":
        """Index senses."""
        senses, kind = list(senses), pa.list_(pa.large_string())
        heads = [s.synonyms if s.headword is None else [s.headword] for s in senses]
        members = pa.array([sense.synonyms for sense in senses], kind)
        classes = pa.array([sense.word_class for sense in senses], pa.large_string())
        return cls.of_lists(name, pa.array(heads, kind), members, classes)

    @classmethod
    def of_lists(
        cls, name: str, heads: pa.Array, members: pa.Array, classes: pa.Array
    ) -> "Thesaurus":
        """Index senses that are given as columns. Entries of several words are left out."""
        lists = heads, members
        words = pa.concat_arrays([each.flatten() for each in lists]).unique().sort()
        words = words.filter(pc.match_substring_regex(words, r"^\S*[\pL\pN]\S*$"))
        tables = [
            cross_count(
                each.value_parent_indices().to_numpy(),
                places_in(each.flatten(), words),
                True,
                (len(classes), len(words)),
            )
            for each in lists
        ]
        return cls(name, words, tables[0], tables[1], places_in(classes, pa.array(WORD_CLASSES)))

    def synonyms(self, classes: Collection[str] = WORD_CLASSES) -> csr_array:
        """Return words × words: each headword with itself and its synonyms in these classes."""
        wanted = [-1, *(WORD_CLASSES.index(word_class) for word_class in classes)]
        senses = np.flatnonzero(np.isin(self.classes, wanted))
        links = (self.heads[senses].T @ self.members[senses]).tocsr()
        itself = eye_array(len(self.words), dtype=bool, format="csr")
        links = links > itself  # a word alone is no headword
        return links + itself.multiply(np.diff(links.indptr)[:, None] > 0).tocsr()

    def sets(
        self, lemmas: pa.Array, classes: Collection[str], fixed: Bools, extended: bool = False
    ) -> Sets:
        """Give each lemma its set. A `fixed` lemma neither has a synonym nor is one."""
        synonyms = self.synonyms(classes)
        clusters: Ints = np.arange(len(self.words))
        is_headword = np.diff(synonyms.indptr) > 0
        if extended:
            clusters = complete_link(synonyms.astype(np.int32))
        size, places = len(lemmas), places_in(self.words, lemmas)
        known = places >= 0
        # Synonyms that are not among the lemmas get columns after them, since they add to |Ω|.
        columns = np.where(known, np.where(fixed[places], -1, places), size + np.cumsum(~known) - 1)
        shape = len(self.words), size + int((~known).sum())
        joined = cross_count(clusters[cell_rows(synonyms)], columns[synonyms.indices], True, shape)
        own = np.arange(size)
        headwords = np.flatnonzero(known & is_headword & (columns >= 0))
        own[places[headwords]] = size + clusters[headwords]
        members = vstack([eye_array(size, shape[1], dtype=bool, format="csr"), joined], "csr")
        return Sets(members[:, :size], np.diff(members.indptr), own)
