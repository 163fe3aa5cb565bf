"""Getting an encoder's files, from a folder or from the Hugging Face Hub."""

import re
from collections.abc import Sequence
from functools import partial
from mmap import ACCESS_READ, mmap
from pathlib import Path
from posixpath import dirname, join

from ...errors import MweError, missing_extra

VOCABULARY_FILES = ("tokenizer.json",)
# Full precision: a quantised model's output depends on what else is in the batch.
MODEL_FILES = ("onnx/model.onnx", "model.onnx")
# Exporters put a large model's weights in files beside it, which its graph names.
_WEIGHT_FILES = re.compile(rb"model\.onnx[._]data(?:_\d+)?")


def pinned(name: str) -> str:
    """Add the present commit to a name on the Hub, whose files may change under a fitted model."""
    if Path(name).is_dir():
        return name
    snapshot = Path(fetch(name, VOCABULARY_FILES)).parent
    return f"{name.partition('@')[0]}@{snapshot.name}"


def fetch(name: str, candidates: Sequence[str]) -> str:
    """Return the path of the first of these files that the encoder has."""
    try:
        from huggingface_hub.errors import EntryNotFoundError
    except ImportError as error:
        raise missing_extra("The encoder", "encoder") from error

    advice = "Name a folder, or a Hugging Face model with an ONNX export that can be downloaded."
    cause = None
    for file in candidates:
        if Path(name).is_dir():
            if Path(name, file).is_file():
                return str(Path(name, file))
            continue
        try:
            return _download(name, file)
        except (EntryNotFoundError, OSError, ValueError) as error:
            cause = cause or error  # it tells a gated model from a missing file or a lost network
    raise MweError(
        f"Cannot get {' or '.join(candidates)} for the encoder {name}. "
        + " ".join([advice, *str(cause or "").split()])
    ) from cause


def _download(name: str, file: str) -> str:
    """Get a file from the Hub or its cache, and with a model the weights that it names."""
    from huggingface_hub import hf_hub_download

    repository, _, revision = name.partition("@")
    download = partial(hf_hub_download, repository, revision=revision or None)
    path = download(file)
    if file in MODEL_FILES:
        with Path(path).open("rb") as model, mmap(model.fileno(), 0, access=ACCESS_READ) as graph:
            for weights in set(_WEIGHT_FILES.findall(graph)):
                download(join(dirname(file), weights.decode()))
    return path
