import json
import random
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import spacy
from huggingface_hub import constants, try_to_load_from_cache
from safetensors.numpy import save_file
from spacy.tokens import Doc

from mwe_components.corpus.tokenize import batches
from mwe_components.matching.tokens import Tokens
from mwe_components.matching.words import Words
from mwe_components.usage.context.encoder import features


def pytest_runtest_setup(item):
    if item.get_closest_marker("model") and not find_spec("en_core_web_sm"):
        pytest.skip("en_core_web_sm is not installed")


def _write_bert(folder, weights, config, words):
    """Save a model as the Hub has it. Any word that is not listed is unknown."""
    pieces = ["[UNK]", "[CLS]", "[SEP]", *words]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(pieces)},
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))
    save_file(
        {name: np.asarray(w, "f4") for name, w in weights.items()}, folder / "model.safetensors"
    )
    return str(folder)


@pytest.fixture(scope="session")
def write_bert():
    return _write_bert


@pytest.fixture(scope="session", autouse=True)
def stand_in_encoder(tmp_path_factory):
    """Put a tiny model in the place of both default encoders, so that no test downloads.

    It averages the words of a snippet, and knows only those of the tests' sentence frames.
    Yields the folder of the real English encoder, if this machine has it.
    """
    real = try_to_load_from_cache(features.ENGLISH, "model.safetensors")
    words = "she tied the with around ministers must cut and help coins were used of they chose"
    words, width = [*words.split(), "we", "have", "too", "new", "are", "now", "put", "a"], 16
    table = np.random.default_rng(0).normal(size=(3 + len(words), width))
    table[:3] = 0
    weights = {"embeddings.word_embeddings.weight": table}
    weights["embeddings.position_embeddings.weight"] = np.zeros((200, width))
    scales = {"attention.self.query": 0, "attention.self.key": 0, "attention.self.value": 1}
    scales |= {"attention.output.dense": 20, "intermediate.dense": 0, "output.dense": 0}
    layer = {f"encoder.layer.0.{name}": scale * np.eye(width) for name, scale in scales.items()}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        layer[f"{name}.LayerNorm"] = np.ones(width)
    for name, matrix in layer.items():
        weights |= {f"{name}.weight": matrix, f"{name}.bias": np.zeros(width)}
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 1}
    cache = tmp_path_factory.mktemp("hub")
    for name in (features.ENGLISH, features.MULTILINGUAL):
        home = cache / f"models--{name.replace('/', '--')}"
        _write_bert(
            home / "snapshots" / ("0" * 40), weights, config | {"hidden_act": "gelu"}, words
        )
        (home / "refs").mkdir()
        (home / "refs/main").write_text("0" * 40)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}.items():
            patch.setenv(name, value)
            patch.setattr(constants, name, value)
        yield str(Path(real).parent) if isinstance(real, str) else None


@pytest.fixture
def real_encoder(stand_in_encoder, monkeypatch):
    """Make the real English encoder the default again."""
    if stand_in_encoder is None:
        pytest.skip(f"{features.ENGLISH} has not been downloaded")
    monkeypatch.setattr(features, "ENGLISH", stand_in_encoder)
    return stand_in_encoder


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
