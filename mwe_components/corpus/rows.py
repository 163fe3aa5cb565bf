"""From a row of named fields to a text and what is known about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..annotations import NGRAMS, Document, Mark
from ..errors import MweError
from ..settings import CorpusSettings
from .dates import parse_date


class Text(NamedTuple):
    """A document that is not yet tokenised."""

    text: str
    document: Document


@dataclass(frozen=True)
class Fields:
    """The names, as a row spells them, of the fields that matter."""

    text: str
    date: str | None
    id: str | None
    count: str | None
    mark: tuple[str, str, str] | None  # target, start, end

    @classmethod
    def among(cls, names: Iterable[str], settings: CorpusSettings) -> "Fields":
        """Find the fields in any letter case. Rows may lack a date or an id, but not a text."""
        spelled = {name.strip().lower(): name for name in names}

        def find(*wanted: str | None) -> str | None:
            return next((spelled[w.lower()] for w in wanted if w and w.lower() in spelled), None)

        def require(wanted: str, option: str) -> str:
            found = find(wanted)
            if found is None:
                raise MweError(
                    f"there is no field {wanted!r}, only {', '.join(spelled.values()) or 'none'}. "
                    f"Name the right one with {option}"
                )
            return found

        target, start, end = find("target"), find("start"), find("end")
        return cls(
            require(settings.text_field, "--text-field"),
            find(*date_fields(settings)),
            find(settings.id_field or "id"),
            settings.count_field and require(settings.count_field, "--count-field"),
            (target, start, end) if target and start and end else None,
        )

    def read(self, row: Mapping[Any, Any]) -> Text:
        """Interpret one row."""
        text, name = row[self.text], row.get(self.id)
        if not isinstance(text, str | None):
            raise MweError(f"the field {self.text!r} holds {text!r:.40}, not text")
        text = text or ""
        try:
            text.isascii() or text.encode()
        except UnicodeEncodeError as error:
            raise MweError(f"the text has half a surrogate pair at offset {error.start}") from None
        document = Document(
            None if name in (None, "") else str(name),
            parse_date(row.get(self.date)),
            _whole_number(row, self.count) if self.count else 1,
            self._marks(row, text),
        )
        return Text(text, document)

    def _marks(self, row: Mapping[Any, Any], text: str) -> tuple[Mark, ...]:
        if self.mark is None or row[self.mark[0]] in (None, ""):
            return ()
        target = str(row[self.mark[0]])
        start, end = _whole_number(row, self.mark[1]), _whole_number(row, self.mark[2])
        if end > len(text) or not text[start:end].strip():
            raise MweError(
                f"the offsets {start} to {end} mark nothing in a text of {len(text)} characters"
            )
        return (Mark(start, end, NGRAMS, target, target),)


def date_fields(settings: CorpusSettings) -> list[str]:
    """List the names under which a date is looked for, in lower case and best first."""
    return [settings.date_field.lower()] if settings.date_field else ["date", "year"]


def _whole_number(row: Mapping[Any, Any], name: str) -> int:
    try:
        number = float(row[name])
    except (TypeError, ValueError):
        number = -1.0
    if not (0 <= number < 2**53 and number.is_integer()):
        raise MweError(f"the field {name!r} holds {row[name]!r:.40}, not a whole number from 0")
    return int(number)
