"""Turning a user's input into the files, stores and Docs that are read."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

import pandas as pd
from spacy.tokens import Doc

from ..errors import MweError
from ..settings import CorpusSettings
from .files.cells import WORKBOOKS
from .files.folders import input_files
from .files.opening import format_of, open_bytes
from .formats.annotated.conllu import read_conllu
from .formats.annotated.vertical import read_vertical
from .formats.annotated.word_lemma_tag import is_word_lemma_tag, read_word_lemma_tag
from .formats.docbins import read_docbin
from .formats.google_ngrams import is_google_ngrams, read_google_ngrams
from .formats.jsonl import read_json
from .formats.rows import Entry, InputFile
from .formats.tables import is_frame, is_table, read_frame, read_parquet, read_spreadsheet
from .formats.tei import is_tei, read_tei
from .formats.text_files import NamedReader, read_text, text_inputs
from .store.corpus import Corpus, is_store

_Single: TypeAlias = Corpus | pd.DataFrame | str | os.PathLike[str]
Source: TypeAlias = _Single | Iterable[_Single] | Iterable[Doc]

SPREADSHEETS = (".csv", ".tsv", *WORKBOOKS)
_JSON = (".jsonl", ".ndjson", ".json")
TABLES = (*SPREADSHEETS, *_JSON, ".parquet")
# Each format's reader, and the unit in which it says where a fault is.
_READERS: dict[str, tuple[Callable[[Path, CorpusSettings], Iterator[Entry]], str]] = {
    **dict.fromkeys(_JSON, (read_json, "line")),
    **dict.fromkeys(SPREADSHEETS, (read_spreadsheet, "row")),
    ".parquet": (read_parquet, "row"),
    **dict.fromkeys([".conllu", ".conllup", ".cupt"], (read_conllu, "line")),
    **dict.fromkeys([".vrt", ".vert"], (read_vertical, "line")),
    ".spacy": (read_docbin, "document"),
    "TEI": (read_tei, "line"),
    "n-grams": (read_google_ngrams, "line"),
}
# The formats whose documents are named and dated by their paths.
_NAMED: dict[str, NamedReader] = {".txt": read_text, ".text": read_text, "wlp": read_word_lemma_tag}
_KNOWN = ", ".join([*(name for name in [*_READERS, *_NAMED] if name[0] == "."), ".xml", ".zip"])
_START_BYTES = 4000


def entries_of(source: Source) -> tuple[list[Any], Iterator[Doc]]:
    """List a source's paths, stores and DataFrames. A stream of Docs is left as a stream."""
    if isinstance(source, Corpus | Doc | str | os.PathLike) or is_frame(source):
        return [source], iter(())
    if isinstance(source, list | tuple):
        return list(source), iter(())
    if not isinstance(source, Iterable):
        raise _not_input(source)
    rest: Iterator[Any] = iter(source)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], Doc):
        return first, map(_doc, rest)
    return [*first, *rest], iter(())


@dataclass(frozen=True)
class Inputs:
    """Stores, Docs, DataFrames and files, with the files' formats and their top folders."""

    items: list[Any]
    formats: dict[Path, str]
    roots: list[str]

    @classmethod
    def of(
        cls, entries: list[Any], settings: CorpusSettings, ignored: Collection[Path]
    ) -> "Inputs":
        """Open stores and list the files of folders. A file that is given twice is read once."""
        found: list[Any] = []
        formats: dict[Path, str] = {}
        roots, recognise = [], cache(_format)
        for entry in entries:
            if isinstance(entry, Corpus | Doc) or is_frame(entry):
                found.append(entry)
            elif not isinstance(entry, str | os.PathLike):
                raise _not_input(entry)
            elif is_store(path := Path(entry)):
                found.append(Corpus.open(path))
            else:
                files = input_files(path, recognise, _KNOWN, ignored)
                found.extend(files)
                formats |= {file: recognise(file) for file in files}
                if formats.get(path, "") in _NAMED and is_table(path, settings):
                    formats[path] = ".tsv"
                if any(formats[file] in _NAMED for file in files):
                    roots.append(os.path.abspath(path.parent if files == [path] else path))  # noqa: PTH100
        return cls(list({_identity(item): item for item in found}.values()), formats, roots)

    def spread(self, most: int) -> "Inputs":
        """Take a few items from all over the list."""
        return replace(self, items=self.items[:: len(self.items) // most + 1])

    def opened(self, settings: CorpusSettings) -> list[InputFile | Corpus | Doc]:
        """Give each file and DataFrame its reader."""
        paths = [item for item in self.items if isinstance(item, Path)]
        named = {path: _NAMED[self.formats[path]] for path in paths if self.formats[path] in _NAMED}
        readable = dict(zip(named, text_inputs(named, self.roots, settings), strict=True))
        for path in set(paths).difference(named):
            read, unit = _READERS[self.formats[path]]
            entries = partial(read, path, settings)
            if fields := _partition(path):
                entries = partial(_with_fields, entries, fields)
            readable[path] = InputFile(str(path), unit, entries)
        items = (readable[item] if isinstance(item, Path) else item for item in self.items)
        return [_frame_input(item) if is_frame(item) else item for item in items]


def _frame_input(frame: Any) -> InputFile:
    return InputFile("The DataFrame", "row", partial(read_frame, frame))


def _format(path: Path) -> str:
    """Name a file's format by its suffix, or by its start where the suffix says too little."""
    suffix = format_of(path)
    known = suffix if suffix in _READERS or suffix in _NAMED else ""
    if known not in ("", ".csv", ".tsv", ".txt"):
        return known
    try:
        with open_bytes(path) as file:
            start = file.read(_START_BYTES)
    except MweError:  # reading it will say why
        return known
    if suffix in (".xml", ".tei"):
        return "TEI" * is_tei(start)
    if b"\t" in start and is_google_ngrams(start):
        return "n-grams"
    return "wlp" if b"\t" in start and suffix == ".txt" and is_word_lemma_tag(start) else known


def _partition(path: Path) -> dict[str, str | None]:
    """Read the fields that Spark and Arrow put in the names of folders, such as `year=1990`."""
    pairs = (part.split("=", 1) for part in path.parts[:-1] if "=" in part)
    return {k: None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v) for k, v in pairs}


def _with_fields(entries: Callable[[], Iterator[Entry]], fields: dict[str, Any]) -> Iterator[Entry]:
    return ((place, {**fields, **row}, content) for place, row, content in entries())


def _identity(item: object) -> object:
    if isinstance(item, Corpus):
        return tuple(shard.path for shard in item.shards)
    return item.resolve() if isinstance(item, Path) else object()


def _doc(item: object) -> Doc:
    if not isinstance(item, Doc):
        raise MweError(f"A stream of Docs must hold only Docs, not {item!r:.40}.")
    return item


def _not_input(item: object) -> MweError:
    return MweError(f"The input must be files, folders, DataFrames or Docs, not {item!r:.40}.")
