"""Dividing time into periods of equal length."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Ints
from ...errors import MweError

# NumPy's unit for an ISO date of each length, coarsest first.
_UNITS = {4: "Y", 7: "M", 10: "D"}
_NAMES = {"Y": "year", "M": "month", "D": "day"}
_ROUND_LENGTHS = {"D": [1, 7, 14], "M": [1, 3, 6], "Y": [1, 2, 3, 5, 10, 20, 25, 50, 100, 500]}
_MOST_PERIODS = 30  # by default
_LIMIT = 20_000


@dataclass(frozen=True)
class Periods:
    """`count` periods of `length` years, months or days (`unit`), from the ISO date `start`.

    A corpus that is not `dated` has one period, whose start means nothing.
    """

    start: str
    length: int
    unit: str
    count: int
    dated: bool = True

    @classmethod
    def timeless(cls) -> "Periods":
        """Return the one period of a corpus without dates."""
        return cls("1970", 1, "Y", 1, dated=False)

    @classmethod
    def covering(cls, dates: Collection[str], period: str | None = None) -> "Periods":
        """Cover these dates with periods such as `3y`, or else with round ones that suit them."""
        coarsest = min(dates, key=len)
        units = list(_UNITS.values())[: list(_UNITS).index(len(coarsest)) + 1]
        if period is None:
            for unit in reversed(units):
                for length in _ROUND_LENGTHS[unit]:
                    periods = cls._spanning(dates, length, unit, round_start=unit != "D")
                    if periods.count <= _MOST_PERIODS:
                        return periods
            return periods
        match = re.fullmatch(r"([1-9][0-9]{0,4}) ?([ymd]?)", period.strip().lower())
        if match is None:
            raise MweError(f"period must be a length such as 3y, 6m or 7d, not {period!r}.")
        unit = match[2].upper() or "Y"
        if unit not in units:
            raise MweError(
                f"Periods of {period} need dates to the {_NAMES[unit]}, but one is {coarsest}. "
                f"Use periods of whole {_NAMES[units[-1]]}s."
            )
        periods = cls._spanning(dates, int(match[1]), unit, round_start=False)
        if periods.count > _LIMIT:
            raise MweError(
                f"Periods of {period} would make {periods.count:,} from {min(dates)} to "
                f"{max(dates)}, and the limit is {_LIMIT:,}. Choose longer ones."
            )
        return periods

    @classmethod
    def _spanning(
        cls, dates: Collection[str], length: int, unit: str, *, round_start: bool
    ) -> "Periods":
        first, last = _ticks([min(dates), max(dates)], unit).tolist()
        if round_start:
            first -= (first + (1970 if unit == "Y" else 0)) % length
        start = str(np.array(first, f"datetime64[{unit}]"))
        return cls(start, length, unit, (last - first) // length + 1)

    def ticks(self, dates: ArrayLike) -> Ints:
        """Give each date as a tick: the whole years, months or days (`unit`) since the start."""
        return _ticks(dates, self.unit) - _ticks([self.start], self.unit)

    def date_of(self, tick: int) -> str:
        """Invert `ticks`."""
        return str(np.array(_ticks(self.start, self.unit) + tick, f"datetime64[{self.unit}]"))

    def of(self, dates: ArrayLike) -> Ints:
        """Return each date's period, or the nearest one for a date outside them."""
        return np.clip(self.ticks(dates) // self.length, 0, self.count - 1)

    @property
    def names(self) -> list[str]:
        """The ISO date on which each period starts."""
        if not self.dated:
            return [""]
        return [self.date_of(period * self.length) for period in range(self.count)]


def _ticks(dates: ArrayLike, unit: str) -> Ints:
    """Count whole units from 1970."""
    return np.array(dates, "datetime64[D]").astype(f"datetime64[{unit}]").astype(np.int64)
