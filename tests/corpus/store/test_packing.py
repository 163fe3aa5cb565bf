"""A shard's packed tokens against the DocBin columns beside them."""

from dataclasses import replace

import numpy as np
import pytest

import mwe_components as mwe
from mwe_components.annotations import Document, Mark
from mwe_components.arrays import narrowed
from mwe_components.corpus.store import packing, shards
from mwe_components.matching.column import Column
from mwe_components.matching.tokens import Tokens


def contents(tokens):
    return {
        "documents": tokens.documents,
        "text": tokens.texts(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist(),
        "strings": {name: column.to_list() for name, column in tokens.strings.items()},
        "forms": tokens.types.forms[tokens.orth.codes].to_list(),
        **{
            name: getattr(tokens, name).tolist()
            for name in ("bounds", "kinds", "heads", "sentence_starts")
        },
    }


@pytest.mark.parametrize("kind", ["raw", "parsed", "many types"])
def test_both_forms_in_a_shard_agree(blank, parsed, kind):
    docs = {
        "raw": [blank("Cafés cut red-tape. They did!"), blank(""), blank(" \n\nNo")],
        "parsed": [parsed("Cut/cut/VERB/0/ROOT red//ADJ/3/amod tapes/tape/NOUN/1/obj")],
        "many types": [blank(" ".join(map(str, range(70_000))))],
    }[kind]
    mark = Mark(0, 3, "mine", "label", "name", (0,), None, 0.25)
    documents = [Document("é", "1650", 2**40, (mark,)), Document(), Document("c")][: len(docs)]
    tokens = Tokens.from_docs(docs, documents)
    packed, columns = (
        shards.decode(encode(tokens), "en") for encode in (shards.encode_shard, shards.encode)
    )
    assert packed.known_types is not None and columns.known_types is None
    assert contents(packed) == contents(columns)
    assert packed.documents == documents


def test_another_release_folds_for_itself(blank, monkeypatch):
    tokens = Tokens.from_docs([blank("Red")])
    stale = replace(tokens.types, forms=Column.of(["stale"]))
    data = packing.pack(replace(tokens, known_types=stale))
    monkeypatch.setattr(packing, "RULES", "99")
    assert packing.unpack(data, "en").types.forms.to_list() == ["red"]


def test_damage_after_the_packed_tokens_is_noticed(jsonl, tmp_path):
    [shard] = mwe.annotate(jsonl(["red tape"]), tmp_path / "store").shards
    data = bytearray(shard.path.read_bytes())
    data[-10] ^= 1
    shard.path.write_bytes(data)
    with pytest.raises(mwe.MweError, match="the shard is missing or damaged"):
        mwe.discover(tmp_path / "store")


@pytest.mark.parametrize(
    "values", [[], [255], [256], [-1, 127], [-1, 128], [-129, 5], [2**32], [-1, 2**62]], ids=str
)
def test_narrowing_loses_nothing(values):
    assert narrowed(np.array(values, np.int64)).tolist() == values
