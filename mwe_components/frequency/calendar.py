"""The dates of the documents that count towards a trend, without copies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..corpus.dates.periods import Periods
from ..matching.column import Column
from ..matching.words import Words

_SHORTEST_COPY = 10  # words. Shorter texts are often alike by chance


@dataclass(frozen=True, eq=False)
class Texts:
    """A shard's documents. Copies have the same digest, and one that cannot be a copy has 0."""

    dates: Column
    words: Floats
    digests: Ints

    @classmethod
    def of(cls, words: Words) -> "Texts":
        """Describe a batch of documents. Equal rows of a table of counts are not copies."""
        forms, weights = words.forms, words.tokens.weights
        hashes = pd.util.hash_array(np.array(forms.values, object), categorize=False)
        products = hashes.take(forms.codes)
        # Products of neighbours make the sum depend on the order of the words.
        products[:-1] *= products[1:] >> 1
        products[words.bounds[1:][words.bounds[1:] > 0] - 1] = 0
        lengths = np.diff(words.bounds - np.flatnonzero(~words.is_word).searchsorted(words.bounds))
        may_be_copy = (lengths >= _SHORTEST_COPY) & (weights == 1)
        dates = Column.of(document.date or "" for document in words.tokens.documents)
        return cls(dates, lengths * weights * 1.0, words.sum_by_document(products) * may_be_copy)


@dataclass(frozen=True, eq=False)
class Calendar:
    """The number of words in each period, and each shard's document dates as ticks.

    The tick is −1 for a document that has no date, or is a copy of another in its period.
    """

    periods: Periods
    words: Floats
    ticks: Sequence[Ints]

    @classmethod
    def of(cls, shards: Sequence[Texts], dates: Collection[str]) -> "Calendar":
        """Place the documents of a corpus that has these dates."""
        periods, written = Periods.covering(dates), Column.concat([each.dates for each in shards])
        words = np.concatenate([each.words for each in shards])
        digests = np.concatenate([each.digests for each in shards])
        ticks = periods.ticks([date or periods.start for date in written.values])[written.codes]
        ticks[written.isin({""}) | (words == 0)] = -1
        rows = np.flatnonzero((digests != 0) & (ticks >= 0))
        rows = rows[np.argsort(ticks[rows], kind="stable")]
        keys = digests[rows] + (ticks[rows] // periods.length).astype(np.uint64)
        ticks[rows[pd.Index(keys).duplicated()]] = -1
        totals = np.bincount(ticks[ticks >= 0] // periods.length, words[ticks >= 0], periods.count)
        ends = np.cumsum([len(each.words) for each in shards])[:-1]
        return cls(periods, totals.astype(float), np.split(ticks.astype(np.int16), ends))

    def dates_of(self, ticks: Ints) -> pd.Series:
        """Write ticks as dates. A negative one is missing."""
        distinct, codes = np.unique(ticks, return_inverse=True)
        dates = [self.periods.date_of(tick) if tick >= 0 else None for tick in distinct.tolist()]
        return pd.Series(pd.array(dates, "str").take(codes))
