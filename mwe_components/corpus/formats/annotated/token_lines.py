"""What CoNLL-U and vertical files share: documents that have a token on each line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple

from ....annotations import Document
from ...files import limits
from ...tokenize.batches import SHARD_CHARACTERS, Batch, grouped
from ..rows import Entry
from .blocks import Block, Layout

_CHUNK_CHARACTERS = 4_000_000


class Lines(NamedTuple):
    """One document's lines, each with its line end, not yet parsed."""

    text: str
    document: Document
    layout: Layout
    path: str
    first_line: int


def chunks_of(file: IO[str], ends: Callable[[str], bool]) -> Iterator[str]:
    """Read many lines at a time, and on to a line that `ends` a chunk."""
    while text := file.read(_CHUNK_CHARACTERS):
        parts = [text, file.readline(_CHUNK_CHARACTERS)]
        while line := file.readline(_CHUNK_CHARACTERS):
            parts.append(line)
            if ends(line):
                break
        text = "".join(parts)
        yield text if text.endswith("\n") else text + "\n"


def split_documents(
    path: Path,
    layout: Layout,
    chunks: Iterable[str],
    heads: Callable[[str], Iterator[tuple[int, dict[str, str]]]],
    has_tokens: Callable[[str], object],
) -> Iterator[Entry]:
    """Cut chunks where `heads` says that a document starts, and with which fields."""
    fields: dict[str, str] = {}
    parts: list[str] = []
    line = 1
    for chunk in chunks:
        start = 0
        for end, following in heads(chunk):
            text = "".join([*parts, chunk[start:end]])
            if has_tokens(text):
                yield line, fields, Lines(text, Document(), layout, str(path), line)
            fields, parts, start, line = following, [], end, line + text.count("\n")
        parts.append(chunk[start:])
        if sum(map(len, parts)) > limits.RECORD_CHARACTERS:
            raise limits.too_large(f"{path}, line {line}: the document", limits.RECORD_CHARACTERS)
    if has_tokens(text := "".join(parts)):
        yield line, fields, Lines(text, Document(), layout, str(path), line)


def blocks_of(documents: Iterable[Lines]) -> Iterator[Block]:
    """Group documents that can be parsed together."""
    for layout, alike in groupby(documents, lambda lines: lines.layout):
        for group in map(list, grouped(alike, lambda lines: len(lines.text), SHARD_CHARACTERS)):
            batch, places = Batch.of(group), [(each.path, each.first_line) for each in group]
            yield Block(batch.texts, batch.fields, layout, places)
