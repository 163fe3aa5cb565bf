"""Documents' other fields, such as author or genre: as text, as groups, and beside lines."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..annotations import Document, unpack_meta
from ..errors import MweError
from ..matching.column import Column
from .files.cells import cell_text, column_key

NO_VALUE = "(none)"  # the group of the documents that lack the field
# Names that our tables of lines use, or that have a meaning when such a table is read back.
_OUR_COLUMNS = {"expression", "pattern", "id", "start", "end", "date", "usage", "probability"}
_OUR_COLUMNS |= {"left", "match", "right", "compositionality", "incongruence"}
_OUR_COLUMNS |= {"label", "text", "target"}


def field_text(value: Any) -> str:
    """Write a field's value as a table shows it. A list is written as JSON."""
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return cell_text(value)


def columns_for(fields: Iterable[str]) -> dict[str, str]:
    """Name each field's column. One that would clash with ours gets the prefix `meta_`."""
    columns = {name: name for name in fields}
    for name in columns:
        if column_key(name) in _OUR_COLUMNS:
            column = f"meta_{name}"
            while column in columns.values():
                column = f"meta_{column}"
            columns[name] = column
    return columns


def with_fields(lines: pd.DataFrame, fields: Sequence[str]) -> pd.DataFrame:
    """Unpack the column `meta` into a column for each field, at the table's end."""
    rows, packed = pd.factorize(lines["meta"].to_numpy(object))
    metas = list(map(unpack_meta, packed))
    columns = {
        column: pd.array([field_text(meta.get(name)) for meta in metas], "str").take(rows)
        for name, column in columns_for(fields).items()
    }
    return pd.concat([lines.drop(columns="meta"), pd.DataFrame(columns, lines.index)], axis=1)


def spellings_among(wanted: str, fields: Collection[str]) -> list[str]:
    """List the fields that a user's name stands for: the one so named, or those in any case."""
    if wanted in fields:
        return [wanted, *(name for name in fields if name != wanted and _alike(name, wanted))]
    columns = columns_for(fields)
    return [name for name in fields if _alike(name, wanted) or _alike(columns[name], wanted)]


def _alike(one: str, other: str) -> bool:
    return column_key(one) == column_key(other)


def no_such_field(wanted: str, fields: Collection[str]) -> MweError:
    """Say that no document has a field, and list those that exist."""
    others = f"They have {', '.join(fields):.400}." if fields else "They have only ids and dates."
    advice = " If release 0.1 made this store, run mwe annotate again." * (not fields)
    return MweError(f"No document has a field {wanted!r}. {others}{advice}")


@dataclass(frozen=True)
class Grouping:
    """Groups documents by a field, whose name has these `spellings`. With none, it uses ids."""

    spellings: Sequence[str]

    @classmethod
    def by(cls, field: str | None, fields: Collection[str]) -> "Grouping | None":
        """Group by one of a corpus's fields, if one is named."""
        if field is None:
            return None
        if not (spellings := spellings_among(field, fields)) and column_key(field) != "id":
            raise no_such_field(field, fields)
        return cls(spellings)

    def of(self, documents: Sequence[Document]) -> Column:
        """Give each document's group."""
        return self.of_cells([each.meta for each in documents], [each.id for each in documents])

    def of_cells(self, metas: Iterable[bytes], ids: Iterable[str | None]) -> Column:
        """Give the groups of documents that have these packed fields and ids."""
        if not self.spellings:
            return Column.of(map(str, ids))
        packed: Any = metas
        return Column.of(packed).map(self._group)

    def _group(self, packed: Any) -> str:
        meta: Mapping[str, Any] = unpack_meta(packed)
        values = (field_text(meta.get(name)).strip() for name in self.spellings)
        return next(filter(None, values), NO_VALUE)


def check_groups(field: object, names: Sequence[str]) -> None:
    """Refuse to compare fewer than two groups."""
    if len(names) < 2:
        raise MweError(f"--by {field} needs two groups, but all documents have {names[0]!r:.80}.")
