"""The usages' shares in each period or each group, estimated from the fitted sample."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..arrays.sparse import summing
from .fit.sample import Sample
from .verdict.change import wilson

_Z = 1.96


@dataclass(frozen=True, eq=False)
class Shares:
    """A row for each attested period, or each group.

    `totals` has its count and its documents, `shares` has p(S|·), and `sizes` the number of
    independent observations behind that.
    """

    totals: pd.DataFrame
    shares: Floats
    sizes: Floats

    @classmethod
    def by(
        cls, level: str, sample: Sample, posteriors: Floats, counted: Bools, evidence: Floats
    ) -> "Shares":
        """Estimate them by "period" or "group". The totals lose the share that is not `counted`.

        A row that the sample misses gets the overall shares, with no evidence.
        """
        rows, totals = sample.rows, sample.totals.groupby(level).sum()
        cells = pd.MultiIndex.from_frame(rows[["period", "group"]])
        sampled = rows.groupby(["period", "group"])["weight"].transform("sum").to_numpy()
        # A line stands for more occurrences where its period and group have more.
        scales = sample.totals["count"].reindex(cells, fill_value=0).to_numpy() / sampled
        weights = rows["weight"].to_numpy() * scales
        places = totals.index.get_indexer(rows[level]).clip(0)  # outside examples weigh nothing
        summed = summing(places, len(totals))
        mass = summed @ (posteriors * (weights * np.where(counted, 1, 1e-9))[:, None])
        whole = summed @ weights
        if not counted.all():
            kept = np.divide(mass.sum(axis=1), whole, np.ones(len(whole)), where=whole > 0)
            totals = totals.mul(kept, axis=0).round().astype(np.int64)
        mass[whole == 0] = mass.sum(axis=0)
        sizes = (summed @ (evidence * scales)) ** 2 / (summed @ (evidence * scales**2)).clip(1e-12)
        return cls(totals, mass / mass.sum(axis=1, keepdims=True), sizes)

    @property
    def estimated_counts(self) -> Ints:
        """Each row's count, divided among the usages."""
        running = np.cumsum(self.shares, axis=1) * self.totals[["count"]].to_numpy()
        return np.diff(running.round().astype(np.int64), axis=1, prepend=0)

    def columns(self, counts: Ints) -> dict[str, np.ndarray]:
        """Give each row's count and share of each usage, with Wilson's 95% interval."""
        shares, sizes = self.shares, self.sizes[:, None]
        low = np.clip(wilson(shares, sizes, -_Z), 0, shares) if shares.shape[1] > 1 else shares
        high = np.clip(wilson(shares, sizes, _Z), shares, 1)
        grids = {"count": counts, "share": shares, "share_low": low, "share_high": high}
        return {name: grid.ravel() for name, grid in grids.items()}
