import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import mwe_components as mwe
from mwe_components.evaluation.gold_lists import comparable, read_gold
from mwe_components.evaluation.ranking import Ranking, _scores


def slow_scores(true_in_order, n):
    precision = np.cumsum(true_in_order) / np.arange(1, len(true_in_order) + 1)
    return precision[n - 1], precision[true_in_order].mean()


def test_scores_by_hand():
    ranking = Ranking.of(np.array([1, np.nan, 3, 2]), np.array([True, True, True, False]), 0)
    assert ranking.scores(2) == pytest.approx([1 / 2, (1 + 2 / 3 + 3 / 4) / 3])
    assert ranking.precision(np.arange(1, 5)) == pytest.approx([1, 1 / 2, 2 / 3, 3 / 4])


def test_a_resampled_list_is_scored_as_if_written_out():
    rng = np.random.default_rng(0)
    copies, gaps = rng.poisson(1, 30), rng.poisson(3, 31)
    lengths = np.append(np.column_stack([gaps[:-1], copies]), gaps[-1])
    written = np.repeat(np.arange(61) % 2 == 1, lengths)
    assert _scores(copies, gaps, 20) == pytest.approx(slow_scores(written, 20))


def test_intervals_match_a_plain_bootstrap():
    rng = np.random.default_rng(0)
    true = rng.random(2000) < np.linspace(0.5, 0, 2000) ** 2 * 2
    plain = [slow_scores(true[np.sort(rng.integers(2000, size=2000))], 250) for _ in range(1000)]
    quick = Ranking.of(-np.arange(2000.0), true, 0).resampled(250, 1000, 0)
    ends = [np.quantile(samples, [0.025, 0.975], axis=0) for samples in (plain, quick)]
    assert ends[1] == pytest.approx(ends[0], abs=0.012)


@pytest.fixture
def candidates():
    names = [f"word {number}" for number in range(400)]
    columns = {"score": -np.arange(400.0), "tied": 1.0, "m_z": np.nan, "rank": np.arange(400)}
    return pd.DataFrame({"expression": names, "pattern": "ngram", **columns})


def test_ties_break_by_the_seed_and_not_by_the_tables_order(candidates):
    gold = candidates["expression"][:40]

    def scores(table, seed):
        return mwe.evaluate_ranking(table, gold, seed=seed, resamples=20).scores

    found = scores(candidates, 0)
    average = found.set_index("measure")["average_precision"].to_dict()
    assert average == {"score": 1, "tied": pytest.approx(0.1, abs=0.07)}
    assert_frame_equal(scores(candidates[::-1], 0), found)
    assert scores(candidates, 1)["average_precision"][1] != average["tied"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gold.txt", "Red_Tape\n# a comment\ndevil’s advocate\n"),
        ("gold.csv", "expression,pattern\nred-tape,adj-noun\ndevil 's advocate,ngram\n"),
        ("gold.csv", "Label,Expression\n1,red tape\n0,of the\n,in a\nYes,devil's advocate\n"),
    ],
)
def test_gold_lists(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    assert comparable(read_gold(tmp_path / name)) == ["red tape", "devil's advocate"]


def test_an_unknown_label_is_refused(tmp_path):
    (tmp_path / "gold.csv").write_text("expression,label\nred tape,maybe\n")
    with pytest.raises(mwe.MweError, match="row 2: the label 'maybe' is not yes"):
        read_gold(tmp_path / "gold.csv")


def test_a_patterns_name_is_not_read_as_mathematics(candidates, tmp_path):
    evaluation = mwe.evaluate_ranking(
        candidates.assign(pattern=r"$\oops$"), ["word 1"], resamples=1
    )
    evaluation.save(tmp_path)
    assert r"$\oops$" in (tmp_path / "ranking-curves.svg").read_text()
