"""The records of a serialised `SpanGroup`, and the keys of extension values in `user_data`."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from srsly.msgpack import Packer

from ..arrays import Ints

# A span's record: three 64-bit hashes and four 32-bit offsets, all big-endian.
SPAN_FIELDS = ("id", "kb_id", "label", "start", "end", "start_char", "end_char")
_EXTENSION = "._."


def span_groups_bytes(groups: Mapping[str, Ints]) -> bytes:
    """Serialise each key's rows of `SPAN_FIELDS` as `doc.spans.to_bytes()` would."""
    return _packer()({_group_bytes(key, spans): [key] for key, spans in groups.items()})


def extension_key(name: str, start: int | None = None, end: int | None = None) -> tuple[Any, ...]:
    """Return the key in `user_data` of a Doc's extension, or with character offsets a Span's."""
    return _EXTENSION, name, start, end


def extension_at(key: object) -> tuple[str, int | None, int | None] | None:
    """Invert `extension_key`. Any other key gives None."""
    return key[1:] if isinstance(key, tuple) and len(key) == 4 and key[0] == _EXTENSION else None


@cache
def _packer() -> Callable[[Any], bytes]:
    """Return one shared msgpack function, since making one costs more than a thousand calls."""
    return Packer(use_bin_type=True).pack


def _group_bytes(key: str, spans: Ints) -> bytes:
    hashes, extents = spans[:, :3].astype(">u8", "C"), spans[:, 3:].astype(">i4", "C")
    records = np.hstack([hashes.view(np.uint8), extents.view(np.uint8)])
    return _packer()({"name": key, "attrs": {}, "spans": records.view("V40").ravel().tolist()})
