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
from srsly.msgpack import Packer, Unpacker

from ..annotations import Document, pack_spans
from ..arrays import Ints, bounds_of
from ..errors import MweError
from ..matching.column import Column
from ..matching.tokens import Tokens

_NAMES = {number: name for name, number in IDS.items()}


def encode(tokens: Tokens) -> bytes:
    """Serialise tokens as `DocBin(store_user_data=True)` would."""
    return isal_zlib.compress(Packer(use_bin_type=True).pack(message(tokens)), 1)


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
        # msgpack's headers: 0x80 + n opens a map, 0xC6 bytes, and 0xDD a list.
        file.write(compressor.compress(bytes([0x80 + len(shared) + len(sizes)]) + pack(shared)[1:]))
        for key, size in sizes.items():
            header = struct.pack(">BI", 0xC6 if isinstance(each[key], bytes) else 0xDD, size)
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
    numbers = {**zeros, **tokens.numbers, "SENT_START": np.where(tokens.sentence_starts, 1, -1)}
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
    """Invert `encode`."""
    [fields] = _unpack(isal_zlib.decompress(data))
    spaces = np.frombuffer(fields["spaces"], bool)
    names = [_NAMES[attribute] for attribute in fields["attrs"]]
    columns = np.frombuffer(fields["tokens"], np.uint64).reshape(len(spaces), len(names)).T
    documents = map(Document.from_user_data, _unpack(b"".join(fields["user_data"])))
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


def _unpack(data: bytes) -> list[Any]:
    unpacker = Unpacker(use_list=False, raw=False, strict_map_key=False, max_buffer_size=0)
    unpacker.feed(data)
    return list(unpacker)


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
        extents[:, :2] -= tokens.bounds[index]
        groups = defaultdict(list)
        for mark, extent in zip(document.marks, extents.tolist(), strict=True):
            hashes = map(get_string_id, (mark.key, mark.expression, mark.label))
            groups[mark.key].append([*hashes, *extent])
        encoded[index] = serialise(groups)
    return encoded
