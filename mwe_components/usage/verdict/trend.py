"""Whether the expression itself is new, or only more or less frequent."""

import numpy as np
from scipy.special import xlogy

from ...arrays import Floats

NEW, RISING, FALLING, STEADY = "new", "rising", "falling", "steady"
PEAKED, DIPPED = "peaked", "dipped"

_SUPPORT = 10.0  # the log likelihood ratio that a change in rate needs
_FACTOR = 2.0
_RARE = 0.02  # of its later rate, at which an expression is not yet established


def frequency_trend(counts: Floats, documents: Floats, words: Floats) -> tuple[str, int | None]:
    """Return the trend, and the period in which a new form became established.

    The arrays have a value for each period. The counts are scaled down to the number of documents,
    so that one repetitive document is no trend.
    """
    counts = counts * documents.sum() / counts.sum()
    support, early, late = _cuts(counts, words)
    if not len(support):
        return STEADY, None
    cut = int(support.argmax())
    rose = bool(late[cut] > early[cut])
    rare = np.flatnonzero((support >= _SUPPORT) & (early <= _RARE * late))
    if len(rare) and rose:
        return NEW, int(rare[support[rare].argmax()]) + 1
    if turn := _turn(counts, words, cut + 1):
        return turn, None
    if not _is_clear(support[cut], early[cut], late[cut]):
        return STEADY, None
    return RISING if rose else FALLING, None


def _cuts(counts: Floats, words: Floats) -> tuple[Floats, Floats, Floats]:
    """For a cut after each period but the last, give its support and the rates on its two sides.

    The support is the log likelihood ratio of two Poisson rates against one.
    """
    before, words_before = np.cumsum(counts)[:-1], np.cumsum(words)[:-1]
    after, words_after = np.cumsum(counts[::-1])[-2::-1], words.sum() - words_before
    early, late = before / np.maximum(words_before, 1), after / np.maximum(words_after, 1)
    pooled = xlogy(counts.sum(), counts.sum() / max(words.sum(), 1))
    return xlogy(before, early) + xlogy(after, late) - pooled, early, late


def _is_clear(support: float, early: float, late: float) -> bool:
    return support >= _SUPPORT and max(early, late) >= _FACTOR * min(early, late)


def _turn(counts: Floats, words: Floats, first: int) -> str | None:
    """Cut again on either side of `first`, and see whether two clear changes go opposite ways."""
    turns = []
    for start, end in (0, first), (first, len(counts)):
        support = _cuts(counts[start:end], words[start:end])[0]
        if not len(support):
            continue
        starts = [0, *sorted([first, start + int(support.argmax()) + 1])]
        hits, sizes = np.add.reduceat(counts, starts), np.add.reduceat(words, starts)
        changes = [np.concatenate(_cuts(hits[n : n + 2], sizes[n : n + 2])) for n in (0, 1)]
        rose, rose_again = (late > early for _, early, late in changes)
        if rose != rose_again and all(_is_clear(*change) for change in changes):
            turns.append((support.max(), PEAKED if rose else DIPPED))
    return max(turns)[1] if turns else None
