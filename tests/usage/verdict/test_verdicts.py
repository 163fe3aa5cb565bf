import random

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import false_discovery_control
from spacy.tokens import Span

import mwe_components as mwe
from mwe_components.arrays.significance import q_values
from mwe_components.usage.fit import sample


def trace(rows, **options):
    return mwe.trace(
        pd.DataFrame(rows), **{"targets": ["in place"], "jobs": 1, "method": "lexical"} | options
    )


def verdict(rows, **options):
    [row] = trace(rows, **options).verdicts.itertuples()
    return row


def test_an_emergence_is_dated_and_labelled(emerging):
    result = trace(emerging, usages=2)
    [row] = result.verdicts.itertuples()
    first = min(each["date"] for each in emerging if each["new"])
    assert (row.verdict, row.usage, row.onset) == ("emerged", "2", str(first))
    assert row.onset_low <= "1950" <= row.onset <= row.onset_high <= "1956"
    assert row.p_value == row.q_value < 1e-6
    assert result.occurrences["usage"].tolist() == [
        "2" if each["new"] else "1" for each in emerging
    ]
    timeline = result.timeline
    assert timeline["share"].between(timeline["share_low"], timeline["share_high"]).all()
    assert (timeline["share_high"] - timeline["share_low"]).min() > 0.2  # ten documents a period


def test_shares_that_only_move_are_a_shift(history):
    row = verdict(history(lambda progress: 0.3 + 0.55 * (progress >= 0.5), each=4))
    assert row.verdict == "shifted" and pd.isna(row.onset)


def test_a_minority_is_found_and_its_numbers_are_those_of_the_lines(history):
    result = trace(history(lambda progress: 0.2 * (progress >= 0.5), each=10), usages=2)
    [row], lines = result.verdicts.itertuples(), result.occurrences
    new, later = lines["usage"] == row.usage, lines["date"] >= row.onset
    assert (row.verdict, row.onset, row.share_before) == ("emerged", lines["date"][new].min(), 0)
    assert row.share_after == new[later].mean() == pytest.approx(0.2, abs=0.04)
    assert f"{new.sum()} of {later.sum()} occurrences from then on" in row.reason


def test_a_usage_that_is_gone_has_faded(history):
    rows = history(lambda progress: 0.5 * (progress < 0.5), each=4)
    result, last = trace(rows), str(max(row["date"] for row in rows if row["new"]))
    [row] = result.verdicts.itertuples()
    assert (row.verdict, row.share_after, pd.isna(row.onset)) == ("faded", 0, True)
    usage = result.usages.set_index("usage").loc[row.usage]
    assert (usage["first"], usage["last"], usage["end"]) == ("1900", last, last)


def test_a_usage_that_comes_and_goes(history):
    rows = history(lambda progress: 0.6 * (0.4 <= progress < 0.7), each=4)
    result, dates = trace(rows, usages=2), [str(row["date"]) for row in rows if row["new"]]
    [row] = result.verdicts.itertuples()
    usage = result.usages.set_index("usage").loc[row.usage]
    assert (row.verdict, usage["onset"], usage["end"]) == ("emerged", dates[0], dates[-1])
    assert f"until {dates[-1]}, and 0 of" in row.reason


def test_a_usage_that_grows_in_two_steps_is_dated_by_the_first(history):
    rows = history(lambda progress: 0.25 * (progress >= 0.3) + 0.65 * (progress >= 0.7), each=8)
    row = verdict(rows, usages=2)
    assert row.verdict == "emerged" and "1930" <= row.onset <= "1937"


def test_a_usage_that_goes_and_comes_back(history):
    rows = history(lambda progress: 0.6 * (not 0.35 <= progress < 0.65), each=4)
    row, dates = verdict(rows, usages=2), [each["date"] for each in rows if each["new"]]
    assert row.verdict == "emerged" and "comes back" in row.reason
    assert 0 <= int(row.onset) - min(date for date in dates if date >= 1965) <= 2


def test_neither_copies_nor_headings_date_an_onset(history):
    texts = ["New frigate and canal are now in place.", "It ended.\n\nNow In Place\n\nWe go on."]
    early = [{"date": 1910 + n % 20, "text": texts[n % 2], "id": f"early {n}"} for n in range(120)]
    row = verdict([*early, *history(lambda progress: 0.7 * (progress >= 0.6), each=4)], usages=2)
    assert row.verdict == "emerged" and "1960" <= row.onset <= "1962"


def test_one_large_count_changes_no_verdict(emerging):
    rows = [row | {"n": 100_000 if number == 20 else 1} for number, row in enumerate(emerging)]
    row = verdict(rows, count_field="n", usages=2)
    assert row.verdict == "emerged" and "1950" <= row.onset <= "1952"


def test_a_renamed_usage_is_renamed_in_the_reason(emerging, tmp_path):
    trace(emerging, usages=2).save(tmp_path)
    usages = pd.read_csv(tmp_path / "usages.csv").assign(usage=["2", "ready"])
    usages.to_csv(tmp_path / "usages.csv", index=False)
    assert mwe.Trace.load(tmp_path).verdicts["reason"][0].startswith("“ready” has 0 of")


def test_several_changes_of_one_expression():
    rng = random.Random(0)
    frames = ["{} {} in place of {} {}", "{} {} put in place for {} {}", "{} not in place by {} {}"]
    words = ["".join(rng.sample("bcdfghjklm", 5)) for _ in range(300)]
    rows = [
        {"date": year, "text": rng.choice(frames[: 1 + (year >= 1930) + (year >= 1970)])}
        for year in list(range(1900, 2000)) * 6
    ]
    result = trace([row | {"text": row["text"].format(*rng.sample(words, 4))} for row in rows])
    assert result.usages["onset"].fillna("").tolist() == ["", "1930", "1970"]
    assert all(f"before {year}" in result.verdicts["reason"][0] for year in (1930, 1970))


def test_an_early_stray_is_named_and_does_not_date_the_onset(history):
    stray = {"id": "stray", "date": 1910, "text": "New frigate and canal are now in place."}
    result = trace([stray, *history(lambda progress: 0.7 * (progress >= 0.6), each=4)], usages=2)
    [row] = result.verdicts.itertuples()
    assert "1960" <= row.onset_low <= row.onset <= "1961"
    assert result.usages["first"].tolist() == ["1900", "1910"]
    assert "1910" in row.reason and "too isolated" in row.reason


def test_stable_needs_enough_data_and_no_near_miss(history, emerging):
    assert verdict(history(lambda _: 0, each=4, drift=False)).verdict == "stable"
    few = verdict(history(lambda _: 0, range(1900, 1925), each=1))
    assert (few.verdict, "too few" in few.reason) == ("insufficient", True)
    near = verdict(emerging, min_effect=1.1 * verdict(emerging).effect)
    assert (near.verdict, "slightly too little" in near.reason) == ("insufficient", True)
    assert near.p_value < 1e-6


def test_a_change_that_the_fitted_usages_hide_is_not_stable(emerging):
    assert verdict(emerging, usages=1).verdict == "insufficient"


@pytest.mark.parametrize("share", [0, 0.5])
def test_topic_drift_alarms_no_more_often_than_chance_allows(history, share):
    rows = [
        row
        | {
            "id": f"{seed}/{row['id']}",
            "target": seed,
            "start": (at := row["text"].index("in place")),
            "end": at + 8,
        }
        for seed in range(60)
        for row in history(lambda _: share, seed=seed)
    ]
    verdicts = trace(rows, targets=[]).verdicts
    # The p-values are uniform, so about one run in twenty has a false discovery.
    assert verdicts["verdict"].isin(["emerged", "faded", "shifted"]).sum() <= 1
    assert (verdicts["p_value"] <= 0.05).sum() <= 6  # the 97th percentile, for exact p-values


def test_a_change_of_topic_in_one_construction_is_no_verdict_and_one_usage():
    rng = random.Random(0)
    eras = [[f"{stem}{letter}" for letter in "abcdefgh"] for stem in ("olden", "modern")]
    rows = [
        {"date": year, "text": "{} {} in place of {} {}".format(*rng.sample(eras[year >= 1950], 4))}
        for year in range(1900, 2000)
    ]
    result = trace(rows)
    assert (result.verdicts["verdict"].tolist(), len(result.usages)) == (["insufficient"], 1)
    assert "cannot tell a new sense" in result.verdicts["reason"][0]


def test_the_number_of_usages_comes_from_the_data():
    rng = random.Random(0)
    frames = ["{} {} in place of {} {}", "{} {} put in place, {} {}", "{} {} not in place {} {}"]
    topics = [[f"{stem}{letter}" for letter in "abcdef"] for stem in ("coin", "rule", "seat")]
    rows = []
    for year in list(range(1900, 2000)) * 3:
        usage = rng.randrange(3 if year >= 1960 else 2)
        rows.append({"date": year, "text": frames[usage].format(*rng.sample(topics[usage], 4))})
    result = trace(rows)
    [row] = result.verdicts.itertuples()
    assert (len(result.usages), row.verdict, row.usage) == (3, "emerged", "3")
    assert "1960" <= row.onset <= "1962"


@pytest.mark.parametrize(
    ("dates", "onset"),
    [
        ([*range(1800, 1830), *range(1990, 2020)], "199"),
        ([f"{2018 + month // 12}-{month % 12 + 1:02}" for month in range(24)], "2019-0"),
        ([f"2020-03-{day:02}" for day in range(1, 29)], "2020-03-1"),
    ],
)
def test_gaps_months_and_days(history, dates, onset):
    row = verdict(history(lambda progress: 0.8 * (progress >= 0.5), dates, each=4))
    assert row.verdict == "emerged"
    assert row.onset.startswith(onset) and len(row.onset) == len(str(dates[0]))


def test_too_little_data_is_insufficient(history, emerging):
    assert verdict(emerging[::25]).verdict == "insufficient"
    assert verdict(history(lambda _: 0.5, [1990], each=100)).verdict == "insufficient"
    assert verdict([{"date": 1990, "text": "in place"}]).verdict == "insufficient"


def test_one_document_is_no_emergence(history):
    burst = {"id": "burst", "date": 1995, "text": "We have rules in place, and more too. " * 300}
    assert verdict([*history(lambda _: 0, drift=False), burst]).verdict == "stable"


@pytest.mark.parametrize(
    ("early_rate", "trend", "established"),
    [(0, "new", "1950"), (0.2, "rising", None), (0.8, "steady", None)],
)
def test_frequency_is_told_apart_from_usage(history, early_rate, trend, established):
    rng, rows = random.Random(0), history(lambda _: 0, each=4, drift=False)
    for row in rows:
        if rng.random() >= (early_rate if row["date"] < 1950 else 0.8):
            row["text"] = "Nothing of the kind was said here."
    result = trace(rows)
    [row] = result.verdicts.itertuples()
    assert (row.verdict, row.trend) == ("stable", trend)
    assert row.established == established if established else pd.isna(row.established)
    last = [each["text"] for each in rows if each["date"] >= 1995]
    rate = sum("in place" in text for text in last) / sum(len(text.split()) for text in last)
    timeline = result.timeline[result.timeline["period"] == "1995"]
    assert timeline["per_million"].sum() == pytest.approx(rate * 1e6)


def test_weighted_rows_set_the_shares():
    rows = [
        {"date": year, "text": text, "n": count}
        for year in range(1900, 1960)
        for text, count in [
            ("gold in place of it", 3000),
            ("rules put in place.", 1000 * (year >= 1930)),
        ]
    ]
    result = trace(rows, count_field="n", usages=2, period="30y")
    assert result.timeline["count"].tolist() == [90_000, 0, 90_000, 30_000]
    assert result.timeline["share"].tolist() == pytest.approx([1, 0, 0.75, 0.25], abs=0.03)


def test_marked_rows_need_not_spell_their_target(emerging):
    rows = [
        row | {"target": "X", "start": (at := row["text"].index("place")), "end": at + 4}
        for row in emerging
    ]
    result = trace(rows, targets=[])
    assert result.verdicts["verdict"].tolist() == ["emerged"]
    assert set(result.occurrences["match"]) == {"plac"}
    assert result.timeline["per_million"].isna().all()


def test_the_result_depends_on_the_seed_alone(emerging, request, monkeypatch):
    monkeypatch.setattr(sample, "_ROWS_BEFORE_PRUNING", 10)
    whole = trace(emerging, max_per_year=1)
    request.getfixturevalue("small_shards")
    other = trace(emerging[::-1], max_per_year=1, jobs=2, targets=["the", "in place"])
    for name in ("timeline", "usages"):
        table = getattr(other, name)
        assert_frame_equal(
            table[table["expression"] == "in place"].reset_index(drop=True), getattr(whole, name)
        )


def test_q_values_allow_for_the_tests_that_were_screened_out():
    p_values = np.array([0.04, 0.001, 0.3, 0.012])
    expected = false_discovery_control([*p_values, *[1] * 6])[:4]
    np.testing.assert_allclose(q_values(p_values, 10), expected)


def test_a_date_that_coarsens_the_periods_is_named(history, caplog):
    trace(history(lambda _: 0, [*(f"2020-03-{day:02}" for day in range(1, 29)), "2020"]))
    assert "because of dates such as 2020." in caplog.text


def test_spans_with_one_start_keep_their_own_labels(emerging, blank):
    docs = []
    for row in emerging:
        doc = blank(row["text"])
        start = [token.text for token in doc].index("in")
        doc.spans["mine"] = [Span(doc, start, start + n, kb_id="in place") for n in (2, 3)]
        doc._.mwe_date = str(row["date"])
        docs.append(doc)
    result = mwe.trace(docs, spans="mine", method="lexical", max_per_year=1, usages=2, jobs=1)
    probabilities = result.occurrences.groupby(["id", "start"])["probability"]
    assert len(result.occurrences) == 2 * len(docs) and (probabilities.nunique() == 2).all()
