"""Tokens as compact bytes, which load many times faster than a DocBin's columns of hashes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from srsly.msgpack import Packer

from ... import __version__
from ...annotations import Document, Mark
from ...arrays import Ints, narrowed
from ...matching.column import Column, LazyColumns
from ...matching.lexicon import lemmatizer
from ...matching.tokens import Tokens, Types
from ...spacy_layouts.docbin import unpack_all

# Saved types are used only if these rules made them, since other rules may fold differently.
RULES = f"{__version__}, spelling 2"


def pack(tokens: Tokens, *, with_lemmas: bool = False) -> bytes:
    """Serialise tokens. `with_lemmas` adds the dictionary's lemmas, as a DocBin has them."""
    strings, numbers, by_type = dict(tokens.strings), dict(tokens.numbers), {}
    numbers["SENT_START"] = tokens.sent_start
    if with_lemmas:
        if "LEMMA" in strings:
            strings["LEMMA"] = tokens.lemmas
        else:
            by_type["LEMMA"] = Column.of(map(lemmatizer(tokens.lang), tokens.orth.values))
    *documents, metas = zip(*tokens.documents, strict=True)
    fields = {
        "documents": documents,
        "meta": metas if any(metas) else None,
        "bounds": _pack_array(tokens.bounds),
        "spaces": np.packbits(tokens.spaces).tobytes(),
        "types": (RULES, _pack_array(tokens.types.kinds), _pack_column(tokens.types.forms)),
        "strings": {name: _pack_column(column) for name, column in strings.items()},
        "by_type": {name: _pack_column(column) for name, column in by_type.items()},
        "numbers": {name: _pack_array(array) for name, array in numbers.items()},
        "source_lines": list(tokens.source_lines.items()),
    }
    return Packer(use_bin_type=True).pack(fields)


def unpack(data: bytes, lang: str) -> Tokens:
    """Invert `pack`."""
    [fields] = unpack_all(data)
    ids, dates, weights, marks = fields["documents"]
    marks = [each and tuple(map(Mark._make, each)) for each in marks]
    bounds = _array(*fields["bounds"]).astype(np.int64)
    makers = {name: partial(_column, *each) for name, each in fields["strings"].items()}
    for name, each in fields["by_type"].items():
        makers[name] = partial(_by_type, each, fields["strings"]["ORTH"])
    rules, kinds, forms = fields["types"]
    return Tokens(
        lang,
        Document.from_columns(ids, dates, weights, marks, fields.get("meta") or [b""] * len(ids)),
        bounds,
        np.unpackbits(np.frombuffer(fields["spaces"], np.uint8), count=bounds[-1]).view(bool),
        LazyColumns(makers),
        {name: _array(*each) for name, each in fields["numbers"].items()},
        Types(_array(*kinds), _column(*forms)) if rules == RULES else None,
        dict(fields.get("source_lines", ())),
    )


def _pack_array(array: Ints) -> tuple[str, bytes]:
    array = narrowed(array)
    return array.dtype.str, array.tobytes()


def _pack_column(column: Column) -> tuple[Sequence[str], str, bytes]:
    return column.values, *_pack_array(column.codes)


def _array(dtype: str, data: bytes) -> Ints:
    return np.frombuffer(data, dtype)


def _column(values: Sequence[str], dtype: str, data: bytes) -> Column:
    return Column(_array(dtype, data).astype(np.intp), values)


def _by_type(column: tuple[Any, ...], orth: tuple[Any, ...]) -> Column:
    return _column(*column).take(_array(*orth[1:]))
