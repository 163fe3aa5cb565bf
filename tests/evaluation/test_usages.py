import numpy as np
import pandas as pd
import pytest

import mwe_components as mwe
from mwe_components.evaluation.usages import agreement


def test_scores_by_hand():
    first = np.array([0.1, 0.2, 0.6, 0.9, 1.0, 0.7])
    score = agreement(np.array([0, 0, 0, 1, 1, 1]), np.column_stack([first, 1 - first]))
    assert score.labels.tolist() == [1, 0]
    assert score.accuracy == pytest.approx(5 / 6)
    assert score.ari == pytest.approx((4 - 7 * 6 / 15) / (6.5 - 7 * 6 / 15))
    assert score.brier == pytest.approx(2 * (0.01 + 0.04 + 0.36 + 0.01 + 0 + 0.09) / 6)


def test_one_usage_for_two_labels_is_chance():
    score = agreement(np.array([0, 0, 0, 1]), np.ones((4, 1)))
    assert (score.accuracy, score.ari, score.brier) == (0.75, 0, 0.5)


def test_a_folder_is_scored_and_drawn(jsonl, red_tape, tmp_path):
    mwe.trace(jsonl(red_tape), targets=["Red tape"], usages=2, period="30y").save(tmp_path / "out")
    gold = [
        ("red tape", row["id"], row["text"].index("red"), "$idiom" if row["new"] else "literal")
        for row in red_tape
    ]
    gold[0] = (*gold[0][:3], "other")
    pd.DataFrame(gold, columns=["expression", "id", "start", "label"]).to_csv(tmp_path / "gold.csv")
    evaluation = mwe.evaluate_usages(tmp_path / "out", tmp_path / "gold.csv")
    evaluation.save(tmp_path / "out")
    [row] = evaluation.scores.itertuples()
    assert (row.labelled, row.accuracy, row.ari) == (len(red_tape) - 1, 1, 1) and row.brier < 0.01
    shares = evaluation.shares.pivot(index=["period", "label"], columns="source", values="share")
    np.testing.assert_allclose(shares["inferred"], shares["labelled"], atol=0.01)
    assert (tmp_path / "out/usage-shares.png").stat().st_size > 10_000
