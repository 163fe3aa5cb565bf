"""Dating the rows of an input. Its unambiguous dates show whether the day or the month is first."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from ...errors import MweError
from ...settings import CorpusSettings
from ..formats.rows import Fields, InputFile
from .parsing import AmbiguousDateError, order_shown, parse_date

logger = logging.getLogger(__name__)


class Dating:
    """Reads 01/02/1990 in the order that its file shows, or else the other files.

    Failing that, dots put the day first. With any other separator only the year is kept, and
    `ambiguity` says why.
    """

    def __init__(
        self,
        files: Sequence[InputFile],
        fields: Callable[[tuple], Fields],
        settings: CorpusSettings,
    ) -> None:
        self.ambiguity: str | None = None
        self._fields = fields
        self._format, self._lang = settings.date_format, settings.lang
        self._examples: dict[tuple[str, Any], dict[str, object]] = {}
        self._orders = cache(self._orders_in)
        self._all_orders = cache(lambda: set().union(*map(self._orders, files)))

    def date_of(
        self, file: InputFile, place: int | str, row: Mapping[Any, Any], fields: Fields
    ) -> str | None:
        """Return the date in the first of a row's date fields that has one."""
        for name in fields.dates:
            if order := order_shown(row[name]):
                self._check_order(
                    self._examples.setdefault((file.name, name), {}), order, row[name]
                )
            try:
                date = parse_date(row[name], self._format, self._lang)
            except AmbiguousDateError as error:
                date = self._settle(file, place, row[name], error)
            if date:
                return date
        return None

    @staticmethod
    def _check_order(examples: dict[str, object], order: str, written: object) -> None:
        """Refuse a column that has dates in both orders, since its unclear ones may be either."""
        examples.setdefault(order, written)
        if len(examples) > 1:
            raise MweError(
                f"{examples['dmy']} has the day first, but {examples['mdy']} the month. "
                "Write all dates of the column in one order, best as 1990-01-31"
            )

    def _settle(
        self, file: InputFile, place: int | str, written: object, error: AmbiguousDateError
    ) -> str | None:
        orders = self._orders(file) or self._all_orders()
        if len(orders) == 1:
            return parse_date(written, min(orders))
        date = str(parse_date(written, "dmy"))
        if not orders and re.match(r"\s*\d+\.", str(written)):
            return date
        if self.ambiguity is None:
            self.ambiguity = str(file.fault(place, error))
            logger.warning(f"{self.ambiguity} Only the years of such dates are kept.")
        return date[:4]

    def _orders_in(self, file: InputFile) -> set[str]:
        written: Iterable[str] = {
            str(row[name])
            for _, row, _ in file.entries()
            for name in self._fields(tuple(row)).dates
        }
        return set(filter(None, map(order_shown, written)))
