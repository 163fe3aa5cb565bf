import pytest

from mwe_components import MweError
from mwe_components.corpus.dates.periods import Periods


@pytest.mark.parametrize(
    ("dates", "period", "names"),
    [
        (["1990", "1992-12-31", "1996"], "3y", ["1990", "1993", "1996"]),
        (["2020-03-15", "2021-01-01"], "6m", ["2020-03", "2020-09"]),
        (["2020-02-27", "2020-03-05"], "7d", ["2020-02-27", "2020-03-05"]),
        (["1650"], None, ["1650"]),
    ],
)
def test_names(dates, period, names):
    assert Periods.covering(dates, period).names == names


def test_chosen_periods_are_round():
    assert Periods.covering(["1793-01-08", "2026-02-24"]) == Periods("1790", 10, "Y", 24)
    assert Periods.covering(["2020-02-10", "2023-01-01"]) == Periods("2020-01", 3, "M", 13)


def test_dates_outside_take_the_nearest_period():
    periods = Periods.covering(["1990", "1999"], "5y")
    assert periods.of(["1650", "1994-12-31", "1995-01", "2500"]).tolist() == [0, 0, 1, 1]


def test_periods_finer_than_the_dates_are_refused():
    with pytest.raises(MweError, match="need dates to the month, but one is 1991"):
        Periods.covering(["1990-01", "1991"], "6m")
