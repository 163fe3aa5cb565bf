"""The statistic behind trends, on counts by period."""

import numpy as np
import pytest

from mwe_components.frequency.history import History
from mwe_components.frequency.trends import NAMES, find_trends


def trends_of(counts, words=1e5, squares=None):
    """Take each occurrence for a document, and each period for a tick."""
    counts = np.array(counts, float).reshape(len(counts), -1)
    firsts = np.where(counts > 0, np.arange(len(counts))[:, None], 999)
    squares = counts if squares is None else np.array(squares, float)[:, None]
    sizes = np.broadcast_to(words, len(counts))[:, None]
    return find_trends(History(counts, squares, counts, firsts), sizes)


def kind(*arguments, **options):
    return NAMES[trends_of(*arguments, **options).kind.item()]


@pytest.mark.parametrize(
    ("counts", "trend"),
    [
        ([0, 0, 0, 90, 90, 30, 30], "new"),
        ([20, 20, 300, 300, 200, 200], "rising"),  # too slight a fall
        ([200, 200, 60, 60, 10, 10], "falling"),
        ([20, 20, 20, 80, 80, 0, 0, 0], "vanished"),
        ([2, 6, 6, 6, 0, 0, 0, 0], "vanished"),  # too few to show the rise
        ([0, 0, 0, 40, 40, 0, 0, 0], "passing"),
        ([5, 5, 5, 90, 90, 30, 30, 30], "rising"),
        ([20, 20, 20, 20, 90, 20, 20, 20, 20], "peaked"),
        ([80, 80, 10, 10, 10, 60, 60], "dipped"),
        ([20, 25, 18, 22], "steady"),
        ([1000, 1000, 1500, 1500], "steady"),  # certain, but under twofold
        ([20], "steady"),
    ],
)
def test_shapes(counts, trend):
    assert kind(counts) == trend


def test_the_figures_by_hand():
    found = trends_of([10, 10, 80, 80])
    support = 20 * np.log(20 / 90) + 160 * np.log(160 / 90)
    assert found.log_ratio == pytest.approx(3) and found.support == pytest.approx(support)
    assert found.established == -1


def test_a_stray_is_the_first_attestation_but_does_not_establish():
    found = trends_of([0, 1, 0, 0, 0, 2, 40, 50, 60])
    assert (NAMES[found.kind.item()], found.first, found.established) == ("new", 1, 6)


def test_rates_count_and_not_numbers():
    assert kind([50, 0, 0, 50, 50], words=[5e4, 0, 0, 5e4, 5e4]) == "steady"
    assert kind([0, 1, 10, 100, 1000], words=[1e2, 1e3, 1e4, 1e5, 1e6]) == "steady"


def test_repeats_in_one_document_are_no_evidence():
    counts = [10, 10, 10, 10, 210, 210]
    assert kind(counts) == "rising"
    assert kind(counts, squares=[10, 10, 10, 10, 10 + 200**2, 10 + 200**2]) == "steady"


def test_an_empty_last_period_does_not_make_a_new_expression_pass():
    assert (
        kind([0] * 10 + [31, 47, 53, 29, 41, 37, 43, 59, 23, 0], words=[1e5] * 19 + [1e4]) == "new"
    )


def test_p_values_hold_without_any_trend():
    counts = np.random.default_rng(0).poisson(np.geomspace(0.5, 50, 20_000), (25, 20_000))
    p_values = trends_of(counts).p_value
    for level in (0.001, 0.01, 0.05):
        assert level / 20 < (p_values < level).mean() <= level


def test_p_values_hold_where_a_few_documents_have_most_occurrences():
    rng = np.random.default_rng(0)
    counts = rng.choice([0, 1, 100], (20, 15, 5000), p=[0.85, 0.1, 0.05]).astype(float)
    sums = counts.sum(axis=1), (counts**2).sum(axis=1), (counts > 0).sum(axis=1) * 1.0
    found = find_trends(History(*sums, np.zeros((20, 5000), int)), np.full((20, 1), 1e5))
    assert (found.p_value < 0.001).mean() <= 0.001
