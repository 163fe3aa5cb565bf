"""Dating the rows of an input, whose clear dates show how to read the unclear ones."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from ..formats.rows import Fields, InputFile
from .parsing import AmbiguousDateError, order_shown, parse_date

logger = logging.getLogger(__name__)


class Dating:
    """Reads 01/02/1990 in the order that its file shows, or else the other files.

    Failing that, dots put the day first. With any other separator only the year is kept, and
    `ambiguity` says why.
    """

    def __init__(
        self, files: Sequence[InputFile], fields: Callable[[tuple], Fields], date_format: str | None
    ) -> None:
        self.ambiguity: str | None = None
        self._fields = fields
        self._format = date_format
        self._orders = cache(self._orders_in)
        self._all_orders = cache(lambda: set().union(*map(self._orders, files)))

    def date_of(
        self, file: InputFile, place: int | str, row: Mapping[Any, Any], fields: Fields
    ) -> str | None:
        """Return the date in the first of a row's date fields that has one."""
        for name in fields.dates:
            try:
                date = parse_date(row[name], self._format)
            except AmbiguousDateError as error:
                date = self._settle(file, place, row[name], error)
            if date:
                return date
        return None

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
