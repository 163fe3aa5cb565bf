"""Reading labelled occurrences, from tables and from Docs' spans."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from spacy.tokens import Doc, Span

from ...corpus.files.cells import cell_text, column_key
from ...corpus.files.headers import find_tables, unguard
from ...corpus.formats.rows import CONCORDANCE, Cells, Entry, Fields, InputFile
from ...errors import MweError
from ...matching.notation import plain_name
from ...settings import CorpusSettings
from ..fit.sample import Place

REJECTED = "not the expression"  # as a label, it takes a line out
_EXPRESSION, _USAGE = ("expression", "target"), ("label", "usage")
_LAYOUTS = list(product([*_EXPRESSION, *CONCORDANCE[1]], _USAGE))
_PLACE = ["expression", "id", "start"]
_SPANCAT_KEY = "sc"
_REACH = 100  # tokens on each side of a gold span


class Label(NamedTuple):
    """An example points into the corpus with `id` and `start`, or else brings its own `text`.

    `low` and `high` may mark it there. It is `typical` if its `source` says so, as the report's do.
    """

    where: str
    name: str  # the expression, as written
    usage: str
    id: str = ""
    start: int = -1
    text: str = ""
    low: int = -1
    high: int = -1
    typical: bool = False


def read_labels(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Read a spreadsheet's labelled rows. One that has a place in the corpus is taken there."""
    labels = list(labels_in(table_file(path, encoding), CorpusSettings(), prefer_text=False))
    if not labels:
        raise MweError(f"{path}: no row has a label.")
    return label_table(labels)


def label_table(found: Iterable[Label]) -> pd.DataFrame:
    """Give labels the column `expression`, which is their plain name, and refuse conflicts."""
    labels = pd.DataFrame(found, columns=Label._fields)
    # "Old" and "old" are one label, under its commonest spelling.
    spellings = labels.groupby(labels["usage"].map(plain_name))["usage"]
    labels["usage"] = spellings.transform(lambda each: each.value_counts(sort=False).idxmax())
    labels.loc[labels["usage"].map(plain_name) == REJECTED, "usage"] = REJECTED
    labels["expression"] = labels["name"].map(plain_name)
    placed = labels[labels["start"] >= 0].drop_duplicates([*_PLACE, "usage"])
    for row in placed[placed.duplicated(_PLACE)].itertuples():
        raise MweError(f"{row.where}: an earlier row gives this occurrence another label.")
    return pd.concat([placed, labels[labels["start"] < 0]])


def places_of(labels: pd.DataFrame) -> dict[Place, tuple[str, bool]]:
    """Map each labelled place in the corpus to its usage, and to whether it is only typical."""
    placed = labels[labels["start"] >= 0]
    return {
        (row.expression, row.id, row.start): (row.usage, row.typical) for row in placed.itertuples()
    }


def table_file(path: Path, encoding: str | None) -> InputFile:
    """Open the first sheet that has the columns of labels."""

    def entries() -> Iterator[Entry]:
        table = next(find_tables(path, _LAYOUTS, encoding))
        return ((n, Cells(zip(table.header, cells, strict=True)), None) for n, cells in table.rows)

    return InputFile(str(path), "row", entries)


def has_labels(row: Mapping[Any, Any]) -> bool:
    """Tell whether a row has the columns of an example."""
    keys = set(map(column_key, row))
    return any(map(keys.issuperset, _LAYOUTS))


def labels_in(file: InputFile, settings: CorpusSettings, *, prefer_text: bool) -> Iterator[Label]:
    """Yield the rows that have a label."""
    fields_among = lru_cache(partial(Fields.among, settings=settings))
    for place, row, _ in file.entries():
        cells = {column_key(name): cell_text(value).strip() for name, value in row.items()}
        cells = {n: unguard(cell) for n, cell in cells.items()} if isinstance(row, Cells) else cells
        name, usage = (
            next((cells[n] for n in ns if n in cells), "") for ns in (_EXPRESSION, _USAGE)
        )
        if not usage:
            continue
        where, start = (
            f"{file.name}, {file.unit} {place}",
            cells.get("start", "").removesuffix(".0"),
        )
        label = Label(where, name, usage, typical=cells.get("source") == "typical")
        fields, is_placed = fields_among(tuple(row)), cells.get("id") and start.isdecimal()
        if (fields.text or fields.concordance) and (prefer_text or not is_placed):
            try:
                text, marks = fields.read(row)
            except MweError as error:
                raise file.fault(place, error) from error
            label = label._replace(text=text if text.strip() else "")
            for mark in marks:
                label = label._replace(name=mark.expression, low=mark.start, high=mark.end)
        if is_placed and not label.text:
            label = label._replace(id=cells["id"], start=int(start))
        if not label.name or not (is_placed or label.text):
            raise MweError(
                f"{where}: a label needs an expression, with an id and a start, or with a text."
            )
        yield label


def gold_spans(doc: Doc, key: str) -> list[Span]:
    """List a Doc's labelled spans under a key, or else under the one of spaCy's `spancat`."""
    spans = doc.spans.get(key if key in doc.spans else _SPANCAT_KEY, ())
    return [span for span in spans if span.label_ and span.text.strip()]


def label_of(span: Span, where: str, name: str = "") -> Label:
    """Read a gold span. Its expression is its `kb_id`, or else `name`, or else its words."""
    around = span.doc[max(span.start - _REACH, 0) : span.end + _REACH]
    low, high = (offset - around.start_char for offset in (span.start_char, span.end_char))
    name = span.kb_id_ or name or plain_name(span.text)
    return Label(where, name, span.label_, text=around.text, low=low, high=high)
