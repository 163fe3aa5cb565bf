"""Reading `.spacy` files that were made elsewhere."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from isal import isal_zlib
from spacy.tokens import Doc, DocBin

from ...errors import MweError
from ...settings import CorpusSettings
from ...spacy_layouts.spans import extension_at
from ..files import limits
from ..files.opening import open_bytes
from ..tokenize.annotator import blank_pipeline
from .rows import Entry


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
    fields: dict[str, Any] = {}
    data: dict[Any, Any] = doc.user_data
    for key, value in data.items():
        place = extension_at(key)
        name = place[0] if place and place[1:] == (None, None) else key
        if isinstance(name, str) and value is not None:
            fields[name] = fields[name.removeprefix("mwe_")] = value
    return fields
