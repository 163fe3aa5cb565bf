"""Tokens to and from spaCy's DocBin format, without building Docs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from srsly.msgpack import Packer

from ...annotations import META, Document
from ...arrays import bounds_of
from ...matching.column import Column
from ...matching.tokens import Tokens
from ...spacy_layouts.docbin import Contents, own_field_of, unpack_all
from ...spacy_layouts.spans import span_groups_bytes
from . import packing


def encode(tokens: Tokens) -> bytes:
    """Serialise tokens as `DocBin(store_user_data=True)` would."""
    return contents_of(tokens).to_bytes()


def encode_shard(tokens: Tokens) -> bytes:
    """Serialise a DocBin that also has the same tokens packed."""
    return contents_of(tokens).to_bytes(packing.pack(tokens, with_lemmas=True))


def contents_of(
    tokens: Tokens, annotation: Collection[str] = (), span_keys: Collection[str] = ()
) -> Contents:
    """Describe tokens as a DocBin's contents, with at least this annotation and these keys."""
    empty = dict.fromkeys(annotation, Column.filled("", len(tokens)))
    strings = {**empty, **tokens.strings, "LEMMA": tokens.lemmas}
    zeros = dict.fromkeys(
        ["HEAD", "ENT_IOB"] if annotation else [], np.zeros(len(tokens), np.int64)
    )
    numbers = {**zeros, **tokens.numbers, "SENT_START": tokens.sent_start}
    hashes = {name: column.measure(get_string_id, np.uint64) for name, column in strings.items()}
    vocabulary = {value for column in strings.values() for value in column.values}
    marks = (mark for document in tokens.documents for mark in document.marks)
    vocabulary.update(string for mark in marks for string in mark[2:5])
    return Contents(
        numbers | hashes,
        tokens.spaces,
        np.diff(tokens.bounds),
        sorted(vocabulary),
        _span_groups(tokens, span_keys),
        map(partial(_user_data, Packer(use_bin_type=True).pack), tokens.documents),
    )


def _user_data(pack: Callable[[Any], bytes], document: Document) -> bytes:
    data = document.user_data()
    if not document.meta:
        return pack(data)
    data[META] = None  # packs as one last byte, which the packed fields then replace
    return pack(data)[:-1] + document.meta


def decode(data: bytes, lang: str) -> Tokens:
    """Read a shard: only its packed tokens, if it has them."""
    if (packed := own_field_of(data)) is not None:
        return packing.unpack(packed, lang)
    contents = Contents.from_bytes(data)
    strings = dict(zip(map(get_string_id, contents.strings), contents.strings, strict=True))
    return Tokens.from_array(
        lang,
        list(map(Document.from_user_data, unpack_all(b"".join(contents.user_data)))),
        bounds_of(contents.lengths),
        contents.spaces,
        contents.columns,
        strings.__getitem__,
    )


def _span_groups(tokens: Tokens, keys: Collection[str]) -> list[bytes]:
    """Serialise each document's marks as `doc.spans.to_bytes()` would."""

    def serialise(groups: Mapping[str, list[list[int]]]) -> bytes:
        tables = {key: np.array(groups.get(key, ()), np.uint64) for key in [*keys, *groups]}
        return span_groups_bytes({key: table.reshape(-1, 7) for key, table in tables.items()})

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
