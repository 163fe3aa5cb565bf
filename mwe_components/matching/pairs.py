"""Finding typed pairs of lemmas, such as an adjective and its noun."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from ..errors import MweError
from .column import Column
from .matches import Matches
from .ngrams import bigram_starts
from .words import Words


@dataclass(frozen=True)
class Pattern:
    """Two words, each of some universal parts of speech.

    With `relations` the second depends on the first. Without, it directly follows the first.
    """

    name: str
    first: tuple[str, ...]
    second: tuple[str, ...]
    relations: tuple[str, ...] = ()

    @property
    def needs(self) -> set[str]:
        """The token attributes without which nothing can be found."""
        return {"POS", "DEP"} if self.relations else {"POS"}

    def check(self, annotation: Collection[str]) -> None:
        """Refuse text that lacks what this pattern needs."""
        missing = [name for key, name in _ANNOTATION.items() if key in self.needs - {*annotation}]
        if missing:
            raise MweError(
                f"The pattern {self.name} needs {' and '.join(missing)}, which the text lacks. "
                "Use a trained pipeline such as en_core_web_sm (--model), or annotated CoNLL-U."
            )


_ANNOTATION = {"POS": "part-of-speech tags", "DEP": "a dependency parse"}

# Each relation under its Universal Dependencies name and that of spaCy's English models.
PATTERNS = {
    pattern.name: pattern
    for pattern in [
        Pattern("adj-noun", ("ADJ",), ("NOUN",)),
        Pattern("noun-noun", ("NOUN",), ("NOUN",)),
        Pattern("verb-obj", ("VERB",), ("NOUN",), ("obj", "dobj", "nsubj:pass", "nsubjpass")),
        Pattern("verb-particle", ("VERB",), ("ADP", "ADV", "PART"), ("compound:prt", "prt")),
    ]
}


def pattern_named(name: str) -> Pattern:
    """Look up a built-in pattern."""
    if name not in PATTERNS:
        raise MweError(f"There is no pair pattern {name!r}. Choose from {', '.join(PATTERNS)}.")
    return PATTERNS[name]


def find_pairs(words: Words, patterns: Iterable[Pattern]) -> Matches:
    """Find the patterns' pairs. The label is the pattern, and the expression is the two lemmas."""
    return Matches.concat([_find(words, pattern) for pattern in patterns])


def _find(words: Words, pattern: Pattern) -> Matches:
    if not pattern.needs <= words.tokens.strings.keys():
        members: Ints = np.empty((0, 2), np.int64)
    else:
        members = _dependents(words, pattern.relations) if pattern.relations else _adjacent(words)
        members = members[_has_tag(words, members[:, 0], pattern.first)]
        members = members[_has_tag(words, members[:, 1], pattern.second)]
    lemmas = words.lemmas.values
    first, second = words.lemmas.codes[members].astype(np.int64).T
    expressions = Column.of_keys(
        first * len(lemmas) + second,
        lambda key: f"{lemmas[key // len(lemmas)]} {lemmas[key % len(lemmas)]}",
    )
    return Matches(words, expressions, Column(np.zeros_like(first), [pattern.name]), members)


def _has_tag(words: Words, positions: Ints, tags: Collection[str]) -> Bools:
    return words.tokens.strings["POS"][words.index[positions]].isin(tags) & words.is_word[positions]


def _adjacent(words: Words) -> Ints:
    return np.flatnonzero(bigram_starts(words))[:, None] + np.arange(2)


def _dependents(words: Words, relations: Collection[str]) -> Ints:
    """Pair heads with their dependents. A conjunct shares the head of the first conjunct."""
    tokens = words.tokens
    labels = tokens.strings["DEP"]
    conjunct = labels.isin({"conj"})
    leaders = np.where(conjunct, tokens.heads, np.arange(len(tokens)))
    for _ in range(len(tokens).bit_length()):  # each round halves a chain of conjuncts
        if not conjunct[leaders].any():
            break
        leaders = leaders[leaders]
    dependents = np.flatnonzero(labels.isin(relations)[leaders])
    pairs = np.column_stack([tokens.heads[leaders[dependents]], dependents])
    positions = words.position_of(pairs)
    return positions[(words.index.take(positions, mode="clip") == pairs).all(axis=1)]
