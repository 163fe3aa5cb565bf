"""Tiny ONNX models, laid out in the ways that exporters lay them out."""

import json
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from huggingface_hub import constants, errors
from spacy.tokens import Span

from mwe_components import MweError
from mwe_components.usage.context.encoder.encoder import Encoder
from mwe_components.usage.context.encoder.files import EncoderFiles

FLOAT, INT32, INT64 = 1, 6, 7
WORDS = ["[UNK]", "a", "red", "tape", "cut"]
TABLE, PLACES = np.random.default_rng(0).normal(size=(2, 5, 3)).astype("<f4")
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {word: number for number, word in enumerate(WORDS)},
    },
}


def load(name, layer=None):
    return Encoder(name, EncoderFiles.get(name).layer_for(layer))


def message(*fields):
    """Serialise (number, value) pairs as a protocol buffer. The numbers are onnx.proto's."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + varint(n // 128)

    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += varint(number * 8) + varint(value)
        else:
            raw = value.encode() if isinstance(value, str) else value
            data += varint(number * 8 + 2) + varint(len(raw)) + raw
    return data


def export(*, kind=INT64, positions=False, outputs=("states",), weights=None):
    """Make the files of a model whose states are a row of TABLE, and perhaps one of PLACES."""

    def node(operation, inputs, output):
        return 1, message(*((1, each) for each in inputs), (2, output), (4, operation))

    def declared(name, kind, rank):
        shape = message(*((1, message((2, f"{name}{axis}"))) for axis in range(rank)))
        return message((1, name), (2, message((1, message((1, kind), (2, shape))))))

    def tensor(name, array, *data):
        return 5, message(*((1, n) for n in array.shape), (2, FLOAT), (8, name), *data)

    inside = [(9, TABLE.tobytes())]
    outside = [(13, message((1, "location"), (2, weights or ""))), (14, 1)]
    inputs = ["input_ids", *["position_ids"] * positions]
    graph = message(
        node("Gather", ["table", "input_ids"], "words"),
        node("Gather", ["places", "position_ids" if positions else "input_ids"], "placed"),
        node("Add", ["words", "placed"], "states")
        if positions
        else node("Identity", ["words"], "states"),
        node("Flatten", ["states"], "pooled"),
        (2, "encoder"),
        tensor("table", TABLE, *(outside if weights else inside)),
        tensor("places", PLACES, (9, PLACES.tobytes())),
        *((11, declared(name, kind, 2)) for name in inputs),
        *((12, declared(name, FLOAT, 3 if name == "states" else 2)) for name in outputs),
    )
    return {
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "onnx/model.onnx": message((1, 8), (7, graph), (8, message((2, 17)))),
        **({f"onnx/{weights}": TABLE.tobytes()} if weights else {}),
    }


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return str(folder)


def assert_encodes(encoder, states):
    """Check the vector of "tape" in "cut red tape a", given that snippet's four states."""
    [means] = encoder.mean_states([("cut red ", "tape ", "a")])
    expected = [states[2], states[[0, 1, 3]].mean(0), states.mean(0)]
    np.testing.assert_allclose(means, expected, atol=1e-6)


@pytest.mark.parametrize(
    "layout", [{}, {"kind": INT32}, {"positions": True}, {"outputs": ["pooled", "states"]}], ids=str
)
def test_the_models_own_inputs_and_outputs_are_used(tmp_path, layout):
    states = TABLE[[4, 2, 3, 1]] + PLACES[:4] * ("positions" in layout)
    assert_encodes(load(write(tmp_path, export(**layout))), states)


def test_a_model_that_only_pools_is_refused(tmp_path):
    with pytest.raises(MweError, match=r"Cannot load the encoder .* no vector for each token"):
        load(write(tmp_path, export(outputs=["pooled"])))


@pytest.mark.parametrize("weights", ["model.onnx_data", "model.onnx.data"])
def test_weights_in_a_file_of_their_own_are_downloaded(tmp_path, monkeypatch, capsys, weights):
    files = export(weights=weights)

    def download(repo_id, filename, revision):
        """Link a snapshot's file to a blob, as the Hub's cache does."""
        file = filename
        if file not in files:
            raise errors.RemoteEntryNotFoundError("", response=MagicMock())
        blob, link = tmp_path / "blobs" / file.replace("/", "-"), tmp_path / "snapshots/main" / file
        write(blob.parent, {blob.name: files[file]})
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(blob)
        return str(link)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    size = SimpleNamespace(size=268_000_000)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda url: size)
    assert_encodes(load("owner/model"), TABLE[[4, 2, 3, 1]])
    assert "Downloading owner/model, once: 268 MB." in capsys.readouterr().err


def test_offline_the_cache_is_used_and_a_miss_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MweError, match=r"Cannot download .*--method lexical"):
        load("owner/model")
    write(tmp_path / "models--owner--model", {"refs/main": b"a" * 40})
    write(tmp_path / "models--owner--model/snapshots" / ("a" * 40), export())
    assert_encodes(load("owner/model"), TABLE[[4, 2, 3, 1]])


def test_a_pinned_name_outlasts_a_change_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cache = tmp_path / "models--owner--model"
    for commit, layout in {"a" * 40: {}, "b" * 40: {"positions": True}}.items():
        write(cache / "snapshots" / commit, export(**layout))
    write(cache, {"refs/main": b"a" * 40})
    name = EncoderFiles.get("owner/model").name
    write(cache, {"refs/main": b"b" * 40})
    assert EncoderFiles.get(name).name == name == "owner/model@" + "a" * 40
    assert_encodes(load(name), TABLE[[4, 2, 3, 1]])


def test_an_export_has_no_layers_to_choose_from(tmp_path):
    with pytest.raises(MweError, match="leave out --layer"):
        load(write(tmp_path, export()), 2)


@pytest.mark.parametrize(
    ("name", "label", "probability"),
    [("format-1-encoder", "2", 0.910602), ("format-2", "1", 0.977324)],
)
def test_a_saved_model_labels_as_it_did(blank, tmp_path, monkeypatch, name, label, probability):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "tiny", export())
    folder = Path(__file__).parents[3] / "pipeline/models" / name
    labeller = blank.add_pipe("mwe_usage").from_disk(folder)
    for _ in range(2):  # as it was saved, and saved again
        doc = blank.make_doc("They cut, a red tape a")
        doc.spans["mwe_ngrams"] = [Span(doc, 4, 6)]
        [span] = labeller(doc).spans["mwe_usages"]
        assert (span.label_, span._.mwe_probability) == (
            label,
            pytest.approx(probability, abs=1e-5),
        )
        labeller.from_bytes(labeller.to_bytes())


def test_a_model_that_was_fitted_on_an_export_keeps_to_it(tmp_path):
    weights = {"config.json": b'{"model_type": "bert"}', "model.safetensors": b"added later"}
    assert_encodes(Encoder(write(tmp_path, export() | weights), None), TABLE[[4, 2, 3, 1]])
