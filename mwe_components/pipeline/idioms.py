"""The `mwe_idioms` component."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from spacy.training import Example

from ..arrays import Floats
from ..errors import MweError
from ..matching.column import Column
from ..matching.matches import Matches
from ..matching.words import Words
from ..settings import TraceSettings
from ..usage.context.contexts import Contexts
from ..usage.context.encoder.features import idiomatic_probabilities
from ..usage.context.models import Method
from .component import Spans
from .labeller import Labeller


class IdiomLabeller(Labeller):
    """Labels each span under `source_key` as literal or idiomatic, whatever its expression."""

    labels = ("literal", "idiomatic")

    def __init__(self, name: str, lang: str | None, *, encoder: str | None, **keys: Any) -> None:
        super().__init__(name, **keys)
        self._encoder = encoder
        self._check(lang)

    @property
    def attributes(self) -> Sequence[str]:
        """The token attributes that `find` reads."""
        return "ORTH", "SENT_START"

    def find(self, words: Words, spans: Spans) -> tuple[Matches, Floats]:
        """Label the occurrences."""
        self._check(words.tokens.lang)  # it may have been sourced into another pipeline
        found = spans(self.source_key)
        chances: Floats = np.empty(0)
        if len(found):
            contexts = Contexts.around(found, self._method.window)
            chances = idiomatic_probabilities(contexts, self._method.settings)
        labels = Column((chances > 0.5).astype(int), self.labels)
        return replace(found, labels=labels), np.maximum(chances, 1 - chances)

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Score against the references' spans."""
        return self.scores_for(examples, "mwe_idioms")

    @cached_property
    def _method(self) -> Method:
        """The encoder, which is fetched when there is first something to label."""
        return Method.named(TraceSettings(encoder=self._encoder)).prepared("en")

    def _check(self, lang: str | None) -> None:
        if lang != "en":
            raise MweError(
                f"{self.name} knows only English, not {lang}. For another language, give mwe train "
                "a few examples of each usage."
            )
