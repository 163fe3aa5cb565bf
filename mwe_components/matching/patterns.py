"""The patterns of typed pairs: the built-in ones, and a user's own."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..errors import MweError

NGRAM = "ngram"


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
