"""How literal each occurrence and each usage looks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..corpus.dates.periods import Periods
from ..corpus.store.corpus import Corpus, Shard
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from .idiomaticity import compare
from .literal import Literal
from .passages import Passages, Space
from .profiles import profile

MEASURES = ["compositionality", "incongruence"]

_KEY = ["expression", "place", "end"]
_OCCURRENCES_AT_ONCE = 20_000


def score_occurrences(
    corpus: Corpus,
    find: Find,
    occurrences: pd.DataFrame,
    space: Space,
    periods: Periods,
    workers: Workers,
) -> pd.DataFrame:
    """Add `MEASURES` to a table of dated occurrences, which has the `place` of each."""
    expressions = occurrences["expression"].unique()
    if not len(expressions):
        return occurrences.assign(**dict.fromkeys(MEASURES, np.nan))
    finder = _Finder(find, {name: number for number, name in enumerate(expressions)}, periods)
    profiles = profile(corpus, space, finder, len(expressions), workers, finder.eras, periods.count)
    score = partial(_score, finder, space, profiles.literal())
    scores = pd.concat(workers.map(score, corpus.shards, "Scoring occurrences"))
    return occurrences.merge(scores.drop_duplicates(_KEY), "left", _KEY)


def usage_means(scored: pd.DataFrame) -> pd.DataFrame:
    """Average the measures over each usage's occurrences."""
    known = scored.dropna(subset=MEASURES)
    weighted = known[MEASURES].mul(known["weight"], axis=0).assign(weight=known["weight"])
    sums = weighted.groupby([known["expression"], known["usage"]]).sum()
    return sums[MEASURES].div(sums["weight"], axis=0)


def idiomatic(verdicts: pd.DataFrame, scored: pd.DataFrame) -> pd.Series:
    """Compare each emerged usage with the one that was commonest before its onset."""
    judged = pd.Series(None, verdicts.index, "string")
    places = scored.groupby("expression").indices
    for row in verdicts[verdicts["onset"].notna()].itertuples():
        lines = scored.iloc[places.get(row.expression, [])]
        early = lines[(lines["date"] < row.onset) & (lines["usage"] != row.usage)]
        if len(early):
            older = early.groupby("usage")["weight"].sum().idxmax()
            judged[row.Index] = compare_usages(lines, row.usage, older)
    return judged


def compare_usages(scored: pd.DataFrame, new: object, old: object) -> str | None:
    """Tell whether one of an expression's usages is `more` or `less` idiomatic than another."""

    def by_document(usage: object) -> Floats:
        means = scored[scored["usage"] == usage].groupby("id")[MEASURES].mean().dropna()
        return means.to_numpy() * [-1, 1]

    return compare(by_document(new), by_document(old))


@dataclass(frozen=True, eq=False)
class _Finder:
    find: Find
    numbers: Mapping[str, int]
    periods: Periods

    def __call__(self, words: Words) -> Iterator[tuple[Ints, Ints]]:
        """Find the undated occurrences too, since their words are not used apart."""
        matches = self.find(words)
        numbers = matches.expressions.look_up(self.numbers)
        yield numbers[numbers >= 0], matches.members[numbers >= 0]

    def eras(self, words: Words) -> Ints:
        dates = [document.date for document in words.tokens.documents]
        eras = np.full(len(dates), -1)
        eras[pd.notna(dates)] = self.periods.of([date for date in dates if date is not None])
        return eras


def _score(finder: _Finder, space: Space, literal: Literal, shard: Shard) -> pd.DataFrame:
    words = Words.of(shard.load())
    matches = finder.find(words).counted()
    matches = matches[matches.expressions.isin(finder.numbers)]
    numbers = matches.expressions.look_up(finder.numbers)
    keys = pd.DataFrame(
        {
            "expression": matches.expressions.to_series(),
            "place": shard.places(matches),
            "end": matches.extent[1] - matches.origins,
        }
    )
    if not len(matches):
        return keys
    passages = Passages.of(words, space)
    sentences, own = passages.locate(matches.members)
    eras, values = finder.eras(words)[matches.documents], np.empty((len(matches), 2))
    for low in range(0, len(matches), _OCCURRENCES_AT_ONCE):
        rows = slice(low, low + _OCCURRENCES_AT_ONCE)
        contexts = passages.topics[sentences[rows]] - own[rows] @ space.terms
        values[rows, 0], values[rows, 1] = literal.judge(numbers[rows], contexts, eras[rows])
    return keys.assign(**dict(zip(MEASURES, values.T, strict=True)))
