"""Reading the Google Books n-grams, in which a row counts an n-gram in one year or in several."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import MweError
from ...settings import CorpusSettings
from ..files.opening import lines_of, open_text
from .rows import WEIGHT, Entry

# The year, the occurrences and the volumes. The first edition has the pages too.
_COUNTS = r"\t\d{4}(?:\t\d+){2,3}|(?:\t\d{4},\d+,\d+)+"
_ROW = re.compile(rf"([^\t]+)({_COUNTS})\s*")
_YEAR = re.compile(r"\t(\d{4})[\t,](\d+)(?:\t\d+)*")
# Rows with a word class, or with a sentence's edge, count the same occurrences again.
_TAGGED = re.compile(
    r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.|START|END|ROOT)_?(?!\S)|=>"
)


def is_google_ngrams(start: bytes) -> bool:
    """Recognise the format, which has no header, by a file's first line."""
    line = start.splitlines()[0].decode("utf-8-sig", "ignore")
    return bool(re.match(r"[^\t]+(?:\t\d{4}(?:\t\d+){2,3}\s*$|\t\d{4},\d+,\d+)", line))


def read_google_ngrams(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield an n-gram for each year, with its count as its weight."""
    with open_text(path, settings.encoding) as file:
        for number, line in enumerate(lines_of(file, path), 1):
            if row := _ROW.fullmatch(line):
                for year, count in () if _TAGGED.search(row[1]) else _YEAR.findall(row[2]):
                    yield number, {"year": year, WEIGHT: count}, row[1]
            elif not line.isspace():
                raise MweError(f"{path}, line {number}: expected an n-gram, a year and its counts.")
