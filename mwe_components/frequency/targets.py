"""The trends of the expressions that are traced."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays.significance import q_values
from ..matching.column import Column
from ..matching.matches import Matches
from .calendar import Calendar, Texts
from .history import Cells, DocumentCounts, History
from .trends import FALSE_DISCOVERY_RATE, NAMES, STEADY, find_trends


@dataclass(frozen=True, eq=False)
class Mentions:
    """A shard's documents, and how often each has each of some `expressions`."""

    texts: Texts
    expressions: Sequence[str]
    counts: DocumentCounts

    @classmethod
    def of(cls, matches: Matches) -> "Mentions":
        """Count occurrences by document."""
        names, weights = matches.expressions.compact(), matches.words.tokens.weights
        counts = DocumentCounts.of(names.codes, matches.documents, weights)
        return cls(Texts.of(matches.words), names.values, counts)


def target_trends(shards: Sequence[Mentions], dates: Collection[str]) -> pd.DataFrame:
    """Give each expression its `trend` and the date from which it is `established`."""
    calendar = Calendar.of([each.texts for each in shards], dates)
    names = Column.of(name for each in shards for name in each.expressions)
    history, start = History.empty(calendar.periods.count, len(names.values)), 0
    for each, ticks in zip(shards, calendar.ticks, strict=True):
        found = each.counts._replace(rows=names.codes[start + each.counts.rows])
        history.add(Cells.of(found, len(history), ticks, calendar.periods))
        start += len(each.expressions)
    trends = find_trends(history, calendar.words[:, None])
    significant = q_values(trends.p_value, len(history)) <= FALSE_DISCOVERY_RATE
    columns = {
        "trend": np.where(significant, np.take(NAMES, trends.kind), STEADY),
        "established": calendar.dates_of(np.where(significant, trends.established, -1)),
    }
    return pd.DataFrame(columns).set_axis(pd.Index(names.values))
