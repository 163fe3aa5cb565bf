"""spaCy's tokenisation, computed once for each distinct stretch of text between white space."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ...arrays import Bools, Ints, bounds_of, ranges, run_starts
from ...arrays.arrow import bytes_of, flags, join_rows, places_in, strings_of
from ...matching.column import Column
from ...matching.spelling import LINE_END_BREAK
from ...matching.tokens import Tokens
from ...spacy_layouts.tokenizer_rules import special_case_joints
from .batches import Batch
from .splitting import bounded, split
from .typography import Edit, edits_for

_CHUNKS_REMEMBERED = 1_000_000
# Goes between chunks that are tokenised in one call. No special case contains it.
_SEPARATOR = "\x00 "
_ORDINARY = r"^[A-Za-z]?[a-z]*[.,;]?\s*$"  # a chunk that is sure to need no edit
_BROKEN = rf"[\pL\pM]{LINE_END_BREAK}$"
_NOTHING = 0  # the number of the empty chunk


class ChunkTokenizer:
    """Gives the same tokens as `splitting.tokenize`, for many texts at once.

    A chunk is a run of other characters with the white space after it. spaCy splits each chunk
    on its own, and then looks for special cases in the whole token sequence. A special case that
    matches across two chunks can hide one within them, so such chunks are kept together. So
    are the parts of a tag, and of a word that a line's end may have broken.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._model, self._lang = tokenizer, tokenizer.vocab.lang or "xx"
        self._joints = special_case_joints(bounded(tokenizer, Vocab(), {}), tokenizer)
        self._forget()

    def __call__(self, batch: Batch, lang: str) -> Tokens:
        """Tokenise a batch of texts."""
        if len(self._chunks) > _CHUNKS_REMEMBERED:
            self._forget()
        pieces, bounds = _split(batch.texts)
        coded = pieces.dictionary_encode()
        codes, chunks = coded.indices.to_numpy().astype(np.intp), self._learn(coded.dictionary)
        broken = flags(pc.match_substring_regex(coded.dictionary, _BROKEN))
        joined = self._joined(chunks, codes, bounds, broken)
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
        fresh = chunks.take(new)
        written, ascii = np.array(fresh.to_pylist(), object), flags(pc.string_is_ascii(fresh))
        # The few chunks that need edits take a slower way, so they go apart.
        edited = ~flags(pc.match_substring_regex(fresh, _ORDINARY))
        edited[edited] = [bool(self._edits(chunk)) for chunk in written[edited]]
        quick = ascii & ~edited
        for group in quick, ~ascii & ~edited, edited:
            if len(rows := np.flatnonzero(group)):
                numbers[new[rows]] = len(self._chunks) + np.arange(len(rows))
                self._chunks = pa.concat_arrays([self._chunks, fresh.take(rows)])
                tokenizer = self._quick if group is quick else self._full
                self._add(written[rows].tolist(), tokenizer, group is edited)
        return numbers[:-1]

    def _edits(self, text: str) -> list[Edit]:
        return list(edits_for(text, self._lang, self._model.rules or ()))

    def _add(self, new: Sequence[str], tokenizer: Tokenizer, edited: bool) -> None:
        padded = [chunk if chunk[-1].isspace() else chunk + " " for chunk in new]
        text = _SEPARATOR + _SEPARATOR.join(padded)
        doc = split(tokenizer, text, self._edits(text) if edited else ())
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

    def _joined(self, chunks: Ints, codes: Ints, bounds: Ints, broken: Bools) -> Ints:
        """List the pieces that must be tokenised together with the one before."""
        table, (left, right) = self._joints[2], self._edges[:, chunks]
        places = np.flatnonzero(table.max(axis=0)[right].take(codes))
        places = places[table[left[codes[places - 1]], right[codes[places]]]]
        if broken.any():
            places = np.union1d(places, np.flatnonzero(broken.take(codes)) + 1)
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
    cuts[_within_tags(data)] = False
    cuts[text_bounds] = True
    starts = np.flatnonzero(cuts)
    return strings_of(data, starts), np.searchsorted(starts, text_bounds)


def _within_tags(data: Ints) -> Ints:
    """List the bytes of whatever may be a tag."""
    brackets = np.flatnonzero((data | 2) == ord(">"))  # "<" differs in that bit
    opens, closes = brackets[:-1], brackets[1:]
    is_tag = (data[opens] == ord("<")) & (data[closes] == ord(">")) & (data[opens + 1] > ord(" "))
    return ranges(opens[is_tag] + 1, (closes - opens)[is_tag])
