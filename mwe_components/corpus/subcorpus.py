"""Choosing documents by their fields and dates."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from ..annotations import Document, unpack_meta
from ..errors import MweError
from ..matching.notation import plain_name
from ..settings import CorpusSettings
from .dates.parsing import parse_date
from .fields import field_text, no_such_field, spellings_among
from .files.cells import column_key

logger = logging.getLogger(__name__)

_VALUES_REMEMBERED, _VALUES_NAMED = 10_000, 30
_plain = lru_cache(_VALUES_REMEMBERED)(plain_name)
_spellings = lru_cache(1000)(spellings_among)


@dataclass(frozen=True)
class Condition:
    """A field must have one of these values, or if `negated` none of them."""

    field: str
    negated: bool
    values: frozenset[str]


@dataclass
class Subcorpus:
    """Tests documents, and keeps their values and dates to explain an empty result."""

    conditions: list[Condition]
    first: str | None
    last: str | None
    admitted: int = 0
    values: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    dates: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, settings: CorpusSettings) -> "Subcorpus | None":
        """Read `where`, `from_` and `until`, if any is set."""
        wanted = defaultdict(set)
        for written in settings.where:
            name, equals, value = written.partition("=")
            if not equals or not name.strip(" !"):
                raise MweError(f"where must be FIELD=VALUE or FIELD!=VALUE, not {written!r}.")
            wanted[column_key(name.removesuffix("!")), name.endswith("!")].add(_plain(value))
        conditions = [Condition(*key, frozenset(values)) for key, values in wanted.items()]
        first, last = _bound("--from", settings.from_), _bound("--until", settings.until)
        return cls(conditions, first, last) if conditions or first or last else None

    def admits(self, document: Document) -> bool:
        """Tell whether a document belongs. A year or a month counts if any day of it does."""
        date, passes = document.date, True
        if self.first or self.last:
            first, last = self.first or "", self.last or "9999"
            self.dates.update(filter(None, [date]))
            passes = date is not None and first[: len(date)] <= date and date[: len(last)] <= last
        meta = unpack_meta(document.meta) if self.conditions else {}
        for condition in self.conditions:
            own, counts = (
                list(_values(condition.field, meta, document)),
                self.values[condition.field],
            )
            counts.update(
                value for value in own if len(counts) < _VALUES_REMEMBERED or value in counts
            )
            passes &= condition.values.isdisjoint(map(_plain, own)) == condition.negated
        self.admitted += passes
        return passes

    def blank(self) -> "Subcorpus":
        """Return a copy that has tested no documents yet."""
        return Subcorpus(self.conditions, self.first, self.last)

    def add(self, other: "Subcorpus") -> None:
        """Add the values and dates of the documents that a copy tested."""
        self.admitted += other.admitted
        self.dates |= other.dates
        for name, counts in other.values.items():
            self.values[name] += counts

    def check(self, fields: Collection[str]) -> None:
        """Once all documents were tested, refuse an empty choice, and warn of an unknown value."""
        explanations = []
        for condition in self.conditions:
            name, counts = condition.field, self.values[condition.field]
            if not spellings_among(name, fields) and column_key(name) != "id":
                raise no_such_field(name, fields)
            absent = sorted(condition.values.difference(map(_plain, counts)))
            if absent and self.admitted and len(counts) < _VALUES_REMEMBERED:
                logger.warning(
                    f"No document has {name}={absent[0]}. {_known(name, counts, absent)}"
                )
            explanations.append(_known(name, counts, absent))
        if self.first or self.last:
            span = (
                f"run from {min(self.dates)} to {max(self.dates)}" if self.dates else "are missing"
            )
            explanations.append(f"The dates {span}.")
        if not self.admitted:
            raise MweError(f"No document is in the subcorpus. {' '.join(explanations)}")


def _bound(option: str, written: object) -> str | None:
    try:
        return parse_date(written)
    except MweError:
        raise MweError(
            f"{option} needs a date such as 1990 or 1990-01-31, not {written!r}."
        ) from None


def _values(name: str, meta: dict, document: Document) -> Iterator[str]:
    """Yield a document's values of a field. A list has several, and a missing one is empty."""
    spellings = _spellings(name, tuple(meta))
    value = meta[spellings[0]] if spellings else document.id if column_key(name) == "id" else None
    items = value if isinstance(value, list) and value else [value]
    return (field_text(item).strip() for item in items)


def _known(name: str, counts: Counter[str], absent: list[str]) -> str:
    """List a field's values and their documents. Those like the absent ones come first."""
    alike = [value for value in counts if any(each and each in _plain(value) for each in absent)]
    alike += [close for each in absent for close in get_close_matches(each, counts)]
    ranked = list(dict.fromkeys([*alike, *(value for value, _ in counts.most_common())]))
    listed = ", ".join(f"{value!r:.80} ({counts[value]:,})" for value in ranked[:_VALUES_NAMED])
    more = f" and {len(ranked) - _VALUES_NAMED:,} more" * (len(ranked) > _VALUES_NAMED)
    return f"The values of {name} are {listed}{more}."
