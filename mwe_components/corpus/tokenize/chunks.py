"""spaCy's tokenisation, computed once for each distinct stretch of text between white space."""

from collections.abc import Sequence
from functools import partial
from unicodedata import is_normalized

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ...arrays import Bools, Ints, bounds_of, ranges, run_starts
from ...arrays.arrow import bytes_of, join_rows, places_in, strings_of
from ...matching.column import Column
from ...matching.tokens import Tokens
from ...spacy_layouts.tokenizer_rules import special_case_joints
from .batches import Batch
from .splitting import bounded, split_composed

_CHUNKS_REMEMBERED = 1_000_000
# Goes between chunks that are tokenised in one call. No special case contains it.
_SEPARATOR = "\x00 "
_NOTHING = 0  # the number of the empty chunk


class ChunkTokenizer:
    """Gives the same tokens as `splitting.tokenize`, for many texts at once.

    A chunk is a run of other characters with the white space after it. spaCy splits each chunk
    on its own, and then looks for special cases in the whole token sequence. A special case that
    matches across two chunks can hide one within them, so such chunks are kept together.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._model = tokenizer
        self._joints = special_case_joints(bounded(tokenizer, Vocab(), {}), tokenizer)
        self._forget()

    def __call__(self, batch: Batch, lang: str) -> Tokens:
        """Tokenise a batch of texts."""
        if len(self._chunks) > _CHUNKS_REMEMBERED:
            self._forget()
        pieces, bounds = _split(batch.texts)
        coded = pieces.dictionary_encode()
        codes, chunks = coded.indices.to_numpy().astype(np.intp), self._learn(coded.dictionary)
        joined = self._joined(chunks, codes, bounds)
        if len(joined):
            firsts, merged = _merge(pieces, joined)
            codes[firsts] = len(chunks) + merged.indices.to_numpy()
            codes[joined] = len(chunks) + len(merged.dictionary)
            chunks = np.concatenate([chunks, self._learn(merged.dictionary), [_NOTHING]])
        # Each distinct chunk's tokens are coded once, with their spaces as the lowest bit.
        sizes = np.diff(self._bounds)[chunks]
        rows = ranges(self._bounds[chunks], sizes)
        orth = Column.of_keys(self._hashes[rows], self._vocab.strings.__getitem__)
        tokens, starts = join_rows(2 * orth.codes + self._spaces[rows], bounds_of(sizes), codes)
        strings = {"ORTH": Column(tokens >> 1, orth.values)}
        return Tokens(lang, batch.documents, starts[bounds], (tokens & 1).astype(bool), strings)

    def _forget(self) -> None:
        # A bare vocabulary computes no lexical attributes.
        self._vocab = Vocab()
        self._full, self._quick = (
            bounded(self._model, self._vocab, self._model.rules, ascii=each)
            for each in (False, True)
        )
        self._chunks = pa.array([""], pa.large_string())
        # Chunk c has the tokens `_bounds[c]` to `_bounds[c + 1]`.
        self._bounds: Ints = np.zeros(2, np.int64)
        self._hashes: Ints = np.empty(0, np.uint64)
        self._spaces: Bools = np.empty(0, bool)
        # Each chunk's row and column in the table of joints.
        self._edges: Ints = np.zeros((2, 1), np.int32)

    def _learn(self, chunks: pa.Array) -> Ints:
        """Number these distinct chunks, and tokenise those that are new."""
        numbers = np.full(len(chunks) + 1, -1)
        places = places_in(self._chunks, chunks)
        numbers[places] = np.arange(len(places))
        new = np.flatnonzero(numbers[:-1] < 0)
        written = np.array(chunks.take(new).to_pylist(), object)
        # The rare chunks with decomposed accents take a slower way, so they go apart.
        composed = np.fromiter(map(partial(is_normalized, "NFC"), written), bool, len(new))
        plain = np.fromiter(map(str.isascii, written), bool, len(new))
        groups = [(plain, self._quick), (composed & ~plain, self._full), (~composed, self._full)]
        for group, tokenizer in groups:
            if group.any():
                numbers[new[group]] = len(self._chunks) + np.arange(group.sum())
                self._chunks = pa.concat_arrays([self._chunks, chunks.take(new[group])])
                self._add(written[group].tolist(), tokenizer)
        return numbers[:-1]

    def _add(self, new: Sequence[str], tokenizer: Tokenizer) -> None:
        padded = [chunk if chunk[-1].isspace() else chunk + " " for chunk in new]
        doc = split_composed(tokenizer, _SEPARATOR + _SEPARATOR.join(padded))
        hashes, spaces, starts, lengths = doc.to_array(["ORTH", "SPACY", "IDX", "LENGTH"]).T
        origins = bounds_of([len(_SEPARATOR) + len(chunk) for chunk in padded])
        owners = np.searchsorted(origins, starts.astype(np.int64), side="right") - 1
        ends = origins[:-1] + len(_SEPARATOR) + np.array([len(chunk) for chunk in new])
        kept = starts != origins[owners]
        spaces = (spaces == 1) & (starts + lengths < ends[owners])
        sizes = np.bincount(owners[kept], minlength=len(new))
        self._bounds = np.concatenate([self._bounds, self._bounds[-1] + np.cumsum(sizes)])
        self._hashes = np.concatenate([self._hashes, hashes[kept]])
        self._spaces = np.concatenate([self._spaces, spaces[kept]])
        lefts, rights, _ = self._joints
        edges = [
            [lefts.get(chunk.rstrip(" ")[-1:], 0) for chunk in new],
            [-1 if chunk[0].isspace() else rights.get(chunk[0], 0) for chunk in new],
        ]
        self._edges = np.hstack([self._edges, edges], dtype=np.int32)

    def _joined(self, chunks: Ints, codes: Ints, bounds: Ints) -> Ints:
        """List the pieces that must be tokenised together with the one before."""
        table, (left, right) = self._joints[2], self._edges[:, chunks]
        places = np.flatnonzero(table.max(axis=0)[right].take(codes))
        places = places[table[left[codes[places - 1]], right[codes[places]]]]
        return places[~np.isin(places, bounds)]


def _merge(pieces: pa.Array, joined: Ints) -> tuple[Ints, pa.DictionaryArray]:
    """Return the first piece of each run of joined ones, and the runs as chunks."""
    runs = run_starts(joined - np.arange(len(joined)))
    firsts, sizes = joined[runs] - 1, np.diff(runs, append=len(joined)) + 1
    parts = pa.LargeListArray.from_arrays(bounds_of(sizes), pieces.take(ranges(firsts, sizes)))
    return firsts, pc.binary_join(parts, pa.scalar("", pa.large_string())).dictionary_encode()


def _split(texts: pa.Array) -> tuple[pa.Array, Ints]:
    """Cut texts after each run of ASCII white space. Also return each text's first piece."""
    data, text_bounds = bytes_of(texts)
    space = (data - 9 <= 13 - 9) | (data - 28 <= 32 - 28)  # bytes wrap round below 0
    cuts = np.zeros(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=cuts[1:-1])
    cuts[text_bounds] = True
    starts = np.flatnonzero(cuts)
    return strings_of(data, starts), np.searchsorted(starts, text_bounds)
