"""What discovery returns."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from .output import staged
from .tables import write_table


@dataclass(frozen=True, eq=False)
class Discovery:
    """Ranked candidates, lines for the best of them, and a record of how they were made."""

    candidates: pd.DataFrame
    examples: pd.DataFrame
    record: dict[str, Any]

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `candidates.csv`, `examples.csv` and `discover.json`."""
        with staged(Path(folder), "discover.json", self.record) as scratch:
            write_table(self.candidates, scratch / "candidates.csv")
            write_table(self.examples, scratch / "examples.csv")
