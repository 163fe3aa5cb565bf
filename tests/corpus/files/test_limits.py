import gzip
from unicodedata import normalize

import pytest
import spacy
import xlsxwriter
from spacy.tokens import DocBin

import mwe_components as mwe
from mwe_components.corpus.files import limits
from mwe_components.corpus.tokenize import splitting
from mwe_components.matching.targets import TargetFinder
from mwe_components.matching.words import Words


@pytest.fixture
def hits(jsonl, tmp_path, blank):
    """Find a target in a stored text, and return the offsets."""

    def find(target, text, **options):
        [shard] = mwe.annotate(jsonl([text]), tmp_path / "store", **options).shards
        lines = TargetFinder.compile([target], [blank.tokenizer])(Words.of(shard.load())).lines()
        return list(zip(lines["start"], lines["end"], strict=True))

    return find


@pytest.mark.parametrize("end", [". ", " "], ids=["novel", "no punctuation"])
def test_five_million_characters(hits, end):
    stretch = "Öt words go by " * 300 + "red tape" + end
    text = stretch * (5_000_000 // len(stretch) + 1)
    assert hits("red tape", text) == [
        (at + 4500, at + 4508) for at in range(0, len(text), len(stretch))
    ]


def test_a_pipeline_gets_a_long_text_in_passages(jsonl, tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "x", "pattern": "red tape"}])
    nlp.to_disk(tmp_path / "model")
    text = "We cut the red tape.  Then, it grew.\n\n" * 20
    path = jsonl([{"text": text, "date": 1990, "target": "it", "start": 28, "end": 30}, "Short."])
    whole = mwe.annotate(path, tmp_path / "whole", model=tmp_path / "model")
    monkeypatch.setattr(splitting, "PASSAGE_CHARACTERS", 100)
    assert max(map(len, splitting.passages(text))) <= 100
    cut = mwe.annotate(path, tmp_path / "cut", model=tmp_path / "model")
    one, other = whole.shards[0].load(), cut.shards[0].load()
    assert other.texts(other.bounds[:-1], other.bounds[1:]).to_pylist() == [text, "Short."]
    assert other.orth.to_list() == one.orth.to_list()
    assert other.documents == one.documents and len(other.documents[0].marks) == 21


@pytest.mark.parametrize("run", ["!", "a-", "(", "x"])
def test_a_very_long_run_is_one_token(hits, jsonl, run):
    text = f"See {run * 200_000} red tape"
    assert hits("red tape", text) == [(len(text) - 8, len(text))]
    [doc] = mwe.read(jsonl([text]))
    assert len(doc) == 4


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("apostrophe", "'’")
def test_accents_and_apostrophes_change_no_count(jsonl, form, apostrophe):
    text = "A café. Naïve café-goers don't, at Zoë's café."
    written = normalize(form, text).replace("'", apostrophe)
    [doc] = mwe.read(jsonl([written]))
    assert doc.text == written and len(doc) == 15
    plain, varied = (
        mwe.discover(jsonl([each]), min_count=1).candidates["expression"].tolist()
        for each in (text, written)
    )
    assert varied == plain and "a café" in plain


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "x " * 100, "has more than 100 characters.*--by-line"),
        ("a.jsonl", '{"text": "%s"}' % ("x " * 100), "line 1: the text has more than 100 char"),
        ("a.csv", "text\n" + "x " * 100, "row 2: a cell has more than 100 characters"),
        ("a.jsonl.gz", "x" * 2000, "line 1: the line has more than 1,000 characters"),
        ("a.vrt", "x\n" * 1000, "line 1: the document has more than 1,000 characters"),
    ],
    ids=lambda value: value[:10],
)
def test_text_past_a_limit_is_refused(tmp_path, monkeypatch, documents, name, content, message):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 100)
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 1000)
    data = content.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    with pytest.raises(mwe.MweError, match=message):
        documents(tmp_path / name)


def test_archives_past_the_limit_are_refused(tmp_path, monkeypatch, documents, blank):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    xlsxwriter.Workbook(tmp_path / "a.xlsx").close()
    DocBin(docs=[blank("a " * 1000)]).to_disk(tmp_path / "a.spacy")
    for name in ("a.xlsx", "a.spacy"):
        with pytest.raises(mwe.MweError, match="decompressed, has more than 10,000 bytes"):
            documents(tmp_path / name)


def test_too_many_usages_or_periods_are_refused(jsonl):
    path = jsonl([{"text": "red tape", "date": date} for date in ("1900-01-01", "2000-01-01")])
    with pytest.raises(mwe.MweError, match="usages must be at most 20, not 21"):
        mwe.trace(path, targets="red tape", usages=21)
    with pytest.raises(mwe.MweError, match=r"would make 36,525 .* the limit is 20,000"):
        mwe.trace(path, targets="red tape", period="1d")
