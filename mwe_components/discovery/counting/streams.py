"""Streams: each shard's words as arrays of numbers, saved for the passes of counting."""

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
from ...corpus.dates.periods import Periods
from ...corpus.fields import Grouping
from ...corpus.store.corpus import Corpus
from ...frequency.calendar import Calendar, Texts
from ...matching.column import Column
from ...matching.lexicon import stop_words
from ...matching.matches import Matches
from ...matching.ngrams import bigram_starts
from ...matching.pairs import words_with
from ...matching.words import Words
from .groups import Groups, Membership
from .typography import typography

_FLAGS = ("starts", "styled", "capitals", "titled", "attached", "furniture")  # saved as bits


@dataclass(frozen=True, eq=False)
class Stream:
    """One shard's words and pairs, saved under `stem` as numbers in its own vocabulary."""

    stem: Path
    vocabulary: pa.Array
    # By word: its `count`, its uses as a `verb` and as a `definite` verb, and `plain`, which is
    # positive if it is more often in lower case than capitalised in mid-sentence.
    totals: dict[str, Floats]
    lemma_counts: Ints  # in tagged text, three rows: forms, their lemmas, and how often
    length: int
    runs: int  # stretches of words between punctuation
    sizes: Ints  # of the documents, in words
    texts: Texts | None
    weighted: bool
    patterns: Sequence[str]
    groups: tuple[Column, Floats] | None  # each document's group and words

    @classmethod
    def save(
        cls, words: Words, pairs: Matches | None, stem: Path, dated: bool, grouping: Grouping | None
    ) -> "Stream":
        """Save what later passes need. A longer span is a pair of its last word and the rest."""
        starts, tagged = bigram_starts(words), "POS" in words.tokens.strings
        columns = [words.forms, words.lemmas if tagged else Column.of([])]
        saved = {"starts": starts, "bounds": words.bounds, **typography(words, starts)}
        if pairs is not None:
            columns.append(pairs.expressions.map(lambda text: text.rpartition(" ")[0]))
            columns.append(pairs.expressions.map(lambda text: text.rpartition(" ")[2]))
            saved |= {"members": pairs.members[:, [0, -1]], "labels": pairs.labels.codes}
        coded = Column.concat(columns) if tagged or pairs is not None else words.forms
        ends = np.cumsum([len(column) for column in columns])
        forms, lemmas, *parts = np.split(coded.codes, ends[:-1])
        weights, size = words.tokens.weights, len(coded.values)
        vocabulary = pa.array(coded.values, pa.large_string())
        saved |= {"own words": narrowed(forms), "parts": np.array(parts), "weights": weights}
        saved["vocabulary"] = vocabulary
        _write(saved, stem)

        weighted = bool((weights != 1).any())
        weights = words.weights
        totals: dict[str, Any] = {"count": np.bincount(forms, weights, size)}
        styled = np.flatnonzero(saved["styled"])
        against = weights[styled] * (1.0 + starts[styled - 1])
        totals["plain"] = totals["count"] - np.bincount(forms[styled], against, size)
        lemma_counts = np.empty((3, 0), np.int64)
        if tagged:
            for name, features in {"verb": [], "definite": ["Definite=Def"]}.items():
                uses = weights * words_with(words, ["VERB"], features)
                totals[name] = np.bincount(lemmas, uses, size)
            keys, counts = np.unique(forms.astype(np.int64) * size + lemmas, return_counts=True)
            lemma_counts = np.stack([*np.divmod(keys, size), counts])
        groups = None
        if grouping is not None:
            sizes = words.sum_by_document(weights.astype(np.int64)).astype(float)
            groups = grouping.of(words.tokens.documents), sizes
        return cls(
            stem,
            vocabulary,
            totals,
            lemma_counts,
            len(words),
            int((weights * ~starts).sum()),
            np.diff(words.bounds),
            Texts.of(words) if dated else None,
            weighted,
            [] if pairs is None else pairs.labels.values,
            groups,
        )


@dataclass(frozen=True, eq=False)
class StreamFile:
    """What a worker needs to read a stream. `numbers` maps its word numbers to the corpus's."""

    stem: Path
    numbers: Ints
    offset: int  # of its first position in the corpus
    patterns: Sequence[str]
    usually_lower: Bools  # by the stream's own numbers
    periods: Periods | None
    ticks: Ints | None
    members: Membership | None

    def load(self) -> dict[str, Any]:
        """Read the saved arrays, with words numbered across the corpus."""
        with self.stem.with_suffix(".pickle").open("rb") as file:
            saved = pickle.load(file)
        for name in _FLAGS:
            saved[name] = np.unpackbits(saved[name], count=len(saved["own words"])).view(bool)
        return saved | {"words": self.numbers.take(saved["own words"])}


@dataclass(frozen=True, eq=False)
class Streams:
    """A corpus's streams, with its words numbered alphabetically. Trends need the `calendar`."""

    lang: str
    each: Sequence[Stream]
    parts: Sequence[StreamFile]
    vocabulary: pa.Array
    calendar: Calendar | None
    groups: Groups | None

    @classmethod
    def of(cls, streams: Sequence[Stream], corpus: Corpus) -> "Streams":
        """Number the words."""
        coded = pa.concat_arrays([stream.vocabulary for stream in streams]).dictionary_encode()
        order = pc.sort_indices(coded.dictionary).to_numpy()
        numbers = np.argsort(order).astype(np.int32)[coded.indices.to_numpy()]
        plain = np.concatenate([stream.totals["plain"] for stream in streams])
        usually_lower = (np.bincount(numbers, plain) > 0)[numbers]
        texts = [stream.texts for stream in streams if stream.texts is not None]
        calendar = Calendar.of(texts, corpus.words_by_date) if texts else None
        grouped = [stream.groups for stream in streams if stream.groups is not None]
        groups = Groups.of(grouped) if grouped else None
        own = bounds_of([len(stream.vocabulary) for stream in streams]).tolist()
        offsets = bounds_of([stream.length for stream in streams]).tolist()
        parts = [
            StreamFile(
                stream.stem,
                numbers[own[number] : own[number + 1]],
                offsets[number],
                stream.patterns,
                usually_lower[own[number] : own[number + 1]],
                None if calendar is None else calendar.periods,
                None if calendar is None else calendar.ticks[number],
                None if groups is None else groups.shards[number],
            )
            for number, stream in enumerate(streams)
        ]
        return cls(corpus.lang, streams, parts, coded.dictionary.take(order), calendar, groups)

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


def _write(saved: dict[str, Any], stem: Path) -> None:
    with stem.with_suffix(".pickle").open("wb") as file:
        pickle.dump(saved | {name: np.packbits(saved[name]) for name in _FLAGS}, file, protocol=5)


def join_words(vocabulary: pa.Array, words: Ints, glue: str = " ") -> pa.Array:
    """Join each row of word numbers. A span of one word has an empty first part."""
    parts = *map(vocabulary.take, words.T), pa.scalar(glue, pa.large_string())
    return pc.ascii_ltrim(pc.binary_join_element_wise(*parts), " ")
