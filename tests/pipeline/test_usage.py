import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import spacy
from spacy.cli.package import get_meta
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

import mwe_components as mwe

DATED = [
    ("Ministers must cut red tape, and help firms.", "1995-03"),
    ("She tied the box with red-tape around the gift.", None),
    ("Nothing here.", "1950"),
]
# The same description runs here and in fresh processes.
DESCRIBE = """
def describe(docs):
    return [
        [doc._.mwe_date] + [
            [s.text, s.kb_id_, s.label_, [t.text for t in s._.mwe_members], s._.mwe_probability]
            for s in doc.spans["mwe_usages"]
        ]
        for doc in docs
    ]
def dated(nlp, rows):
    for text, date in rows:
        doc = nlp.make_doc(text)
        doc._.mwe_date = date
        yield doc
"""
exec(DESCRIBE, helpers := {})
describe, dated = helpers["describe"], helpers["dated"]


@pytest.fixture
def nlp(fitted):
    return spacy.load(fitted / "pipeline")


def in_fresh_process(tmp_path, body):
    script = f"import json, spacy\n{DESCRIBE}\nif __name__ == '__main__':\n    {body}\n"
    (tmp_path / "script.py").write_text(script)
    return json.loads(subprocess.check_output([sys.executable, tmp_path / "script.py"]))


def test_labels_members_and_probabilities(nlp):
    idiom, literal, nothing = describe(nlp.pipe(dated(nlp, DATED)))
    assert idiom == [
        "1995-03",
        ["red tape", "red tape", "2", ["red", "tape"], pytest.approx(1, 0.05)],
    ]
    assert literal[1][:2] + literal[1][3:4] == [
        "tied the box with",
        "{tie} … with",
        ["tied", "with"],
    ]
    assert literal[2][:4] == ["red-tape", "red tape", "1", ["red", "tape"]]
    assert nothing == ["1950"]


def test_the_date_sets_the_prior(nlp):
    rows = [("qq red tape zz", date) for date in ("1700", "1940", None, "1999", "2026")]
    spans = [doc[1] for doc in describe(nlp.pipe(dated(nlp, rows)))]
    before, first, undated, last, after = (s[4] if s[2] == "2" else 1 - s[4] for s in spans)
    assert before == first < undated < last == after


def test_every_way_of_saving_gives_the_same_tags(nlp, tmp_path):
    docs = list(nlp.pipe(dated(nlp, DATED)))
    expected = describe(docs)
    nlp.to_disk(tmp_path / "saved")
    rebuilt = spacy.blank("en", config=nlp.config).from_bytes(nlp.to_bytes())
    for other in (spacy.load(tmp_path / "saved"), rebuilt, pickle.loads(pickle.dumps(nlp))):
        assert describe(map(other, dated(other, DATED))) == expected
    assert describe(pickle.loads(pickle.dumps(docs))) == expected
    assert describe(Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs) == expected
    DocBin(store_user_data=True, docs=docs).to_disk(path := tmp_path / "docs.spacy")
    reading = f"spacy.tokens.DocBin().from_disk({str(path)!r}).get_docs(spacy.blank('en').vocab)"
    assert in_fresh_process(tmp_path, f"print(json.dumps(describe({reading})))") == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes(nlp, fitted, tmp_path, method):
    body = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r});"
        f"nlp = spacy.load({str(fitted / 'pipeline')!r});"
        f"print(json.dumps(describe(nlp.pipe(dated(nlp, {DATED}), n_process=2, batch_size=1))))"
    )
    assert in_fresh_process(tmp_path, body) == describe(nlp.pipe(dated(nlp, DATED)))


def test_two_instances_keep_their_own_values(nlp, red_tape):
    other = mwe.trace(pd.DataFrame(red_tape), targets=["red tape"], usages=1).pipeline()
    config = {"spans_key": "others", "window": 1}
    nlp.add_pipe("mwe_usage", "second", config=config).from_bytes(
        other.get_pipe("mwe_usage").to_bytes()
    )
    doc = nlp("So much qq red tape zz now")
    [found], [first], [second] = (doc.spans[key] for key in ("mwe_ngrams", "mwe_usages", "others"))
    assert found._.mwe_probability is None
    assert first._.mwe_probability < second._.mwe_probability == 1
    assert (first._.mwe_context.text, second._.mwe_context.text) == (doc.text, "qq red tape zz")


def test_many_spans_equal_few(blank):
    finder = blank.add_pipe("mwe_ngrams", config={"targets": ["red tape"]})
    few, many = finder(blank("red-tape, Red tape. ")), finder(blank("red-tape, Red tape. " * 300))
    described = [
        [
            (s.text, s.start, s.label_, s.kb_id_, s.id_, len(s._.mwe_members))
            for s in doc.spans["mwe_ngrams"]
        ]
        for doc in (few, many)
    ]
    assert described[1][:2] == described[0] and len(described[1]) == 600


def test_spans_that_something_else_marked(blank, fitted):
    ruler = blank.add_pipe("span_ruler", config={"spans_key": "mine"})
    patterns = [("x", "Red Tape"), ("red tape", "bureaucracy"), ("x", "must")]
    ruler.add_patterns([{"label": label, "pattern": pattern} for label, pattern in patterns])
    blank.add_pipe("mwe_usage", config={"source_key": "mine"}).initialize(results=fitted)
    doc = blank("Ministers must cut Red Tape, and cut bureaucracy, and help.")
    assert [(s.text, s.label_) for s in doc.spans["mwe_usages"]] == [
        ("Red Tape", "2"),
        ("bureaucracy", "2"),
    ]


@pytest.mark.model
def test_sourcing_into_a_trained_pipeline(nlp):
    english = spacy.load("en_core_web_sm")
    for name in nlp.pipe_names:
        english.add_pipe(name, source=nlp)
    assert describe(english.pipe(dated(english, DATED))) == describe(nlp.pipe(dated(nlp, DATED)))


def test_scoring_matches_numbered_usages_to_labels(nlp):
    examples = []
    for text, label in [(DATED[0][0], "law"), (DATED[0][0], "gift"), *[(DATED[1][0], "gift")] * 2]:
        gold = nlp.make_doc(text)
        start = text.index("red")
        gold.spans["mwe_usages"] = [gold.char_span(start, start + 8, label, kb_id="red tape")]
        examples.append(Example(nlp.make_doc(text), gold))
    scores = nlp.evaluate(examples)
    assert (scores["mwe_usage_acc"], scores["mwe_usage_recall"]) == (0.75, 1)


def test_renaming_in_usages_csv(results):
    table = pd.read_csv(results / "usages.csv", dtype=str)
    table.loc[(table["expression"] == "red tape") & (table["usage"] == "2"), "usage"] = (
        "rules, laws"
    )
    table[::-1].to_csv(results / "usages.csv", sep=";", index=False, encoding="cp1252")
    loaded = mwe.Trace.load(results)
    assert describe([loaded.pipeline()(DATED[0][0])])[0][1][2] == "rules, laws"
    assert loaded.verdicts["usage"][0] == "rules, laws"
    assert set(loaded.occurrences.query("expression == 'red tape'")["usage"]) == {
        "1",
        "rules, laws",
    }

    table.assign(usage="same").to_csv(results / "usages.csv", index=False)
    with pytest.raises(mwe.MweError, match="are both named 'same'"):
        mwe.Trace.load(results)


def rename(results, name, encoding="utf-8"):
    table = pd.read_csv(results / "usages.csv", dtype=str)
    table.loc[(table["expression"] == "red tape") & (table["number"] == "2"), "usage"] = name
    table.to_csv(results / "usages.csv", index=False, encoding=encoding, errors="replace")


def test_after_a_report_the_names_travel_with_the_pipeline(results, tmp_path):
    def label(folder):
        return describe([spacy.load(folder)(DATED[0][0])])[0][1][2]

    for number, name in enumerate(["волокита", "rules"]):
        before = label(results / "pipeline")
        rename(results, name)
        assert label(results / "pipeline") == before  # it never looks outside its own folder
        mwe.write_report(results, figures=0)
        assert label(shutil.copytree(results / "pipeline", tmp_path / f"copy-{number}")) == name
    (results / "usages.csv").unlink()
    mwe.Trace.load(results).save(results)  # the renamed pipeline is still ours to replace


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252"])
def test_a_name_in_a_code_page_is_not_garbled(results, encoding):
    rename(results, "волокита", encoding)
    with pytest.raises(mwe.MweError, match=r"usages\.csv.*(UTF-8|utf-8)"):
        mwe.write_report(results)


def test_what_is_missing_is_named(blank, nlp, parsed):
    with pytest.raises(mwe.MweError, match=r"mwe_usage has no model\. Train it"):
        blank.add_pipe("mwe_usage")(blank.make_doc("red tape"))
    with pytest.raises(mwe.MweError, match=r"nothing has set\. Add mwe_ngrams before it"):
        nlp.get_pipe("mwe_usage")(nlp.make_doc("red tape"))
    doc = parsed("red/red/ADJ/2/amod tape/tape/NOUN/0/ROOT")
    doc._.mwe_date = "1990"
    with pytest.raises(mwe.MweError, match="Add a parser and a tagger before it"):
        mwe.trace([doc], targets=["red tape"]).pipeline()("red tape")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", b'{"mwe_model_format": 99}', "the model has format 99"),
        ("model.npz", b"PK\x03\x04", "the model is damaged"),
    ],
)
def test_an_unreadable_model_is_refused(results, name, content, message):
    (results / "pipeline/mwe_usage" / name).write_bytes(content)
    with pytest.raises(mwe.MweError, match=message):
        spacy.load(results / "pipeline")


def test_a_model_of_format_1_still_opens(blank):
    folder = Path(__file__).parent / "models" / "format-1"
    labeller = blank.add_pipe("mwe_usage").from_disk(folder)
    doc = blank.make_doc("They cut red tape zz")
    doc.spans["mwe_ngrams"] = [Span(doc, 2, 4)]
    [span] = labeller(doc).spans["mwe_usages"]
    assert (span.label_, span._.mwe_probability) == ("2", pytest.approx(0.952357, abs=1e-6))


def test_displacy_shows_the_usages(nlp):
    page = spacy.displacy.render(nlp(DATED[0][0]), "span", options={"spans_key": "mwe_usages"})
    assert page.count("border-radius") > 0 and "tape" in page
    assert "border-radius" not in spacy.displacy.render(
        nlp("No."), "span", options={"spans_key": "mwe_usages"}
    )


def test_a_package_would_accept_later_releases(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    requirements = get_meta(tmp_path, nlp.meta)["requirements"]
    ours = [each for each in requirements if "mwe" in each]
    assert ours == [f"mwe-components>={mwe.__version__}"]
