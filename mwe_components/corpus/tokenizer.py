"""spaCy's tokenisation, computed once for each distinct stretch of text between white space."""

from collections.abc import Sequence
from itertools import pairwise
from unicodedata import is_normalized

import numpy as np
import pyarrow as pa
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ..arrays import Bools, Ints, bounds_of, ranges, run_starts
from ..matching.column import Column
from ..matching.tokens import Tokens
from .rows import Text
from .splitting import bounded, split_composed

_CHUNKS_REMEMBERED = 1_000_000
# Goes between chunks that are tokenised in one call. No special case contains it.
_SEPARATOR = "\x00 "
_IS_SPACE = np.array([byte < 128 and chr(byte).isspace() for byte in range(256)])


class ChunkTokenizer:
    """Gives the same tokens as `splitting.tokenize`, for many texts at once.

    A chunk is a run of other characters with the white space after it. spaCy splits each chunk
    on its own, and then looks for special cases in the whole token sequence. A special case that
    matches across two chunks can hide one within them, so such chunks are kept together.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._model = tokenizer
        self._joints = _joints(bounded(tokenizer, Vocab(), {}), tokenizer)
        self._forget()

    def __call__(self, texts: Sequence[Text], lang: str) -> Tokens:
        """Tokenise a batch of texts."""
        if len(self._chunks) > _CHUNKS_REMEMBERED:
            self._forget()
        pieces, piece_bounds = _split([text.text for text in texts])
        chunks = self._learn(pieces.values).take(pieces.codes)
        joined = self._joined(pieces, piece_bounds)
        if len(joined):
            chunks, piece_bounds = self._merge(pieces, chunks, piece_bounds, joined)
        lengths = np.diff(self._bounds).take(chunks)
        rows = ranges(self._bounds.take(chunks), lengths)
        orth = Column.of_keys(self._hashes.take(rows), self._tokenizer.vocab.strings.__getitem__)
        documents = [text.document for text in texts]
        bounds = bounds_of(lengths)[piece_bounds]
        return Tokens(lang, documents, bounds, self._spaces.take(rows), {"ORTH": orth})

    def _forget(self) -> None:
        # A bare vocabulary computes no lexical attributes.
        self._tokenizer = bounded(self._model, Vocab(), self._model.rules)
        self._chunks: dict[str, int] = {}
        # Chunk c has the tokens `_bounds[c]` to `_bounds[c + 1]`.
        self._bounds: Ints = np.zeros(1, np.int64)
        self._hashes: Ints = np.empty(0, np.uint64)
        self._spaces: Bools = np.empty(0, bool)

    def _learn(self, chunks: Sequence[str]) -> Ints:
        """Number these distinct chunks, and tokenise those that are new."""
        new = [chunk for chunk in chunks if chunk not in self._chunks]
        # The rare chunks with decomposed accents take a slower way, so they go apart.
        decomposed = [c for c in new if not c.isascii() and not is_normalized("NFC", c)]
        for group in (decomposed, new):
            if rest := [chunk for chunk in group if chunk not in self._chunks]:
                self._add(rest)
        return np.array([self._chunks[chunk] for chunk in chunks], np.int64)

    def _add(self, new: Sequence[str]) -> None:
        padded = [chunk if chunk[-1].isspace() else chunk + " " for chunk in new]
        doc = split_composed(self._tokenizer, _SEPARATOR + _SEPARATOR.join(padded))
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
        known = len(self._chunks)
        self._chunks.update(zip(new, range(known, known + len(new)), strict=True))

    def _joined(self, pieces: Column, bounds: Ints) -> Ints:
        """List the pieces that must be tokenised together with the one before."""
        lefts, rights, table = self._joints
        left = pieces.measure(lambda piece: lefts.get(piece.rstrip(" ")[-1:], 0), np.int16)
        right = pieces.measure(lambda piece: rights.get(piece[0], 0), np.int16)
        joined = np.zeros(len(pieces) + 1, bool)
        joined[1:-1] = table[left[:-1], right[1:]]
        joined[:-1] |= pieces.measure(lambda piece: piece[0].isspace())
        joined[bounds] = False
        return np.flatnonzero(joined)

    def _merge(self, pieces: Column, chunks: Ints, bounds: Ints, joined: Ints) -> tuple[Ints, Ints]:
        runs = run_starts(joined - np.arange(len(joined)))
        firsts, sizes = joined[runs] - 1, np.diff(runs, append=len(joined)) + 1
        parts = pieces[ranges(firsts, sizes)].to_list()
        merged = Column.of("".join(parts[a:b]) for a, b in pairwise(bounds_of(sizes).tolist()))
        chunks[firsts] = self._learn(merged.values)[merged.codes]
        return np.delete(chunks, joined), bounds - np.searchsorted(joined, bounds)


def _split(texts: Sequence[str]) -> tuple[Column, Ints]:
    """Cut texts after each run of ASCII white space. Also return each text's first piece."""
    encoded = [text.encode() for text in texts]
    data, text_bounds = b"".join(encoded), bounds_of([len(text) for text in encoded])
    space = np.frombuffer(data.translate(_IS_SPACE.tobytes()), bool)
    cuts = np.zeros(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=cuts[1:-1])
    cuts[text_bounds] = True
    offsets = np.flatnonzero(cuts)
    pieces = pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data)
    )
    return Column.of_arrow(pieces), np.searchsorted(offsets, text_bounds)


def _joints(plain: Tokenizer, full: Tokenizer) -> tuple[dict[str, int], dict[str, int], Bools]:
    """Tabulate the pairs of characters that meet between two tokens of some special case."""
    pairs = {
        (before.text[-1], after.text[0])
        for rule in full.rules
        for before, after in pairwise(plain(rule))
    }
    lefts = {left: code for code, left in enumerate({left for left, _ in pairs}, 1)}
    rights = {right: code for code, right in enumerate({right for _, right in pairs}, 1)}
    table = np.zeros((len(lefts) + 1, len(rights) + 1), bool)
    for left, right in pairs:
        table[lefts[left], rights[right]] = True
    return lefts, rights, table
