import random

import numpy as np
import pandas as pd
import pytest
import spacy

import mwe_components as mwe
from mwe_components.corpus.tokenize import batches
from mwe_components.diagnostics import candidates, occurrences
from mwe_components.diagnostics.idiomaticity import compare
from mwe_components.diagnostics.passages import Passages, Space
from mwe_components.diagnostics.profiles import profile
from mwe_components.errors import MweError
from mwe_components.matching.targets import TargetFinder
from mwe_components.parallel.workers import Workers
from mwe_components.semantics.vectors import WordVectors

GIFTS = ["parcel", "ribbon", "box", "paper", "string", "glue", "card", "knot"]
OFFICE = ["ministry", "permit", "licence", "tax", "trade", "law", "clerk", "reform"]
OPTIONS = {"jobs": 1, "diagnostics": True}
TRACE = {"targets": ["red tape"], "usages": 2, **OPTIONS}
RANK = {"max_length": 2, "thesaurus": "none", **OPTIONS}


def summary(first, second):
    """Make "red tape" gain a second topic in 1970. Undated rows use its words apart, for gifts."""
    rng = random.Random(0)

    def text(topic, middle):
        return " ".join([*rng.sample(topic, 3), middle, *rng.sample(topic, 3)]) + "."

    rows = []
    for year in range(1940, 2000):
        for _ in range(4):
            new = year >= 1970 and rng.random() < 0.7
            middle = "of red tape in" if new else "with red tape on"
            rows.append({"date": year, "text": text(second if new else first, middle)})
    for _ in range(150):
        rows += [{"text": text(GIFTS, word)} for word in ("red", "tape", "blue", "bag")]
        rows += [{"text": text(OFFICE, word)} for word in ("of the", "in", "with", "on")]
    rows += [{"text": text(OFFICE, "blue bag")} for _ in range(20)]
    rows += [{"text": text(GIFTS, "blue tape")} for _ in range(20)]
    return pd.DataFrame(rows).astype({"date": "Int64"})


@pytest.fixture(scope="module")
def rows():
    return summary(GIFTS, OFFICE)


@pytest.fixture(scope="module")
def traced(rows):
    return mwe.trace(rows, **TRACE)


@pytest.fixture(scope="module")
def ranked(rows):
    return mwe.discover(rows, **RANK).candidates


def test_a_usage_that_leaves_the_topic_of_its_words_is_more_idiomatic(traced):
    [verdict] = traced.verdicts.itertuples()
    assert (verdict.verdict, verdict.idiomatic) == ("emerged", "more")
    usages, lines = traced.usages.set_index("usage"), traced.occurrences
    assert usages["compositionality"].idxmin() == usages["incongruence"].idxmax() == verdict.usage
    new = lines["left"].str.endswith("of ")
    assert lines["incongruence"][new].min() > lines["incongruence"][~new].max()
    means = lines.groupby("usage")["incongruence"].mean()
    assert usages["incongruence"].to_dict() == pytest.approx(means.to_dict())


@pytest.mark.parametrize(("first", "expected"), [(OFFICE, "less"), (GIFTS, "")])
def test_a_new_literal_usage_is_not_more_idiomatic(first, expected):
    verdicts = mwe.trace(summary(first, GIFTS), **TRACE).verdicts.fillna({"idiomatic": ""})
    assert verdicts[["verdict", "idiomatic"]].to_numpy().tolist() == [["emerged", expected]]


def test_thin_or_conflicting_evidence_gives_no_judgement():
    old = np.random.default_rng(0).normal(size=(30, 2))
    assert [compare(old + shift, old) for shift in (3, -3, 0)] == ["more", "less", None]
    assert compare(old + np.array([3, -3]), old) is None
    assert compare(old[:9] + 3, old) is None


def test_an_idiom_is_less_compositional_than_a_plain_phrase(ranked):
    values = ranked.set_index("expression")["compositionality"]
    assert values["blue bag"] < 0 < values["blue tape"]
    assert np.isnan(values["of the"])


def test_the_diagnostics_only_add_columns(rows, ranked, traced):
    plain = mwe.discover(rows, **RANK | {"diagnostics": None}).candidates
    assert plain.equals(ranked.drop(columns=["compositionality", "semantic_incongruence"]))
    plain = mwe.trace(rows, **TRACE | {"diagnostics": None})
    measures = ["compositionality", "incongruence"]
    assert plain.occurrences.equals(traced.occurrences.drop(columns=measures))
    assert plain.usages.equals(traced.usages.drop(columns=measures))
    assert plain.verdicts.equals(traced.verdicts.drop(columns="idiomatic"))


def test_sharding_changes_nothing(rows, ranked, traced, monkeypatch):
    monkeypatch.setattr(batches, "SHARD_DOCUMENTS", 170)
    monkeypatch.setattr(occurrences, "_OCCURRENCES_AT_ONCE", 50)
    assert mwe.discover(rows, **RANK).candidates.equals(ranked)
    options = TRACE | {"targets": ["of", "red tape"]}
    lines = mwe.trace(rows, **options).occurrences.query("expression == 'red tape'")
    assert lines["incongruence"].tolist() == pytest.approx(traced.occurrences["incongruence"])


def test_a_shard_without_words_changes_nothing(rows, ranked, monkeypatch):
    monkeypatch.setattr(batches, "SHARD_DOCUMENTS", len(rows))
    padded = pd.concat([rows, pd.DataFrame({"text": ["", " "]})], ignore_index=True)
    values = mwe.discover(padded, **RANK).candidates["compositionality"]
    assert values.equals(ranked["compositionality"])
    assert mwe.trace(padded, **TRACE).verdicts["idiomatic"].tolist() == ["more"]


def test_background_does_not_give_snippets_a_frequency(rows):
    [target] = TRACE["targets"]
    start = rows["text"].str.lower().str.find(target)
    marked = rows.assign(target=target, start=start, end=start + len(target))
    marked = pd.concat([marked[start >= 0], rows[start < 0]])
    padded = pd.concat([marked, pd.DataFrame({"text": ["Filler here. " * 30_000]})])
    assert mwe.trace(padded, **TRACE | {"targets": []}).timeline["per_million"].isna().all()


def test_a_count_field_equals_repeated_rows(rows):
    counts = 1 + np.arange(len(rows)) % 3
    weighted = mwe.discover(rows.assign(n=counts), count_field="n", **RANK).candidates
    repeated = mwe.discover(rows.loc[rows.index.repeat(counts)], **RANK).candidates
    values = [t.set_index("expression")["compositionality"].dropna() for t in (weighted, repeated)]
    assert values[0].to_dict() == pytest.approx(values[1].to_dict())


def test_only_the_best_candidates_are_scored(rows, ranked, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_SCORED", 5)
    values = mwe.discover(rows, **RANK).candidates["compositionality"]
    assert values[:5].tolist() == pytest.approx(ranked["compositionality"][:5], nan_ok=True)
    assert values[5:].isna().all()


def test_ranking_and_evaluation_put_the_least_compositional_first(rows):
    found = mwe.discover(rows, rank_by="compositionality", **RANK)
    assert found.candidates["compositionality"].dropna().is_monotonic_increasing
    scores = mwe.evaluate_ranking(found, found.candidates["expression"][:1], resamples=1).scores
    assert scores.set_index("measure")["average_precision"]["compositionality"] == pytest.approx(1)
    with pytest.raises(MweError, match="needs --diagnostics"):
        mwe.discover(rows, rank_by="compositionality")


def test_run_derives_the_vectors_once(rows, tmp_path, monkeypatch):
    calls, derive = [], WordVectors.of
    monkeypatch.setattr(WordVectors, "of", lambda *given: calls.append(1) or derive(*given))
    mwe.run(rows, tmp_path, **TRACE | RANK | {"thesaurus": "corpus"})
    assert len(calls) == 1
    assert mwe.Trace.load(tmp_path).verdicts["idiomatic"].tolist() == ["more"]


def test_a_pipeline_can_give_the_vectors(rows, tmp_path):
    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "bare")
    with pytest.raises(MweError, match="has no word vectors"):
        mwe.trace(rows, vectors=tmp_path / "bare", **TRACE)
    # These vectors put the two words among those of the office, against the corpus.
    for words, vector in [(GIFTS, [1, 0]), ([*OFFICE, "red", "tape"], [0, 1])]:
        for word in words:
            nlp.vocab.set_vector(word, np.array(vector, np.float32))
    nlp.to_disk(tmp_path / "own")
    traced = mwe.trace(rows, vectors=tmp_path / "own", **TRACE)
    assert traced.usages.set_index("usage")["incongruence"].idxmin() == traced.verdicts["usage"][0]


@pytest.mark.parametrize("text", ["red tape", "Red tape. And more red tape, too!"])
@pytest.mark.parametrize("copies", [1, 12])
def test_a_small_corpus_gives_empty_cells(text, copies):
    rows = pd.DataFrame({"text": text, "date": range(2000, 2000 + copies)})
    assert mwe.discover(rows, **RANK).candidates["compositionality"].isna().all()
    traced = mwe.trace(rows, **TRACE)
    assert traced.occurrences["incongruence"].isna().all()
    assert traced.usages["compositionality"].isna().all()
    assert traced.verdicts["idiomatic"].isna().all()


def test_a_passage_is_a_sentence_and_its_neighbours_in_one_document(words_of):
    space = Space({"cat": 0, "dog": 1, "owl": 2}, np.eye(4, 3))
    passages = Passages.of(words_of("Cat, cat. Dog. Hm. Owl.", "Cat."), space)
    assert passages.topics.tolist() == [[1, 1, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 0]]


def test_compositionality_equals_the_obvious_sums(rows, tmp_path):
    corpus, workers = mwe.annotate(rows, tmp_path, jobs=1), Workers(1)
    space = Space.of(WordVectors.of(corpus, workers))
    search = TargetFinder.of_ngrams(["red tape"]).trie.search
    profiles = profile(corpus, space, lambda words: [search(words)], 1, workers)
    texts = [{*text[:-1].split()} for text in rows["text"]]
    own = {"red", "tape"}

    def mean(contexts):
        total = sum(space.terms[space.rows[word]] for words in contexts for word in words)
        return total[:-1] / total[-1]

    apart = sum(
        space.terms[space.rows[word], -1]
        * (mean(words - own for words in texts if words & own == {word}) - mean(texts))
        for word in own
    )
    apart = apart @ profiles._whitening()
    inside = mean(words - own for words in texts if own <= words) - mean(texts)
    assert profiles.compositionality() == pytest.approx([inside @ apart / np.linalg.norm(apart)])
