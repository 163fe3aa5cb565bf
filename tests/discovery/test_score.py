"""The evidence behind the default order, and what that order keeps from the top."""

import random

import numpy as np
import pytest

import mwe_components as mwe
from mwe_components.discovery.evidence import dispersion


def table_of(source, **options):
    return mwe.discover(source, jobs=1, **options).candidates.set_index("expression")


def test_the_top_is_kept_for_expressions(jsonl):
    rng = random.Random(0)
    filler = ["".join(rng.choices("bdfgklmnp", k=5)) for _ in range(3000)]

    def sentence(phrase):
        return " ".join([*rng.sample(filler, 8), phrase, *rng.sample(filler, 8)]) + "."

    phrases = ["red tape", "rank and file", "New Delhi", "as it were", "[loud cheers]", "12 34"]
    texts = [" ".join([*map(sentence, phrases), "Mrs Chair: Yes."]) for _ in range(60)]
    texts.append(" ".join(sentence("odd refrain") for _ in range(60)))
    table = table_of(jsonl(texts), thesaurus="none")
    assert set(table.index[:2]) == {"red tape", "rank and file"}
    others = ["new delhi", "as it were", "loud cheers", "mrs chair", "odd refrain", "rank and"]
    assert (table.loc[others, "score"] < table.loc["red tape", "score"] - 1).all()
    assert table.loc[others, "capitalised"].tolist() == [1, 0, 0, 1, 0, 0]
    assert table.loc[others, "furniture"].tolist() == [0, 0, 1, 1, 0, 0]
    assert table.loc["red tape", "fragment"] < 0.05 < 0.3 < table.loc["rank and", "fragment"]


def test_fragments_are_seen_at_the_greatest_length(jsonl):
    padding = " ".join(f"w{number}" for number in range(20_000))
    table = table_of(jsonl(["gross national product"] * 10 + [padding]), max_length=2)
    assert table["fragment"].to_dict() == {"gross national": 0.9, "national product": 0.9}


@pytest.mark.parametrize("pattern", ["adj-noun", "ngram"])
def test_fixedness(parsed, pattern):
    phrases = ["high seas"] * 6 + ["calm seas"] * 6 + ["calm sea"] * 18
    docs = [parsed("{0}/{0}/ADJ/2/amod {1}/sea/NOUN/0/ROOT".format(*p.split())) for p in phrases]
    table = table_of(docs, patterns=[pattern])
    # "sea" is plural in 12 of 30 uses, and always after "high": ½ (0.6² + 0.6²).
    assert table["fixedness"].filter(like="high").item() == pytest.approx(0.36)
    assert table.loc["calm sea", "fixedness"] < 0.02


def test_dispersion_allows_for_frequency_and_document_size():
    found = dispersion(np.array([2, 2, 1000]), np.array([1, 2, 1]), np.array([10, 30]))
    assert found == pytest.approx([1 / (2 - 0.75**2 - 0.25**2), 1, 0.5])


def test_one_document_is_not_held_against_its_phrases(jsonl):
    table = table_of(jsonl(["a dry run, " * 9]))
    assert (table["dispersion"] == 1).all() and np.isfinite(table["score"]).all()


def test_score_breaks_ties_in_another_order(jsonl):
    path = jsonl(["and so"] * 5 + ["wet paint"] * 5)
    assert table_of(path, rank_by="count").index.tolist() == ["wet paint", "and so"]


def test_an_order_without_values_is_pointed_out(jsonl, caplog):
    table = table_of(jsonl(["and so"] * 5 + ["wet paint"] * 5), rank_by="m_z", thesaurus="none")
    assert table.index.tolist() == ["wet paint", "and so"]
    assert "No candidate has a value of m_z" in caplog.text


def test_a_pattern_that_never_occurs_gives_an_empty_table(parsed, tmp_path, caplog):
    discovery = mwe.discover([parsed("go/go/VERB/0/ROOT")], patterns=["adj-noun"])
    discovery.save(tmp_path)
    assert discovery.candidates.empty and "m_ze" in discovery.candidates
    assert "The pattern adj-noun does not occur" in caplog.text
