"""Reading `.spacy` files that were made elsewhere."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from isal import isal_zlib
from spacy.tokens import Doc, DocBin

from ...annotations import meta_of
from ...errors import MweError
from ...settings import CorpusSettings
from ..files import limits
from ..files.opening import open_bytes
from ..tokenize.annotator import blank_pipeline
from .rows import WEIGHT, Entry


def read_docbin(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield each Doc, with its `user_data` and its extension attributes as fields."""
    vocab = blank_pipeline(str(settings.lang)).vocab
    try:
        with open_bytes(path) as file:
            data = file.read(limits.UNPACKED_BYTES)
        _check_size(path, data)
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(vocab), 1):
            yield number, _fields(doc), doc
    except MweError:
        raise
    except (ValueError, LookupError, TypeError, AssertionError, isal_zlib.error) as error:  # type: ignore[misc]
        raise MweError(f"{path}: the file is damaged, or is not a spaCy DocBin.") from error


def _check_size(path: Path, data: bytes) -> None:
    """Decompress piece by piece, since spaCy would hold any amount in memory."""
    stream, size, step = isal_zlib.decompressobj(), 0, 1 << 16
    for start in range(0, len(data), step):
        size += len(stream.decompress(data[start : start + step]))
        if size > limits.UNPACKED_BYTES:
            raise limits.too_large(f"{path}, decompressed,", limits.UNPACKED_BYTES, "bytes")


def _fields(doc: Doc) -> dict[str, Any]:
    data: dict[Any, Any] = doc.user_data
    ours = {name: data.get(f"mwe_{name}") for name in ("id", "date")} | {WEIGHT: data.get(WEIGHT)}
    own = meta_of(doc)
    # If `mwe_date` or `mwe_id` is set, a field named date or id is ordinary metadata.
    own = {f"meta_{n}" if ours.get(n) is not None else n: value for n, value in own.items()}
    return own | {name: value for name, value in ours.items() if value is not None}
