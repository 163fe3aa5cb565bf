"""Lists and tables, as people save them from a spreadsheet or Notepad."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from ...errors import MweError
from .cells import Row, column_key, read_sheets

TITLE_ROWS = 50
_USUAL = {"id", "date", "year"}
# The start of a formula. Leading apostrophes count too, so that adding one can always be undone.
FORMULA = r"('*[=+\-@\t\r])"
_GUARD = re.compile(f"^'(?={FORMULA})")


@dataclass(frozen=True)
class Table:
    """A header, and the rows below it that are not empty, each as wide as the header."""

    sheet: str
    header: list[str]
    rows: Iterator[Row]

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's number, and its trimmed cells by column name in lower case."""
        keys = list(map(column_key, self.header))
        for number, cells in self.rows:
            yield number, dict(zip(keys, (unguard(cell.strip()) for cell in cells), strict=True))


def read_rows(path: str | PathLike[str], encoding: str | None = None) -> Iterator[Row]:
    """Yield the number and the cells of each row that is not empty.

    Cells are trimmed, and empty ones at the end of a row are dropped. Plain text is split at tabs
    only. A workbook gives its first sheet that has rows.
    """
    for _, rows in read_sheets(Path(path), encoding):
        found = False
        for number, written in rows:
            cells = [unguard(cell.strip()) for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                found = True
                yield number, cells
        if found:
            return


def read_records(
    path: str | PathLike[str], required: Collection[str], encoding: str | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield a table's `records`.

    The header is the row that has the required columns, so a title may stand above it.
    """
    yield from next(find_tables(Path(path), [required], encoding)).records()


def find_tables(
    path: Path,
    layouts: Sequence[Collection[str]],
    encoding: str | None = None,
    header_row: int | None = None,
    advice: str = "",
) -> Iterator[Table]:
    """Yield a table for each sheet whose header has all the columns of one of the layouts."""
    wanted = [set(map(column_key, layout)) for layout in layouts]
    names = set().union(*wanted)
    seen: list[Row] = []
    found = False
    for sheet, rows in read_sheets(path, encoding, names):
        place = f"{path}, sheet {sheet!r}" if sheet else str(path)
        head = list(islice(rows, header_row or TITLE_ROWS))
        tops = [(number, list(map(column_key, cells))) for number, cells in head]
        tops = tops[header_row - 1 :] if header_row else tops
        headers = [(n, keys, each) for n, keys in tops for each in wanted if each <= set(keys)]
        if not headers:
            seen.extend((n, list(filter(None, map(str.strip, head[n - 1][1])))) for n, _ in tops)
            continue
        # Notes above the table, such as "Format, text", name fewer columns than its header.
        number, keys, layout = max(headers, key=lambda top: len({*top[1]} & (names | _USUAL)))
        if twice := [key for key in layout | _USUAL if keys.count(key) > 1]:
            raise MweError(f"{place}, row {number}: two columns are named {min(twice)!r}.")
        found, header = True, head[number - 1][1]
        least = max(map(keys.index, layout)) + 1
        yield Table(sheet, header, _body(place, chain(head[number:], rows), least, header))
    if not found:
        raise _no_header(path, layouts[0], seen, advice)


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from reading a cell as a formula."""
    return _GUARD.sub("", cell) if cell[:1] == "'" else cell


def _body(place: str, rows: Iterator[Row], least: int, header: list[str]) -> Iterator[Row]:
    width = len(header)
    for number, cells in rows:
        if not any(map(str.strip, cells)) or cells == header:  # joined files repeat the header
            continue
        if len(cells) != width:
            if len(cells) < least or any(map(str.strip, cells[width:])):
                raise MweError(
                    f"{place}, row {number}: the header has {width} cells, and this row "
                    f"{len(cells)}. Quote each cell that holds a separator or a line break."
                )
            cells = (cells + [""] * width)[:width]
        yield number, cells


def _no_header(path: Path, required: Collection[str], seen: list[Row], advice: str) -> MweError:
    """Describe the likeliest header: the first row with most of the columns, or the widest."""
    keys = set(map(column_key, required))
    number, cells = max(
        seen,
        key=lambda row: (len(keys.intersection(map(column_key, row[1]))), len(row[1])),
        default=(0, []),
    )
    if not cells:
        return MweError(f"{path}: the table is empty.")
    present = set(map(column_key, cells))
    missing = " or ".join(repr(name) for name in required if column_key(name) not in present)
    listed = ", ".join(" ".join(cell[:40].split()) for cell in cells[:40])
    return MweError(f"{path}, row {number}: there is no column {missing}, only {listed}.{advice}")
