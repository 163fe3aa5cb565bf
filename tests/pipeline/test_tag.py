import pandas as pd
import pytest
import spacy
from pandas.testing import assert_frame_equal
from spacy.tokens import Doc, DocBin

import mwe_components as mwe
from mwe_components.output.csv_files import read_csv


def in_order(table):
    return table.sort_values(["expression", "id", "start"], ignore_index=True)


def test_tagging_the_training_corpus_reproduces_its_occurrences(
    fitted, jsonl, red_tape, small_shards, tmp_path
):
    expected, path = in_order(read_csv(fitted / "occurrences.csv", fields=["new"])), jsonl(red_tape)
    for suffix in (".csv", ".jsonl", ".spacy"):
        assert mwe.tag(fitted / "pipeline", path, tmp_path / f"out{suffix}", jobs=2) == len(
            expected
        )
    assert_frame_equal(in_order(read_csv(tmp_path / "out.csv", fields=["new"])), expected)
    rows = pd.read_json(tmp_path / "out.jsonl", lines=True, dtype=False, convert_dates=False)
    assert_frame_equal(in_order(rows), expected)

    nlp = spacy.load(fitted / "pipeline")
    stored = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    for docs in (list(stored), list(nlp.pipe(mwe.read(path, nlp)))):
        rows = [
            (s.kb_id_, doc._.mwe_id, s.start_char, s.label_, s._.mwe_probability)
            for doc in docs
            for s in doc.spans["mwe_usages"]
        ]
        found = pd.DataFrame(rows, columns=["expression", "id", "start", "usage", "probability"])
        assert_frame_equal(in_order(found), expected[found.columns])


def test_cupt(fitted, jsonl, tmp_path):
    rows = [{"id": "a b", "date": 1950, "text": "No.\nShe tied it with red-tape."}]
    mwe.tag(fitted, jsonl(rows), tmp_path / "out.cupt")
    lines = (tmp_path / "out.cupt").read_text("utf-8").splitlines()
    assert lines[1:3] == ["# newdoc id = a b", "# date = 1950"]
    codes = [line.split("\t")[10][:2] for line in lines if line[:1].isdigit()]
    assert codes == ["*", "*", "*", "1:", "*", "1", "2:", "*", "2", "*"]
    [doc] = mwe.read(tmp_path / "out.cupt")
    assert (doc.text, doc._.mwe_date) == ("No. She tied it with red-tape.", "1950")


def test_cupt_has_a_tree_without_white_space_and_composed_letters(fitted, blank, tmp_path):
    words = ["\n", "cafe\u0301", " ", "red", "tape"]
    parse = {"heads": [0, 0, 1, 4, 2], "deps": ["ROOT", "dep", "dep", "amod", "obj"]}
    parsed = Doc(blank.vocab, words, tags=["_SP", "N Sg", "_SP", "A", "N"], **parse)
    mwe.tag(fitted, [parsed], tmp_path / "out.cupt")
    lines = (tmp_path / "out.cupt").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line[:1].isdigit()]
    assert [(row[1], row[4], row[6], row[7]) for row in rows] == [
        ("caf\xe9", "N_Sg", "0", "root"),
        ("red", "A", "3", "amod"),
        ("tape", "N", "1", "obj"),
    ]
    assert "# text = caf\xe9 red tape" in lines


def test_cupt_gives_each_sentence_its_own_id(fitted, jsonl, tmp_path):
    row = {"id": "a", "text": "red tape", "target": "red tape", "start": 0, "end": 8}
    mwe.tag(fitted, jsonl([row, row]), tmp_path / "out.cupt")
    lines = (tmp_path / "out.cupt").read_text("utf-8").splitlines()
    assert [line.split()[-1] for line in lines if "source_sent_id" in line] == ["a-1", "a-2"]


def test_a_marked_row_is_labelled_where_it_is_marked(fitted, jsonl, tmp_path):
    row = {
        "text": "They must cut rules, and red tape",
        "target": "Red Tape",
        "start": 14,
        "end": 19,
    }
    mwe.tag(fitted, jsonl([row]), tmp_path / "out.csv")
    assert read_csv(tmp_path / "out.csv")[["match", "usage"]].values.tolist() == [["rules", "2"]]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".spacy", ".cupt"])
def test_text_without_occurrences(fitted, jsonl, tmp_path, suffix):
    assert mwe.tag(fitted, jsonl(["Nothing."]), tmp_path / f"out{suffix}") == 0
    assert "red" not in (tmp_path / f"out{suffix}").read_text("latin-1")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("corpus.jsonl", "is an input"),
        ("mine.csv", "did not write it"),
        ("out.txt", "should end in"),
    ],
)
def test_the_output_is_checked(fitted, jsonl, tmp_path, name, message):
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(mwe.MweError, match=message):
        mwe.tag(fitted, jsonl(["red tape"]), tmp_path / name)


def test_spans_of_other_expressions_hide_nothing(fitted, blank, tmp_path):
    blank.add_pipe("mwe_ngrams", config={"targets": ["must cut"]})
    assert mwe.tag(fitted, [blank("They must cut red tape.")], tmp_path / "out.csv") == 1


def test_the_pipeline_finds_as_the_one_that_marked(blank, jsonl, red_tape, tmp_path):
    blank.add_pipe("mwe_ngrams", config={"targets": ["tie with"], "lemmas": True, "gap": 2})
    blank.to_disk(tmp_path / "finder")
    traced = mwe.trace(jsonl(red_tape), model=tmp_path / "finder", jobs=1)
    traced.save(tmp_path / "out")
    count = mwe.tag(tmp_path / "out", jsonl(red_tape), tmp_path / "out.csv")
    assert count == len(traced.occurrences) == sum(not row["new"] for row in red_tape)


def test_a_mark_may_have_a_name_that_is_no_target(jsonl):
    row = {"date": 1990, "text": "red tape", "target": "(a) | b", "start": 0, "end": 3}
    assert mwe.trace(jsonl([row])).pipeline().get_pipe("mwe_ngrams").targets == []


TREEBANK = """\
# sent_id = s/1
1-2|Don't|_|_|_|_|_|_|_|_
1|Do|do|AUX|_|_|3|aux|_|_
2|n't|not|PART|_|_|3|advmod|_|_
3|go|go|VERB|_|_|0|root|_|_
4-5|zum|_|_|_|_|_|_|_|_
4|zu|zu|ADP|_|_|5|case|_|_
5|dem|der|PRON|_|_|3|obl|_|_
6|red|red|ADJ|_|_|7|amod|_|_
7|tape|tape|NOUN|_|_|5|appos|_|_

# source_sent_id = a b c
1|Go|go|VERB|_|_|0|root|_|_
""".replace("|", "\t")


def test_cupt_keeps_ranges_and_sentence_ids_also_from_a_store(tmp_path):
    (source := tmp_path / "in.conllu").write_text("# date = 1990\n" + TREEBANK, "utf-8")
    store = mwe.annotate(source, tmp_path / "store", lang="en")
    mwe.trace(store, targets="zum red tape", method="lexical").save(tmp_path / "out")
    mwe.tag(tmp_path / "out", store, tmp_path / "out.cupt")
    text = (tmp_path / "out.cupt").read_text("utf-8")
    rows = [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]
    given = [line.split("\t") for line in TREEBANK.splitlines() if line[:1].isdigit()]
    assert [row[:9] for row in rows] == [row[:9] for row in given]
    assert [row[10] for row in rows] == [*"*****", "1:VID", *"111*"]
    assert [row[9] for row in rows if row[9] != "_"] == ["MweUsage=1:1"]
    assert "# source_sent_id = . . s/1\n# sent_id = s/1\n# text = Don't go zum red tape\n" in text
    assert text.count("source_sent_id") == 2 and "# source_sent_id = a b c\n" in text
