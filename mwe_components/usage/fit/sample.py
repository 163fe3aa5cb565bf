"""Drawing the occurrences that are fitted, in bounded memory.

Each occurrence gets a priority from a hash of its place, and the first in each period are kept. So
the sample does not depend on sharding, on the processes, or on what else is traced.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...arrays import Bools, Ints, rank_in_run
from ...corpus.dates.periods import Periods
from ...corpus.fields import Grouping
from ...corpus.store.corpus import Corpus, Shard
from ...frequency.targets import Mentions
from ...matching.column import Column
from ...matching.matches import Find
from ...matching.notation import plain_name
from ...matching.words import Words
from ...parallel.workers import Workers
from ..context.contexts import Contexts
from ..context.models import Method
from .independence import in_headings

# A labelled occurrence: its expression's plain name, the id of its document, and its start.
Place = tuple[str, str, int]

CELL = ["expression", "period", "group"]
_ROWS_BEFORE_PRUNING = 2_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Occurrences to fit, and the `totals` of all occurrences by expression, period and group.

    `rows` has the columns expression, document, start, place, date, period, group, weight,
    priority, heading, usage, typical and drawn. `group` is empty unless groups are compared, and
    `usage` unless a user labelled the occurrence. One that is there only for that is not `drawn`.
    """

    rows: pd.DataFrame
    contexts: Contexts
    totals: pd.DataFrame

    @classmethod
    def concat(cls, parts: Sequence["Sample"]) -> "Sample":
        """Join samples of different documents."""
        totals = pd.concat(part.totals for part in parts).groupby(CELL).sum()
        rows = pd.concat([part.rows for part in parts], ignore_index=True)
        return cls(rows, Contexts.concat([part.contexts for part in parts]), totals)

    def __getitem__(self, rows: Ints) -> "Sample":
        chosen = self.rows.iloc[rows].reset_index(drop=True)
        return Sample(chosen, self.contexts[rows], self.totals)

    def spelled(self, method: Method) -> tuple["Sample", str]:
        """Give one expression's contexts its commonest spelling, if the method reads that."""
        spelling = self.contexts.commonest_spelling() if method.model.reads_spelling else ""
        contexts = self.contexts.spelled(Column.filled(spelling, len(self.rows)))
        return replace(self, contexts=contexts), spelling

    def by_expression(self) -> Iterator["Sample"]:
        """Split into a sample for each expression, in order of time."""
        # Arrow would copy a whole column of text each time that some rows are taken from it.
        whole = replace(
            self, rows=self.rows.astype(dict.fromkeys(["expression", "group", "usage"], object))
        )
        ordered = whole.rows.sort_values(["period", "date", "priority"])
        totals = dict(iter(self.totals.groupby("expression")))
        for expression, places in sorted(ordered.groupby("expression").indices.items()):
            part = whole[ordered.index.to_numpy()[places]]
            own = totals.get(expression, self.totals[:0]).droplevel("expression")
            yield Sample(part.rows, part.contexts, own)


@dataclass(frozen=True)
class Sampler:
    """Takes at most `--max-per-year`, or the method's number, from all periods and groups."""

    find: Find
    method: Method
    periods: Periods
    labels: dict[Place, tuple[str, bool]]  # each one's usage, and whether it is only typical
    grouping: Grouping | None = None

    def draw(
        self, corpus: Corpus, workers: Workers, mentions: list[Mentions] | None = None
    ) -> Sample:
        """Read the corpus once. Append each shard's counts by document to `mentions`."""
        parts: list[Sample] = []
        for part, counted in workers.map(self._from_shard, corpus.shards, "Finding targets"):
            parts.append(part)
            if mentions is not None:
                mentions.append(counted)
            if sum(len(each.rows) for each in parts[1:]) > _ROWS_BEFORE_PRUNING:
                parts = [self._pruned(parts)]
        return self._pruned(parts)

    def _pruned(self, parts: Sequence[Sample]) -> Sample:
        sample = Sample.concat(parts)
        rows = sample.rows.assign(drawn=self._drawn(sample.rows))
        return replace(sample, rows=rows)[_kept(rows)]

    def _from_shard(self, shard: Shard) -> tuple[Sample, Mentions]:
        matches = self.find(Words.of(shard.load())).counted(dated=self.periods.dated)
        tokens, documents = matches.words.tokens, matches.documents
        ids = np.array([document.id for document in tokens.documents], object)
        dates = np.array([document.date or self.periods.start for document in tokens.documents])
        starts = matches.extent[0] - matches.origins
        groups = (
            self.grouping.of(tokens.documents) if self.grouping else Column.filled("", len(ids))
        )
        rows = pd.DataFrame(
            {
                "expression": matches.expressions.to_series(),
                "document": pd.util.hash_array(ids)[documents],
                "start": starts,
                "place": shard.places(matches),
                "date": dates.astype("datetime64[D]")[documents],
                "period": self.periods.of(dates)[documents],
                "group": groups[documents].to_series(),
                "weight": tokens.weights[documents],
                "heading": in_headings(matches),
                "usage": pd.Series("", range(len(matches)), "str"),
                "typical": False,
            }
        )
        # Every document's first occurrence comes before any document's second.
        ranks = rows.groupby([matches.expressions.codes, documents]).cumcount()
        salt = pd.util.hash_array(starts + (self.method.settings.seed << 32) % 2**63)
        draws = pd.util.hash_array(rows["document"].to_numpy() ^ salt) / 2.0**64
        rows["priority"] = (ranks + draws) / rows["weight"]
        if self.labels:
            names = matches.expressions.compact().map(plain_name).to_list()
            places = zip(names, ids[documents], starts.tolist(), strict=True)
            given = [self.labels.get(place, ("", False)) for place in places]
            rows["usage"] = pd.Series([usage for usage, _ in given], dtype="str")
            rows["typical"] = np.array([typical for _, typical in given], bool)
        totals = rows.assign(count=rows["weight"], documents=ranks == 0)
        totals = totals.groupby(CELL)[["count", "documents"]].sum()
        kept = _kept(rows := rows.assign(drawn=self._drawn(rows)))
        contexts = Contexts.around(matches[kept], self.method.window)
        return Sample(rows.iloc[kept], contexts, totals), Mentions.of(matches)

    def _drawn(self, rows: pd.DataFrame) -> Bools:
        """Choose rows. A row that its shard drops would not be chosen from the corpus either."""
        settings, size = self.method.settings, self.method.model.sample_size
        expressions, priorities = pd.factorize(rows["expression"])[0], rows["priority"].to_numpy()
        series = rows.groupby(["expression", "group"], sort=False).ngroup().to_numpy()
        if settings.max_per_year is not None:
            years = rows["date"].dt.year.to_numpy()
            return _ranks(series * 10_000 + years, priorities) < settings.max_per_year
        if size is not None:
            ranks = _ranks(series * self.periods.count + rows["period"].to_numpy(), priorities)
            return _ranks(expressions, priorities, ranks) < size
        return np.ones(len(rows), bool)


def _kept(rows: pd.DataFrame) -> Ints:
    return np.flatnonzero(rows["drawn"] | (rows["usage"] != ""))


def _ranks(groups: Ints, *keys: np.ndarray) -> Ints:
    """Rank the rows within their groups, by the last key first."""
    order = np.lexsort((*keys, groups))
    ranks = np.empty_like(order)
    ranks[order] = rank_in_run(groups[order])
    return ranks
