"""What the usage trainer returns."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from spacy.language import Language

from ..output.csv_files import write_csv
from ..output.records import read_record, staged
from ..output.row_selection import select_rows
from ..output.saved_tables import describe_tables, read_saved
from ..pipeline.export import load_named
from ..report.summaries import summaries_of
from ..usage.examples.usage_names import read_names, renamed_reason

# Matplotlib is slow to import, so the methods that draw do that themselves.
if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _names(record: Mapping[str, Any]) -> list[str]:
    grouped = record["settings"].get("by") is not None
    return ["verdicts", "timeline", "usages", "occurrences", *["groups"] * grouped]


@dataclass(frozen=True, eq=False)
class Trace:
    """The usages of each expression, and a record of how they were fitted.

    `pipeline()` gives a spaCy pipeline that labels new text. `features[expression]` is p(w|S), with
    a column for each usage; it is not saved. There are `groups` only if they were compared.
    """

    verdicts: pd.DataFrame
    timeline: pd.DataFrame
    usages: pd.DataFrame
    occurrences: pd.DataFrame
    record: dict[str, Any]
    pipeline: Callable[[], Language]
    features: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    groups: pd.DataFrame | None = None

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Trace":
        """Read what `save` wrote, with the names that usages.csv now gives to usages."""
        folder = Path(folder)
        record = read_record(folder, "trace")
        names = read_names(folder)
        # A spreadsheet may have changed usages.csv in any way, so only its names are read.
        usages = pd.DataFrame(record.pop("usage_table"))
        tables = {
            n: usages if n == "usages" else read_saved(folder, n, record) for n in _names(record)
        }
        for table in tables.values() if names else ():
            keys = zip(table["expression"].tolist(), table["usage"].tolist(), strict=True)
            table["usage"] = pd.Series([names.get(key, key[1]) for key in keys], dtype="str")
        for row in record.get("examples", ()):
            row["usage"] = names.get((row["expression"], row["usage"]), row["usage"])
        verdicts = tables["verdicts"]
        for column in {"reason", "groups_reason"}.intersection(verdicts) if names else ():
            rows = zip(verdicts["expression"], verdicts[column], strict=True)
            verdicts[column] = [renamed_reason(name, reason, names) for name, reason in rows]
        return cls(**tables, record=record, pipeline=partial(load_named, folder))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the tables, `pipeline/` and `trace.json`."""
        record = self.record | {"usage_table": json.loads(self.usages.to_json(orient="records"))}
        fixed = {name: table for name, table in self.tables.items() if name != "usages"}
        record |= describe_tables(fixed, record.get("field_columns", ()))
        with staged(Path(folder), "trace.json", record) as scratch:
            for name, table in self.tables.items():
                write_csv(table, scratch / f"{name}.csv")
            self.pipeline().to_disk(scratch / "pipeline")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by name."""
        return {name: getattr(self, name) for name in _names(self.record)}

    def concordance(self, expression: str, usage: str | int | None = None) -> pd.DataFrame:
        """Return an expression's lines by date, or only those of one usage."""
        lines = select_rows(self.occurrences, expression)
        lines = lines if usage is None else select_rows(lines, str(usage), "usage")
        return lines.sort_values("date", kind="stable", ignore_index=True)

    def plot(self, expression: str | None = None) -> "Figure":
        """Draw an expression's usages over time; by default those of the strongest finding."""
        from ..report.figures import history_figure

        verdict = (
            self.verdicts[:1] if expression is None else select_rows(self.verdicts, expression)
        )
        return history_figure(summaries_of(self.tables | {"verdicts": verdict}, self.record)[0])

    def _repr_html_(self) -> str:
        from ..report.page import render_findings

        return render_findings(summaries_of(self.tables, self.record), self.record)
