"""The `mwe_pairs` component."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..matching.matches import Matches
from ..matching.pairs import find_pairs
from ..matching.patterns import PATTERNS, known_patterns, pattern_named
from ..matching.words import Words
from .component import Component, Spans


class PairFinder(Component):
    """Marks the pairs of the named patterns, or else of all that the annotation supports."""

    def __init__(
        self,
        name: str,
        *,
        patterns: Sequence[str],
        pair_patterns: Mapping[str, Any],
        window: int | str,
        spans_key: str,
    ) -> None:
        super().__init__(name, window=window, spans_key=spans_key)
        self._known = known_patterns(pair_patterns)
        self._patterns = [
            pattern_named(pattern, self._known) for pattern in dict.fromkeys(patterns)
        ]

    @property
    def attributes(self) -> Sequence[str]:
        """The token attributes that `find` reads."""
        return "ORTH", "SENT_START", "LEMMA", "POS", "MORPH", "DEP", "HEAD"

    def find(self, words: Words, spans: Spans) -> tuple[Matches, None]:
        """Find the pairs."""
        if len(words):
            # Unless patterns are named, it is enough that the least demanding one can be found.
            for pattern in self._patterns or [PATTERNS["adj-noun"]]:
                pattern.check(words.tokens.strings)
        return find_pairs(words, self._patterns or self._known.values()), None
