"""How far the contexts of candidates resemble those of their words used apart."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, bounds_of
from ..corpus.store.corpus import Corpus
from ..matching.lexicon import stop_words
from ..matching.matches import Matches
from ..matching.patterns import NGRAM
from ..matching.targets import TargetFinder
from ..matching.trie import Trie
from ..matching.words import Words
from ..parallel.workers import Workers
from .passages import Space
from .profiles import profile

FindPairs = Callable[[Words], Matches | None]

# Each candidate holds a vector, so this bounds the memory.
MOST_SCORED = 200_000


def compositionality(
    lists: Sequence[Mapping[str, Any]],
    corpus: Corpus,
    find_pairs: FindPairs,
    space: Space,
    workers: Workers,
) -> list[Floats]:
    """Return a column for each list of candidates, with values for those with the best `score`.

    A candidate of function words alone gets none.
    """
    scores = [each["score"] for each in lists]
    bounds = bounds_of(list(map(len, scores)))
    best = np.sort(np.argsort(-np.concatenate(scores), kind="stable")[:MOST_SCORED])
    chosen = list(zip(lists, np.split(best, best.searchsorted(bounds[1:])), bounds, strict=False))
    patterns, expressions = (
        [text for each, rows, start in chosen for text in each[name].take(rows - start).to_pylist()]
        for name in ("pattern", "expression")
    )
    profiles = profile(
        corpus, space, _Finder.of(find_pairs, patterns, expressions), len(best), workers
    )
    content = np.zeros(len(space.terms), bool)
    content[[space.rows[lemma] for lemma in space.rows.keys() - stop_words(corpus.lang)]] = True
    values = np.full(bounds[-1], np.nan)
    values[best] = np.where(profiles.has_known(content), profiles.compositionality(), np.nan)
    return np.split(values, bounds[1:-1])


@dataclass(frozen=True, eq=False)
class _Finder:
    """Finds candidates, and gives their row numbers."""

    find_pairs: FindPairs
    trie: Trie
    ngrams: Ints
    pairs: Mapping[str, Mapping[str, int]]

    @classmethod
    def of(
        cls, find_pairs: FindPairs, patterns: Sequence[str], expressions: Sequence[str]
    ) -> "_Finder":
        rows: dict[str, dict[str, int]] = {}
        for row, (pattern, expression) in enumerate(zip(patterns, expressions, strict=True)):
            rows.setdefault(pattern, {})[expression] = row
        ngrams = rows.pop(NGRAM, {})
        trie = TargetFinder.of_ngrams(list(ngrams)).trie
        return cls(find_pairs, trie, np.array(list(ngrams.values()), np.int64), rows)

    def __call__(self, words: Words) -> Iterator[tuple[Ints, Ints]]:
        numbers, members = self.trie.search(words)
        yield self.ngrams[numbers], members
        if self.pairs and (pairs := self.find_pairs(words)) is not None:
            for pattern, rows in self.pairs.items():
                numbers = pairs.expressions.look_up(rows)
                kept = (numbers >= 0) & pairs.labels.isin({pattern})
                yield numbers[kept], pairs.members[kept]
