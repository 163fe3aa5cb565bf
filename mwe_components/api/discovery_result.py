"""What discovery returns."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..discovery.keyness import keyness_table
from ..discovery.top_candidates import top_candidates
from ..discovery.trends.table import COLUMNS as TREND_COLUMNS
from ..errors import MweError
from ..output.csv_files import write_csv
from ..output.records import read_record, staged
from ..output.row_selection import select_rows
from ..output.saved_tables import describe_tables, read_saved

# Matplotlib is slow to import, so the methods that draw do that themselves.
if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _names(record: dict[str, Any]) -> list[str]:
    """List the tables. Only a dated corpus has trends, and only groups have keyness."""
    optional = {"trends": record.get("trends_tested"), "keyness": record["settings"].get("by")}
    optional["reasons"] = record.get("explained")  # results of 0.1 have none
    return ["candidates", "examples", *(n for n, given in optional.items() if given is not None)]


@dataclass(frozen=True, eq=False)
class Discovery:
    """Ranked candidates, with their trends and keyness, and a record of how they were made.

    The best also have `examples`, and in `reasons` the parts of their scores.
    """

    candidates: pd.DataFrame
    examples: pd.DataFrame
    record: dict[str, Any]
    trends: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=TREND_COLUMNS))
    keyness: pd.DataFrame = field(default_factory=lambda: keyness_table([]))
    reasons: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["expression", "pattern"])
    )

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Discovery":
        """Read what `save` wrote."""
        record = read_record(Path(folder), "discover")
        tables = {name: read_saved(Path(folder), name, record) for name in _names(record)}
        for table in tables.values():
            if "listed" in table:
                table["listed"] = table["listed"].astype("boolean")
        if "form" not in tables["candidates"]:  # results of 0.1
            tables["candidates"]["form"] = tables["candidates"]["expression"]
        return cls(**tables, record=record)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write a CSV file for each table, and `discover.json`."""
        fixed = {name: table for name, table in self.tables.items() if name != "candidates"}
        record = self.record | describe_tables(fixed, self.record.get("field_columns", ()))
        with staged(Path(folder), "discover.json", record) as scratch:
            for name, table in self.tables.items():
                write_csv(table, scratch / f"{name}.csv")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by name."""
        return {name: getattr(self, name) for name in _names(self.record)}

    def concordance(self, expression: str) -> pd.DataFrame:
        """Return the example lines of one of the best candidates."""
        return select_rows(self.examples, expression)

    def plot(self, top: int = 20, *, pattern: str | None = None) -> "Figure":
        """Draw the best candidates, by the measure that ranked them."""
        from ..report.figures import candidates_figure

        table = self.candidates
        best = top_candidates(table if pattern is None else table[table["pattern"] == pattern], top)
        best = best.head(top)
        if best.empty:
            raise MweError(f"There is no {f'{pattern} ' if pattern else ''}candidate to plot.")
        measure = self.record["settings"]["rank_by"]
        return candidates_figure(best, measure if best[measure].notna().any() else "score")

    def _repr_html_(self) -> str:
        from ..report.page import render_candidates

        return render_candidates(self.candidates)
