import numpy as np
import pytest

from mwe_components.usage.verdict.trend import frequency_trend


@pytest.mark.parametrize(
    ("counts", "trend"),
    [
        ([20, 20, 20, 80, 80, 0, 0, 0], "peaked"),
        ([5, 5, 5, 90, 90, 30, 30, 30], "peaked"),
        ([20, 20, 20, 20, 90, 20, 20, 20, 20], "peaked"),
        ([80, 80, 10, 10, 10, 60, 60], "dipped"),
        ([200, 200, 60, 60, 10, 10], "falling"),
        ([2, 6, 6, 6, 0, 0, 0, 0], "falling"),  # too few to show the rise
        ([20, 20, 300, 300, 200, 200], "rising"),  # too slight a fall
        ([0, 0, 0, 90, 90, 30, 30], "new"),
        ([20, 25, 18, 22], "steady"),
        ([20], "steady"),
    ],
)
def test_shapes(counts, trend):
    counts = np.array(counts, float)
    assert frequency_trend(counts, counts, np.full(len(counts), 1e5))[0] == trend


def test_periods_without_text_make_no_dip():
    counts = np.array([50.0, 0, 0, 50, 50])
    assert frequency_trend(counts, counts, counts * 1000) == ("steady", None)


def test_rounding_does_not_turn_an_empty_last_period_into_a_fall():
    counts, words = np.array([0.0] * 10 + [31, 47, 53, 29, 41, 37, 43, 59, 23, 0]), np.full(20, 1e5)
    for share in np.linspace(0.5, 1, 50):
        assert frequency_trend(counts, counts * share, words) == ("new", 10)
