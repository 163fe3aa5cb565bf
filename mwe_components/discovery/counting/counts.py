"""What counting hands to ranking."""

from dataclasses import dataclass

import pyarrow as pa
from scipy.sparse import csr_array

from ...arrays import Floats, Ints
from ..association import Contingency


@dataclass(frozen=True, eq=False)
class LemmaPairs:
    """Two-word candidates as cells `[first, second]` of the table of all their pattern's pairs."""

    lemmas: pa.Array
    table: csr_array
    first: Ints
    second: Ints
    fixedness: Floats


@dataclass(frozen=True, eq=False)
class Counts:
    """The candidates of one pattern and length, in alphabetical order.

    `words` has a row of word numbers for each. `neighbours` counts the words before and the words
    after each, with a last column for boundaries.
    """

    pattern: str
    words: Ints
    sums: dict[str, Ints]
    table: Contingency
    neighbours: list[csr_array]
    pairs: LemmaPairs | None = None
