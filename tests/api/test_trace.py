import numpy as np
import pandas as pd
import pytest

import mwe_components as mwe


@pytest.mark.parametrize("cap", [None, 1])
def test_the_papers_set_up_finds_the_new_usage(jsonl, red_tape, cap):
    options = {"method": "paper", "usages": 2, "period": "3y", "window": "all", "smoothing": 0}
    result = mwe.trace(jsonl(red_tape), targets=["Red Tape"], max_per_year=cap, **options)
    assert result.occurrences["usage"].tolist() == ["2" if row["new"] else "1" for row in red_tape]
    shares = result.timeline.pivot(index="period", columns="usage", values="share")
    assert shares.index.tolist() == [str(year) for year in range(1940, 2000, 3)]
    assert shares.loc[:"1967", "2"].max() < 0.01 and shares.loc["1970":, "2"].mean() > 0.4
    assert result.usages["count"].sum() == result.timeline["count"].sum() == len(red_tape)
    assert "cut" in result.usages["words"][1].split(", ")
    np.testing.assert_allclose(result.features["Red Tape"].sum(), 1)


def test_undated_documents_are_left_out_and_counted(jsonl, red_tape, caplog):
    result = mwe.trace(jsonl([*red_tape, "red tape"]), targets=["red tape", "blue tape"])
    assert len(result.occurrences) == len(red_tape)
    assert "Left out 1 of 181 documents" in caplog.text
    assert "'blue tape'" in caplog.text


def test_periods_that_the_sample_misses_have_shares(red_tape):
    rows = pd.DataFrame(red_tape).assign(
        date=[f"{1940 + n // 12}-{n % 12 + 1:02}" for n in range(180)]
    )
    options = {"period": "1m", "max_per_year": 6, "usages": 2, "method": "lexical"}
    timeline = mwe.trace(rows, targets="red tape", **options).timeline
    assert timeline.groupby("period")["share"].sum().tolist() == pytest.approx([1] * 180)
    assert timeline[["share_low", "share_high"]].notna().all(axis=None)
