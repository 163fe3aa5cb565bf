"""Collecting the dated occurrences of expressions from a corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from ..corpus.store import Corpus, Shard
from ..matching.matches import Matches
from ..matching.words import Words
from ..workers import Workers
from .contexts import Contexts


@dataclass(frozen=True, eq=False)
class Occurrences:
    """A concordance line, with its document's `weight`, and a context for each occurrence."""

    lines: pd.DataFrame
    contexts: Contexts

    @classmethod
    def collect(
        cls, corpus: Corpus, find: Callable[[Words], Matches], window: int | None, workers: Workers
    ) -> "Occurrences":
        """Gather what `find` matches in the dated documents."""
        parts = list(workers.map(partial(_collect, find, window), corpus.shards, "Finding targets"))
        lines = pd.concat([part.lines for part in parts], ignore_index=True)
        return cls(lines, Contexts.concat([part.contexts for part in parts]))

    def by_expression(self) -> Iterator["Occurrences"]:
        """Split into one part for each expression, in the order of their first occurrences."""
        for _, lines in self.lines.groupby("expression", sort=False):
            yield Occurrences(lines.reset_index(drop=True), self.contexts[lines.index.to_numpy()])


def _collect(find: Callable[[Words], Matches], window: int | None, shard: Shard) -> Occurrences:
    tokens = shard.load()
    matches = find(Words.of(tokens))
    dated = pd.notna([document.date for document in tokens.documents]) & (tokens.weights > 0)
    matches = matches[dated[matches.documents]]
    lines = matches.lines().assign(weight=tokens.weights[matches.documents])
    return Occurrences(lines, Contexts.around(matches, window))
