"""From whatever a user passes as input to the files, stores and Docs that are read."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from spacy.tokens import Doc

from ..errors import MweError
from ..settings import CorpusSettings
from .files.cells import WORKBOOKS
from .files.folders import input_files
from .files.opening import format_of
from .formats.conllu import read_conllu
from .formats.docbins import read_docbin
from .formats.jsonl import read_json
from .formats.rows import Entry, InputFile
from .formats.tables import is_frame, is_table, read_frame, read_parquet, read_spreadsheet
from .formats.text_files import text_inputs
from .formats.vertical import read_vertical
from .store.corpus import Corpus, is_store

_Single: TypeAlias = Corpus | pd.DataFrame | str | os.PathLike[str]
Source: TypeAlias = _Single | Iterable[_Single] | Iterable[Doc]

# Each format's reader, and what the places that it gives count.
_READERS: dict[str, tuple[Callable[[Path, CorpusSettings], Iterator[Entry]], str]] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], (read_json, "line")),
    **dict.fromkeys([".csv", ".tsv", *WORKBOOKS], (read_spreadsheet, "row")),
    ".parquet": (read_parquet, "row"),
    **dict.fromkeys([".conllu", ".conllup", ".cupt"], (read_conllu, "line")),
    **dict.fromkeys([".vrt", ".vert"], (read_vertical, "line")),
    ".spacy": (read_docbin, "document"),
}
_TEXT = (".txt", ".text")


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


def open_inputs(
    entries: list[Any], settings: CorpusSettings, ignored: Collection[Path]
) -> list[InputFile | Corpus | Doc]:
    """Open stores and list the files of folders. A file that is given twice is read once."""
    found: list[Any] = []
    roots = []
    for entry in entries:
        if isinstance(entry, Corpus | Doc):
            found.append(entry)
        elif is_frame(entry):
            found.append(InputFile("The DataFrame", "row", partial(read_frame, entry)))
        elif not isinstance(entry, str | os.PathLike):
            raise _not_input(entry)
        elif is_store(path := Path(entry)):
            found.append(Corpus.open(path))
        elif format_of(path) in _TEXT and os.path.isfile(path) and is_table(path, settings):  # noqa: PTH113
            found.append(InputFile(str(path), "row", partial(read_spreadsheet, path, settings)))
        else:
            files = input_files(path, [*_READERS, *_TEXT], ignored)
            found.extend(files)
            if any(format_of(file) in _TEXT for file in files):
                roots.append(os.path.abspath(path if path.is_dir() else path.parent))  # noqa: PTH100
    found = list({_identity(item): item for item in found}.values())
    texts = [item for item in found if isinstance(item, Path) and format_of(item) in _TEXT]
    readable = dict(zip(texts, text_inputs(texts, roots, settings), strict=True))
    for path in (item for item in found if isinstance(item, Path) and item not in readable):
        read, unit = _READERS[format_of(path)]
        readable[path] = InputFile(str(path), unit, partial(read, path, settings))
    return [readable[item] if isinstance(item, Path) else item for item in found]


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
