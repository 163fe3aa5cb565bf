"""Documents' other fields are kept, and choose subcorpora."""

import datetime
import json

import pandas as pd
import pytest
import spacy
from spacy.tokens import DocBin

import mwe_components as mwe

ROWS = [
    {"date": "1850", "text": "Cut red tape.", "author": "Brontë, A.", "tags": ["a", "b"], "n": 7},
    {"date": "1900-06", "text": "More red tape.", "author": "Eliot", "tags": [], "n": None},
    {"date": "1950-01-02", "text": "No red tape.", "about": {"place": "Leeds"}, "usage": "=1+1"},
    {"text": "Old red tape.", "author": "eliot", "meta_usage": "007", 'a,"b"': "x\ny"},
]


def metas(source, **options):
    return [doc._.mwe_meta for doc in mwe.read(source, **options)]


@pytest.fixture
def store(jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr("mwe_components.corpus.tokenize.batches.SHARD_DOCUMENTS", 3)
    return mwe.annotate(jsonl(ROWS), tmp_path / "store", jobs=1)


def test_fields_keep_their_values_in_docs_and_in_the_store(jsonl, store, blank):
    expected = metas(jsonl(ROWS))
    assert expected[0] == {"author": "Brontë, A.", "tags": ["a", "b"], "n": 7}
    assert expected[2] == {"about.place": "Leeds", "usage": "=1+1"}
    assert json.dumps(metas(store)) == json.dumps(expected)
    plain = DocBin().from_disk(store.shards[0].path).get_docs(blank.vocab)
    assert next(plain)._.mwe_meta["author"] == "Brontë, A."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,year,author,\nred tape,1990,Ann,\n"),
        ("a.vrt", '<text year="1990" author="Ann">\nred\ntape\n</text>\n'),
        (
            "a.conllu",
            "# newdoc\n# meta::author = Ann\n# sent_id = 1\n# s_type = x\n1\tred" + "\t_" * 8,
        ),
        (
            "a.xml",
            "<TEI><teiHeader><fileDesc><titleStmt><author>Ann</author></titleStmt></fileDesc></teiHeader></TEI>",
        ),
    ],
)
def test_each_format_gives_its_fields(saved, name, content):
    assert metas(saved(name, content)) == [{"author": "Ann"}]


def test_fields_from_python(blank, tmp_path):
    frame = pd.DataFrame({"text": ["a"], 5: [1.5], "born": [datetime.date(1819, 11, 22)]})
    assert metas(frame) == [{"5": 1.5, "born": "1819-11-22"}]
    one, other = blank("red tape"), blank("red tape")
    one._.mwe_meta["author"], other.user_data["author"] = "Ann", "Bob"
    DocBin(store_user_data=True, docs=[one, other]).to_disk(tmp_path / "a.spacy")
    for source in [one, other], tmp_path / "a.spacy":
        assert mwe.concordance(source, "red tape")["author"].tolist() == ["Ann", "Bob"]


def test_a_metadata_table_needs_no_dates(saved, tmp_path):
    saved("texts/poems/a.txt", "red tape")
    table = saved("about.csv", "file,Author,subfolder,Author\na.txt,Ann,other,Bob\n")
    assert metas(tmp_path / "texts", metadata=table) == [
        {"subfolder": "poems", "Author": "Ann", "metadata.subfolder": "other", "Author (2)": "Bob"}
    ]


def test_fields_are_columns_beside_every_line(store, tmp_path):
    lines = mwe.concordance(store, "red tape")
    columns = ["author", "tags", "n", "about.place", "meta_meta_usage", "meta_usage", 'a,"b"']
    assert list(lines.columns[8:]) == columns
    assert lines[columns[:3]].iloc[0].tolist() == ["Brontë, A.", '["a", "b"]', "7"]
    discovery, traced = mwe.run(store, tmp_path / "out", targets="red tape", min_count=1)
    assert traced.occurrences["meta_meta_usage"].tolist() == ["", "", "=1+1"]
    assert mwe.Trace.load(tmp_path / "out").occurrences[columns].equals(traced.occurrences[columns])
    assert (
        mwe.Discovery.load(tmp_path / "out").examples[columns].equals(discovery.examples[columns])
    )
    for suffix in ("csv", "jsonl", "spacy", "cupt"):
        mwe.tag(tmp_path / "out", store, tmp_path / f"tags.{suffix}")
    tagged = pd.read_csv(tmp_path / "tags.csv", dtype=str, keep_default_na=False)
    assert tagged[columns[4:]].iloc[2:].to_numpy().tolist() == [
        ["'=1+1", "", ""],
        ["", "007", "x\ny"],
    ]
    assert pd.read_json(tmp_path / "tags.jsonl", lines=True)["author"][1] == "Eliot"
    for suffix in ("spacy", "cupt"):
        assert metas(tmp_path / f"tags.{suffix}", lang="en")[1]["author"] == "Eliot"


def test_a_pipeline_keeps_the_fields(jsonl, tmp_path):
    (nlp := spacy.blank("en")).add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "model")
    assert mwe.concordance(jsonl(ROWS), "red tape", model=tmp_path / "model")["n"][0] == "7"


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"where": "author=Eliot"}, "24"),
        ({"where": ["Author=ELIOT", "author=Brontë, A."]}, "124"),
        ({"where": {"author": ["Eliot", "Brontë, A."], "n": 7}}, "1"),
        ({"where": "author!=Eliot"}, "13"),
        ({"where": "author="}, "3"),
        ({"where": "tags=b"}, "1"),
        ({"where": "about.place=Leeds"}, "3"),
        ({"where": "id=4"}, "4"),
        ({"from_": 1900}, "23"),
        ({"until": 1900}, "12"),
        ({"from": "1900-06-30", "until": datetime.date(1950, 1, 1)}, "2"),
    ],
)
def test_a_subcorpus_is_the_same_from_every_source(jsonl, store, tmp_path, options, ids):
    sources = [jsonl(ROWS), store, list(mwe.read(jsonl(ROWS)))]
    first, *others = (mwe.concordance(source, "red tape", **options) for source in sources)
    assert "".join(first["id"]) == ids
    assert all(first.equals(other) for other in others)
    assert mwe.annotate(store, tmp_path / "part", **options).size["documents"] == len(ids)
    assert mwe.concordance(tmp_path / "part", "red tape").equals(first)


def test_a_store_is_not_tokenised_again(store, monkeypatch):
    monkeypatch.delattr("mwe_components.corpus.store.writing.annotate_texts")
    found = mwe.discover(store, where="author=Eliot", min_count=2, jobs=1).candidates
    assert found[["expression", "count"]].to_numpy().tolist() == [["red tape", 2]]
    assert len(metas(store, where="author=Eliot")) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"where": "author=Bronte"},
            r"The values of author are 'Brontë, A\.' \(1\), .*'Eliot' \(1\)",
        ),
        ({"where": "autor=Eliot"}, "No document has a field 'autor'. They have author, tags"),
        ({"from_": 1990}, "The dates run from 1850 to 1950-01-02"),
        ({"where": "Eliot"}, "where must be FIELD=VALUE"),
        ({"until": "soon"}, "--until needs a date"),
    ],
)
def test_an_empty_subcorpus_says_what_exists(jsonl, store, options, message):
    for source in jsonl(ROWS), store:
        with pytest.raises(mwe.MweError, match=message):
            mwe.discover(source, **options)


def test_a_run_records_its_subcorpus_and_warns_of_an_unknown_value(jsonl, tmp_path, caplog):
    where = ["author=Eliot", "author=Elliott"]
    discovery, _ = mwe.run(jsonl(ROWS), tmp_path / "out", where=where, targets="red tape")
    assert list(discovery.record["settings"]["where"]) == where
    assert caplog.text.count("No document has author=elliott") == 1
