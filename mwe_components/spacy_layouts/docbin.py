"""The bytes of a `DocBin`: a compressed msgpack map, here written and read without any Doc."""

import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib
from spacy.attrs import IDS
from srsly.msgpack import Packer, Unpacker

from ..arrays import Bools, Ints
from ..errors import MweError

_NAMES = {number: name for name, number in IDS.items()}
_MAP, _BYTES, _LIST = 0x80, 0xC6, 0xDD  # msgpack's headers. That of a map has its size added.
_OWN_KEY = Packer(use_bin_type=True).pack("mwe_tokens")


@dataclass(frozen=True, eq=False)
class Contents:
    """What a DocBin holds. `columns` has each token attribute, with strings as their hashes.

    Each document's `user_data` is packed.
    """

    columns: Mapping[str, Ints]
    spaces: Bools
    lengths: Ints
    strings: Sequence[str]
    span_groups: Sequence[bytes]
    user_data: Iterable[bytes]

    @classmethod
    def from_bytes(cls, data: bytes) -> "Contents":
        """Read a DocBin that has `user_data`."""
        [fields] = unpack_all(isal_zlib.decompress(data))
        spaces = np.frombuffer(fields["spaces"], bool)
        names = [_NAMES[attribute] for attribute in fields["attrs"]]
        columns = np.frombuffer(fields["tokens"], np.uint64).reshape(len(spaces), len(names)).T
        return cls(
            dict(zip(names, columns, strict=True)),
            spaces,
            np.frombuffer(fields["lengths"], np.int32),
            fields["strings"],
            fields["span_groups"],
            fields["user_data"],
        )

    def fields(self) -> dict[str, Any]:
        """Lay the contents out as `DocBin(store_user_data=True)` does."""
        names = sorted(self.columns, key=lambda name: (name != "ORTH", IDS[name]))
        array = np.empty((len(self.spaces), len(names)), np.uint64)
        for place, name in enumerate(names):
            array[:, place] = self.columns[name]
        return {
            "version": "0.1",
            "attrs": [IDS[name] for name in names],
            "tokens": array.tobytes(),
            "spaces": self.spaces.tobytes(),
            "lengths": self.lengths.astype(np.int32).tobytes(),
            "strings": self.strings,
            "cats": [{}] * len(self.lengths),
            "flags": [{"has_unknown_spaces": False}] * len(self.lengths),
            "span_groups": self.span_groups,
            "user_data": list(self.user_data),
        }

    def to_bytes(self, own_field: bytes | None = None) -> bytes:
        """Serialise a DocBin. A field of our own goes first, and spaCy ignores it."""
        fields = self.fields()
        parts: list[Any] = [Packer(use_bin_type=True).pack(fields)]
        if own_field is not None:
            size = struct.pack(">BI", _BYTES, len(own_field))
            header = bytes([_MAP + 1 + len(fields)]) + _OWN_KEY + size
            parts = [header, own_field, memoryview(parts[0])[1:]]
        compressor = isal_zlib.compressobj(1)
        return b"".join([*map(compressor.compress, parts), compressor.flush()])


def own_field_of(data: bytes) -> bytes | None:
    """Return a DocBin's field of our own, if it has one, without decompressing the rest."""
    stream = isal_zlib.decompressobj()
    header = stream.decompress(data, 1 + len(_OWN_KEY) + 5)
    if header[1:-5] != _OWN_KEY:
        return None
    return stream.decompress(stream.unconsumed_tail, int.from_bytes(header[-4:]))


def write_joined(parts: Iterable[dict[str, Any]], file: BinaryIO) -> None:
    """Write many sets of `fields` with the same attributes as one DocBin, one at a time."""
    pack, strings = Packer(use_bin_type=True).pack, set()
    sizes: Counter[str] = Counter()
    with TemporaryDirectory(prefix="mwe-") as folder:
        for each in parts:
            strings.update(each.pop("strings"))
            shared = {key: each.pop(key) for key in ("version", "attrs")}
            for key, value in each.items():
                sizes[key] += len(value)
                with Path(folder, key).open("ab") as spool:
                    spool.write(value if isinstance(value, bytes) else b"".join(map(pack, value)))
        if sizes["tokens"] >= 1 << 32:
            raise MweError("The text is too large for one .spacy file. Tag it in parts.")
        shared["strings"] = sorted(strings)
        compressor = isal_zlib.compressobj(1)
        file.write(compressor.compress(bytes([_MAP + len(shared) + len(sizes)]) + pack(shared)[1:]))
        for key, size in sizes.items():
            header = struct.pack(">BI", _BYTES if isinstance(each[key], bytes) else _LIST, size)
            file.write(compressor.compress(pack(key) + header))
            with Path(folder, key).open("rb") as spooled:
                file.writelines(map(compressor.compress, iter(partial(spooled.read, 1 << 22), b"")))
        file.write(compressor.flush())


def unpack_all(data: bytes) -> list[Any]:
    """Read a series of msgpack values."""
    unpacker = Unpacker(use_list=False, raw=False, strict_map_key=False, max_buffer_size=0)
    unpacker.feed(data)
    return list(unpacker)
