"""A column of strings, coded so that work is done once per distinct string."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Bools, Ints, bounds_of


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. The values are distinct."""

    codes: Ints
    values: Sequence[str]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        """Code a sequence of strings."""
        index: dict[str, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(index.__getitem__, strings), np.int32), list(index))

    @classmethod
    def of_keys(cls, keys: Ints, name: Callable[[int], str]) -> "Column":
        """Code integer keys, such as spaCy's hashes, that each name a different string."""
        codes, distinct = pd.factorize(keys)
        return cls(codes.astype(np.int32), list(map(name, distinct.tolist())))

    @classmethod
    def of_arrow(cls, strings: pa.Array) -> "Column":
        """Code an Arrow string array."""
        coded = strings.dictionary_encode()
        return cls(coded.indices.to_numpy(), coded.dictionary.to_pylist())

    @classmethod
    def filled(cls, value: str, size: int) -> "Column":
        """Repeat one string."""
        return cls(np.zeros(size, np.int32), [value])

    @classmethod
    def concat(cls, columns: Sequence["Column"]) -> "Column":
        """Join columns end to end."""
        merged = cls.of(chain.from_iterable(column.values for column in columns))
        offsets = bounds_of([len(column.values) for column in columns])
        parts = [merged.codes[at:][part.codes] for at, part in zip(offsets, columns, strict=False)]
        return cls(np.concatenate(parts), merged.values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Column":
        return Column(self.codes[rows], self.values)

    def take(self, rows: Ints) -> "Column":
        """Select rows by number, which for many is quicker than indexing."""
        return Column(self.codes.take(rows), self.values)

    def map(self, function: Callable[[str], str]) -> "Column":
        """Replace each string by `function(string)`."""
        return Column.of(map(function, self.values)).take(self.codes)

    def replace(self, old: str, new: str) -> "Column":
        """Write one string as another."""
        return (
            self.map(lambda value: new if value == old else value) if old in self.values else self
        )

    def put(self, rows: Bools, others: "Column") -> "Column":
        """Fill these rows from another column, which has a row for each."""
        joined = Column.concat([self, others])
        codes = joined.codes[: len(self)]
        codes[rows] = joined.codes[len(self) :]
        return Column(codes, joined.values)

    def measure(self, function: Callable[[str], Any], dtype: type = bool) -> Any:
        """Return `function(string)` for each row, as an array."""
        return np.fromiter(map(function, self.values), dtype, len(self.values)).take(self.codes)

    def look_up(self, numbers: Mapping[str, int]) -> Ints:
        """Return each row's number, or -1 where it has none."""
        found = map(numbers.get, self.values, repeat(-1))
        return np.fromiter(found, np.int64, len(self.values)).take(self.codes)

    def isin(self, strings: Collection[str]) -> Bools:
        """Tell which rows hold one of these strings."""
        return self.measure(strings.__contains__)

    def compact(self) -> "Column":
        """Drop the values that no row holds."""
        return Column.of_keys(self.codes, self.values.__getitem__)

    def to_series(self) -> pd.Series:
        """Return the rows as a column for a DataFrame."""
        return pd.Series(self.to_list(), dtype="str")

    def to_arrow(self) -> pa.Array:
        """Return the rows as an Arrow array."""
        return pa.array(self.values, pa.large_string()).take(self.codes)

    def to_list(self) -> list[str]:
        """Return the rows as strings."""
        return list(map(self.values.__getitem__, self.codes.tolist()))


class LazyColumns(Mapping[str, Column]):
    """Columns that are made on first use, since most passes need only one or two."""

    def __init__(self, makers: Mapping[str, Callable[[], Column]]) -> None:
        self._makers = makers
        self._made: dict[str, Column] = {}

    def __getitem__(self, key: str) -> Column:
        if key not in self._made:
            self._made[key] = self._makers[key]()
        return self._made[key]

    def __contains__(self, key: object) -> bool:
        return key in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
