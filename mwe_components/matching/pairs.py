"""Finding typed pairs of lemmas, such as an adjective and its noun."""

from collections.abc import Collection, Iterable

import numpy as np

from ..arrays import Bools, Ints, ranges
from .column import Column
from .matches import Matches
from .ngrams import bigram_starts
from .patterns import Pattern
from .words import Words

# Text without sentence boundaries would otherwise pair everything with everything.
_REACH = 100


def find_pairs(words: Words, patterns: Iterable[Pattern]) -> Matches:
    """Find the patterns' pairs. The label is the pattern, and the expression is the two lemmas."""
    return Matches.concat([_find(words, pattern) for pattern in patterns])


def words_with(words: Words, tags: Collection[str], features: Collection[str] = ()) -> Bools:
    """Tell which positions hold a word with one of these tags and all of these features."""
    strings = words.tokens.strings
    if "POS" not in strings or (features and "MORPH" not in strings):
        return np.zeros(len(words), bool)
    found = strings["POS"].isin(tags)
    if features:
        found &= strings["MORPH"].measure(lambda morph: {*features} <= _features_in(morph))
    return found[words.index] & words.is_word


def _features_in(morph: str) -> set[str]:
    pairs = (feature.partition("=") for feature in morph.split("|"))
    return {f"{name}={value}" for name, _, values in pairs for value in values.split(",")}


def _find(words: Words, pattern: Pattern) -> Matches:
    firsts = words_with(words, pattern.first, pattern.first_features)
    seconds = words_with(words, pattern.second, pattern.second_features)
    if not pattern.needs <= words.tokens.strings.keys():
        members: Ints = np.empty((0, 2), np.int64)
    elif pattern.relations:
        members = _dependents(words, pattern.relations)
    elif pattern.anywhere:
        members = _sentence_mates(words, np.flatnonzero(firsts), np.flatnonzero(seconds))
    else:
        members = np.flatnonzero(bigram_starts(words) & firsts)[:, None] + np.arange(2)
    members = members[firsts[members[:, 0]] & seconds[members[:, 1]]]
    lemmas = words.lemmas.values
    first, second = words.lemmas.codes[members].astype(np.int64).T
    expressions = Column.of_keys(
        first * len(lemmas) + second,
        lambda key: f"{lemmas[key // len(lemmas)]} {lemmas[key % len(lemmas)]}",
    )
    return Matches(words, expressions, Column(np.zeros_like(first), [pattern.name]), members)


def _sentence_mates(words: Words, firsts: Ints, seconds: Ints) -> Ints:
    """Pair each of `firsts` with each of `seconds` in its sentence, on either side."""
    # Spacing the sentences out of each other's reach leaves one condition to search by.
    places = np.arange(len(words)) + _REACH * np.cumsum(~np.roll(words.linked, 1))
    low, high = np.searchsorted(places[seconds], places[firsts] + [[-_REACH], [_REACH + 1]])
    pairs = np.column_stack([np.repeat(firsts, high - low), seconds[ranges(low, high - low)]])
    return pairs[pairs[:, 0] != pairs[:, 1]]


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
    related = labels.measure(lambda label: label in relations or label.split(":")[0] in relations)
    dependents = np.flatnonzero(related[leaders])
    pairs = np.column_stack([tokens.heads[leaders[dependents]], dependents])
    positions = words.position_of(pairs)
    return positions[(words.index.take(positions, mode="clip") == pairs).all(axis=1)]
