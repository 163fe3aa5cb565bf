"""A table that dates documents by their ids or file names."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from ...errors import MweError
from ...settings import CorpusSettings
from ..files.cells import column_key
from ..formats.rows import NO_FIELD, Fields, InputFile, date_fields
from ..formats.tables import table_entries

_KEYS = ("file", "filename", "file_name", "path", "id", "doc_id", "name")
_SUFFIX = re.compile(r"\.(txt|text|conllup?|cupt|vrt|vert|spacy)(\.(gz|xz|bz2))?$", re.IGNORECASE)


def metadata_file(settings: CorpusSettings) -> InputFile:
    """Give the rows of the table that `--metadata` names."""
    path = Path(str(settings.metadata))
    layouts = list(product(_key_columns(settings), date_fields(settings) or ["date"]))
    advice = " Name the columns of the metadata with --id-field and --date-field."
    return InputFile(
        str(path), "row", partial(table_entries, path, layouts, advice, settings.encoding)
    )


class Metadata:
    """Dates by name. A file matches with or without its suffix and the folders above it."""

    def __init__(
        self, file: InputFile, settings: CorpusSettings, date_of: Callable[..., str | None]
    ):
        self._dates: dict[str, str | None] = {}
        self._tails: dict[str, set[str]] = {}
        columns = list(map(column_key, _key_columns(settings)))
        for place, row, _ in file.entries():
            cells = {column_key(name): cell.strip() for name, cell in row.items()}
            key = next(cells[column] for column in columns if column in cells)
            try:
                date = date_of(file, place, row, Fields.among(tuple(row), settings))
                if key:
                    self._add(_normal(key), date)
            except MweError as error:
                raise file.fault(place, error) from None

    def _add(self, key: str, date: str | None) -> None:
        if self._dates.setdefault(key, date) != date:
            raise MweError(f"{key!r} has another date in an earlier row")
        for tail in _tails(key):
            self._tails.setdefault(tail, set()).add(key)

    def find(self, name: str | None, file: str) -> str | None:
        """Return the table's name for the document with this id in this file, if it lists it."""
        if name and (key := _normal(name)) in self._dates:
            return key
        path = _normal(file)
        for tail in (path, *_tails(path)):
            if tail in self._dates:
                return tail
        # The table's paths may start higher up than those of the input.
        longer = self._tails.get(path) or self._tails.get(_normal(name or "")) or set()
        return min(longer) if len(longer) == 1 and _SUFFIX.search(file) else None

    def __getitem__(self, key: str) -> str | None:
        return self._dates[key]


def _key_columns(settings: CorpusSettings) -> list[str]:
    named = [settings.id_field] if settings.id_field and settings.id_field != NO_FIELD else []
    return [*named, *_KEYS]


def _normal(name: str) -> str:
    return _SUFFIX.sub("", unicodedata.normalize("NFC", name).replace("\\", "/"))


def _tails(key: str) -> Iterator[str]:
    while key := key.partition("/")[2]:
        yield key
