"""The results of counting, which ranking reads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, run_starts
from ...arrays.sparse import cell_rows
from ..association import Contingency
from .survey import Survey


@dataclass(frozen=True, eq=False)
class LemmaPairs:
    """Two-word candidates as cells `[first, second]` of the table of all their pattern's pairs."""

    lemmas: pa.Array
    table: csr_array
    first: Ints
    second: Ints
    fixedness: Floats


@dataclass(frozen=True, eq=False)
class FormPairs:
    """All of a pattern's pairs by their inflected forms, and each form's lemma in each slot."""

    table: csr_array
    lemmas: tuple[Ints, Ints]

    def commonest(self, first: Ints, second: Ints) -> Ints:
        """Return a row of two forms for each pair of lemmas, or of −1 if it has none."""
        table, size = self.table, self.table.shape[0]
        wanted, distinct = pd.factorize(first.astype(np.int64) * size + second)
        rows = cell_rows(table)
        keys = self.lemmas[0].take(rows) * size + self.lemmas[1].take(table.indices)
        owners = pd.Index(distinct).get_indexer(keys)
        cells = np.flatnonzero(owners >= 0)
        cells = cells[np.lexsort((-table.data[cells], owners[cells]))]
        cells = cells[run_starts(owners[cells])]
        forms = np.full((len(distinct), 2), -1)
        forms[owners[cells]] = np.column_stack([rows[cells], table.indices[cells]])
        return forms[wanted]


@dataclass(frozen=True, eq=False)
class Counts:
    """The candidates of one pattern and length, in alphabetical order.

    `words` has a row of word numbers for each. Only those of two words have `pairs` and `forms`.
    """

    pattern: str
    words: Ints
    table: Contingency
    survey: Survey
    pairs: LemmaPairs | None = None
    forms: FormPairs | None = None
