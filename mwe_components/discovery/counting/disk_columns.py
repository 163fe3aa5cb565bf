"""Columns that wait on disk, since a large corpus's candidates take gigabytes."""

import pickle
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any


class DiskColumns(MutableMapping[str, Any]):
    """Keeps arrays in a new folder, and reads one each time that it is asked for."""

    def __init__(self, folder: Path, columns: Mapping[str, Any]) -> None:
        self._folder = folder
        folder.mkdir()
        self.update(columns)

    def __setitem__(self, name: str, column: Any) -> None:
        with (self._folder / name).open("wb") as file:
            pickle.dump(column, file, protocol=5)

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        with (self._folder / name).open("rb") as file:
            return pickle.load(file)

    def __delitem__(self, name: str) -> None:
        (self._folder / name).unlink()

    def __contains__(self, name: object) -> bool:
        return (self._folder / str(name)).exists()

    def __iter__(self) -> Iterator[str]:
        return (path.name for path in self._folder.iterdir())

    def __len__(self) -> int:
        return sum(1 for _ in self)
