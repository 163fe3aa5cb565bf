"""spaCy's tokenisation, computed once for each distinct stretch of text between white space."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ...arrays import Bools, Ints, bounds_of, ranges, run_starts
from ...arrays.arrow import bytes_of, flags, join_rows, places_in, strings_of
from ...matching.column import Column
from ...matching.spelling import LINE_END_BREAK, TAG
from ...matching.tokens import Tokens
from ...spacy_layouts.tokenizer_rules import special_case_joints
from .batches import Batch
from .outlines import LANGUAGES, named_words, outlines
from .splitting import bounded, split
from .typography import Edit, edits_for

_CHUNKS_REMEMBERED = 1_000_000
# Goes between chunks that are tokenised in one call. No special case contains it.
_SEPARATOR = "\x00 "
# A chunk that matches this needs no edit.
_ORDINARY = r"""^(?:[("“]?[A-Z]?(?:[a-z0-9]+(?:[-'’/][A-Za-z0-9])?)*[)"”]?[.,;:?]?(?:\s+|$))+$"""
_BROKEN = rf"[\pL\pM]{LINE_END_BREAK}$"
_NOTHING = 0  # the number of the empty chunk


class ChunkTokenizer:
    """Gives the same tokens as `splitting.tokenize`, for many texts at once.

    A chunk is a run of other characters with the white space after it. spaCy splits each chunk
    on its own, and then looks for special cases in the whole token sequence. A special case that
    matches across two chunks can hide one within them, so such chunks are kept together. So
    are the parts of a tag, and of a word that a line's end may have broken.

    If the tokenizer `is_stock`, chunks with the same outline are split only once.
    """

    def __init__(self, tokenizer: Tokenizer, *, is_stock: bool = False) -> None:
        self._model, self._lang = tokenizer, tokenizer.vocab.lang or "xx"
        self._joints = special_case_joints(bounded(tokenizer, Vocab(), {}), tokenizer)
        self._named = named_words(tokenizer) if is_stock and self._lang in LANGUAGES else None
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
        orth = Column.of_arrow(self._tokens.take(rows))
        tokens, starts = join_rows(2 * orth.codes + self._spaces[rows], bounds_of(sizes), codes)
        strings = {"ORTH": Column(np.right_shift(tokens, 1, dtype=np.intp), orth.values)}
        return Tokens(lang, batch.documents, starts[bounds], (tokens & 1).astype(bool), strings)

    def _forget(self) -> None:
        # A bare vocabulary computes no lexical attributes.
        self._full, self._quick = (
            bounded(self._model, Vocab(), self._model.rules, ascii=each) for each in (False, True)
        )
        self._chunks = pa.array([""], pa.large_string())
        # Chunk c has the tokens `_bounds[c]` to `_bounds[c + 1]`.
        self._bounds: Ints = np.zeros(2, np.int64)
        self._tokens = pa.array([], pa.large_string())
        self._spaces: Bools = np.empty(0, bool)
        # Each chunk's row and column in the table of joints, and whether it ends in a hyphen.
        self._edges: Ints = np.zeros((3, 1), np.int32)

    def _learn(self, chunks: pa.Array) -> Ints:
        """Number these distinct chunks, and tokenise those that are new."""
        numbers = np.full(len(chunks) + 1, -1)
        places = places_in(self._chunks, chunks)
        numbers[places] = np.arange(len(places))
        new = np.flatnonzero(numbers[:-1] < 0)
        if len(new):
            numbers[new] = len(self._chunks) + np.arange(len(new))
            self._add(chunks.take(new))
        return numbers[:-1]

    def _add(self, new: pa.Array) -> None:
        outlined, kept = (new, True) if self._named is None else outlines(new, self._named)
        coded = outlined.dictionary_encode()
        owners, starts, ends, spaces = self._cut(coded.dictionary)
        counts = np.bincount(owners, minlength=len(coded.dictionary))
        sizes = counts[coded.indices]
        rows = np.argsort(owners, kind="stable")[ranges(bounds_of(counts)[coded.indices], sizes)]
        data, bounds = bytes_of(new)
        starts_character = data >> 6 != 0b10  # in UTF-8
        characters = np.append(np.flatnonzero(starts_character & kept), len(data))
        origins = np.repeat(characters.searchsorted(bounds[:-1]), sizes)
        edges = characters[np.column_stack([origins + starts[rows], origins + ends[rows]]).ravel()]
        self._chunks = pa.concat_arrays([self._chunks, new])
        self._tokens = pa.concat_arrays([self._tokens, strings_of(data, edges)[::2]])
        self._bounds = np.concatenate([self._bounds, self._bounds[-1] + np.cumsum(sizes)])
        self._spaces = np.concatenate([self._spaces, spaces[rows] > 0])

        lefts, rights, _ = self._joints
        last = Column.of_arrow(pc.utf8_slice_codeunits(pc.utf8_rtrim(new, " "), -1))
        first = Column.of_arrow(pc.utf8_slice_codeunits(new, 0, 1))
        own = [
            last.measure(lambda character: lefts.get(character, 0), np.int32),
            first.measure(lambda each: -1 if each.isspace() else rights.get(each, 0), np.int32),
            flags(pc.match_substring_regex(new, _BROKEN)),
        ]
        self._edges = np.hstack([self._edges, own], dtype=np.int32)

    def _cut(self, chunks: pa.Array) -> Ints:
        """Return four rows: each token's chunk, start and end, and whether a space follows it."""
        written = np.array(chunks.to_pylist(), object)
        ascii = ~flags(pc.match_substring_regex(chunks, r"[^\0-\x7f]|&"))  # also once decoded
        # The few chunks that need edits are slower to split, so they are split separately.
        edited = ~flags(pc.match_substring_regex(chunks, _ORDINARY))
        edited[edited] = [bool(self._edits(chunk)) for chunk in written[edited]]
        parts = []
        for group in ascii & ~edited, ascii & edited, ~ascii & ~edited, ~ascii & edited:
            if len(rows := np.flatnonzero(group)):
                tokenizer = self._quick if ascii[rows[0]] else self._full
                owners, *rest = self._cut_together(written[rows], tokenizer, edited[rows[0]])
                parts.append([rows[owners], *rest])
        return np.hstack(parts)

    def _cut_together(self, chunks: np.ndarray, tokenizer: Tokenizer, edited: bool) -> list[Ints]:
        padded = [chunk if chunk[-1].isspace() else chunk + " " for chunk in chunks]
        text = _SEPARATOR + _SEPARATOR.join(padded)
        doc = split(tokenizer, text, self._edits(text) if edited else ())
        spaces, starts, lengths = doc.to_array(["SPACY", "IDX", "LENGTH"]).astype(np.int64).T
        origins = bounds_of([len(_SEPARATOR) + len(chunk) for chunk in padded])
        owners = np.searchsorted(origins, starts, side="right") - 1
        starts = starts - origins[owners] - len(_SEPARATOR)
        ends = starts + lengths
        spaces &= ends < np.fromiter(map(len, chunks), np.int64)[owners]
        return [each[starts >= 0] for each in (owners, starts, ends, spaces)]

    def _edits(self, text: str) -> list[Edit]:
        return list(edits_for(text, self._lang, self._model.rules or ()))

    def _joined(self, chunks: Ints, codes: Ints, bounds: Ints) -> Ints:
        """List the pieces that must be tokenised together with the one before."""
        table, (left, right, broken) = self._joints[2], self._edges[:, chunks]
        places = np.flatnonzero(table.max(axis=0)[right].take(codes))
        places = places[table[left[codes[places - 1]], right[codes[places]]]]
        places = np.union1d(places, np.flatnonzero((broken > 0).take(codes)) + 1)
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
    """List the bytes inside tags."""
    brackets = np.flatnonzero((data | 2) == ord(">"))  # "<" differs in that bit
    paired = (data[brackets[:-1]] == ord("<")) & (data[brackets[1:]] == ord(">"))
    opens, ends = brackets[:-1][paired], brackets[1:][paired] + 1
    stretches = strings_of(data, np.append(np.column_stack([opens, ends]), len(data)))[::2]
    is_tag = flags(pc.match_substring_regex(stretches, f"^(?:{TAG})$"))
    return ranges(opens[is_tag] + 1, (ends - opens - 1)[is_tag])
