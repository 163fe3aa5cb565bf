"""Agreement between inferred usages and labelled ones."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Agreement:
    """Scores under the best one-to-one matching. `labels[k]` is usage k's label, or −1."""

    accuracy: float
    ari: float
    brier: float
    labels: Ints


def agreement(gold: Ints, probabilities: Floats) -> Agreement:
    """Compare each occurrence's label with its probabilities, (occurrences, usages).

    Brier's score is the squared error summed over the labels, from 0 to 2.
    """
    size = max(gold.max() + 1, probabilities.shape[1])
    truth, guess = np.eye(size)[gold], np.eye(size)[probabilities.argmax(axis=1)]
    soft = np.pad(probabilities, ((0, 0), (0, size - probabilities.shape[1])))
    table = guess.T @ truth
    usages, labels = linear_sum_assignment(table, maximize=True)
    _, closest = linear_sum_assignment(soft.T @ truth, maximize=True)
    return Agreement(
        table[usages, labels].sum() / len(gold),
        adjusted_rand_index(table),
        ((soft - truth[:, closest]) ** 2).sum(axis=1).mean(),
        np.where(labels <= gold.max(), labels, -1)[: probabilities.shape[1]],
    )


def adjusted_rand_index(table: Floats) -> float:
    """Hubert and Arabie's index from a contingency table: 0 by chance, and 1 at best."""
    both, rows, columns, every = (
        (counts * (counts - 1)).sum() for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    expected = rows * columns / max(every, 1)
    most = (rows + columns) / 2
    return 1.0 if most == expected else float((both - expected) / (most - expected))
