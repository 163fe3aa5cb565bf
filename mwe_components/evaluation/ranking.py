"""How well an order puts true expressions first."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranking:
    """Where an order puts each true candidate of a list: `places` count from 0."""

    places: Ints
    size: int

    @classmethod
    def of(cls, values: Floats, true: Bools, seed: int) -> "Ranking":
        """Order by falling value, missing ones last. Ties break at random, alike for one seed."""
        shuffled = np.random.default_rng(seed).permutation(len(values))
        places = np.empty(len(values), np.int64)
        places[shuffled[np.argsort(-values[shuffled], kind="stable")]] = np.arange(len(values))
        return cls(places[true], len(values))

    def precision(self, n: Ints) -> Floats:
        """The share of true candidates among the n best, for each n."""
        return np.searchsorted(np.sort(self.places), n) / n

    def scores(self, n: int) -> Floats:
        """The precision of the n best, and the mean precision down to each true candidate."""
        gaps = self._gaps()
        return _scores(np.ones(len(self.places), np.int64), gaps, n)

    def resampled(self, n: int, resamples: int, seed: int) -> Floats:
        """`scores` for each bootstrap sample of the candidates: resamples × 2.

        Each candidate is drawn a Poisson(1) number of times, so a whole gap of false ones between
        two true ones takes one draw. With one seed, all orders of a list draw the same true ones.
        """
        of_true, of_false = np.random.default_rng(seed).spawn(2)
        order, gaps = np.argsort(self.places), self._gaps()
        return np.array(
            [
                _scores(of_true.poisson(1, len(order))[order], of_false.poisson(gaps), n)
                for _ in range(resamples)
            ]
        )

    def _gaps(self) -> Ints:
        """How many false candidates precede each true one, and follow the last."""
        false = self.size - len(self.places)
        return np.diff(np.sort(self.places) - np.arange(len(self.places)), prepend=0, append=false)


def _scores(copies: Ints, gaps: Ints, n: int) -> Floats:
    """Score a list in which the k-th true candidate stands `copies[k]` times, after `gaps[k]`."""
    false, found = np.cumsum(gaps)[:-1], int(copies.sum())
    before = false + np.cumsum(copies) - copies
    among_best = np.clip(n - before, 0, copies).sum() / max(min(n, found + gaps.sum()), 1)
    # The precision at place r is 1 − false / r, and digamma sums 1 / r over the copies' places.
    precisions = copies - false * (digamma(before + copies + 1) - digamma(before + 1))
    return np.array([among_best, precisions.sum() / max(found, 1)])
