"""What counting keeps of each shard, and one numbering of the words of them all."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats, Ints, bounds_of, narrowed
from ...arrays.arrow import among
from ...matching.column import Column
from ...matching.lexicon import stop_words
from ...matching.matches import Matches
from ...matching.ngrams import bigram_starts
from ...matching.pairs import words_with
from ...matching.words import Words
from .typography import typography


@dataclass(frozen=True, eq=False)
class Stream:
    """One shard's words and pairs, saved under `stem` as numbers in its own vocabulary."""

    stem: Path
    vocabulary: pa.Array
    totals: dict[str, Floats]  # by word: its `count`, and its uses as a `verb` and a `definite` one
    lemma_counts: Ints  # in tagged text, three rows: forms, their lemmas, and how often
    length: int
    runs: int  # stretches of words between punctuation
    sizes: Ints  # of the documents, in words
    weighted: bool
    patterns: Sequence[str]

    @classmethod
    def save(cls, words: Words, pairs: Matches | None, stem: Path) -> "Stream":
        """Keep what the later passes need. A longer span is its last word and all before it."""
        starts, tagged = bigram_starts(words), "POS" in words.tokens.strings
        columns = [words.forms, words.lemmas if tagged else Column.of([])]
        saved: dict[str, Any] = {"starts": starts, "bounds": words.bounds, **typography(words)}
        if pairs is not None:
            columns.append(pairs.expressions.map(lambda text: text.rpartition(" ")[0]))
            columns.append(pairs.expressions.map(lambda text: text.rpartition(" ")[2]))
            saved |= {"members": pairs.members[:, [0, -1]], "labels": pairs.labels.codes}
        coded = Column.concat(columns) if tagged or pairs is not None else words.forms
        ends = np.cumsum([len(column) for column in columns])
        forms, lemmas, *parts = np.split(coded.codes, ends[:-1])
        weights, size = words.tokens.weights, len(coded.values)
        saved |= {"words": narrowed(forms), "parts": np.array(parts), "weights": weights}
        stem.with_suffix(".pickle").write_bytes(pickle.dumps(saved, protocol=5))

        weighted = bool((weights != 1).any())
        weights = words.weights
        totals: dict[str, Any] = {"count": np.bincount(forms, weights, size)}
        lemma_counts = np.empty((3, 0), np.int64)
        if tagged:
            for name, features in {"verb": [], "definite": ["Definite=Def"]}.items():
                uses = weights * words_with(words, ["VERB"], features)
                totals[name] = np.bincount(lemmas, uses, size)
            keys, counts = np.unique(forms.astype(np.int64) * size + lemmas, return_counts=True)
            lemma_counts = np.stack([*np.divmod(keys, size), counts])
        return cls(
            stem,
            pa.array(coded.values, pa.large_string()),
            totals,
            lemma_counts,
            len(words),
            int((weights * ~starts).sum()),
            np.diff(words.bounds),
            weighted,
            [] if pairs is None else pairs.labels.values,
        )


@dataclass(frozen=True, eq=False)
class StreamFile:
    """What a worker needs to read a stream: `numbers` turns its words into the corpus's."""

    stem: Path
    numbers: Ints
    offset: int  # of its first position in the corpus
    patterns: Sequence[str]

    def load(self) -> dict[str, Any]:
        """Read the saved arrays, with words numbered across the corpus."""
        saved = pickle.loads(self.stem.with_suffix(".pickle").read_bytes())
        return saved | {"words": self.numbers.take(saved["words"])}


@dataclass(frozen=True, eq=False)
class Streams:
    """A corpus's streams, with its words numbered alphabetically."""

    lang: str
    each: Sequence[Stream]
    parts: Sequence[StreamFile]
    vocabulary: pa.Array

    @classmethod
    def of(cls, streams: Sequence[Stream], lang: str) -> "Streams":
        """Number the words."""
        coded = pa.concat_arrays([stream.vocabulary for stream in streams]).dictionary_encode()
        order = pc.sort_indices(coded.dictionary).to_numpy()
        numbers = np.argsort(order).astype(np.int32)[coded.indices.to_numpy()]
        ends = np.cumsum([len(stream.vocabulary) for stream in streams])
        offsets = bounds_of([stream.length for stream in streams]).tolist()
        parts = [
            StreamFile(stream.stem, own, offset, stream.patterns)
            for stream, own, offset in zip(streams, np.split(numbers, ends), offsets, strict=False)
        ]
        return cls(lang, streams, parts, coded.dictionary.take(order))

    def total(self, name: str) -> Ints:
        """Add up one of the streams' totals, by word."""
        total = np.zeros(len(self.vocabulary), np.int64)
        for stream, part in zip(self.each, self.parts, strict=True):
            if name in stream.totals:
                total[part.numbers] += stream.totals[name].astype(np.int64)
        return total

    @cached_property
    def counts(self) -> Ints:
        """How often each word occurs."""
        return self.total("count")

    @cached_property
    def is_function_word(self) -> Bools:
        """Which words are among the language's stop words."""
        return among(self.vocabulary, stop_words(self.lang))


def join_words(vocabulary: pa.Array, words: Ints) -> pa.Array:
    """Join each row of word numbers with spaces. A span of one word has an empty first part."""
    space = pa.scalar(" ", pa.large_string())
    return pc.ascii_ltrim(pc.binary_join_element_wise(*map(vocabulary.take, words.T), space), " ")


def flags_of(saved: dict[str, Any], first: Ints, last: Ints) -> dict[str, Bools]:
    """Tell which occurrences look like names, and which like furniture, given their ends."""
    capitals = saved["capitals"]
    return {
        "capitalised": capitals.take(first) & capitals.take(last),
        "furniture": saved["furniture"].take(first),
    }


def neighbours_of(saved: dict[str, Any], first: Ints, last: Ints, none: int) -> tuple[Ints, Ints]:
    """Return the word before and the word after each occurrence, or `none` at a boundary."""
    words, starts = saved["words"], saved["starts"]
    return (
        np.where(starts[first - 1], words[first - 1], none),
        np.where(starts[last], words.take(last + 1, mode="clip"), none),
    )
