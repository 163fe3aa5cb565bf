"""Testing each frequent candidate for a trend, whatever the spelling of its words."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...frequency.history import History
from ...frequency.trends import FEWEST_DOCUMENTS, TRENDS, Trends, find_trends
from ...matching.patterns import NGRAM
from ...parallel.workers import Workers, in_threads
from ..counting.counts import Counts
from ..counting.streams import Streams
from .respelling import Respellings

_CHUNK = 2000  # candidates, whose arrays fit in a processor's cache


class Trending(NamedTuple):
    """The `rows` of a list that may have a trend, their `counts` by period, and the rows tested."""

    rows: Ints
    trends: Trends
    counts: Floats
    tested: int


@dataclass
class TrendTest:
    """Tests one list of candidates at a time. The bigrams show which spellings changed."""

    streams: Streams
    workers: Workers
    _respellings: Respellings | None = None

    def prepare(self, counts: Counts) -> None:
        """Find the respellings, if these are the bigrams. Only this step needs the workers."""
        is_first = counts.pattern == NGRAM and self._respellings is None
        if is_first and counts.survey.history is not None:
            self._respellings = Respellings.of(self.streams, counts, self.workers)

    def __call__(self, counts: Counts) -> Trending | None:
        """Test a list, if the corpus was counted over time, and then drop its large history."""
        survey, calendar = counts.survey, self.streams.calendar
        history, survey.history = survey.history, None
        if history is None or calendar is None:
            return None
        testable = history.documents.sum(axis=0) >= FEWEST_DOCUMENTS
        if counts.pattern == NGRAM:  # a piece of a hyphenated word comes and goes with the hyphen
            testable &= (2 * survey.sums["cut"] < survey.sums["count"])[survey.frequent]
        columns = np.flatnonzero(testable)
        words, sizes = counts.words[survey.frequent], calendar.words[:, None]
        test = partial(self._test, history, sizes, words)
        chunks = np.array_split(columns, len(columns) // _CHUNK + 1)
        kept, trends = zip(*in_threads(test, chunks), strict=True)
        moved = np.concatenate(kept)
        by_period = history.counts.take(moved, axis=1)
        return Trending(survey.frequent[moved], Trends.concat(trends), by_period, len(columns))

    def _test(
        self, history: History, sizes: Floats, words: Ints, columns: Ints
    ) -> tuple[Ints, Trends]:
        """Return those of these columns of the history that have a trend, and their trends."""
        trends = find_trends(history[columns], sizes)
        moved = trends.kind < len(TRENDS)
        columns, trends = columns[moved], trends[moved]
        if self._respellings is None:
            return columns, trends
        # Test again, counting each period only for the share that the word's spelling had in it.
        places = self._respellings.places(words[columns])
        respelled = np.flatnonzero((places >= 0).any(axis=1))
        shares = self._respellings.shares[:, places[respelled]].min(axis=2)
        again = find_trends(history[columns[respelled]], sizes * shares)
        holds = (again.kind < len(TRENDS)) & (again.log_ratio * trends.log_ratio[respelled] > 0)
        plain = np.flatnonzero((places < 0).all(axis=1))
        rows = np.concatenate([plain, respelled[holds]])
        return columns[rows], Trends.concat([trends[plain], again[holds]])
