"""The context model that adds a transformer's vectors, run by ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import MweError, missing_extra
from ...settings import TraceSettings
from ..features import Features
from .contexts import Contexts
from .encoder_files import MODEL_FILES, VOCABULARY_FILES, fetch
from .lexical import lexical_features

_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32, "tensor(bool)": np.bool_}
_BATCH = 16
_PIECES = 60  # at most, of each of the three parts of a snippet
_SNIPPET_WEIGHT = 0.6


def encoder_features(contexts: Contexts, settings: TraceSettings) -> Features:
    """The lexical features, with the mean vectors of the expression and of its whole snippet."""
    vectors = load_encoder(settings.encoder).encode(contexts.texts())
    return Features(lexical_features(contexts, settings).bags, vectors)


class Encoder:
    """A tokenizer and an ONNX model, from a folder or from the Hugging Face Hub."""

    def __init__(self, name: str) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise missing_extra("The encoder", "encoder") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
        vocabulary, model = fetch(name, VOCABULARY_FILES), fetch(name, MODEL_FILES)
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(vocabulary).compile()
            self._session = onnxruntime.InferenceSession(model, options)
            [[*wrapped]], [[piece, *_]] = self._pieces(["a"], special=True), self._pieces(["a"])
            self._opening = wrapped[: wrapped.index(piece)]
            self._closing = wrapped[len(self._opening) + 1 :]
            self._run([(self._opening, [piece], self._closing)])  # an unfit model fails here
        except Exception as error:  # neither library has a base class for its errors
            raise MweError(
                f"Cannot load the encoder {name}: {' '.join(str(error).split())}"
            ) from error

    def encode(self, snippets: Sequence[tuple[str, str, str]]) -> Floats:
        """Return a vector for each (left, match, right)."""
        distinct = list(dict.fromkeys(snippets))
        # A space belongs to the word after it, in the vocabularies that encode spaces.
        texts = [
            text
            for left, match, right in distinct or [("", "a", "")]
            for text in (left.rstrip(), _spaced(left, match.rstrip()), _spaced(match, right))
        ]
        pieces = self._pieces(texts)
        inputs = [
            (self._opening + left[-_PIECES:], match[:_PIECES], right[:_PIECES] + self._closing)
            for left, match, right in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
        ]
        order = np.argsort([sum(map(len, parts)) for parts in inputs], kind="stable")
        batches = np.split(order, range(_BATCH, len(order), _BATCH))
        vectors = np.concatenate([self._run([inputs[row] for row in rows]) for rows in batches])
        rows = dict(zip(distinct, np.argsort(order).tolist(), strict=False))
        return vectors[[rows[snippet] for snippet in snippets]]

    def _pieces(self, texts: list[str], special: bool = False) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch(
            texts,
            add_special_tokens=special,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return [list(encoding.ids) for encoding in encodings]

    def _run(self, inputs: Sequence[tuple[list[int], list[int], list[int]]]) -> Floats:
        start, stop, end = np.cumsum([[len(part) for part in parts] for parts in inputs], 1).T
        places = np.arange(end.max())
        filled = places < end[:, None]
        own = (places >= start[:, None]) & (places < stop[:, None])
        ids = np.zeros(filled.shape, np.int64)
        ids[filled] = [piece for parts in inputs for part in parts for piece in part]
        pooled = np.stack([own, filled], axis=1).astype(np.float32) @ self._states(ids, filled)
        pooled /= np.maximum(np.linalg.norm(pooled, axis=2, keepdims=True), 1e-9)
        return np.hstack([pooled[:, 0], _SNIPPET_WEIGHT * pooled[:, 1]])

    def _states(self, ids: Ints, filled: Bools) -> Floats:
        """Run the model on (snippets, pieces) arrays, and return a vector for each piece."""
        positions = np.indices(ids.shape)[1]
        known = {"input_ids": ids, "attention_mask": filled, "position_ids": positions}
        feeds = {  # the others, such as token_type_ids, are zeros
            each.name: known.get(each.name, 0 * ids).astype(_TYPES.get(each.type, np.int64))
            for each in self._session.get_inputs()
        }
        for output in self._session.run(None, feeds):
            if output.ndim == 3:
                return output
        raise MweError("The model gives no vector for each token.")


load_encoder = lru_cache(1)(Encoder)


def _spaced(before: str, text: str) -> str:
    return " " + text if before.endswith(" ") else text
