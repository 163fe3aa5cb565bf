"""Reading lists of targets."""

from collections.abc import Sequence
from os import PathLike
from unicodedata import normalize

from ...errors import MweError
from .cells import Row, column_key
from .headers import TITLE_ROWS, read_records, read_rows

_HEADINGS = ("expression", "expressions", "target", "targets")


def read_targets(path: str | PathLike[str], encoding: str | None = None) -> list[str]:
    """Read a target from each row of a list, or from a table's `expression` column.

    In a list, rows that start with `# ` are comments. In a table with a `pattern` column, such
    as a pruned `candidates.csv`, a typed pair is returned as `verb-obj: take step`.
    """
    rows = [row for row in read_rows(path, encoding) if not row[1][0].startswith("# ")]
    if heading := _heading(rows):
        records = (record for _, record in read_records(path, [heading], encoding))
        targets = [_typed(r[heading], r.get("pattern", "")) for r in records if r[heading]]
    else:
        targets = [_only_cell(path, *row) for row in rows]
    if not targets:
        raise MweError(f"{path}: the file lists no targets.")
    return list(dict.fromkeys(targets))


def _heading(rows: Sequence[Row]) -> str | None:
    """Find the name of the targets' column. Further down a plain list, such a word is a target."""
    for place, (number, cells) in enumerate(rows[:TITLE_ROWS]):
        starts_table = place == 0 or len(cells) > 1 or rows[place - 1][0] < number - 1
        keys = list(map(column_key, cells))
        if starts_table and (found := [name for name in _HEADINGS if name in keys]):
            return found[0]
    return None


def _typed(expression: str, pattern: str) -> str:
    pattern = normalize("NFKC", pattern).lower().rstrip(".")
    return expression if pattern in ("", "ngram") else f"{pattern}: {expression}"


def _only_cell(path: str | PathLike[str], number: int, cells: list[str]) -> str:
    target, *others = filter(None, cells)
    if others:
        raise MweError(
            f"{path}, row {number}: there are {len(others) + 1} cells. "
            "Give each target its own row, or head their column 'expression'."
        )
    return target
