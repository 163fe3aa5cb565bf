import logging

import pandas as pd
import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

import mwe_components as mwe
from mwe_components.cli import app

NEW = ["She tied the bag with red tape around the lid.", "Ministers must cut Red Tape now."]


@pytest.fixture
def rows(red_tape):
    """Undated rows with all their labels."""
    rows = pd.DataFrame(red_tape).drop_duplicates("text")
    usages = rows["new"].map({True: "rules", False: "ribbon"})
    return rows[["id", "text"]].assign(expression="red tape", usage=usages)


@pytest.fixture
def examples(rows):
    return rows.groupby("usage").head(5).drop(columns="id")


def marked(rows):
    start = rows["text"].str.find("red tape")
    return rows.rename(columns={"expression": "target"}).assign(start=start, end=start + 8)


def labels(nlp, texts=NEW):
    return [span.label_ for doc in nlp.pipe(texts) for span in doc.spans["mwe_usages"]]


def as_docs(rows, key="mwe_usages"):
    docs = list(spacy.blank("en").pipe(rows["text"]))
    for doc, row in zip(docs, marked(rows).itertuples(), strict=True):
        doc.spans[key] = [doc.char_span(row.start, row.end, row.usage)]
    return docs


@pytest.mark.parametrize("method", ["encoder", "lexical", "paper"])
def test_a_few_examples_give_a_pipeline(examples, tmp_path, method):
    trained = mwe.train(examples, method=method, jobs=1)
    assert trained.scores.to_numpy().tolist() == [["red tape", "ribbon, rules", 10, 0, 1, 1]]
    trained.save(tmp_path)
    assert labels(spacy.load(tmp_path / "pipeline")) == ["ribbon", "rules"]


def test_every_kind_of_example_gives_the_same_model(examples, tmp_path):
    parts = examples["text"].str.partition("red tape").set_axis(["left", "kwic", "right"], axis=1)
    examples.to_csv(tmp_path / "plain.csv", sep=";", encoding="utf-16")
    marked(examples).to_json(tmp_path / "marked.jsonl", orient="records", lines=True)
    parts.assign(Label=examples["usage"]).to_csv(tmp_path / "lines.tsv", sep="\t")
    DocBin(docs=as_docs(examples, "sc")).to_disk(tmp_path / "gold.spacy")

    def probability(source):
        doc = mwe.train(source, jobs=1).pipeline()(NEW[1])
        [span] = doc.spans["mwe_usages"]
        return span.label_, pytest.approx(span._.mwe_probability, abs=1e-5)

    for source in [*tmp_path.iterdir(), iter(as_docs(examples))]:
        assert probability(source) == probability(examples)


def test_cross_validation_does_not_see_its_answers(rows):
    random = rows.assign(usage=rows["usage"].sample(frac=1, random_state=0).to_numpy())
    random["text"] = [f"word{n // 2} {text}" for n, text in enumerate(rows["text"])]
    assert mwe.train(random, jobs=1).scores["balanced_accuracy"][0] < 0.7


def test_numbers_are_names_like_any_other(examples):
    numbered = examples.replace({"usage": {"ribbon": 7, "rules": 3}})
    trained = mwe.train(numbered, jobs=1)
    assert trained.scores["usages"][0] == "3, 7" and labels(trained.pipeline()) == ["7", "3"]


def test_examples_may_point_into_unlabelled_text(rows, jsonl, tmp_path):
    corpus, path = jsonl(rows[["id", "text"]].to_dict("records")), tmp_path / "mine.csv"
    marked(rows).groupby("usage").head(3).drop(columns="text").to_csv(path)
    trained = mwe.train([path, corpus], jobs=1)
    assert trained.scores[["examples", "unlabelled"]].to_numpy().tolist() == [[6, len(rows) - 6]]
    assert labels(trained.pipeline()) == ["ribbon", "rules"]
    with pytest.raises(mwe.MweError, match="row 2: it has no text"):
        mwe.train(path)


def test_inflected_examples_make_the_pipeline_find_inflections(examples):
    plural = marked(examples).assign(text=examples["text"].str.replace("tape", "tapes"))
    nlp = mwe.train(plural.assign(end=plural["end"] + 1), jobs=1).pipeline()
    assert labels(nlp, ["Ministers must cut red tapes.", NEW[0]]) == ["rules", "ribbon"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(expression="blue tape"), "row 2: the text does not have 'blue tape'"),
        (lambda t: marked(t).assign(end=999), r"row 2: the offsets \d+ to 999 mark nothing"),
        (lambda t: t.assign(usage="one"), "row 2: all examples of 'red tape' are 'one'"),
        (lambda t: t.assign(text=""), "row 2: a label needs an expression"),
        (lambda t: t.drop(columns="usage"), "has no labelled example"),
    ],
)
def test_a_bad_example_is_named(examples, tmp_path, spoil, message):
    spoil(examples).to_csv(tmp_path / "mine.csv", index=False)
    with pytest.raises(mwe.MweError, match=message):
        mwe.train(tmp_path / "mine.csv", jobs=1)


def test_the_command_reports_accuracy_and_its_folder_tags(examples, tmp_path, caplog):
    examples.to_csv(path := tmp_path / "mine.csv", index=False)
    with caplog.at_level(logging.WARNING):
        result = CliRunner().invoke(app, ["train", str(path), "-o", str(tmp_path / "out")])
    assert "red tape: 100% right of 10 examples (ribbon, rules)" in result.output
    assert not caplog.records
    mwe.tag(tmp_path / "out", pd.DataFrame({"text": NEW}), tmp_path / "tagged.csv", jobs=1)
    assert pd.read_csv(tmp_path / "tagged.csv")["usage"].tolist() == ["ribbon", "rules"]
