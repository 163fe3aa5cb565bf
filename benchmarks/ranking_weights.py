"""Fit the weights of `score`, and check them on lists that they were not fitted to.

python benchmarks/ranking_weights.py DATA STORES
"""

import sys

import numpy as np
from ranking_lists import CLASSICAL, LISTS, average_precision, folders, print_row
from scipy.optimize import minimize
from scipy.special import expit

from mwe_components.discovery.score import CHOSEN, FITTED, score

RIDGE = 0.002


def fit(lists):
    """Logistic regression with an intercept for each list, and the same say for each."""
    designs = [
        (np.column_stack([each.terms[name] for name in FITTED]), score(each.terms, CHOSEN), true)
        for each, true in lists
    ]
    designs = [(terms - terms.mean(axis=0), chosen, true) for terms, chosen, true in designs]

    def loss(parameters):
        weights, intercepts = np.split(parameters, [len(FITTED)])
        total, slope, own_slopes = RIDGE * weights @ weights, 2 * RIDGE * weights, []
        for (terms, chosen, true), intercept in zip(designs, intercepts, strict=True):
            odds = terms @ weights + chosen + intercept
            errors = (expit(odds) - true) / true.sum()
            total += (np.logaddexp(0, odds) - true * odds).sum() / true.sum()
            slope += errors @ terms
            own_slopes.append(errors.sum())
        return total, np.append(slope, own_slopes)

    best = minimize(loss, np.zeros(len(FITTED) + len(lists)), jac=True, method="L-BFGS-B")
    return dict(zip(FITTED, best.x.tolist(), strict=False))


if __name__ == "__main__":
    lists = {each: each.measure(*folders(sys.argv[1:])) for each in LISTS}
    print({name: round(weight, 2) for name, weight in fit(lists.values()).items()})
    print_row("list", "ratio, with weights from the other corpora", "shipped", "without `name`")
    for each, (measured, true) in lists.items():
        best = max(average_precision(measured.columns[name], true) for name in CLASSICAL)
        held_out = fit([lists[other] for other in lists if other.corpus != each.corpus])
        mixes = [held_out | CHOSEN, FITTED | CHOSEN, FITTED | CHOSEN | {"name": 0}]
        ratios = [average_precision(score(measured.terms, mix), true) / best for mix in mixes]
        print_row(each, *(f"{ratio:.2f}" for ratio in ratios))
