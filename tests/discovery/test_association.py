import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures

from mwe_components.discovery import association
from mwe_components.discovery.association import Contingency


def table(*rows):
    return Contingency(*np.array(rows).T)


@pytest.mark.parametrize(
    "row", [(20, 42, 20, 14307668), (7, 153, 120, 1998), (1, 900, 800, 5000), (5, 5, 5, 10**10)]
)
def test_measures_equal_nltks(row):
    observed, first, second, total = row
    nltk, counts = BigramAssocMeasures, (observed, (first, second), total)
    sign = np.sign(observed - first * second / total)
    assert association.pmi(table(row)) == pytest.approx(nltk.pmi(*counts))
    assert association.t_score(table(row)) == pytest.approx(nltk.student_t(*counts))
    assert association.log_dice(table(row)) == pytest.approx(14 + np.log2(nltk.dice(*counts)))
    assert association.log_likelihood(table(row)) == pytest.approx(
        sign * nltk.likelihood_ratio(*counts)
    )


def test_log_likelihood_is_signed():
    scores = association.log_likelihood(table((10, 10, 10, 20), (0, 10, 10, 20), (5, 10, 10, 20)))
    assert scores == pytest.approx([27.7259, -27.7259, 0], abs=1e-4)


def test_npmi_runs_from_independence_to_perfect_association():
    scores = association.npmi(table((5, 10, 10, 20), (3, 3, 3, 99), (4, 4, 4, 4)))
    assert scores == pytest.approx([0, 1, 0])


def test_m_b_is_pmi_behind_a_t_test():
    scores = association.m_b(table((4, 4, 4, 64), (2, 2, 2, 64)), 1.645)
    np.testing.assert_equal(scores, [4, np.nan])
