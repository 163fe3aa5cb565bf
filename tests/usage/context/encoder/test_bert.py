"""The graph that is built from safetensors weights, against the model's formulas in NumPy."""

import shutil
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import try_to_load_from_cache
from scipy.special import erf, softmax

import mwe_components as mwe
from mwe_components.usage.context.encoder import bert, features
from mwe_components.usage.context.encoder.encoder import PROJECTIONS, Encoder
from mwe_components.usage.context.encoder.files import EncoderFiles

WIDTH, HEADS, LAYERS = 32, 2, 4
IDS = [1, 3, 4, 5, 6, 2]  # of "cut red tape now", between the opening and the closing piece
SNIPPET = ("cut ", "red tape ", "now")
DISTILBERT_NAMES = {
    "attention.output.LayerNorm": "sa_layer_norm",
    "attention.output.dense": "attention.out_lin",
    "output.LayerNorm": "output_layer_norm",
    "output.dense": "ffn.lin2",
    "intermediate.dense": "ffn.lin1",
    "self.query": "q_lin",
    "self.key": "k_lin",
    "self.value": "v_lin",
}


def load(name, layer=None):
    return Encoder(name, EncoderFiles.get(name).layer_for(layer))


def random_weights(kind):
    random, narrow = np.random.default_rng(0), 16 if kind == "electra" else WIDTH
    tables = {"word": 7, "position": 20, **({} if kind == "distilbert" else {"token_type": 2})}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, narrow))
        for name, rows in tables.items()
    }
    shapes = {"embeddings.LayerNorm": (narrow,)}
    shapes |= {"embeddings_project": (WIDTH, narrow)} if kind == "electra" else {}
    for layer in range(LAYERS):
        roles = ["self.query", "self.key", "self.value", "output.dense"]
        own = {f"attention.{role}": (WIDTH, WIDTH) for role in roles}
        own |= {"intermediate.dense": (48, WIDTH), "output.dense": (WIDTH, 48)}
        own |= dict.fromkeys(["attention.output.LayerNorm", "output.LayerNorm"], (WIDTH,))
        shapes |= {f"encoder.layer.{layer}.{name}": shape for name, shape in own.items()}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 0.2, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.2, shape[0])
    return weights


def obvious_states(weights, first_position):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        scaled = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = weights["embeddings.word_embeddings.weight"][IDS]
    x = x + weights["embeddings.position_embeddings.weight"][first_position:][: len(IDS)]
    x = norm(x + weights.get("embeddings.token_type_embeddings.weight", [0])[0], "embeddings")
    x = linear(x, "embeddings_project") if "embeddings_project.bias" in weights else x
    for layer in (f"encoder.layer.{number}." for number in range(LAYERS)):
        q, k, v = (
            np.stack(np.hsplit(linear(x, f"{layer}attention.self.{role}"), HEADS))
            for role in ("query", "key", "value")
        )
        mixed = np.hstack(softmax(q @ k.mT / np.sqrt(WIDTH / HEADS), axis=2) @ v)
        x = norm(x + linear(mixed, f"{layer}attention.output.dense"), f"{layer}attention.output")
        wide = linear(x, f"{layer}intermediate.dense")
        wide = wide * (1 + erf(wide / np.sqrt(2))) / 2
        yield (x := norm(x + linear(wide, f"{layer}output.dense"), f"{layer}output"))


@pytest.fixture
def model(write_bert, tmp_path):
    def write(kind, **changes):
        weights = random_weights(kind)
        config = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "hidden_act": "gelu"}
        aliases = {"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}
        if kind == "distilbert":
            config = {"n_layers": LAYERS, "n_heads": HEADS, "activation": "gelu"}
        aliases = {"distilbert": DISTILBERT_NAMES, "bert": aliases}.get(kind, {})
        saved = {}
        for name, array in weights.items():
            for usual, alias in aliases.items():
                name = name.replace(usual, alias)
            saved[f"{kind}.{name}"] = array
        config |= {"model_type": kind, **changes}
        return write_bert(tmp_path, saved, config, ["cut", "red", "tape", "now"]), weights

    return write


@pytest.mark.parametrize("kind", ["bert", "distilbert", "xlm-roberta", "electra"])
@pytest.mark.parametrize(("gpu", "tolerance"), [(False, 0.15), (True, 1e-4)])
def test_the_graph_computes_the_model(model, monkeypatch, kind, gpu, tolerance):
    monkeypatch.setattr(bert, "gpu_providers", lambda: gpu)  # a GPU gets the graph in floats
    folder, weights = model(kind)
    states = list(obvious_states(weights, 2 if "roberta" in kind else 0))
    for layer, averaged in (None, states[:3]), (1, states[:1]), (4, states[1:]):
        [[own, context, _]] = load(folder, layer).mean_states([SNIPPET])
        expected = np.mean(averaged, axis=0)
        np.testing.assert_allclose(own, expected[2:4].mean(axis=0), atol=tolerance)
        np.testing.assert_allclose(context, expected[[1, 4]].mean(axis=0), atol=tolerance)


def test_a_vector_does_not_depend_on_its_batch(model):
    encoder = load(model("bert")[0])
    together = encoder.encode([("now ", "cut cut ", "red"), SNIPPET, ("", "tape", "")])
    np.testing.assert_allclose(encoder.encode([SNIPPET])[0], together[1], atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-6)


@pytest.mark.parametrize(
    ("changes", "layer", "message"),
    [
        ({}, 5, "has 4 layers"),
        ({"model_type": "deberta"}, None, "needs tokenizer.json, and either onnx/model.onnx"),
        ({"num_hidden_layers": 9}, None, "It lacks 'layer.4"),
        ({"position_embedding_type": "relative_key"}, None, "needs an ONNX export"),
    ],
)
def test_an_unfit_model_is_refused(model, changes, layer, message):
    with pytest.raises(mwe.MweError, match=message):
        load(model("bert", **changes)[0], layer)


def test_the_default_depends_on_the_language(emerging):
    def encoder(**options):
        traced = mwe.trace(pd.DataFrame(emerging), targets=["in place"], jobs=1, **options)
        return traced.record["settings"]["encoder"]

    assert encoder() == "distilbert/distilbert-base-uncased@" + "0" * 40
    assert encoder(lang="de") == "FacebookAI/xlm-roberta-base@" + "0" * 40
    with pytest.raises(mwe.MweError, match="knows only English, not de"):
        encoder(lang="de", encoder="distilbert-base-uncased")


def test_the_english_encoder_tells_senses_apart(real_encoder):
    river, stream, money = load(real_encoder).encode(
        [
            ("We sat on the river ", "bank ", ""),
            ("Reeds grew along the muddy ", "bank ", "of the stream where herons stood"),
            ("She paid the cheque into the ", "bank ", ""),
        ]
    )
    assert len(river) == 192  # so its projection was found, also for a folder
    assert river @ stream > max(river @ money, stream @ money)


def test_the_english_encoder_finds_an_emergence_and_tags_alike(real_encoder, emerging):
    result = mwe.trace(pd.DataFrame(emerging), targets=["in place"], jobs=1)
    assert result.verdicts["verdict"].tolist() == ["emerged"]
    nlp = result.pipeline()
    docs = map(nlp, mwe.read(pd.DataFrame(emerging), nlp))
    probabilities = [doc.spans["mwe_usages"][0]._.mwe_probability for doc in docs]
    np.testing.assert_allclose(probabilities, result.occurrences["probability"], atol=1e-6)


def test_the_english_encoder_does_not_get_other_text_by_default():
    text = "Der Minister war nicht im Stande, seine Pläne gegen die Mehrheit durchzusetzen."
    rows = pd.DataFrame({"text": [text] * 9, "date": range(1900, 1909)})
    settings = mwe.trace(rows, targets=["im Stande"], jobs=1).record["settings"]
    assert settings["encoder"].startswith("FacebookAI/xlm-roberta-base")


def test_the_projections_that_saved_models_rely_on_are_unchanged():
    checksums = {path.stem: zlib.crc32(path.read_bytes()) for path in PROJECTIONS.glob("*.npz")}
    assert checksums == {
        "distilbert-base-uncased-8cf86ac8-layer-5": 4086200241,
        "xlm-roberta-base-00bc938b-layer-9": 835797933,
    }


@pytest.mark.parametrize("threads", ["2,1", "", "many"])
def test_any_setting_of_openmp_threads_is_accepted(monkeypatch, tmp_path, threads):
    # A copy, since an encoder that is loaded already would not read the setting.
    folder = Path(try_to_load_from_cache(features.ENGLISH, "config.json")).parent
    copy = shutil.copytree(folder, tmp_path / "encoder")
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    rows = pd.DataFrame({"text": ["they cut red tape"], "date": 1990})
    assert len(mwe.trace(rows, targets="red tape", encoder=copy, jobs=1).verdicts) == 1
