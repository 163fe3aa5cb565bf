"""Reading a user's list of true expressions, and matching candidates to it."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..corpus.files.cells import column_key
from ..corpus.files.headers import TITLE_ROWS, read_records, read_rows
from ..corpus.files.target_lists import read_targets
from ..errors import MweError
from ..matching.spelling import fold

_LABEL_COLUMNS = ("label", "gold", "mwe")
_YES = {"1", "1.0", "yes", "y", "true", "x"}
_NO = {"0", "0.0", "no", "n", "false", ""}
_TYPED = re.compile(r"^[\w-]+: ")
_SEPARATORS = re.compile(r"[\s_-]+")
_BEFORE_CLITIC = re.compile(r" (?='|n't\b)|(?<=') ")


def read_gold(path: Path, encoding: str | None = None) -> list[str]:
    """Read a list of expressions, or the rows of a table that a column of labels accepts."""
    for _, cells in islice(read_rows(path, encoding), TITLE_ROWS):
        keys = set(map(column_key, cells))
        if "expression" in keys and (named := [key for key in _LABEL_COLUMNS if key in keys]):
            return _accepted(path, named[0], encoding)
    return [_TYPED.sub("", target) for target in read_targets(path, encoding)]


def comparable(expressions: Iterable[str]) -> list[str]:
    """Level letter case, hyphens, underscores, and the spaces that tokenising puts in "it's"."""
    spaced = (_SEPARATORS.sub(" ", fold(expression)).strip() for expression in expressions)
    return [_BEFORE_CLITIC.sub("", text) if "'" in text else text for text in spaced]


def _accepted(path: Path, column: str, encoding: str | None) -> list[str]:
    accepted = []
    for number, record in read_records(path, ["expression", column], encoding):
        label = record[column].lower()
        if label in _YES:
            accepted.append(record["expression"])
        elif label not in _NO:
            raise MweError(f"{path}, row {number}: the {column} {label!r} is not yes, no, 1 or 0.")
    return accepted
