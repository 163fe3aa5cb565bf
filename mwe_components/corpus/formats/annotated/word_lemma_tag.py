"""Reading the word-lemma-tag files of COHA, COCA and their kin."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, takewhile
from pathlib import Path
from statistics import mode

from ....settings import CorpusSettings
from ...files.opening import open_text
from ..rows import Entry
from .blocks import Layout
from .tag_sets import tag_set_of
from .token_lines import chunks_of, split_documents
from .vertical import parse_vertical

# A text starts at a line with its number. The numbers of the text and the word may come first.
_START = re.compile(r"^(?:\d+\t){0,2}(?:@@|##)(\d+)(?:\t.*)?$", re.MULTILINE)
_HEADER = re.compile(r"\A(?i:textID\t.*(?:\n[-\t]+$)?)", re.MULTILINE)


def is_word_lemma_tag(start: bytes) -> bool:
    """Recognise the format by a file's first lines, which end in CLAWS tags."""
    rows = [line.split("\t") for line in start.decode("latin-1").splitlines()[:-1] if line]
    tags = [row[-1] for row in rows if 3 <= len(row) <= 5 and row[-3].isalpha()]
    is_table = 10 * sum("\t" in "\t".join(row) for row in rows) >= 9 * (len(rows) - 1)
    marked = any(_START.match("\t".join(row)) for row in rows[:3])
    return bool(tags) and is_table and (marked or tag_set_of(tags) == "CLAWS7")


def read_word_lemma_tag(
    path: Path, row: Mapping[str, str], settings: CorpusSettings
) -> Iterator[Entry]:
    """Yield each text, with its number as its id, and the other fields of its file."""

    def heads(chunk: str) -> Iterator[tuple[int, dict[str, str]]]:
        for tag in re.finditer(r"^<text (\d+)>", chunk, re.MULTILINE):
            yield tag.start(), {"id": tag[1]}

    with open_text(path, settings.encoding) as file:
        chunks = (_START.sub(r"<text \1>", chunk) for chunk in chunks_of(file, bool))
        first = _HEADER.sub(lambda header: "\n" * header[0].count("\n"), next(chunks, ""))
        rows = [line.split("\t") for line in first[:10_000].split("\n") if "\t" in line] or [[]]
        numbers = mode(len(list(takewhile(str.isdecimal, cells))) for cells in rows)
        columns = [*"_" * numbers, "FORM", "LEMMA", "XPOS"]
        columns += "_" * (mode(len(list(filter(None, cells))) for cells in rows) - len(columns))
        layout = Layout(parse_vertical, tuple(columns), "CLAWS7")
        texts = split_documents(
            path, layout, chain([first], chunks), heads, re.compile("\t").search
        )
        for line, fields, lines in texts:
            yield line, {**row, **fields}, lines
