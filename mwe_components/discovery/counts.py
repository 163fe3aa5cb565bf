"""What counting hands to ranking."""

from dataclasses import dataclass

import pyarrow as pa

from ..arrays import Ints
from .association import Contingency


@dataclass(frozen=True, eq=False)
class Counts:
    """The candidates of one pattern and length, in alphabetical order."""

    pattern: str
    expressions: pa.Array
    length: int
    sums: dict[str, Ints]
    table: Contingency
