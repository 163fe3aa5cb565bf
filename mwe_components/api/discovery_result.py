"""What discovery returns."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import MweError
from ..output.csv_files import read_csv, write_csv
from ..output.records import read_record, staged
from ..output.row_selection import select_rows

# Matplotlib is slow to import, so the methods that draw do that themselves.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES = ("candidates", "examples")


@dataclass(frozen=True, eq=False)
class Discovery:
    """Ranked candidates, lines for the best of them, and a record of how they were made."""

    candidates: pd.DataFrame
    examples: pd.DataFrame
    record: dict[str, Any]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Discovery":
        """Read what `save` wrote."""
        record = read_record(Path(folder), "discover")
        return cls(**{n: read_csv(Path(folder, f"{n}.csv")) for n in TABLES}, record=record)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `candidates.csv`, `examples.csv` and `discover.json`."""
        with staged(Path(folder), "discover.json", self.record) as scratch:
            for name, table in self.tables.items():
                write_csv(table, scratch / f"{name}.csv")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by name."""
        return {name: getattr(self, name) for name in TABLES}

    def concordance(self, expression: str) -> pd.DataFrame:
        """Return the example lines of one of the best candidates."""
        return select_rows(self.examples, expression)

    def plot(self, top: int = 20, *, pattern: str | None = None) -> "Figure":
        """Draw the best candidates, by the measure that ranked them."""
        from ..report.figures import candidates_figure

        table = self.candidates
        best = (table if pattern is None else table[table["pattern"] == pattern]).head(top)
        if best.empty:
            raise MweError(f"There is no {f'{pattern} ' if pattern else ''}candidate to plot.")
        measure = self.record["settings"]["rank_by"]
        return candidates_figure(best, measure if best[measure].notna().any() else "score")

    def _repr_html_(self) -> str:
        from ..report.page import render_candidates

        return render_candidates(self.candidates)
