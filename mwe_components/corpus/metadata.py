"""A table that gives documents their dates and other fields, by their ids or file names."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import MweError
from ..settings import CorpusSettings
from .files.cells import column_key
from .formats.rows import NO_FIELD, Fields, InputFile, date_fields
from .formats.tables import table_entries

_KEYS = ("file", "filename", "file_name", "path", "id", "doc_id", "name")
_SUFFIX = re.compile(r"\.(txt|text|conllup?|cupt|vrt|vert|spacy)(\.(gz|xz|bz2))?$", re.IGNORECASE)


def metadata_file(settings: CorpusSettings) -> InputFile:
    """Give the rows of the table that `--metadata` names."""
    path = Path(str(settings.metadata))
    keys = _key_columns(settings)
    layouts = [*product(keys, date_fields(settings) or ["date"]), *zip(keys)]
    advice = " Name the columns of the metadata with --id-field and --date-field."
    return InputFile(
        str(path), "row", partial(table_entries, path, layouts, advice, settings.encoding)
    )


class Metadata:
    """Dates and fields by name. A file matches with or without its suffix and its folders."""

    def __init__(
        self, file: InputFile, settings: CorpusSettings, date_of: Callable[..., str | None]
    ):
        self._dates: dict[str, str | None] = {}
        self.fields: dict[str, dict[str, Any]] = {}
        self._tails: dict[str, set[str]] = {}
        columns = list(map(column_key, _key_columns(settings)))
        for place, row, _ in file.entries():
            names = {column_key(name): name for name in row}
            column = next(names[column] for column in columns if column in names)
            fields = Fields.among(tuple(row), settings)
            try:
                date = date_of(file, place, row, fields)
                if key := _normal(row[column].strip()):
                    self._add(key, date)
                    used = (column, *fields.dates[:1], "")
                    self.fields[key] = {name: row[name] for name in row if name not in used}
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
