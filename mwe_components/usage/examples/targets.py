"""What a fit with examples should say of each line, given the usages that it found without them."""

from dataclasses import dataclass
from itertools import count, cycle, islice

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ..verdict.clusters import distances
from ..verdict.criteria import TYPICAL_DISTANCE

# In examples: what all unlabelled lines count for together, and what a typical line does. Where the
# examples are corrections, the user has let the other lines stand, and those count double.
_UNLABELLED_WEIGHT, _TYPICAL_WEIGHT = 1.5, 0.3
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

        A found usage takes the names of its `typical` lines, or else those of its examples. If
        a fit `corrects` and the examples have only numbers, it keeps its own number. One
        that gets no name is divided among the others, unless there are fewer names than two, or
        than are `wanted`.
        """
        labels, typical = rows["usage"].to_numpy(object), rows["typical"].to_numpy(bool)
        labelled, names = labels != "", sorted({*labels} - {""})
        named = [{str(usage + 1): 1.0} for usage in range(found.max() + 1)]
        by_number = corrects and all(name.isdecimal() and int(name) for name in names)
        if typical.any() or not by_number:
            voters = typical if typical.any() else labelled
            votes = pd.Series(trust[voters]).groupby([found[voters], labels[voters]]).sum()
            # Examples of one name, within the only usage, may show one that was missed.
            is_new = len(names) == len(named) == 1 and wanted != 1 and not typical.any()
            votes = votes[:0] if is_new and _stand_apart(points, labelled) else votes
            free = (str(number) for number in count(len(names) + 1) if str(number) not in names)
            spare = list(islice(free, max((wanted or 2) - len(names), 0)))
            named = [votes[n].to_dict() if n in votes.index else {} for n in range(len(named))]
            for unnamed, number in zip((each for each in named if not each), cycle(spare)):
                unnamed[number] = 1.0
        names = sorted({*names, *(name for each in named for name in each)})
        table = np.array([[each.get(name, 0) for name in names] for each in named])
        shares = (table / table.sum(axis=1, keepdims=True).clip(1e-12))[found]
        weights = trust * shares.any(axis=1) * ~labelled
        together = _UNLABELLED_WEIGHT * (2 if by_number or typical.any() else 1)
        weights *= together / max(weights.sum(), together)
        shares[labelled] = labels[labelled, None] == np.array(names, object)
        weights[labelled] = np.where(typical[labelled], _TYPICAL_WEIGHT, 1)
        return cls(names, shares, weights)


def _stand_apart(points: Floats, chosen: Bools) -> bool:
    """Tell whether some lines differ from the rest, or are too few to show that they do not."""
    if chosen.all() or chosen.sum() < _FEWEST_ALIKE:
        return not chosen.all()
    return bool(distances(points, np.ones(len(points)), chosen[:, None])[0] >= _LEAST_DISTANCE)
