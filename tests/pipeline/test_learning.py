"""`mwe_usage` under spaCy's own training."""

from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

import mwe_components as mwe


@pytest.fixture
def gold(red_tape):
    def make(names=("ribbon", "rules"), key="mwe_usages", kb_id="red tape"):
        docs = list(spacy.blank("en").pipe(row["text"] for row in red_tape[80:120]))
        for doc, row in zip(docs, red_tape[80:120], strict=True):
            start = doc.text.index("red tape")
            doc.spans[key] = [doc.char_span(start, start + 8, names[row["new"]], kb_id)]
        return docs

    return make


def pipeline(**finding):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_ngrams", config=finding)
    nlp.add_pipe("mwe_usage")
    return nlp


def label(nlp, text):
    doc = nlp(text)
    return doc.spans["mwe_usages"][0].label_


def examples(nlp, docs):
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


@pytest.mark.parametrize("options", [{}, {"key": "sc", "kb_id": ""}])
def test_initialize_learns_usages_and_targets(gold, options):
    nlp = pipeline()
    nlp.initialize(lambda: examples(nlp, gold(**options)))
    assert label(nlp, "Ministers must cut red tape.") == "rules"
    scores = nlp.evaluate(examples(nlp, gold(**options)))
    assert scores["mwe_usage_acc"] == scores["mwe_usage_f"] == 1


def test_a_span_without_an_expression_is_of_the_target_found_there(gold):
    nlp = pipeline(targets=["red {tape}"])
    nlp.initialize(lambda: examples(nlp, gold(kb_id="")))
    assert nlp.get_pipe("mwe_ngrams").targets == ["red {tape}"]
    assert label(nlp, "Ministers must cut red tapes.") == "rules"


def test_named_usages_are_scored_by_name(gold):
    nlp = pipeline()
    nlp.initialize(lambda: examples(nlp, gold()))
    assert nlp.evaluate(examples(nlp, gold(("rules", "ribbon"))))["mwe_usage_acc"] == 0
    docs = gold(("ribbon", "ribbon"))
    share = sum("tied" in doc.text for doc in docs) / len(docs)
    scores = nlp.evaluate(examples(nlp, docs))["mwe_usage_per_type"]
    assert scores["ribbon"] == pytest.approx({"p": 1, "r": share, "f": 2 * share / (1 + share)})
    assert scores["rules"] == {"p": 0, "r": 0, "f": 0}


def test_nothing_to_learn_is_an_error(gold):
    nlp = pipeline()
    nlp.initialize()
    with pytest.raises(mwe.MweError, match=r"nothing to learn.*Their keys are: 'mine'"):
        nlp.initialize(lambda: examples(nlp, gold(key="mine")))
    with pytest.raises(mwe.MweError, match="Example 1: all examples of 'red tape' are 'a'"):
        nlp.initialize(lambda: examples(nlp, gold("aa")))


def test_spacy_train_saves_a_pipeline_that_has_learned(gold, tmp_path):
    DocBin(docs=gold()).to_disk(path := str(tmp_path / "gold.spacy"))
    config = Path(__file__).parents[2] / "configs/train.cfg"
    train(config, tmp_path, overrides={"paths.train": path, "paths.dev": path})
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["mwe_usage_acc"] == 1
    assert label(nlp, "She tied the box with red tape.") == "ribbon"
