"""Deciding what to look for in a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..annotations import PAIRS
from ..corpus.store.corpus import Corpus
from ..errors import MweError
from ..matching.matches import Matches
from ..matching.pairs import find_pairs
from ..matching.patterns import NGRAM, Pattern, pattern_named
from ..matching.words import Words
from ..settings import DiscoverySettings


@dataclass(frozen=True)
class Plan:
    """Whether to count n-grams, and which pairs: those of `patterns`, or spans under `span_key`."""

    ngrams: bool
    known: Mapping[str, Pattern]
    patterns: tuple[Pattern, ...] = ()
    span_key: str | None = None
    span_labels: frozenset[str] = frozenset()  # empty means all

    @classmethod
    def for_corpus(
        cls, corpus: Corpus, known: Mapping[str, Pattern], settings: DiscoverySettings
    ) -> "Plan":
        """Take the patterns that the user named, or else all that the annotation supports."""
        ngrams = NGRAM in settings.patterns or not settings.patterns
        named = list(dict.fromkeys(name for name in settings.patterns if name != NGRAM))
        if settings.patterns and not named:
            return cls(ngrams, known)
        if settings.pair_spans is not None and settings.pair_spans not in corpus.span_keys:
            raise MweError(f"No document has spans under doc.spans[{settings.pair_spans!r}].")
        if (key := settings.pair_spans or PAIRS) in corpus.span_keys:
            return cls(ngrams, known, span_key=key, span_labels=frozenset(named))
        for name in named:
            pattern_named(name, known).check(corpus.annotation)
        supported = [name for name, each in known.items() if each.needs <= corpus.annotation]
        return cls(ngrams, known, tuple(known[name] for name in named or supported))

    def pairs(self, words: Words) -> Matches | None:
        """Find the planned pairs in a batch of documents."""
        if self.span_key is None:
            return find_pairs(words, self.patterns) if self.patterns else None
        spans = Matches.from_marks(words, self.span_key)
        labels = spans.labels.map(lambda label: label or str(self.span_key))
        spans = Matches(words, spans.expressions, labels, spans.members, spans.marked)
        return spans[labels.isin(self.span_labels)] if self.span_labels else spans
