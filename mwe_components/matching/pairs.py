"""Finding typed pairs of lemmas, such as an adjective and its noun."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..arrays import Bools, Ints, ranges
from ..errors import MweError
from .column import Column
from .matches import Matches
from .ngrams import bigram_starts
from .words import Words

NGRAM = "ngram"
# Text without sentence boundaries would otherwise pair everything with everything.
_REACH = 100
_ANNOTATION = {
    "POS": "part-of-speech tags",
    "MORPH": "morphological features",
    "DEP": "a dependency parse",
}


@dataclass(frozen=True)
class Pattern:
    """Two words, each of some universal parts of speech, and with all of some features.

    With `relations` the second depends on the first. With `anywhere` they only share a sentence.
    Otherwise the second directly follows the first. Only a whole corpus shows which verbs are
    `transitive`, so that condition is applied in counting.
    """

    name: str
    first: tuple[str, ...]
    second: tuple[str, ...]
    relations: tuple[str, ...] = ()
    first_features: tuple[str, ...] = ()
    second_features: tuple[str, ...] = ()
    anywhere: bool = False
    transitive: bool = False

    @classmethod
    def define(cls, name: str, definition: Any) -> "Pattern":
        """Check a user's definition, which maps this class's fields to their values."""

        def fault(cause: str) -> MweError:
            return MweError(f"The pattern {name}: {cause}.")

        if name in (NGRAM, *PATTERNS):
            raise fault("that name is built in, so choose another")
        if not isinstance(definition, Mapping) or not all(map(definition.get, ["first", "second"])):
            raise fault('it needs parts of speech, such as first = ["ADV"] and second = ["ADJ"]')
        switches = {each.name: each.type is bool for each in fields(cls)[1:]}
        values: dict[str, Any] = {}
        for key, value in definition.items():
            items = tuple(value) if isinstance(value, list | tuple) else (value,)
            if key not in switches:
                raise fault(f"there is no key {key!r}, only {', '.join(switches)}")
            if not (type(value) is bool if switches[key] else {*map(type, items)} <= {str}):
                raise fault(f"{key} must be {'true or false' if switches[key] else 'text'}")
            values[key] = value if switches[key] else items
        pattern = cls(name, **values)
        for tag in pattern.first + pattern.second:
            if tag not in UNIVERSAL_TAGS:
                raise fault(f"{tag!r} is not a universal part of speech, such as NOUN or ADJ")
        for feature in pattern.first_features + pattern.second_features:
            if feature.count("=") != 1:
                raise fault(f"{feature!r} is not one feature, such as Case=Acc")
        if pattern.relations and pattern.anywhere:
            raise fault("it can have relations or anywhere, but not both")
        return pattern

    @property
    def needs(self) -> set[str]:
        """The token attributes without which nothing can be found."""
        features = self.first_features + self.second_features
        uses = {"POS": self.first, "MORPH": features, "DEP": self.relations}
        return {attribute for attribute, used in uses.items() if used}

    def check(self, annotation: Collection[str]) -> None:
        """Refuse text that lacks what this pattern needs."""
        missing = [name for key, name in _ANNOTATION.items() if key in self.needs - {*annotation}]
        if missing:
            raise MweError(
                f"The pattern {self.name} needs {' and '.join(missing)}, which the text lacks. "
                "Use annotated input, or a trained pipeline such as en_core_web_sm (--model, or as "
                "the base of the components)."
            )


# Each relation under its Universal Dependencies name and that of spaCy's English models.
_OBJECTS = ("obj", "dobj", "nsubj:pass", "nsubjpass")
_PARTICLES = ("compound:prt", "compound:preverb", "prt")
PATTERNS = {
    pattern.name: pattern
    for pattern in [
        Pattern("adj-noun", ("ADJ",), ("NOUN",)),
        Pattern("noun-noun", ("NOUN",), ("NOUN",)),
        Pattern("verb-obj", ("VERB",), ("NOUN",), _OBJECTS),
        Pattern(
            "verb-acc",
            ("VERB",),
            ("NOUN",),
            second_features=("Case=Acc",),
            anywhere=True,
            transitive=True,
        ),
        Pattern("verb-particle", ("VERB",), ("ADP", "ADV", "PART"), _PARTICLES),
    ]
}


def known_patterns(definitions: Mapping[str, Any] | None) -> dict[str, Pattern]:
    """Return the built-in patterns and a user's own, by name."""
    return PATTERNS | {name: Pattern.define(name, own) for name, own in (definitions or {}).items()}


def pattern_named(name: str, known: Mapping[str, Pattern]) -> Pattern:
    """Look up a pattern."""
    if name not in known:
        raise MweError(f"There is no pair pattern {name!r}. Choose from {', '.join(known)}.")
    return known[name]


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
