import random

import numpy as np
import pandas as pd
import pytest

import mwe_components as mwe
from mwe_components.report.findings import overview, remarks
from mwe_components.report.summaries import summaries_of
from mwe_components.scan import scanning
from mwe_components.scan.screen import shift


def corpus(frames, each=2):
    """`frames` maps an expression to its old sentence, and the one that it mostly has from 1950."""
    rng, rows = random.Random(0), []
    for year in [year for year in range(1900, 2000) for _ in range(each)]:
        for expression, (old, new) in frames.items():
            frame = new if year >= 1950 and rng.random() < 0.8 else old
            words = ["".join(rng.sample("bcdfghjklm", 5)) for _ in range(4)]
            rows.append({"date": year, "text": frame.replace("_", expression).format(*words)})
    return pd.DataFrame(rows)


def scan(rows, **options):
    return mwe.trace(rows, **{"jobs": 1, "method": "lexical"} | options)


def changes(result):
    return result.verdicts[result.verdicts["verdict"].isin(["emerged", "faded", "shifted"])]


OLD, NEW = "{} {} _ of {} {}.", "{} {} was _, and {} {}."
FRAMES = {"in place": (OLD, NEW), "red tape": (OLD, OLD)}


@pytest.mark.parametrize("method", ["lexical", "encoder"])
def test_the_change_is_found_once_and_its_lines_are_kept(method):
    result = scan(corpus(FRAMES), method=method, lang="en")
    [row] = changes(result).itertuples()
    assert (row.expression, row.verdict, row.listed) == ("in place", "emerged", True)
    assert "1950" <= row.onset <= "1953"
    assert result.occurrences["expression"].tolist() == ["in place"] * 200
    assert "red tape" in result.verdicts["expression"].tolist()


def test_the_screen_keeps_the_promising_one():
    steady = dict.fromkeys(
        ["on top", "red tape", "at large", "in short", "by hand", "on foot"], (OLD, OLD)
    )
    result = scan(corpus({**steady, "in place": (OLD, NEW)}), top=1)
    assert result.verdicts["expression"].tolist() == ["in place"] and result.record["screened"] >= 5


def test_a_unit_that_no_lexicon_has_is_found():
    [row] = changes(scan(corpus({"big box": (OLD, NEW)}), lexicon="none")).itertuples()
    assert (row.expression, row.listed) == ("big box", False)


def test_a_lexicon_may_use_the_notation_of_targets(tmp_path):
    (path := tmp_path / "known.txt").write_text("take … apart\nnever seen (here)\n", "utf-8")
    frames = {"take": ("{} _ {} apart of {} {}.", "{} was _ {} apart, and {} {}.")}
    found = changes(scan(corpus(frames), lexicon=path))
    assert found["expression"][found["listed"]].tolist() == ["take … apart"]


@pytest.mark.parametrize("entry", ["don't give a damn", "first come, first served", "catch 22"])
def test_every_entry_of_a_lexicon_is_screened(tmp_path, entry):
    (path := tmp_path / "known.txt").write_text(f'"{entry}"\napart\n(\n', "utf-8")
    result = scan(corpus({entry: (OLD, NEW)}), lexicon=path)
    assert entry in changes(result)["expression"].tolist()


def test_a_unit_with_examples_passes_the_screen(tmp_path):
    (path := tmp_path / "examples.csv").write_text(
        "expression,usage,text\nred tape,a,a red tape of\n"
    )
    assert {*scan(corpus(FRAMES), top=1, examples=path).verdicts["expression"]} == {*FRAMES}


def test_the_longer_phrase_is_the_row():
    result = scan(corpus({"lead up": ("{} {} _ {} {}.", "{} {} in the lead-up to a {} {}.")}))
    [summary] = [s for s in summaries_of(result.tables, result.record) if s.is_flagged]
    assert (summary.expression, summary.title) == ("lead up", "in the lead-up to")
    assert any("“lead up”" in remark for remark in remarks(summary))


def test_words_of_another_compound_are_no_occurrence():
    rows = corpus({"in full": ("{} {} paid _, and {} {}.", "{} {} _-time {} {}.")}, each=4)
    spelled = rows["text"].str.contains("-time")
    named = {"targets": ["in full"]}
    assert len(changes(scan(rows, **named))) == 1
    assert changes(scan(rows)).query("expression == 'in full'").empty
    result = scan(rows, **named, skip_accidental=True)
    assert result.verdicts["occurrences"].item() == len(result.occurrences) == (~spelled).sum()
    assert (
        result.timeline["count"].sum() == (~spelled).sum() and result.verdicts["trend"].isna().all()
    )
    assert (result.timeline.groupby("period")["count"].sum() > 0).all()
    doc = result.pipeline()("It was paid in full, in full-time work.")
    assert [span.start for span in doc.spans["mwe_usages"]] == [3]


def test_the_encoder_tells_accidental_matches_and_parts_of_speech(real_encoder):
    texts = {
        "They demanded majority rule in Rhodesia before the end of the year.": 0,
        "The burden falls on the whole community and not on the few.": 0,
        "We think that on the whole the plan has worked well.": 1,
    }
    rows = pd.DataFrame({"date": 2000, "text": list(texts)})
    lines = mwe.trace(rows, targets=["rule in", "on the whole"], skip_accidental=True, jobs=1)
    assert lines.occurrences["right"].tolist() == [" the plan has worked well."]

    rng = random.Random(0)
    things = ["river", "harbour", "beach", "coast", "lake", "forest", "valley", "island", "park"]
    people = ["crews", "workers", "volunteers", "soldiers", "farmers", "students", "officials"]
    old, new = (
        "The {0} promised to clean up the {1} near the {2}.",
        "The {0} paid for a costly clean-up of the {1} near the {2}.",
    )
    texts = [
        (old if year < 1950 else new).format(rng.choice(people), *rng.sample(things, 2))
        for year in range(1900, 2000)
    ]
    rows = pd.DataFrame({"date": range(1900, 2000), "text": texts})
    assert (
        mwe.trace(rows, targets=["clean up"], jobs=1).verdicts["construction"].item()
        == "verb to noun"
    )


def test_frequent_findings_keep_a_sample_of_their_lines(monkeypatch):
    rows = corpus(FRAMES, each=5)
    whole = scan(rows, diagnostics=True)
    monkeypatch.setattr(scanning, "_FURTHER_LINES", 100)
    sampled = scan(rows, diagnostics=True)
    assert (len(whole.occurrences), len(sampled.occurrences)) == (500, 240)
    assert len(sampled.occurrences.merge(whole.occurrences)) == 240
    [row] = changes(sampled).itertuples()
    assert row.occurrences == 500 and "a sample of the 500" in row.reason
    assert sampled.timeline.query("expression == 'in place'")["count"].sum() == 500


def test_finding_nothing_says_what_was_tried_and_what_to_do():
    rows = corpus(FRAMES)
    result = scan(rows.assign(date=np.random.default_rng(0).permutation(rows["date"])))
    said = overview(summaries_of(result.tables, result.record), result.record)
    assert changes(result).empty and "from the lexicon" in said and "--target" in said
    with pytest.raises(mwe.MweError, match=r"30 times, in 20 dated documents.*--target"):
        scan(rows[:20])


def test_the_shift_is_the_unbiased_squared_distance():
    early, late = np.random.default_rng(0).normal(size=(2, 4, 3))
    late[3] = 0

    def mean(one, other, same):
        return np.mean(
            [a @ b for i, a in enumerate(one) for j, b in enumerate(other) if not same or i != j]
        )

    slow = (
        mean(early, early, True) + mean(late[:3], late[:3], True) - 2 * mean(early, late[:3], False)
    )
    assert shift(np.array([[early, late]]), np.array([[4, 3]])) == pytest.approx(slow)
