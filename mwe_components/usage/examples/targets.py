"""The labels and weights that a fit to examples is trained on.

A line with an example has the example's label. Any other line keeps the usage that was found for it
without the examples, under the name that the examples give to that usage.
"""

from dataclasses import dataclass
from itertools import count, cycle, islice

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ..verdict.clusters import distances
from ..verdict.criteria import TYPICAL_DISTANCE

# An example weighs 1. All unlabelled lines together weigh this much.
_UNLABELLED_WEIGHT = 1.5
_ACCEPTED_WEIGHT = 3.0  # the same beside corrections, since the user has let those lines stand
_TYPICAL_WEIGHT = 0.3  # of a line that the report added only to name its usage
_FEWEST_ALIKE = 5  # examples of one name, from which they may show that there is only one usage
_LEAST_DISTANCE = TYPICAL_DISTANCE / 4  # at which examples stand apart from the other lines


@dataclass(frozen=True, eq=False)
class Targets:
    """The usages' names, and for each line its wanted share of each usage, and a weight."""

    names: list[str]
    shares: Floats
    weights: Floats

    @classmethod
    def of(
        cls,
        rows: pd.DataFrame,
        found: Ints,
        trust: Floats,
        points: Floats,
        wanted: int | None,
        *,
        corrects: bool,
    ) -> "Targets":
        """Combine the examples with the usages that were `found`, which are numbered from 0.

        `trust` is each line's weight in its found usage, and `wanted` the user's number of usages.
        If the fit `corrects` and the examples have only numbers, a found usage keeps its number.
        """
        labels, typical = rows["usage"].to_numpy(object), rows["typical"].to_numpy(bool)
        labelled, names = labels != "", sorted({*labels} - {""})
        by_number = corrects and all(name.isdecimal() and int(name) for name in names)
        if by_number and not typical.any():
            votes = [{str(usage + 1): 1.0} for usage in range(found.max() + 1)]
        else:
            # Examples of one name, within the only usage, may show a usage that was missed.
            may_be_new = len(names) == 1 and not found.any() and wanted != 1 and not typical.any()
            voters = typical if typical.any() else labelled
            voters = voters & (not (may_be_new and _stand_apart(points, labelled)))
            votes = _votes(labels, found, trust, voters)
            _number_unnamed(votes, names, wanted or 2)

        names = sorted({*names, *(name for each in votes for name in each)})
        table = np.array([[each.get(name, 0) for name in names] for each in votes])
        shares = (table / table.sum(axis=1, keepdims=True).clip(1e-12))[found]
        weights = trust * shares.any(axis=1) * ~labelled
        together = _ACCEPTED_WEIGHT if by_number or typical.any() else _UNLABELLED_WEIGHT
        weights *= together / max(weights.sum(), together)
        shares[labelled] = labels[labelled, None] == np.array(names, object)
        weights[labelled] = np.where(typical[labelled], _TYPICAL_WEIGHT, 1)
        return cls(names, shares, weights)


def _votes(labels: np.ndarray, found: Ints, trust: Floats, voters: Bools) -> list[dict[str, float]]:
    """For each found usage, add up the trust of its voters under each name."""
    sums = pd.Series(trust[voters]).groupby([found[voters], labels[voters]]).sum()
    return [
        sums[usage].to_dict() if usage in sums.index else {} for usage in range(found.max() + 1)
    ]


def _number_unnamed(votes: list[dict[str, float]], names: list[str], wanted: int) -> None:
    """Give numbers to the usages that have no votes, if there are fewer names than are wanted.

    Otherwise their lines get no label, and the fit divides them among the named usages.
    """
    free = (str(number) for number in count(len(names) + 1) if str(number) not in names)
    spare = list(islice(free, max(wanted - len(names), 0)))
    for unnamed, number in zip((each for each in votes if not each), cycle(spare)):
        unnamed[number] = 1.0


def _stand_apart(points: Floats, chosen: Bools) -> bool:
    """Tell whether some lines differ from the rest, or are too few to show that they do not."""
    if chosen.all() or chosen.sum() < _FEWEST_ALIKE:
        return not chosen.all()
    return bool(distances(points, np.ones(len(points)), chosen[:, None])[0] >= _LEAST_DISTANCE)
