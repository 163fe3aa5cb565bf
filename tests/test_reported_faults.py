"""Faults that users report in similar tools, from input to table."""

import pandas as pd
import pytest

import mwe_components as mwe


def counts(source, **options):
    table = mwe.discover(source, **{"min_count": 1, "jobs": 1} | options).candidates
    return dict(zip(table["expression"], table["count"], strict=True))


def test_two_documents_make_no_expression(jsonl):
    assert counts(jsonl(["so red", "tape held"])) == {"so red": 1, "tape held": 1}


def test_stop_words_may_be_members(jsonl):
    assert {"me time", "smashed it"} <= counts(jsonl(["Me time.", "She smashed it."])).keys()


def test_objects_of_passives_and_coordinations(parsed):
    sentences = [
        "Break/break/VERB/0/ROOT the/the/DET/3/det ice/ice/NOUN/1/dobj",
        "ice/ice/NOUN/3/nsubjpass was/be/AUX/3/auxpass broken/break/VERB/0/ROOT",
        "cut/cut/VERB/0/ROOT taxes/tax/NOUN/1/dobj and/and/CCONJ/2/cc costs/cost/NOUN/2/conj",
    ]
    found = counts(map(parsed, sentences), patterns=["verb-obj"])
    assert found == {"break ice": 2, "cut tax": 1, "cut cost": 1}


@pytest.mark.model
def test_objects_from_a_trained_pipeline(english):
    docs = english.pipe(["Break the ice.", "The ice was broken.", "We cut taxes and costs."])
    assert counts(docs, patterns=["verb-obj"]) == {"break ice": 2, "cut tax": 1, "cut cost": 1}


def test_a_pair_with_a_gap_has_two_members(parsed, blank):
    doc = parsed(
        "They/they/PRON/2/nsubj took/take/VERB/0/ROOT very/very/ADV/4/advmod "
        "bold/bold/ADJ/5/amod steps/step/NOUN/2/dobj"
    )
    spans = blank.add_pipe("mwe_pairs")(doc).spans["mwe_pairs"]
    [span] = (span for span in spans if span.kb_id_ == "take step")
    assert [token.text for token in span._.mwe_members] == ["took", "steps"]


def test_an_integer_column_holds_years(tmp_path):
    frame = pd.DataFrame({"year": [1650, 1990], "text": "red tape"})
    assert mwe.annotate(frame, tmp_path).words_by_date == {"1650": 2, "1990": 2}
