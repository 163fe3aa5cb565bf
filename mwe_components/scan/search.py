"""Deciding which occurrences are traced: those of targets, or marked spans."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..annotations import NGRAMS
from ..corpus.store.corpus import Corpus
from ..corpus.tokenize.annotator import target_tokenizers
from ..errors import MweError
from ..matching.matches import Find, Matches
from ..matching.patterns import known_patterns
from ..matching.targets import TargetFinder
from ..settings import TraceSettings

logger = logging.getLogger(__name__)

_NAMED = 10


@dataclass(frozen=True)
class Search:
    """`finding` is the config under which `mwe_ngrams` finds the same as `find`, if known."""

    find: Find
    finding: Mapping[str, Any]
    targets: Sequence[str] = ()

    @classmethod
    def plan(
        cls,
        corpus: Corpus,
        targets: Sequence[str],
        settings: TraceSettings,
        own_patterns: Mapping[str, Any],
    ) -> "Search":
        """Take the named spans, or else the targets, or else the marked spans."""
        finding = {"lemmas": settings.lemmas, "gap": settings.gap, "pair_patterns": own_patterns}
        finding = {key: value for key, value in finding.items() if value}
        if settings.spans is not None and settings.spans not in corpus.span_keys:
            raise MweError(f"No document has spans under doc.spans[{settings.spans!r}].")
        if settings.spans is not None or not targets:
            return cls(partial(Matches.from_marks, key=settings.spans or NGRAMS), finding)
        finding = {"lemmas": False, **finding}
        finder = TargetFinder.compile(
            targets,
            target_tokenizers(corpus.lang),
            lemmas=settings.lemmas,
            gap=settings.gap,
            patterns=known_patterns(own_patterns),
        )
        for pattern in finder.pairs:
            pattern.check(corpus.annotation)
        return cls(finder, finding, finder.targets)

    def check_found(self, found: Collection[str]) -> list[str]:
        """Warn of the targets that never occur and return them, or stop if none does."""
        missing = [target for target in self.targets if target not in found]
        named = ", ".join(map(repr, missing[:_NAMED]))
        if len(missing) > _NAMED:
            named += f" and {len(missing) - _NAMED:,} more"
        if not found:
            raise MweError(f"No dated document has an occurrence of {named or 'a marked span'}.")
        if missing:
            logger.warning(f"No dated document has an occurrence of {named}.")
        return missing


def needs_scan(corpus: Corpus, targets: Sequence[str], settings: TraceSettings) -> bool:
    """Tell whether nothing was named or marked."""
    return not targets and settings.spans is None and NGRAMS not in corpus.span_keys
