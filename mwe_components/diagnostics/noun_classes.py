"""Broad semantic classes of nouns: WordNet's, or clusters of word vectors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, bounds_of
from ..arrays.sparse import cross_count
from ..semantics.embedding import clusters
from ..semantics.vectors import WordVectors
from .incongruence import semantic_incongruence

# A single clustering is unstable, so each noun belongs equally to a cluster of each of these.
_CLUSTERS = (16, 24, 32, 48, 64)
_NOUNS_PER_CLUSTER = 10


@dataclass(frozen=True, eq=False)
class NounClasses:
    """English nouns take WordNet's classes, and others are clustered by their vectors."""

    vectors: WordVectors
    lang: str

    def incongruence(
        self, lemmas: pa.Array, table: csr_array, verbs: Ints, objects: Ints
    ) -> Floats:
        """Score the cells `[verbs, objects]` of a table that counts pairs of `lemmas`."""
        used = np.unique(table.indices)
        nouns = pd.Index(lemmas.take(used).to_pylist())
        senses = _wordnet() if self.lang == "en" else self._clustered(nouns)
        rows = np.append(used.astype(np.int64), -1)[nouns.get_indexer(pd.Index(senses["noun"]))]
        shares = senses["weight"] / senses.groupby("noun")["weight"].transform("sum")
        columns = senses["class"].to_numpy()
        shape = len(lemmas), columns.max(initial=0) + 1
        classes = cross_count(rows, columns, shares.to_numpy(), shape)
        return semantic_incongruence(table, verbs, objects, classes)

    def _clustered(self, nouns: pd.Index) -> pd.DataFrame:
        lemmas = pd.Index(self.vectors.lemmas)
        rows = np.flatnonzero(lemmas.isin(nouns) & self.vectors.vectors.any(axis=1))
        counts = np.unique(np.minimum(_CLUSTERS, len(rows) // _NOUNS_PER_CLUSTER))
        counts = counts[counts > 1]
        found = [clusters(self.vectors.vectors[rows], count) for count in counts]
        numbered = np.reshape(found, (len(counts), len(rows))) + bounds_of(counts)[:-1, None]
        columns = {
            "noun": np.tile(lemmas[rows], len(counts)),
            "class": numbered.ravel().astype(int),
        }
        return pd.DataFrame(columns).assign(weight=1)


def _wordnet() -> pd.DataFrame:
    path = Path(__file__).parents[1] / "data" / "wordnet-nouns.tsv.gz"
    return pd.read_csv(path, sep="\t", names=["noun", "class", "weight"], na_filter=False)
