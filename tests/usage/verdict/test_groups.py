"""Usages by group, and change within groups."""

import random

import pandas as pd
import pytest

import mwe_components as mwe


@pytest.fixture
def grouped(history):
    """Join groups' histories. A group is `(share of the new usage, share of its rows kept)`."""

    def make(**groups):
        rng, rows = random.Random(1), []
        for seed, (name, (share, kept)) in enumerate(groups.items()):
            for row in history(share, seed=seed, drift=False):
                if rng.random() < kept((row["date"] - 1900) / 100):
                    rows.append(row | {"id": f"{name}/{row['id']}", "genre": name})
        return pd.DataFrame(rows)

    return make


def constant(value):
    return lambda progress: value


def after(start, value=0.7):
    return lambda progress: value * (progress >= start)


def traced(rows, method="lexical", **options):
    trace = mwe.trace(rows, targets="in place", by="genre", method=method, usages=2, **options)
    new = trace.occurrences.query("new == 'True'")["usage"].mode()
    groups = trace.groups[trace.groups["usage"].isin(new)].set_index("group")
    return trace.verdicts.iloc[0], groups


@pytest.mark.parametrize("method", ["encoder", "lexical", "paper"])
@pytest.mark.parametrize("dated", [True, False])
def test_a_usage_of_one_group_is_attributed_to_it(grouped, method, dated):
    groups = {"law": (constant(0.6), constant(1)), "news": (constant(0), constant(1))}
    rows = grouped(**groups, verse=(constant(0), constant(0.3)))
    verdict, shares = traced(rows if dated else rows.drop(columns="date"), method)
    assert verdict["groups"] == "differ" and "occurrences in “law”" in verdict["groups_reason"]
    assert verdict["verdict"] in (("stable", "insufficient") if dated else ("insufficient",))
    true = rows.groupby("genre")["new"].agg(["mean", "sum"])
    assert (shares["share_low"] - 0.02 <= true["mean"]).all()
    assert (true["mean"] <= shares["share_high"]).all()
    assert shares["count"].tolist() == pytest.approx(true["sum"].tolist(), abs=5)


def test_groups_with_the_same_usages_are_alike(grouped):
    same = constant(0.4), constant(1)
    assert traced(grouped(law=same, news=same))[0]["groups"] == "alike"


@pytest.mark.parametrize("method", ["encoder", "lexical"])
@pytest.mark.parametrize("old_share", [constant(1), lambda progress: progress < 0.5])
def test_a_change_of_mix_is_no_emergence(grouped, method, old_share):
    rows = grouped(law=(constant(1), after(0.5, 1)), news=(constant(0), old_share))
    assert mwe.trace(rows, targets="in place", method=method).verdicts["verdict"][0] in (
        "emerged",
        "faded",
    )
    assert traced(rows, method)[0]["verdict"] in ("stable", "insufficient")


def test_each_group_has_its_own_onset(grouped):
    rows = grouped(
        law=(after(0.3), constant(1)),
        news=(after(0.7), constant(1)),
        verse=(constant(0), constant(1)),
    )
    verdict, groups = traced(rows)
    assert verdict["verdict"] == "emerged"
    assert groups["onset"][:2].astype(int).tolist() == pytest.approx([1930, 1970], abs=2)
    assert pd.isna(groups["onset"]["verse"])


def test_a_real_change_is_not_dated_by_a_group_that_arrives(grouped):
    rows = grouped(law=(constant(1), after(0.3, 1)), news=(after(0.7), constant(1)))
    verdict, groups = traced(rows)
    assert (verdict["verdict"], int(verdict["onset"])) == ("emerged", pytest.approx(1970, abs=2))
    assert pd.isna(groups["onset"]["law"])


def test_many_small_groups_still_show_a_shared_change(emerging):
    rows = pd.DataFrame(emerging).assign(genre=[f"g{n % 40}" for n in range(len(emerging))])
    verdict, _ = traced(rows)
    assert (verdict["verdict"], int(verdict["onset"])) == ("emerged", pytest.approx(1950, abs=2))
    assert verdict["groups"] != "differ"


def test_the_timeline_weighs_groups_by_their_true_sizes(grouped):
    rows = grouped(law=(constant(1), constant(0.2)), news=(constant(0), constant(1)))
    rows = pd.concat([rows.assign(id=rows["id"] + f"/{n}") for n in range(3)])
    trace = mwe.trace(rows, targets="in place", by="genre", period="100y", max_per_year=1, usages=2)
    assert trace.timeline["share"].min() == pytest.approx(rows["new"].mean(), abs=0.03)


def test_an_undated_run_is_saved_and_labels_new_text(grouped, tmp_path):
    rows = grouped(law=(constant(1), constant(1)), news=(constant(0), constant(1))).drop(
        columns="date"
    )
    _, trace = mwe.run(rows, tmp_path, targets="in place", by="genre")
    loaded = mwe.Trace.load(tmp_path)
    assert loaded.groups["count"].tolist() == trace.groups["count"].tolist()
    assert loaded.usages["first"].isna().all()
    doc = loaded.pipeline()(rows["text"][0])
    assert doc.spans["mwe_usages"][0].label_ == trace.occurrences["usage"][0]
