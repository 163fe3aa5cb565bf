"""How dates, fields, members and usages sit on a Doc.

Everything is plain data in `doc.user_data`, so it survives bytes, pickles, worker processes and
a `DocBin(store_user_data=True)`.
"""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, NamedTuple

from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, Token

from .spacy_layouts.spans import extension_at, extension_key

NGRAMS = "mwe_ngrams"
PAIRS = "mwe_pairs"
USAGES = "mwe_usages"
IDIOMS = "mwe_idioms"
WINDOW = 5
TOKENIZER = "mwe.Tokenizer.v1"

META = "mwe_meta"
_ID, _DATE, _WEIGHT = "mwe_id", "mwe_date", "mwe_weight"
# spaCy keys a span's extension values by its offsets alone. So one slot holds the details of all
# spans with those bounds, as [key, label, expression, members, window, probability] entries.
_DETAILS = "mwe_details"


class Mark(NamedTuple):
    """A span as plain data. Offsets count characters, so they outlive retokenising."""

    start: int
    end: int
    key: str
    label: str
    expression: str
    members: tuple[int, ...] = ()  # from `start`; empty means every word of the span
    window: int | None = WINDOW  # tokens of context on each side; None means the whole Doc
    probability: float | None = None


class Document(NamedTuple):
    """What is known about a document besides its tokens.

    `meta` has its other fields. Packed, they cost little on their way to a worker and to disk.
    """

    id: str | None = None
    date: str | None = None
    weight: int = 1
    marks: tuple[Mark, ...] = ()
    meta: bytes = b""

    @classmethod
    def of(cls, doc: Doc) -> "Document":
        """Describe a Doc, with every span that any component or matcher has set on it."""
        marks = (mark_of(span, key) for key, group in doc.spans.items() for span in group)
        data, name = doc.user_data, _get_id(doc)
        name = None if name is None else str(name)
        return cls(
            name, data.get(_DATE), data.get(_WEIGHT, 1), tuple(marks), pack_meta(meta_of(doc))
        )

    @classmethod
    def from_user_data(cls, data: Mapping[Any, Any]) -> "Document":
        """Invert `user_data`."""
        marks, meta = tuple(_marks_in(data)), pack_meta(data.get(META, {}))
        return cls(data.get(_ID), data.get(_DATE), data.get(_WEIGHT, 1), marks, meta)

    @classmethod
    def from_columns(cls, *columns: Iterable[Any]) -> "list[Document]":
        """Invert `zip(*documents)`, without a Python call for each."""
        return list(map(tuple.__new__, repeat(cls), zip(*columns, strict=True)))

    def user_data(self) -> dict[Any, Any]:
        """Return this document as a Doc's `user_data`, without its other fields."""
        data: dict[Any, Any] = {_ID: self.id, _DATE: self.date}
        if self.weight != 1:
            data[_WEIGHT] = self.weight
        for mark in self.marks:
            _record(data, mark)
        return data

    def put_on(self, doc: Doc) -> Doc:
        """Set the id, date, weight, fields and spans of a Doc."""
        doc.user_data.update(self.user_data())
        if self.meta or meta_of(doc):
            doc.user_data[META] = unpack_meta(self.meta)
        for mark in self.marks:
            span = doc.char_span(mark.start, mark.end, alignment_mode="expand")
            assert span is not None
            span = Span(doc, span.start, span.end, mark.label, kb_id=mark.expression)
            span.id_ = mark.key
            doc.spans.setdefault(mark.key).append(span)
        return doc


def pack_meta(fields: Mapping[str, Any]) -> bytes:
    """Serialise a document's fields. A value that JSON has no type for becomes text."""
    return meta_packer()(fields) if fields else b""


def meta_packer() -> Callable[[Mapping[str, Any]], bytes]:
    """Return a function that serialises fields. Reusing it for many rows saves half the time."""
    import msgpack  # every `spacy.blank()` imports this module

    strict = msgpack.Packer(default=_plain_value).pack

    def pack(fields: Mapping[str, Any]) -> bytes:
        try:
            return strict(fields)
        except UnicodeError:  # half an emoji
            return msgpack.packb(fields, default=_plain_value, unicode_errors="replace")

    return pack


def unpack_meta(packed: bytes) -> dict[str, Any]:
    """Invert `pack_meta`."""
    if not packed:
        return {}
    import msgpack

    return msgpack.unpackb(packed, strict_map_key=False)


def _plain_value(value: Any) -> Any:
    """Turn a NumPy value into Python's, and a date or any other object into text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def meta_of(doc: Doc) -> dict[str, Any]:
    """Return `doc._.mwe_meta`. Until that is set, it has the Doc's own texts and numbers."""
    data: dict[Any, Any] = doc.user_data
    if META in data:
        return data[META]
    fields = {}
    for key, value in data.items():
        place = extension_at(key)
        name = place[0] if place and place[1:] == (None, None) else key
        if isinstance(name, str) and not name.startswith("mwe_") and _is_plain(value):
            fields[name] = value
    return fields


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | float | datetime.date)


def date_of(doc: Doc) -> str | None:
    """Return `doc._.mwe_date`."""
    return doc.user_data.get(_DATE)


def add_spans(doc: Doc, key: str, spans: Iterable[Sequence[Any]], details: Iterable[Mark]) -> None:
    """Add rows of id, kb_id, label, start and end to `doc.spans[key]`, with their details.

    Spans that are already there stay, unless a new one has the same bounds and expression.
    """
    group = [
        Span(doc, start, end, label, kb_id=kb_id, span_id=span_id)
        for span_id, kb_id, label, start, end in spans
    ]
    if key in doc.spans:
        new = {(span.start, span.end, span.kb_id) for span in group}
        old = (span for span in doc.spans[key] if (span.start, span.end, span.kb_id) not in new)
        group = sorted([*group, *old], key=lambda span: (span.start, span.end))
    doc.spans[key] = group
    for mark in details:
        _record(doc.user_data, mark)


def _record(data: dict[Any, Any], mark: Mark) -> None:
    slot, entry = extension_key(_DETAILS, mark.start, mark.end), mark[2:]
    others = data.get(slot)
    if others is None:
        data[slot] = (entry,)
    else:
        data[slot] = (*(other for other in others if tuple(other[:3]) != entry[:3]), entry)


def _marks_in(data: Mapping[Any, Any]) -> Iterator[Mark]:
    for slot, entries in data.items():
        if (place := extension_at(slot)) and place[0] == _DETAILS:
            yield from (Mark._make((*place[1:], *entry)) for entry in entries)


def _details(span: Span) -> Mark | None:
    """Find a span's details: by its group where its id has kept that, else by its label."""
    data: dict[Any, Any] = span.doc.user_data
    slot = extension_key(_DETAILS, span.start_char, span.end_char)
    if slot not in data:
        return None
    marks = _marks_in({slot: data[slot]})
    return max(
        (m for m in marks if m.expression == span.kb_id_ and span.id in (get_string_id(m.key), 0)),
        key=lambda mark: mark.label == span.label_,
        default=None,
    )


def mark_of(span: Span, key: str) -> Mark:
    """Describe a span, whether or not one of our components set it."""
    if (mark := _details(span)) is None:
        return Mark(span.start_char, span.end_char, key, span.label_, span.kb_id_)
    return mark._replace(key=key, label=span.label_)


def _get_members(span: Span) -> list[Token]:
    mark = _details(span)
    if mark is None or not mark.members:
        return [token for token in span if not token.is_space]
    return [
        next(token for token in span if token.idx + len(token) > mark.start + offset)
        for offset in mark.members
    ]


def _get_context(span: Span) -> Span:
    mark, doc = _details(span), span.doc
    window = mark.window if mark else WINDOW
    before, after = (
        list(islice((i for i in side if not doc[i].is_space), window))
        for side in (range(span.start - 1, -1, -1), range(span.end, len(doc)))
    )
    return doc[min(before, default=span.start) : max(after, default=span.end - 1) + 1]


def _get_probability(span: Span) -> float | None:
    mark = _details(span)
    return mark.probability if mark else None


def _set_date(doc: Doc, value: object) -> None:
    doc.user_data[_DATE] = None if value is None else str(value)


def _get_meta(doc: Doc) -> dict[str, Any]:
    return doc.user_data.setdefault(META, meta_of(doc))  # so that a change to it lasts


def _set_meta(doc: Doc, fields: Mapping[Any, Any]) -> None:
    doc.user_data[META] = {str(name): value for name, value in fields.items()}


def _get_id(doc: Doc) -> str | None:
    return doc.user_data.get(_ID)


def _set_id(doc: Doc, name: object) -> None:
    doc.user_data[_ID] = None if name is None else str(name)


Doc.set_extension("mwe_date", getter=date_of, setter=_set_date, force=True)
Doc.set_extension("mwe_id", getter=_get_id, setter=_set_id, force=True)
Doc.set_extension("mwe_meta", getter=_get_meta, setter=_set_meta, force=True)
Span.set_extension("mwe_members", getter=_get_members, force=True)
Span.set_extension("mwe_context", getter=_get_context, force=True)
Span.set_extension("mwe_probability", getter=_get_probability, force=True)
