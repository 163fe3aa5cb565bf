import json
import random
from importlib.util import find_spec

import pytest
import spacy
from spacy.tokens import Doc

from mwe_components.corpus.tokenize import batches
from mwe_components.matching.tokens import Tokens
from mwe_components.matching.words import Words


def pytest_runtest_setup(item):
    if item.get_closest_marker("model") and not find_spec("en_core_web_sm"):
        pytest.skip("en_core_web_sm is not installed")


@pytest.fixture
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def english():
    return spacy.load("en_core_web_sm")


@pytest.fixture
def words_of(blank):
    """Turn texts or Docs into the arrays that finders search."""

    def convert(*texts):
        docs = [blank(text) if isinstance(text, str) else text for text in texts]
        return Words.of(Tokens.from_docs(docs))

    return convert


@pytest.fixture
def parsed(blank):
    """Build a Doc from `form/lemma/POS/head/relation` tokens, with heads counted from 1."""

    def build(annotated):
        words, lemmas, pos, heads, deps = zip(
            *(t.split("/") for t in annotated.split()), strict=True
        )
        heads = [int(head) - 1 if head != "0" else i for i, head in enumerate(heads)]
        return Doc(blank.vocab, list(words), lemmas=lemmas, pos=pos, heads=heads, deps=list(deps))

    return build


@pytest.fixture
def jsonl(tmp_path):
    """Write rows, or plain texts, as a JSON Lines file."""

    def write(rows, name="corpus.jsonl"):
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(batches, "SHARD_DOCUMENTS", 40)


@pytest.fixture(scope="session")
def red_tape():
    """Dated rows in which "red tape" is always stationery, and from 1970 also bureaucracy."""
    rng = random.Random(0)
    literal = "She tied the {} with red tape around the {}.", ["parcel", "box", "letters", "gift"]
    idiom = "Ministers must cut red tape, and help {} and {}.", ["firms", "trade", "farms", "jobs"]
    rows = []
    for year in range(1940, 2000):
        for number in range(3):
            new = year >= 1970 and rng.random() < 0.6
            frame, nouns = idiom if new else literal
            text = frame.format(*rng.sample(nouns, 2)) + " It rained last year, as in other years."
            rows.append({"id": f"{year}-{number}", "date": year, "text": text, "new": new})
    return rows
