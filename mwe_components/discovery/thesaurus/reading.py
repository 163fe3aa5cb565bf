"""Reading thesauri: the package's WordNet sets, MyThes files and plain tables."""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ...corpus.files.cells import column_key
from ...corpus.files.headers import TITLE_ROWS, read_rows
from ...corpus.files.opening import format_of, open_text
from ...errors import MweError
from ...matching.spelling import bare_letters, fold
from .synonym_sets import Sense, Thesaurus

# Under the names of Universal Dependencies, MyThes and WordNet, whose `s` is an adjective.
_CLASSES = {
    **dict.fromkeys(["noun", "n"], "NOUN"),
    **dict.fromkeys(["verb", "v"], "VERB"),
    **dict.fromkeys(["adj", "adjective", "a", "s"], "ADJ"),
    **dict.fromkeys(["adv", "adverb", "r"], "ADV"),
}
_HEADWORD_COLUMNS = {"word", "headword", "lemma"}
_CLASS_COLUMNS = {"pos", "upos", "class"}
_HEADER = re.compile(r"(synonyms?|words?|headword|lemma)\W*_?\d*|u?pos|class")
_DAY = re.compile(r"\d\d-\d\d")
# The labels of senses that list opposites, or broader or merely related words.
_NO_SYNONYMS = re.compile(
    r"anton[iy]m|антон[иі]м|αντων|\bant\b|opposit|opozit|contrar|contrair|gegen(teil|satz)|ellentet"
    r"|motsat|modsat|tegen(gest|over)|proti(pomen|klad)|generic|related|hyper?on|oberbegriff|связан"
)


@cache
def wordnet() -> Thesaurus:
    """Load WordNet's one-word synonym sets."""
    with open_text(Path(__file__).parents[2] / "data" / "wordnet.tsv.gz", "utf-8") as file:
        rows = pc.split_pattern(pa.array(file.read().splitlines(), pa.large_string()), "\t")
    sets = pc.list_slice(rows, 1)
    return Thesaurus.of_lists("wordnet", sets, sets, pc.list_element(rows, 0))


def read_thesaurus(path: Path, encoding: str | None = None) -> Thesaurus:
    """Read a MyThes `.dat` file, or a table with a set of synonyms in each row."""
    if format_of(path) == ".idx":
        raise MweError(f"{path}: this is a MyThes index. Name the .dat file beside it.")
    senses = _mythes(path) if format_of(path) == ".dat" else _table(path, encoding)
    thesaurus = Thesaurus.of(str(path), senses)
    if not thesaurus.synonyms().nnz:
        raise MweError(
            f"{path}: no word has a one-word synonym. A thesaurus is a MyThes .dat file, "
            "or a table with a word and its synonyms in each row."
        )
    return thesaurus


def _mythes(path: Path) -> Iterator[Sense]:
    """Read entries: a line `word|n`, then n lines `(class)|synonym|synonym`."""
    with open_text(path, "latin-1") as file:
        declared = file.readline(100).removeprefix(codecs.BOM_UTF8.decode("latin-1")).strip()
    try:
        encoding = codecs.lookup(declared.removeprefix("microsoft-")).name
    except (LookupError, ValueError):
        raise MweError(
            f"{path}, line 1: a MyThes file starts with its encoding, such as UTF-8, "
            f"not {declared[:30]!r}."
        ) from None
    with open_text(path, encoding) as file:
        file.readline()
        lines = ((number, line.strip()) for number, line in enumerate(file, 2) if line.strip())
        for number, line in lines:
            headword, bar, count = line.rpartition("|")
            if not (bar and count.strip().isdecimal()):
                raise MweError(f"{path}, line {number}: expected word|count, not {line[:40]!r}.")
            for _ in range(int(count)):
                label, *entries = next(lines, (0, ""))[1].split("|")
                if not entries or (label[:1].isalpha() and entries[0].isdecimal()):
                    raise MweError(f"{path}, line {number}: {headword!r} lacks its {count} senses.")
                # A sense that starts with a day of the year lists names that share a name day.
                if not _DAY.fullmatch(entries[0]) and not _NO_SYNONYMS.search(bare_letters(label)):
                    # A label, as in "cold (antonym)", marks an entry as something else.
                    synonyms = [fold(entry.strip()) for entry in entries if "(" not in entry]
                    yield Sense(synonyms, fold(headword.strip()), _class_of(label))


def _table(path: Path, encoding: str | None) -> Iterator[Sense]:
    """Read rows of mutual synonyms. A header may name a column of headwords and one of classes."""
    rows = [(number, cells) for number, cells in read_rows(path, encoding) if cells[0][:1] != "#"]
    header: list[str] = []
    for place, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        names = {column_key(cell) for cell in cells if _HEADER.fullmatch(column_key(cell))}
        # Below the first row, "headword" beside "lemma" is more likely a set of synonyms.
        heads_table = place == 0 or any(name.startswith("synonym") for name in names)
        if "synonyms" in names or (len(names) > 1 and heads_table):
            header, rows = list(map(column_key, cells)), rows[place + 1 :]
            break
    for number, cells in rows:
        synonyms, headword, word_class = [], None, ""
        for column, cell in enumerate(cells):
            name = header[column] if column < len(header) else ""
            if name in _HEADWORD_COLUMNS:
                headword = fold(cell)
            elif name in _CLASS_COLUMNS:
                word_class = _class_of(cell)
                if cell and not word_class:
                    raise MweError(f"{path}, row {number}: {cell!r} is not NOUN, VERB, ADJ or ADV.")
            elif not name or _HEADER.fullmatch(name):
                synonyms += [fold(word.strip()) for word in re.split(r"[,;|\t\n]", cell)]
        yield Sense(synonyms, headword, word_class)


def _class_of(label: str) -> str:
    return _CLASSES.get(label.strip("(). ").lower(), "")
