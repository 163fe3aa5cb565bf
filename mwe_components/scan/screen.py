"""A cheap comparison of early with late frames, over all of a corpus's frequent expressions."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..corpus.dates.periods import Periods
from ..corpus.store.corpus import Corpus, Shard
from ..matching.lexicon import CONTENT, EDGE, classifier
from ..matching.matches import Matches
from ..matching.targets import TargetFinder
from ..matching.words import Words
from ..parallel.workers import Workers

# An observation has four slots: the class of each neighbour, and a hash of each side's nearest
# content word. It is packed as digits in base `_VALUES`, after its expression and period.
_SLOTS, _VALUES = 4, 32
_DOCUMENTS = 1000  # about as many as are read for one expression
_LEAST_DOCUMENTS = 8
_NOISE = 0.7  # a distance's standard error, for one document on each side
_REACH = 3
# How often two occurrences may share their nearest content word. Beyond that the expression is a
# piece of a longer phrase or title, and it is that phrase which came or went.
_FORMULAIC = 0.12
_CHUNK = 1000


@dataclass(frozen=True)
class _Reader:
    """Reads an expression's first occurrence in each document. `rates` thins the common ones."""

    finder: TargetFinder
    rates: Floats
    periods: Periods
    classes: dict[str, int]

    def __call__(self, shard: Shard) -> Ints:
        words = Words.of(shard.load())
        documents = words.tokens.documents
        matches = self.finder(words).dated()
        numbers = matches.expressions.codes
        draws = pd.util.hash_array(np.array([document.id for document in documents], object))
        kept = np.flatnonzero(draws[matches.documents] / 2.0**64 <= self.rates[numbers])
        places = pd.Index(numbers[kept] * len(documents) + matches.documents[kept])
        kept = kept[~places.duplicated()]
        matches, numbers = matches[kept], numbers[kept]

        periods = self.periods.of([document.date or self.periods.start for document in documents])
        keys = numbers * self.periods.count + periods[matches.documents]
        for slot in self._slots(matches, (draws % _VALUES).astype(np.int8)[matches.documents]):
            keys = keys * _VALUES + slot
        return np.sort(keys)

    def _slots(self, matches: Matches, no_word: Ints) -> list[Ints]:
        words, class_of = matches.words, classifier(matches.words.tokens.lang)
        classes = words.forms.measure(lambda w: self.classes.get(class_of(w), _VALUES - 1), np.int8)
        hashes = words.forms.measure(lambda word: zlib.crc32(word.encode()) % _VALUES, np.int8)
        # "over" is no function word in "over-all".
        hyphenated = (np.diff(words.index, append=0) == 2) & ~words.tokens.spaces[words.index]
        content = (classes == self.classes[CONTENT]) | hyphenated | np.roll(hyphenated, 1)
        frames, nearest = [], []
        for edge, step in ((matches.first, -1), (matches.last, 1)):
            linked = np.roll(words.linked, step < 0)  # to the next position in this direction
            reached, found = np.ones(len(edge), bool), np.full(len(edge), -1, np.int8)
            for distance in range(_REACH):
                reached &= linked.take(edge + step * distance, mode="clip")
                position = np.clip(edge + step * (distance + 1), 0, len(words) - 1)
                if not distance:
                    frames.append(classes[position] * reached)
                found = np.where((found < 0) & reached & content[position], hashes[position], found)
            nearest.append(np.where(found < 0, no_word, found))
        return frames + nearest


def screen(
    corpus: Corpus, documents: pd.Series, function_words: Sequence[str], workers: Workers
) -> pd.Series:
    """Score expressions, given in how many documents each occurs, by how far their frames moved.

    `function_words` is in order of frequency, so that the commonest get classes of their own.
    """
    periods = Periods.covering(corpus.words_by_date)
    expressions = documents.index.tolist()
    finder = TargetFinder.of_ngrams(expressions)
    classes = {word: rank for rank, word in enumerate([EDGE, CONTENT, *function_words][:_VALUES])}
    read = _Reader(finder, _DOCUMENTS / documents.to_numpy(), periods, classes)
    parts = list(workers.map(read, corpus.shards, "Screening"))
    firsts = np.arange(0, len(expressions) + _CHUNK, _CHUNK) * periods.count * _VALUES**_SLOTS
    chunks = (
        np.concatenate([keys[slice(*keys.searchsorted(bounds))] for keys in parts]) - bounds[0]
        for bounds in pairwise(firsts)
    )
    scores = np.concatenate(list(workers.map(partial(_score, periods.count), chunks)))
    return pd.Series(scores[: len(expressions)], documents.index)


def _score(periods: int, keys: Ints) -> Floats:
    """Return the largest distance between the frames before and after any cut, less its noise."""
    early = np.empty((_SLOTS, _CHUNK, periods, _VALUES), np.float32)
    cells = keys // _VALUES**_SLOTS
    for slot in reversed(range(_SLOTS)):
        keys, values = np.divmod(keys, _VALUES)
        early[slot].flat = np.bincount(cells * _VALUES + values, minlength=early[slot].size)
    np.cumsum(early, axis=2, out=early)
    late = early[:, :, -1:] - early
    m, n = early[0].sum(axis=2), late[0].sum(axis=2)
    enough = np.minimum(m, n) >= _LEAST_DOCUMENTS
    m, n = np.maximum(m, 2), np.maximum(n, 2)

    # The chances that two documents agree in a slot: both early, both late, and one of each.
    dot = partial(np.einsum, "setv,setv->set")
    within = np.stack([(dot(early, early) - m) / (m * m - m), (dot(late, late) - n) / (n * n - n)])
    across = dot(early[:2], late[:2]) / (m * n)
    distances = (within[:, :2].mean(axis=0) - across).sum(axis=0)
    productive = within[:, 2:].max(axis=(0, 1)) <= _FORMULAIC
    scores = distances - _NOISE * np.sqrt(1 / m + 1 / n)
    return np.where(enough & productive, scores, -np.inf).max(axis=1)
