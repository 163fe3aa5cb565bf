import json
from contextlib import nullcontext
from pathlib import Path

import pytest
from spacy.tokens import DocBin

import mwe_components as mwe


def spacy_docs(store, vocab):
    paths = sorted(store.glob("*.spacy"))
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]


def test_spacy_loads_the_shards(jsonl, red_tape, small_shards, tmp_path, blank):
    corpus = mwe.annotate(jsonl(red_tape), tmp_path / "store", jobs=2)
    docs = spacy_docs(tmp_path / "store", blank.vocab)
    assert len(corpus.shards) == 5
    assert [(doc._.mwe_id, doc._.mwe_date, doc.text) for doc in docs] == [
        (row["id"], str(row["date"]), row["text"]) for row in red_tape
    ]
    assert [token.lemma_ for token in docs[0][:2]] == ["she", "tie"]
    assert len(list(docs[0].sents)) == 2
    assert corpus.size["words"] == sum(token.is_alpha for doc in docs for token in doc)


@pytest.mark.model
def test_a_pipelines_annotation_and_spans_are_kept(english, tmp_path, blank):
    doc = english("They took very bold steps in New York. Nobody minded.")
    blank.add_pipe("mwe_pairs")(doc)
    mwe.annotate([doc], tmp_path / "store")
    [stored] = spacy_docs(tmp_path / "store", blank.vocab)
    assert stored.to_json() == doc.to_json()
    assert [token.text for token in stored.spans["mwe_pairs"][0]._.mwe_members] == ["took", "steps"]


def test_a_smaller_rerun_leaves_no_old_shard(jsonl, red_tape, small_shards, tmp_path):
    mwe.annotate(jsonl(red_tape), tmp_path / "store", jobs=1)
    mwe.annotate(jsonl(red_tape[:3]), tmp_path / "store", jobs=1)
    assert {path.name for path in (tmp_path / "store").iterdir()} == {
        "00000.spacy",
        "manifest.json",
    }


def test_a_truncated_shard_is_named(jsonl, tmp_path):
    [shard] = mwe.annotate(jsonl(["red tape"]), tmp_path / "store").shards
    shard.path.write_bytes(shard.path.read_bytes()[:-20])
    with pytest.raises(mwe.MweError, match=r"00000\.spacy: the shard is missing or damaged"):
        mwe.discover(tmp_path / "store")


def test_a_newer_format_is_refused(jsonl, tmp_path):
    mwe.annotate(jsonl(["red tape"]), tmp_path / "store")
    path = tmp_path / "store" / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"mwe_store_format": 99}))
    with pytest.raises(mwe.MweError, match="the store has format 99"):
        mwe.discover(tmp_path / "store")


def test_a_store_of_the_first_format_opens(blank):
    """Its files are frozen: every release must read them as they are."""
    store = Path(__file__).parent / "stores" / "format-1"
    assert mwe.Corpus.open(store).size == {"documents": 3, "undated": 1, "words": 16}
    marked, _, parsed = mwe.read(store)
    assert (marked._.mwe_id, marked._.mwe_date, parsed._.mwe_date) == ("a", "1990-01-31", "1650")
    assert [(span.text, span.kb_id_) for span in marked.spans["mwe_ngrams"]] == [("red tape",) * 2]
    table = mwe.discover(store, patterns=["ngram", "verb-obj"], min_count=1, jobs=1).candidates
    counts = table.set_index("expression")["count"]
    assert counts[["red tape", "cafés open", "take step"]].tolist() == [3, 1, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"added_later": 1}, None),
        ({"file": "../00000.spacy"}, "damaged"),
        ({"bytes": 1}, "damaged"),
    ],
)
def test_what_a_manifest_may_say(jsonl, tmp_path, change, message):
    mwe.annotate(jsonl(["red tape"]), tmp_path / "store")
    path = tmp_path / "store" / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["shards"][0] |= change
    path.write_text(json.dumps(manifest))
    with pytest.raises(mwe.MweError, match=message) if message else nullcontext():
        assert mwe.Corpus.open(tmp_path / "store").size["words"] == 2


def test_a_store_with_packed_tokens_opens():
    """Its files are frozen too."""
    store = Path(__file__).parent / "stores" / "format-1-packed"
    table = mwe.discover(store, patterns=["ngram", "verb-obj"], min_count=1, jobs=1).candidates
    counts = table.set_index("expression")["count"]
    assert counts[["red tape", "cafés open", "take step"]].tolist() == [3, 1, 1]
    [line] = mwe.concordance(store, "cut red {tape}", jobs=1).query("id == 'd'").itertuples()
    assert (line.date, line.start, line.match) == ("2001-02", 5, "cut red tapes")
    assert mwe.Corpus.open(store).shards[0].load().documents[0].marks[0].expression == "red tape"


def test_odd_ids_and_empty_spans_are_kept(blank, tmp_path):
    docs = [blank("red tape "), blank("cold war")]
    for doc in docs:
        doc.user_data["mwe_id"] = Path(doc[0].text)
        doc.spans["mine"] = [doc[0:0], doc[1:1], doc[0:2]]
    assert mwe.concordance(docs, "cold war")["id"].tolist() == ["cold"]
    mwe.annotate(docs, tmp_path / "store")
    for doc in spacy_docs(tmp_path / "store", blank.vocab):
        assert [(span.start, span.end) for span in doc.spans["mine"]] == [(0, 0), (1, 1), (0, 2)]


def test_a_store_with_fields_opens():
    """Its files are frozen too."""
    store = Path(__file__).parent / "stores" / "format-1-fields"
    [line] = mwe.concordance(store, "zum red tape", where="genre=law", jobs=1).itertuples()
    assert (line.id, line.date, line.genre) == ("c", "1990", "law")
    assert next(mwe.read(store))._.mwe_meta == {"author": "Brontë", "tags": ("a", "b"), "n": 7}
    assert mwe.Corpus.open(store).shards[1].load().source_lines[0].startswith("# sent_id = 1\n1-2")
