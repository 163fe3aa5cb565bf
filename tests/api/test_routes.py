"""Components followed by trainers give the same tables as the bulk path."""

import pytest
import spacy
from pandas.testing import assert_frame_equal
from spacy.matcher import PhraseMatcher

import mwe_components as mwe

TARGETS = ["red tape", "last year"]


def assert_same_trace(one, other):
    for table in ("timeline", "usages", "occurrences"):
        assert_frame_equal(getattr(one, table), getattr(other, table))


@pytest.mark.parametrize(
    "model", ["blank:en", pytest.param("en_core_web_sm", marks=pytest.mark.model)]
)
def test_components_then_trainers(jsonl, red_tape, small_shards, tmp_path, model):
    path, nlp = jsonl(red_tape), spacy.load(model)
    store = mwe.annotate(path, tmp_path / "store", model=model, jobs=1)
    nlp.add_pipe("mwe_ngrams", config={"targets": TARGETS})
    if model != "blank:en":
        nlp.add_pipe("mwe_pairs")
    docs = list(nlp.pipe(mwe.read(path, nlp)))

    from_docs, from_store = mwe.discover(docs, jobs=1), mwe.discover(store, jobs=1)
    assert_frame_equal(from_docs.candidates, from_store.candidates)
    assert_frame_equal(from_docs.examples, from_store.examples)
    assert ("verb-obj" in set(from_docs.candidates["pattern"])) == (model != "blank:en")
    assert_same_trace(mwe.trace(iter(docs), jobs=1), mwe.trace(store, targets=TARGETS, jobs=2))


def test_trainers_take_spans_from_a_users_matcher(jsonl, red_tape, blank):
    matcher = PhraseMatcher(blank.vocab, "LOWER")
    matcher.add("mine", list(blank.pipe(TARGETS)))
    docs = [blank(row["text"]) for row in red_tape]
    for doc, row in zip(docs, red_tape, strict=True):
        doc._.mwe_id, doc._.mwe_date = row["id"], row["date"]
        doc._.mwe_meta = {"new": row["new"]}
        doc.spans["hits"] = matcher(doc, as_spans=True)

    bulk = mwe.trace(jsonl(red_tape), targets=TARGETS, jobs=1)
    assert_same_trace(mwe.trace(docs, spans="hits", jobs=1), bulk)
    pairs = mwe.discover(docs, pair_spans="hits", patterns=["mine"]).candidates
    assert pairs.set_index("expression")["count"].to_dict() == dict.fromkeys(TARGETS, len(docs))
