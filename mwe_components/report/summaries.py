"""Each traced expression's rows, gathered from the tables for sentences and charts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..corpus.dates.periods import Periods
from ..usage.verdict.criteria import CHANGES, DIFFER

_ONSETS = ("onset_low", "onset", "onset_high")


@dataclass(frozen=True, eq=False)
class Summary:
    """An expression's verdict, its usages, and arrays of shape (usages, attested periods).

    `verdict` and each of `usages` is a table's row without its empty cells. Places in time count
    periods from the first, so that period 3 runs from 3.0 to 4.0.
    """

    verdict: dict[str, Any]
    usages: list[dict[str, Any]]
    periods: Periods
    attested: Ints
    counts: Floats
    shares: Floats
    low: Floats
    high: Floats
    per_million: Floats

    @property
    def expression(self) -> str:
        return self.verdict["expression"]

    @property
    def title(self) -> str:
        """The expression as it was named, or after a scan as the corpus writes it."""
        return self.verdict.get("form", self.expression)

    @property
    def is_flagged(self) -> bool:
        return self.verdict["verdict"] in CHANGES

    @property
    def groups_differ(self) -> bool:
        return self.verdict.get("groups") == DIFFER

    @property
    def changed(self) -> int | None:
        """The place among `usages` of the one that emerged, faded or gained ground."""
        names = [usage["usage"] for usage in self.usages]
        return names.index(self.verdict["usage"]) if "usage" in self.verdict else None

    @property
    def onset(self) -> list[float] | None:
        """The earliest, likeliest and latest place of the onset."""
        if "onset" not in self.verdict:
            return None
        ticks = self.periods.ticks([self.verdict[name] for name in _ONSETS])
        return ((ticks + np.array([0, 0.5, 1])) / self.periods.length).tolist()

    @property
    def frequency(self) -> tuple[str, Floats]:
        """A unit, and each usage's frequency in it. A corpus of snippets has only counts."""
        if np.isnan(self.per_million).all():
            return "Occurrences", self.counts
        return "Per million words", np.nan_to_num(self.per_million, posinf=0)

    def label(self, usage: int) -> str:
        """Name a usage in running text."""
        name = self.usages[usage]["usage"]
        return f"usage {name}" if name.isdecimal() else f"“{name}”"

    def words(self, usage: int) -> list[str]:
        """List the words that set a usage apart, with `_` for the expression."""
        return [word for word in self.usages[usage].get("words", "").split(", ") if word]


def summaries_of(tables: Mapping[str, pd.DataFrame], record: Mapping[str, Any]) -> list[Summary]:
    """Gather a summary for each row of the verdicts."""
    periods, timeline = Periods(**record["periods"]), tables["timeline"]
    usages: dict[str, list[dict[str, Any]]] = {}
    for row in filled_rows(tables["usages"]):
        usages.setdefault(row["expression"], []).append(row)
    timeline_rows = timeline.groupby("expression", sort=False).indices
    places, names = periods.of(timeline["period"].tolist()), timeline["usage"].to_numpy(object)
    columns = ["count", "share", "share_low", "share_high", "per_million"]
    values = timeline[columns].astype(float).to_numpy()
    summaries = []
    for verdict in filled_rows(tables["verdicts"]):
        rows, own = timeline_rows[verdict["expression"]], usages[verdict["expression"]]
        numbers = {usage["usage"]: number for number, usage in enumerate(own)}
        attested, column = np.unique(places[rows], return_inverse=True)
        grids = np.zeros((len(columns), len(own), len(attested)))
        grids[:, [numbers[name] for name in names[rows]], column] = values[rows].T
        summaries.append(Summary(verdict, own, periods, attested, *grids))
    return summaries


def filled_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """List a table's rows without their empty cells, which differ in memory and in files."""
    return [
        {name: cell for name, cell in row.items() if not pd.isna(cell) and cell != ""}
        for row in table.to_dict("records")
    ]


def axis_ticks(periods: Periods, most: int = 8) -> list[tuple[float, str]]:
    """Choose the places and labels of a time axis: round years, or else starts of periods."""
    span = periods.count * periods.length
    if periods.unit == "Y":
        steps = (size * 10**power for power in range(6) for size in (1, 2, 5))
        step = next(step for step in steps if span <= step * most)
        ticks = range(-int(periods.start) % step, span, step)
    else:
        ticks = range(0, span, periods.length * -(-periods.count // max(most - 2, 1)))
    return [(tick / periods.length, periods.date_of(tick)) for tick in ticks]
