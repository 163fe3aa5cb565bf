"""What the usage trainer returns."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import spacy
from spacy.language import Language

from ..errors import MweError
from ..usage.names import read_names
from .output import staged
from .tables import read_table, write_table

TABLES = ("verdicts", "timeline", "usages", "occurrences")


@dataclass(frozen=True, eq=False)
class Trace:
    """The usages of each expression, and a record of how they were fitted.

    `pipeline()` gives a spaCy pipeline that labels new text. `features[expression]` is p(w|S), with
    a column for each usage; it is not saved.
    """

    verdicts: pd.DataFrame
    timeline: pd.DataFrame
    usages: pd.DataFrame
    occurrences: pd.DataFrame
    record: dict[str, Any]
    pipeline: Callable[[], Language]
    features: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Trace":
        """Read what `save` wrote, with the names that usages.csv now gives to usages."""
        folder = Path(folder)
        try:
            record = json.loads((folder / "trace.json").read_text("utf-8"))
        except (OSError, ValueError) as error:
            raise MweError(
                f"{folder}: there is no trace.json here. Run mwe trace first."
            ) from error
        names = read_names(folder)
        # A spreadsheet may have changed usages.csv in any way, so only its names are read.
        usages = pd.DataFrame(record.pop("usage_table"))
        tables = {n: usages if n == "usages" else read_table(folder / f"{n}.csv") for n in TABLES}
        for table in tables.values() if names else ():
            keys = zip(table["expression"].tolist(), table["usage"].tolist(), strict=True)
            table["usage"] = pd.Series([names.get(key, key[1]) for key in keys], dtype="str")
        return cls(**tables, record=record, pipeline=partial(spacy.load, folder / "pipeline"))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the four tables, `pipeline/` and `trace.json`."""
        record = self.record | {"usage_table": json.loads(self.usages.to_json(orient="records"))}
        with staged(Path(folder), "trace.json", record) as scratch:
            for name in TABLES:
                write_table(getattr(self, name), scratch / f"{name}.csv")
            self.pipeline().to_disk(scratch / "pipeline")
