"""Finding the rival that fell as an expression rose (after Daniel and Last)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...arrays import Floats, Ints
from ...arrays.sparse import cells_of
from ..thesaurus.substitutability import Sets
from .similarity import similarities

_LEAST_SIZE = 0.15  # of the smaller change in rate, as a share of the larger
_MOST_CORRELATION = -0.45  # between the two expressions' rates in the periods
# How alike the two words' neighbours must be, if a thesaurus calls them synonyms and if not.
_ALIKE_SYNONYMS, _ALIKE = 0.2, 0.5
_RECURRING = 3  # expressions in which a word that is no listed synonym must have replaced the other
_BATCH = 20_000  # rising expressions, whose rivals' rates are in memory at once
_MOST_RIVALS = 30  # the commonest that fell, among those with the same other words


def replaced(
    lemmas: Ints, rates: Floats, rose: Ints, fell: Ints, bigrams: csr_array, synonyms: Sets | None
) -> Ints:
    """Return, for each expression, the one that it replaced or else −1.

    `lemmas` has a row for each, and `rates` a column. Rivals differ in one word, by a synonym, or
    by a word that replaced it elsewhere too. One must fall while the other rises, by a like amount.
    """
    changes = (rates - rates.mean(axis=0)).T.astype(np.float32)
    sizes = np.linalg.norm(changes, axis=1)

    def opposite(pairs: Ints) -> Ints:
        new, old, _ = pairs
        gained, lost = sizes[new], sizes[old]
        products = np.einsum("ep,ep->e", changes[new], changes[old])
        kept = np.minimum(gained, lost) >= _LEAST_SIZE * np.maximum(gained, lost)
        return pairs[:, kept & (products <= _MOST_CORRELATION * gained * lost)]

    commonest_first = fell[np.argsort(-rates[:, fell].sum(axis=0), kind="stable")]
    batches = _differing_in_one_word(lemmas, rose, commonest_first)
    new, old, slot = np.hstack(list(map(opposite, batches)))

    words = np.stack([lemmas[new, slot], lemmas[old, slot]])
    swaps = pd.factorize(words[0] * np.int64(bigrams.shape[0]) + words[1])[0]
    needed = np.where(np.bincount(swaps)[swaps] >= _RECURRING, _ALIKE, np.inf)
    if synonyms is not None:
        needed[cells_of(synonyms.members, synonyms.of[words[0]], words[1]) > 0] = _ALIKE_SYNONYMS
    alike, possible = np.zeros(len(new)), np.isfinite(needed) & (words[0] != words[1])
    alike[possible] = similarities(bigrams, words[:, possible]).mean(axis=0)
    # Each of the two must be the other's best match.
    best = np.flatnonzero(alike >= needed)
    best = best[np.argsort(-alike[best], kind="stable")]
    best = best[~pd.Index(new[best]).duplicated() & ~pd.Index(old[best]).duplicated()]
    result = np.full(len(lemmas), -1)
    result[new[best]] = old[best]
    return result


def _differing_in_one_word(lemmas: Ints, rose: Ints, fell: Ints) -> Iterator[Ints]:
    """Yield three rows: expressions that rose, ones that fell, and the slot where they differ."""
    for slot in range(lemmas.shape[1]):
        others = pd.DataFrame(np.delete(lemmas, slot, axis=1))
        frames = others.groupby(list(others)).ngroup().to_numpy()
        falling = pd.DataFrame({"frame": frames[fell], "old": fell})
        falling = falling.groupby("frame").head(_MOST_RIVALS)
        for batch in np.array_split(rose, len(rose) // _BATCH + 1):
            pairs = pd.DataFrame({"frame": frames[batch], "new": batch}).merge(falling)
            yield pairs[["new", "old"]].assign(slot=slot).to_numpy().T
