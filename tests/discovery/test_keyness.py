import random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import power_divergence

import mwe_components as mwe
from mwe_components.discovery.keyness import log_likelihood, log_ratio


def test_the_measures_agree_with_published_values():
    # The example in the README of github.com/mikesuhan/keyness, whose corpora have 33 and 30 words.
    assert log_likelihood(3, 0, 33, 30) == pytest.approx(3.88, abs=0.005)
    assert log_likelihood(3, 3, 33, 30) == pytest.approx(0.014, abs=0.0005)
    expected = 887 * np.array([2, 3]) / 5
    g_test = power_divergence([620, 267], expected, lambda_="log-likelihood").statistic
    assert log_likelihood(620, 267, 2e6, 3e6) == pytest.approx(g_test)
    assert log_ratio(np.array([8, 4]), np.array([4, 0]), 100, 200).tolist() == pytest.approx([2, 4])


@pytest.fixture
def rows():
    """Lawyers say "due process" throughout, and one of them says "my client" 200 times."""
    rng, words = random.Random(0), [f"word{letter}" for letter in "abcdefghij"]

    def text(*phrases):
        return ". ".join([*rng.choices(words, k=300), "as usual", *phrases])

    law = [text(*["due process"] * rng.randint(2, 4)) for _ in range(30)]
    law[0] += ". my client" * 200
    law[1] += ". my client"
    others = [text(*["due process"] * (n % 10 == 0)) for n in range(300)]
    return pd.DataFrame({"text": law + others, "genre": ["law"] * 30 + [None] * 300})


def test_a_key_expression_is_spread_over_its_group(rows, small_shards, tmp_path):
    discovery = mwe.discover(rows, by="Genre", jobs=1)
    [key] = discovery.keyness.itertuples()
    words = rows["text"].str.split().str.len()
    cells = rows["text"][:30].str.count("due process").sum(), 30, words[:30].sum(), words[30:].sum()
    assert (key.expression, key.group, key.count, key.documents) == (
        "due process",
        "law",
        cells[0],
        30,
    )
    assert key.per_million == pytest.approx(1e6 * cells[0] / cells[2])
    assert (key.log_ratio, key.log_likelihood) == pytest.approx(
        (log_ratio(*cells), log_likelihood(*cells))
    )
    discovery.save(tmp_path)
    pd.testing.assert_frame_equal(mwe.Discovery.load(tmp_path).keyness, discovery.keyness)


def test_a_group_of_one_document_has_its_own_expressions(rows):
    keys = mwe.discover(rows[:30], by="id").keyness
    assert keys[["expression", "group"]].to_numpy().tolist() == [["my client", "1"]]


def test_typed_pairs_are_key_too(parsed):
    docs = [parsed(f"{a}/{a}/ADJ/2/amod war/war/NOUN/0/ROOT") for a in ["cold", "civil"] * 10]
    for doc in docs:
        doc._.mwe_meta = {"side": doc[0].text}
    keys = mwe.discover(docs, by="side", patterns="adj-noun").keyness
    assert keys["expression"].tolist() == ["civil war", "cold war"] and set(keys["pattern"]) == {
        "adj-noun"
    }


@pytest.mark.parametrize(
    ("by", "message"), [("author", "They have genre"), ("genre", "all documents have 'law'")]
)
def test_groups_must_exist(rows, by, message):
    with pytest.raises(mwe.MweError, match=message):
        mwe.discover(rows[:30], by=by)
