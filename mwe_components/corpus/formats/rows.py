"""From a row of named fields to a text and what is known about it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ...annotations import NGRAMS, Document, Mark
from ...errors import MweError
from ...matching.spelling import fold
from ...settings import CorpusSettings
from ..files import limits
from ..files.cells import cell_text, column_key, whole_number
from ..files.headers import unguard

# What every reader yields for a document: its place in the file, its fields, and its content
# (text, `Lines` or a Doc), unless the content is among the fields.
Entry = tuple[int | str, Mapping[Any, Any], Any]

NO_FIELD = "none"
WEIGHT = "mwe_weight"  # a field by which a reader says how many times a row counts
# The names of the three columns in the exports of concordancers.
CONCORDANCE = (
    ("left", "left_context", "context_before", "pre"),
    ("match", "kwic", "node", "hit", "keyword", "query_item"),
    ("right", "right_context", "context_after", "post"),
)
# The columns of a word usage graph's uses.csv.
USAGE_GRAPH = ("context", "indexes_target_token")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRUCTURE = re.compile(r"</?[sp]>")


class Text(NamedTuple):
    """A document that is not yet tokenised."""

    text: str
    document: Document


class Cells(dict[str, str]):
    """A spreadsheet's row, in which an apostrophe may keep a name from being read as a formula."""


class InputFile(NamedTuple):
    """A file or a DataFrame, which can be read more than once. `unit` is line, row or such."""

    name: str
    unit: str
    entries: Callable[[], Iterator[Entry]]

    def fault(self, place: int | str, error: MweError) -> MweError:
        """Say where an error arose."""
        where = f"{self.name}, {self.unit} {place}" if place else self.name
        return MweError(f"{where}: {str(error).removesuffix('.')}.")


@dataclass(frozen=True)
class Fields:
    """The names under which a row has its text, date, id and other fields that reading uses."""

    names: tuple[Any, ...]
    settings: CorpusSettings
    text: Any
    dates: tuple[Any, ...]
    id: Any
    count: Any
    target: Any
    offsets: tuple[Any, ...] | None
    concordance: tuple[Any, ...] | None

    @classmethod
    def among(cls, names: tuple[Any, ...], settings: CorpusSettings) -> "Fields":
        """Find the fields in any letter case. Where two differ only so, the exact name wins."""
        spelled = {column_key(name): name for name in reversed(names)}

        def find(wanted: Iterable[str | None]) -> list[Any]:
            found = (w if w in names else spelled.get(column_key(w)) for w in wanted if w)
            return [name for name in found if name is not None]

        def first(*wanted: str | None) -> Any:
            return next(iter(find(wanted)), None)

        text, target = first(settings.text_field), first("target", "expression")
        start, end = first("start"), first("end")
        offsets: Any = (start, end) if text and target and start and end else None
        ids = id_fields(settings)
        if text is None and len(graph := find(USAGE_GRAPH)) == len(USAGE_GRAPH):
            text, target, offsets = graph[0], target or first("lemma"), (graph[1],)
            ids = ["identifier"] if ids == ["id"] else ids
        parts = tuple(first(*spellings) for spellings in CONCORDANCE)
        is_concordance = all(parts) and not offsets and settings.text_field == "text"
        return cls(
            names,
            settings,
            text,
            tuple(find(date_fields(settings))),
            first(*ids),
            first(settings.count_field, WEIGHT),
            target,
            offsets,
            parts if is_concordance else None,
        )

    @cached_property
    def ours(self) -> list[Any]:
        """The fields that reading uses, or that have no name. A document keeps all the others."""
        marking = [*(self.concordance or self.offsets or ())]
        marking += [self.target] if marking else []
        text = None if self.concordance else self.text
        used = {text, self.id, self.count, *self.dates[:1], *marking, ""}
        return [name for name in self.names if name in used]

    def others(self, row: Mapping[Any, Any]) -> dict[str, Any]:
        """Return a row's other fields."""
        others = dict(row)
        for name in self.ours:
            del others[name]
        return others

    def name(self, row: Mapping[Any, Any]) -> str | None:
        """Return a row's id."""
        if self.id is None:
            return None
        name = row[self.id]
        name = name if type(name) is str else cell_text(name)
        if not name.isascii():  # a file's name need not be valid Unicode
            name = name.encode(errors="backslashreplace").decode()
        return _unguarded(row, name.strip()) or None

    def weight(self, row: Mapping[Any, Any]) -> int:
        """Return how many times a row counts."""
        if self.count is None:
            raise missing_field(self.settings.count_field, self.names, "--count-field")
        return _whole_number(row[self.count], self.count)

    def read(self, row: Mapping[Any, Any]) -> tuple[str, tuple[Mark, ...]]:
        """Return a row's text, and the occurrence that it marks, if any."""
        if self.concordance:
            left, match, right = (
                _STRUCTURE.sub(" ", _unguarded(row, _text(row, name))) for name in self.concordance
            )
            if not match.strip():
                raise MweError(f"the field {self.concordance[1]!r} is empty")
            # Most concordancers drop the spaces around the match.
            left += " " * bool(re.match(r"[^\s(\[{“‘„«'’/-]", left[-1:]) and match[0] != " ")
            right = " " * bool(re.match(r"[\w(\[{“‘„«]", right) and match[-1] != " ") + right
            start = len(left) + len(match) - len(match.lstrip())
            text = left + match + right
            return text, self._mark(row, text, start, start + len(match.strip()))
        if self.text is None:
            raise missing_field(self.settings.text_field, self.names, "--text-field")
        text = _text(row, self.text)
        if self.offsets is None or all(row[name] in (None, "") for name in self.offsets):
            return text, ()
        first, *second = self.offsets
        written = (row[first], row[second[0]]) if second else str(row[first]).partition(":")[::2]
        start, end = map(_whole_number, written, self.offsets * 2)
        if end > len(text) or not text[start:end].strip():
            raise MweError(
                f"the offsets {start} to {end} mark nothing in a text of {len(text)} characters"
            )
        return text, self._mark(row, text, start, end)

    def _mark(self, row: Mapping[Any, Any], text: str, start: int, end: int) -> tuple[Mark]:
        """Mark an occurrence of the row's target, or else of the words that it spells."""
        target = _unguarded(row, _text(row, self.target).strip()) if self.target else ""
        target = target or " ".join(re.split(r"[\s-]+", fold(text[start:end].strip())))
        return (Mark(start, end, NGRAMS, target, target),)


def date_fields(settings: CorpusSettings) -> list[str]:
    """List the names under which a date is looked for, best first."""
    named = settings.date_field
    return [] if named == NO_FIELD else [named] if named else ["date", "year"]


def id_fields(settings: CorpusSettings) -> list[str]:
    """List the names under which an id is looked for. A named one may be the metadata's only."""
    named = settings.id_field
    if named == NO_FIELD:
        return []
    return [named, *["id"] * bool(settings.metadata)] if named else ["id"]


def missing_field(wanted: str | None, names: Iterable[Any], option: str) -> MweError:
    """Say that a field is missing, and list those that exist."""
    listed = ", ".join(" ".join(str(name).split()) for name in names if name != "")
    others = f"only {listed:.400}" if listed else "nor any other"
    return MweError(f"there is no field {wanted!r}, {others}. Name the right one with {option}")


def _text(row: Mapping[Any, Any], name: Any) -> str:
    text = row[name]
    if type(text) is not str:
        if not isinstance(text, str | int | float | None):
            raise MweError(f"the field {name!r} holds {text!r:.40}, not text")
        text = cell_text(text)
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_large("the text", limits.DOCUMENT_CHARACTERS)
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:  # half an emoji, as when a post was cut short
        return _SURROGATE.sub("\ufffd", text)
    return text


def _unguarded(row: Mapping[Any, Any], text: str) -> str:
    return unguard(text) if type(row) is Cells else text


def _whole_number(value: object, name: Any) -> int:
    number = whole_number(value)
    if number is None:
        raise MweError(f"the field {name!r} holds {value!r:.40}, not a whole number from 0")
    return number


def flattened(row: dict[Any, Any]) -> dict[Any, Any]:
    """Give nested fields names such as `metadata.date`."""
    if dict not in map(type, row.values()):
        return row
    flat: dict[Any, Any] = {}
    for name, value in row.items():
        inner = flattened(value) if type(value) is dict else {}
        dotted = {f"{name}.{key}": each for key, each in inner.items()}
        flat |= dotted if dotted and dotted.keys().isdisjoint(row) else {name: value}
    return flat
