"""Settings for reading input, and for where work runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from numbers import Integral
from os import PathLike
from typing import Any

from ..errors import MweError
from .base import Settings, setting

_Date = int | date
DATE_FORMATS = ("dmy", "mdy", "excel", "unix", "unix-ms")


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(Settings):
    """Reading input."""

    model: str | None = setting(
        None,
        "spaCy pipeline for raw text. By default a blank one, with rule-based sentences.",
        also_takes=PathLike[str],
    )
    lang: str | None = setting(None, "Language code. By default the model's, or else detected.")
    text_field: str = setting("text", "The field that holds the text.")
    date_field: str | None = setting(
        None, "The field that holds the date, or none. By default date or year."
    )
    id_field: str | None = setting(
        None, "The field that names the document, or none. By default id."
    )
    count_field: str | None = setting(None, "The field that says how many times a row counts.")
    metadata: str | None = setting(
        None,
        "A table that gives the date or other fields of each file or id.",
        also_takes=PathLike[str],
    )
    date_format: str | None = setting(
        None, f"For unclear dates: {', '.join(DATE_FORMATS)}, or a pattern such as %m/%d/%y."
    )
    encoding: str | None = setting(None, "The encoding of text files, if it is not recognised.")
    header_row: int | None = setting(
        None, "The row that names a table's columns, if it is not recognised.", minimum=1
    )
    sheet: str | None = setting(None, "Which sheet of a workbook to read, or all.")
    columns: str | None = setting(
        None, "The columns of a vertical file, such as word,tag,lemma, if they are not recognised."
    )
    by_line: bool = setting(False, "Take each line of a text file as a document.")
    where: tuple[str, ...] = setting(
        (),
        "Read only the documents with FIELD=VALUE, or FIELD!=VALUE. Repeat it for other values, "
        "or for other fields. In Python it may be a dict.",
        also_takes=Mapping[str, Any],
    )
    from_: str | None = setting(
        None, "Read only the documents from this date on.", flags=["--from"], also_takes=_Date
    )
    until: str | None = setting(
        None, "Read only the documents up to and including this date.", also_takes=_Date
    )

    def __post_init__(self) -> None:
        if isinstance(where := self.where, Mapping):
            listed = {n: v if isinstance(v, list | tuple | set) else [v] for n, v in where.items()}
            pairs = [f"{name}={value}" for name, values in listed.items() for value in values]
            object.__setattr__(self, "where", pairs)
        for name in ("from_", "until"):
            if isinstance(bound := getattr(self, name), Integral | date):
                object.__setattr__(self, name, str(bound))
        super().__post_init__()
        given = self.date_format
        if given not in (None, *DATE_FORMATS) and "%y" not in str(given).lower():
            raise MweError(
                f"date_format must be {', '.join(DATE_FORMATS)}, or a pattern with a year such as "
                f"%m/%d/%y, not {given!r}."
            )


@dataclass(frozen=True, kw_only=True)
class WorkerSettings(Settings):
    """Where the work runs."""

    jobs: int | None = setting(
        None, "Number of processes. By default all cores.", flags=["-j", "--jobs"], minimum=1
    )
    scheduler: str | None = setting(
        None, "The address of a Dask scheduler whose workers share this machine's files."
    )
