"""Getting an encoder's files, from a folder or from the Hugging Face Hub."""

import json
import re
import sys
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path
from posixpath import dirname, join
from typing import Any

from ....errors import MweError

# The architectures that `bert.py` builds. Others need an ONNX export.
BERT_FAMILY = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
_WEIGHTS = "model.safetensors"
# Full precision: the output of a quantised export depends on what else is in the batch.
_EXPORTS = ("onnx/model.onnx", "model.onnx")
# Exporters put a large model's weights in files beside it, which its graph names.
_EXPORTED_WEIGHTS = re.compile(rb"model\.onnx[._]data(?:_\d+)?")
_LARGE = 10_000_000  # bytes, from which a download is announced


@dataclass(frozen=True)
class EncoderFiles:
    """A tokenizer, and either safetensors weights with their `config`, or an ONNX export.

    A `name` on the Hub ends in `@COMMIT`, since the files there may change under a fitted model.
    """

    name: str
    tokenizer: Path
    model: Path
    config: dict[str, Any] | None

    @classmethod
    def get(cls, name: str, *, export: bool = False) -> "EncoderFiles":
        """Find the files in a folder or the Hub's cache, or else download them.

        Safetensors weights are preferred, unless `export` is set.
        """
        try:
            found = cls._among(_Source(name, download=False), export)
            found = found or cls._among(_Source(name, download=True), export)
        except json.JSONDecodeError as error:
            raise MweError(f"The config.json of the encoder {name} is damaged.") from error
        if found is None:
            raise MweError(
                f"The encoder {name} needs tokenizer.json, and either {_EXPORTS[0]}, or "
                f"{_WEIGHTS} with a config.json of the type {', '.join(BERT_FAMILY)}."
            )
        return found

    def layer_for(self, wanted: int | None) -> int | None:
        """Check a layer, or choose the one above two thirds of the depth. An export has none."""
        if self.config is None:
            if wanted is not None:
                raise MweError(f"{self.name} gives only its last layer, so leave out --layer.")
            return None
        depth = self.config.get("n_layers") or self.config.get("num_hidden_layers", 12)
        if (wanted or 0) > depth:
            raise MweError(f"{self.name} has {depth} layers, so --layer cannot be {wanted}.")
        return wanted or depth * 2 // 3 + 1

    @classmethod
    def _among(cls, source: "_Source", export: bool) -> "EncoderFiles | None":
        if (tokenizer := source.get("tokenizer.json")) is None:
            return None
        name = source.name
        if not source.is_folder:
            name = f"{name.partition('@')[0]}@{tokenizer.parent.name}"
        if not export and (described := source.get("config.json")):
            config = json.loads(described.read_bytes())
            if config.get("model_type") in BERT_FAMILY and (weights := source.get(_WEIGHTS)):
                return cls(name, tokenizer, weights, config)
        for file in _EXPORTS:
            if (model := source.get(file)) and all(map(source.get, _weights_of(model, file))):
                return cls(name, tokenizer, model, None)
        return None


@dataclass(frozen=True)
class _Source:
    """A folder, or a name on the Hub. Without `download`, only the Hub's cache is looked at."""

    name: str
    download: bool

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_dir()

    def get(self, file: str) -> Path | None:
        """Return a file's path, or None if the encoder lacks it."""
        if self.is_folder:
            return path if (path := Path(self.name, file)).is_file() else None
        import huggingface_hub as hub  # slow to import

        repository, _, revision = self.name.partition("@")
        place: dict[str, Any] = {"repo_id": repository, "filename": file}
        place["revision"] = revision or None
        try:
            if isinstance(cached := hub.try_to_load_from_cache(**place), str):
                return Path(cached)
            if not self.download:
                return None
            size = hub.get_hf_file_metadata(hub.hf_hub_url(**place)).size or 0
            if size >= _LARGE:
                print(f"Downloading {repository}, once: {size / 1e6:,.0f} MB.", file=sys.stderr)
            return Path(hub.hf_hub_download(**place))
        except hub.errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # the Hub's client passes on those of its HTTP library
            cause = str(error).strip().partition("\n")[0].partition(" (Request ID")[0]
            raise MweError(
                f"Cannot download the encoder {repository} ({cause.rstrip('.'):.200}). Check the "
                "name and the network, name a folder with --encoder, or use --method lexical, "
                "which needs no download."
            ) from error


def _weights_of(model: Path, file: str) -> set[str]:
    """List the files of weights that an export names."""
    if not model.stat().st_size:
        return set()
    with model.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as graph:
        return {join(dirname(file), name.decode()) for name in _EXPORTED_WEIGHTS.findall(graph)}
