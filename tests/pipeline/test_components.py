import subprocess
import sys

import pytest
import spacy
from spacy.tokenizer import Tokenizer

from mwe_components import MweError


def test_ngrams_sets_spans_with_members_and_windows(blank):
    blank.add_pipe("mwe_ngrams", config={"targets": ["Red tape"], "window": 2})
    texts = ["We must  cut red-tape now, for good.", "", "Nothing.", "Red tape"]
    docs = list(blank.pipe(texts))
    first, empty, nothing, bare = (doc.spans["mwe_ngrams"] for doc in docs)
    [span] = first
    assert (span.text, span.kb_id_) == ("red-tape", "Red tape")
    assert [token.text for token in span._.mwe_members] == ["red", "tape"]
    assert span._.mwe_context.text == "must  cut red-tape now,"
    assert (len(empty), len(nothing), bare[0]._.mwe_context.text) == (0, 0, "Red tape")


def test_targets_from_a_file_are_saved(blank, tmp_path):
    (tmp_path / "targets.txt").write_text("red tape\n")
    blank.add_pipe("mwe_ngrams").initialize(targets_file=tmp_path / "targets.txt")
    blank.to_disk(tmp_path / "nlp")
    (tmp_path / "targets.txt").unlink()
    assert len(spacy.load(tmp_path / "nlp")("red tape").spans["mwe_ngrams"]) == 1


@pytest.mark.model
def test_pairs_in_a_trained_pipeline(english, blank):
    pairs = blank.add_pipe("mwe_pairs", config={"patterns": ["verb-obj"]})
    text = "Break the ice. The ice was broken. We cut prices and costs. They took very bold steps."
    doc = pairs(english(text))
    spans = doc.spans["mwe_pairs"]
    assert [s.kb_id_ for s in spans] == [
        "break ice",
        "break ice",
        "cut price",
        "cut cost",
        "take step",
    ]
    assert (spans[4].text, spans[4].label_) == ("took very bold steps", "verb-obj")
    assert [token.text for token in spans[4]._.mwe_members] == ["took", "steps"]


def test_pairs_name_the_missing_annotation(blank):
    blank.add_pipe("mwe_pairs", config={"patterns": ["verb-obj"]})
    with pytest.raises(MweError, match="needs part-of-speech tags and a dependency parse"):
        blank("Break the ice.")


def test_entry_points_load_nothing_heavy():
    script = (
        "import spacy, sys; assert spacy.blank('en').has_factory('mwe_ngrams');"
        "assert not {'pandas', 'scipy', 'pyarrow', 'simplemma'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.model
def test_spacy_sees_no_problem_with_pairs_after_a_trained_pipeline():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("mwe_pairs")
    assert nlp.analyze_pipes()["problems"]["mwe_pairs"] == []


def test_saved_targets_are_split_by_the_saved_tokenizer(blank, tmp_path):
    blank.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    blank.add_pipe("mwe_ngrams", config={"targets": ["gimme five"]})
    blank.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("So gimme five.")
    assert [span.text for span in doc.spans["mwe_ngrams"]] == ["gimme five"]


def test_initializing_takes_up_a_new_tokenizer(blank):
    blank.add_pipe("mwe_ngrams", config={"targets": ["gimme five"]})
    blank.tokenizer = Tokenizer(blank.vocab, {"gimme": [{"ORTH": "gim"}, {"ORTH": "me"}]})
    blank.initialize()
    doc = blank("So gimme five")
    assert [span.text for span in doc.spans["mwe_ngrams"]] == ["gimme five"]


def test_a_memory_zone_leaves_nothing_stale(blank):
    blank.add_pipe("mwe_ngrams", config={"targets": ["{take} … {step}"]})
    for text in ("took bold steps", "takes a step", "took bold steps"):
        with blank.memory_zone():
            doc = blank(f"He {text}.")
            assert [(s.text, s.label_) for s in doc.spans["mwe_ngrams"]] == [
                (text, "{take} … {step}")
            ]


@pytest.mark.parametrize(
    "targets",
    [["red tape", "U.S. aid"], ["cut … tape", "in (the) light of", "one's own"], ["{cut} {tie}"]],
    ids=str,
)
def test_one_doc_at_a_time_gives_the_same_as_a_batch(blank, targets):
    blank.add_pipe("mwe_ngrams", config={"targets": targets})
    texts = [
        "",
        "Red-TAPE",
        "u.s. aid",
        "tape red",
        "Cut the tape in light of her own",
        "cuts ties",
    ]

    def spans(docs):
        return [[(s.start, s.end, s.kb_id_) for s in doc.spans["mwe_ngrams"]] for doc in docs]

    found = spans(blank.pipe(texts))
    assert any(found) and spans(map(blank, texts)) == found


def test_a_failing_batch_goes_to_the_error_handler(blank):
    blank.add_pipe("mwe_pairs")
    failures = []
    blank.set_error_handler(lambda name, component, docs, error: failures.append((name, len(docs))))
    assert list(blank.pipe(["no tags", "here"])) == []
    assert failures == [("mwe_pairs", 2)]
