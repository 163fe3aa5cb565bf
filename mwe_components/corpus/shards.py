"""Tokens to and from spaCy's DocBin format, without building Docs."""

import struct
from collections import defaultdict
from typing import Any

import numpy as np
from isal import isal_zlib
from spacy.attrs import IDS
from spacy.strings import get_string_id
from srsly.msgpack import Packer, Unpacker

from ..annotations import Document
from ..arrays import Ints, bounds_of
from ..matching.column import Column
from ..matching.tokens import Tokens

_NAMES = {number: name for name, number in IDS.items()}


def encode(tokens: Tokens) -> bytes:
    """Serialise tokens as `DocBin(store_user_data=True)` would."""
    strings = {**tokens.strings, "LEMMA": tokens.lemmas}
    numbers = {**tokens.numbers, "SENT_START": np.where(tokens.sentence_starts, 1, -1)}
    names = sorted([*strings, *numbers], key=lambda name: (name != "ORTH", IDS[name]))
    array = np.empty((len(tokens), len(names)), np.uint64)
    for place, name in enumerate(names):
        array[:, place] = _hashes(strings[name]) if name in strings else numbers[name]

    vocabulary = {value for column in strings.values() for value in column.values}
    marks = (mark for document in tokens.documents for mark in document.marks)
    vocabulary.update(string for mark in marks for string in mark[2:5])
    pack = Packer(use_bin_type=True).pack  # one packer for all: making one is the cost
    count = len(tokens.documents)
    message = {
        "version": "0.1",
        "attrs": [IDS[name] for name in names],
        "tokens": array.tobytes(),
        "spaces": tokens.spaces.tobytes(),
        "lengths": np.diff(tokens.bounds).astype(np.int32).tobytes(),
        "strings": sorted(vocabulary),
        "cats": [{}] * count,
        "flags": [{"has_unknown_spaces": False}] * count,
        "span_groups": _span_groups(tokens, pack),
        "user_data": [pack(document.user_data()) for document in tokens.documents],
    }
    return isal_zlib.compress(pack(message), 1)


def decode(data: bytes, lang: str) -> Tokens:
    """Invert `encode`."""
    [message] = _unpack(isal_zlib.decompress(data))
    spaces = np.frombuffer(message["spaces"], bool)
    names = [_NAMES[attribute] for attribute in message["attrs"]]
    columns = np.frombuffer(message["tokens"], np.uint64).reshape(len(spaces), len(names)).T
    documents = map(Document.from_user_data, _unpack(b"".join(message["user_data"])))
    strings = dict(zip(map(get_string_id, message["strings"]), message["strings"], strict=True))
    return Tokens.from_array(
        lang,
        list(documents),
        bounds_of(np.frombuffer(message["lengths"], np.int32)),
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


def _span_groups(tokens: Tokens, pack: Any) -> list[bytes]:
    """Serialise each document's marks as `doc.spans.to_bytes()` would."""
    encoded = [b""] * len(tokens.documents)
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
            groups[mark.key].append(struct.pack(">QQQllll", *hashes, *extent))
        encoded[index] = pack(
            {
                pack({"name": key, "attrs": {}, "spans": spans}): [key]
                for key, spans in groups.items()
            }
        )
    return encoded
