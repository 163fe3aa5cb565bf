"""Tokens to and from spaCy's DocBin format, without building Docs."""

import struct
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib
from spacy.attrs import IDS
from spacy.strings import get_string_id
from srsly.msgpack import Packer

from ...annotations import Document, pack_spans
from ...arrays import Ints, bounds_of
from ...errors import MweError
from ...matching.column import Column
from ...matching.tokens import Tokens
from . import packing

_NAMES = {number: name for name, number in IDS.items()}
_MAP, _BYTES, _LIST = 0x80, 0xC6, 0xDD  # msgpack's headers. That of a map has its size added.
_PACKED = Packer(use_bin_type=True).pack("mwe_tokens")


def encode(tokens: Tokens) -> bytes:
    """Serialise tokens as `DocBin(store_user_data=True)` would."""
    return isal_zlib.compress(Packer(use_bin_type=True).pack(message(tokens)), 1)


def encode_shard(tokens: Tokens) -> bytes:
    """Serialise a DocBin whose first field, which spaCy ignores, has the same tokens packed."""
    fields, packed = message(tokens), packing.pack(tokens, lasting=True)
    header = bytes([_MAP + 1 + len(fields)]) + _PACKED + struct.pack(">BI", _BYTES, len(packed))
    rest = memoryview(Packer(use_bin_type=True).pack(fields))[1:]
    compressor = isal_zlib.compressobj(1)
    return b"".join([*map(compressor.compress, (header, packed, rest)), compressor.flush()])


def write_joined(messages: Iterable[dict[str, Any]], file: BinaryIO) -> None:
    """Write many messages with the same attributes as one DocBin, holding only one in memory."""
    pack, strings = Packer(use_bin_type=True).pack, set()
    sizes: Counter[str] = Counter()
    with TemporaryDirectory(prefix="mwe-") as folder:
        for each in messages:
            strings.update(each.pop("strings"))
            shared = {key: each.pop(key) for key in ("version", "attrs")}
            for key, part in each.items():
                sizes[key] += len(part)
                with Path(folder, key).open("ab") as spool:
                    spool.write(part if isinstance(part, bytes) else b"".join(map(pack, part)))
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


def message(
    tokens: Tokens, annotation: Collection[str] = (), span_keys: Collection[str] = ()
) -> dict[str, Any]:
    """Lay tokens out as a DocBin's fields, with at least this annotation and these span groups."""
    empty = dict.fromkeys(annotation, Column.filled("", len(tokens)))
    strings = {**empty, **tokens.strings, "LEMMA": tokens.lemmas}
    zeros = dict.fromkeys(
        ["HEAD", "ENT_IOB"] if annotation else [], np.zeros(len(tokens), np.int64)
    )
    numbers = {**zeros, **tokens.numbers, "SENT_START": tokens.sent_start}
    names = sorted([*strings, *numbers], key=lambda name: (name != "ORTH", IDS[name]))
    array = np.empty((len(tokens), len(names)), np.uint64)
    for place, name in enumerate(names):
        array[:, place] = _hashes(strings[name]) if name in strings else numbers[name]

    vocabulary = {value for column in strings.values() for value in column.values}
    marks = (mark for document in tokens.documents for mark in document.marks)
    vocabulary.update(string for mark in marks for string in mark[2:5])
    pack = Packer(use_bin_type=True).pack  # one packer for all: making one is the cost
    count = len(tokens.documents)
    return {
        "version": "0.1",
        "attrs": [IDS[name] for name in names],
        "tokens": array.tobytes(),
        "spaces": tokens.spaces.tobytes(),
        "lengths": np.diff(tokens.bounds).astype(np.int32).tobytes(),
        "strings": sorted(vocabulary),
        "cats": [{}] * count,
        "flags": [{"has_unknown_spaces": False}] * count,
        "span_groups": _span_groups(tokens, span_keys, pack),
        "user_data": [pack(document.user_data()) for document in tokens.documents],
    }


def decode(data: bytes, lang: str) -> Tokens:
    """Read a shard: only its packed tokens, if it has them."""
    stream = isal_zlib.decompressobj()
    header = stream.decompress(data, 1 + len(_PACKED) + 5)
    if header[1:-5] == _PACKED:
        size = int.from_bytes(header[-4:])
        return packing.unpack(stream.decompress(stream.unconsumed_tail, size), lang)
    [fields] = packing.unpack_all(isal_zlib.decompress(data))
    spaces = np.frombuffer(fields["spaces"], bool)
    names = [_NAMES[attribute] for attribute in fields["attrs"]]
    columns = np.frombuffer(fields["tokens"], np.uint64).reshape(len(spaces), len(names)).T
    documents = map(Document.from_user_data, packing.unpack_all(b"".join(fields["user_data"])))
    strings = dict(zip(map(get_string_id, fields["strings"]), fields["strings"], strict=True))
    return Tokens.from_array(
        lang,
        list(documents),
        bounds_of(np.frombuffer(fields["lengths"], np.int32)),
        spaces,
        dict(zip(names, columns, strict=True)),
        strings.__getitem__,
    )


def _hashes(column: Column) -> Ints:
    return column.measure(get_string_id, np.uint64)


def _span_groups(tokens: Tokens, keys: Collection[str], pack: Any) -> list[bytes]:
    """Serialise each document's marks as `doc.spans.to_bytes()` would."""

    def serialise(groups: Mapping[str, list[list[int]]]) -> bytes:
        tables = {key: np.array(groups.get(key, ()), np.uint64) for key in [*keys, *groups]}
        return pack({pack_spans(k, table.reshape(-1, 7), pack): [k] for k, table in tables.items()})

    encoded = [serialise({}) if keys else b""] * len(tokens.documents)
    for index, document in enumerate(tokens.documents):
        if not document.marks:
            continue
        origin = tokens.offsets[tokens.bounds[index]]
        first, last = tokens.token_at(
            origin + np.array([(m.start, m.end - 1) for m in document.marks])
        ).T
        extents = np.column_stack(
            [first, last + 1, tokens.offsets[first] - origin, tokens.ends_of(last) - origin]
        )
        extents[:, 3] = extents[:, 2:].max(axis=1)  # an empty span ends where it starts
        extents[:, :2] -= tokens.bounds[index]
        groups = defaultdict(list)
        for mark, extent in zip(document.marks, extents.tolist(), strict=True):
            hashes = map(get_string_id, (mark.key, mark.expression, mark.label))
            groups[mark.key].append([*hashes, *extent])
        encoded[index] = serialise(groups)
    return encoded
