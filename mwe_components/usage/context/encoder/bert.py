"""A BERT-family model, built as an ONNX graph from its safetensors weights."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open

from ....arrays import Floats, Ints
from ....errors import MweError
from .networks import gpu_providers, start_session

AVERAGED_LAYERS = 3

# DistilBERT's names for its weights, and those of early checkpoints, with BERT's for each.
_ALIASES = {
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "gamma": "weight",
    "beta": "bias",
}
_AFTER_PREFIX = re.compile(r"\b(embeddings[._]|layer\.\d).*")
_CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_ACTIVATIONS = {
    "gelu": ("Gelu", _CONTRIBUTED),
    "gelu_new": ("FastGelu", _CONTRIBUTED),
    "relu": ("Relu", ""),
}
# Weights take 7 bits, since sums of 8-bit products overflow on processors without VNNI.
_LARGEST_WEIGHT, _LARGEST_INPUT = 63, 127


class Bert:
    """Runs the model up to `layer`, and gives the mean of the last three layers that it ran."""

    def __init__(self, path: Path, config: Mapping[str, Any], layer: int) -> None:
        if config.get("position_embedding_type", "absolute") != "absolute":
            raise MweError("It has relative positions, so it needs an ONNX export.")
        weights = _Weights(path)
        # The largest table stays on disk, and only the rows of pieces that occur are read.
        self._pieces = weights.on_disk("embeddings.word_embeddings.weight")
        self._positions = weights["embeddings.position_embeddings.weight"]
        if config["model_type"] in ("roberta", "xlm-roberta", "camembert"):
            self._positions = self._positions[config.get("pad_token_id", 1) + 1 :]
        if (types := "embeddings.token_type_embeddings.weight") in weights.keys:
            self._positions = self._positions + weights[types][0]
        # Identifies the weights under any name, such as that of a copy in a folder.
        self.fingerprint = f"{zlib.crc32(self._positions.tobytes()):08x}"
        graph = _Graph(weights, config, quantised=not gpu_providers())
        self._session = start_session(graph.build(layer))

    def __call__(self, ids: Ints) -> Floats:
        """Turn word pieces, (snippets, pieces), into a vector for each."""
        distinct, rows = np.unique(ids, return_inverse=True)
        table = np.concatenate([self._pieces[piece : piece + 1] for piece in distinct.tolist()])
        embedded = table.astype(np.float32)[rows] + self._positions[: ids.shape[1]]
        return self._session.run(None, {"embedded": embedded})[0]


class _Weights:
    """A safetensors file, under BERT's names without the model's prefix."""

    def __init__(self, path: Path) -> None:
        self._file: Any = safe_open(path, "numpy")
        self.keys = {}
        for key in self._file.keys():  # noqa: SIM118 (it is no dict)
            if match := _AFTER_PREFIX.search(key):
                name = match[0]
                for alias, usual in _ALIASES.items():
                    name = name.replace(alias, usual)
                self.keys[name] = key

    def __getitem__(self, name: str) -> Floats:
        return self._file.get_tensor(self.keys[name]).astype(np.float32, copy=False)

    def on_disk(self, name: str) -> Any:
        return self._file.get_slice(self.keys[name])


class _Graph:
    """Collects operators. Each method takes and returns the name of a value in the graph."""

    def __init__(self, weights: _Weights, config: Mapping[str, Any], *, quantised: bool) -> None:
        self._weights, self._config, self._quantised = weights, config, quantised
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def build(self, layers: int) -> bytes:
        """Serialise the graph from summed embeddings to the mean of the last layers."""
        states = [self._norm("embedded", "embeddings.LayerNorm")]
        if "embeddings_project.weight" in self._weights.keys:  # ELECTRA's may be narrower
            states = [self._linear(states[0], "embeddings_project")]
        for layer in range(layers):
            states.append(self._layer(states[-1], f"layer.{layer}."))
        output = self._apply("Mean", *states[1:][-AVERAGED_LAYERS:])
        ends = [
            [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * 3)]
            for name in ("embedded", output)
        ]
        graph = onnx.helper.make_graph(self._nodes, "encoder", ends[0], ends[1], self._constants)
        versions = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid(_CONTRIBUTED, 1)]
        model = onnx.helper.make_model(graph, opset_imports=versions, ir_version=8)
        return model.SerializeToString()

    def _layer(self, state: str, prefix: str) -> str:
        config = self._config
        heads = config.get("n_heads") or config["num_attention_heads"]
        activation, domain = _ACTIVATIONS[config.get("activation") or config["hidden_act"]]
        roles = [f"{prefix}attention.self.{role}" for role in ("query", "key", "value")]
        projected = [self._linear(state, role) for role in roles]
        mixed = self._apply("MultiHeadAttention", *projected, num_heads=heads, domain=_CONTRIBUTED)
        state = self._add_and_norm(state, mixed, prefix + "attention.output.")
        wide = self._linear(state, prefix + "intermediate.dense")
        return self._add_and_norm(
            state, self._apply(activation, wide, domain=domain), prefix + "output."
        )

    def _add_and_norm(self, state: str, update: str, prefix: str) -> str:
        added = self._apply("Add", state, self._linear(update, prefix + "dense"))
        return self._norm(added, prefix + "LayerNorm")

    def _norm(self, state: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.{kind}"] for kind in ("weight", "bias"))
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self._apply("LayerNormalization", state, scale, bias, epsilon=epsilon)

    def _linear(self, state: str, name: str) -> str:
        matrix, bias = self._weights[name + ".weight"].T, self._weights[name + ".bias"]
        if not self._quantised:
            return self._apply("Add", self._apply("MatMul", state, matrix), bias)
        # Each piece's vector is scaled on its own, so that no snippet depends on its batch.
        tiny, step, zero = np.float32(1e-20), np.float32(1 / _LARGEST_INPUT), np.uint8(128)
        peak = self._apply("ReduceMax", self._apply("Abs", state), axes=[-1])
        peak = self._apply("Max", peak, tiny)
        inputs = self._apply("QuantizeLinear", self._apply("Div", state, peak), step, zero)
        steps = np.abs(matrix).max(axis=0).clip(tiny) / _LARGEST_WEIGHT
        rounded = np.round(matrix / steps).astype(np.int8)
        product = self._apply(
            "MatMulIntegerToFloat", inputs, rounded, step, steps, zero, domain=_CONTRIBUTED
        )
        return self._apply("Add", self._apply("Mul", product, peak), bias)

    def _apply(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, whose inputs are values of the graph or arrays."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value {len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: Any) -> str:
        name = f"constant {len(self._constants)}"
        self._constants.append(onnx.numpy_helper.from_array(np.asarray(array), name))
        return name
