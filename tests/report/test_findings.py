from dataclasses import replace

import pandas as pd
import pytest

from mwe_components.corpus.dates.periods import Periods
from mwe_components.report import findings
from mwe_components.report.lines import landmarks
from mwe_components.report.summaries import axis_ticks, summaries_of
from mwe_components.report.text import file_stems

ONSET = {"onset": "1975", "onset_low": "1962", "onset_high": "1979"}


def summary(verdict, **cells):
    """Usage 2 has 0 of 10 occurrences in the 1950s, 6 of 10 in the 1970s and 9 of 10 after."""
    rows = {"period": ["1950", "1970", "1980"] * 2, "usage": [*"111222"]}
    timeline = pd.DataFrame(rows | {"count": [10, 4, 1, 0, 6, 9], "per_million": None})
    tables = {
        "verdicts": pd.DataFrame([{"verdict": verdict, "usage": "2", "q_value": 0.02} | cells]),
        "usages": pd.DataFrame({"usage": ["1", "2"], "words": ["", "cut _, firms"], "count": 15}),
        "timeline": timeline.assign(share=0.5, share_low=0, share_high=1),
    }
    tables = {name: table.assign(expression="red tape") for name, table in tables.items()}
    periods = {"start": "1950", "length": 10, "unit": "Y", "count": 4}
    return summaries_of(tables, {"periods": periods})[0]


def test_an_emergence_is_dated_and_described():
    told = summary("emerged", **ONSET, trend="new", established="1950", reason="It is so.")
    assert told.onset == [1.2, 2.55, 3.0] and told.frequency[0] == "Occurrences"
    assert findings.headline(told) == "A new usage appears in 1975 (plausibly 1962 to 1979)."
    assert findings.certainty(told) == "Moderate evidence of change (q = 0.02)."
    assert findings.remarks(told) == [
        "It is so.",
        "Usage 2 goes with “cut _”, “firms”.",
        "The expression itself is new, established from 1950.",
    ]


@pytest.mark.parametrize(
    ("verdict", "shares", "sentence"),
    [
        ("shifted", (0.3, 0.75), "An existing usage gained ground, from 30% to 75%."),
        ("faded", (0.6, 0.004), "An old usage faded, from 60% to under 1%."),
        ("shifted", (None, None), "An existing usage gained ground."),
    ],
)
def test_a_change_of_share_is_measured(verdict, shares, sentence):
    told = summary(verdict, share_before=shares[0], share_after=shares[1])
    assert findings.headline(told) == sentence


@pytest.mark.parametrize("cell", ["more", "less", "", None, float("nan")])
def test_idiomaticity_is_mentioned_only_where_known(cell):
    said = [
        s for s in findings.remarks(summary("emerged", **ONSET, idiomatic=cell)) if "idiom" in s
    ]
    known = cell in ("more", "less")
    assert said == [f"It looks {cell} idiomatic than the older usage."] * known


def test_lines_are_confident_telling_and_from_different_documents():
    rows = [
        ("a", "1950", 0.6, "firms"),  # too unsure
        ("c", "1972", 1.0, ""),
        ("b", "1971", 0.95, ""),
        ("b", "1971", 0.95, ""),
        ("d", "1980", 1.0, ""),
        ("f", "1989", 0.99, "Firms"),
        ("e", "1985", 0.98, "help firms"),
    ]
    lines = pd.DataFrame(rows, columns=["id", "date", "probability", "left"])
    lines = lines.assign(expression="red tape", usage="2", right="")
    typical, titles = landmarks(lines, summary("shifted"), 1)
    assert typical[:2] == [5, 6]
    assert sorted(lines["id"][typical]) == [*"bcdef"]
    assert titles == {typical[0]: ["typical"], 0: ["first"], 2: ["first sure"]}


def test_ticks_are_round_years_or_starts_of_periods():
    decades = Periods("1790", 10, "Y", 24)
    assert axis_ticks(decades, 5)[:2] == [(1, "1800"), (6, "1850")]
    months = replace(decades, start="2020-01", unit="M", length=3)
    assert axis_ticks(months)[:2] == [(0, "2020-01"), (4, "2021-01")]


def test_file_names_are_safe_and_distinct():
    names = ["../a/b", "A b", "a b 2", "con", "?!", "Ő κ", "x" * 300]
    assert file_stems(names) == ["a-b", "a-b-2", "a-b-2-2", "con-2", "expression", "ő-κ", "x" * 50]


@pytest.mark.parametrize(
    ("trend", "ending"), [("peaked", "and then rarer."), ("dipped", "and then more frequent.")]
)
def test_a_turn_in_frequency_is_told(trend, ending):
    assert findings.remarks(summary("shifted", trend=trend))[-1].endswith(ending)
