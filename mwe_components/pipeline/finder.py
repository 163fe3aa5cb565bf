"""What the components share: running an array finder over Docs, and setting its spans."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from spacy.tokens import Doc

from ..annotations import Document, set_spans
from ..matching.matches import Matches
from ..matching.tokens import Tokens
from ..matching.words import Words
from ..settings import window_size

_BATCH_TOKENS = 100_000


class Finder(ABC):
    """A component that puts what `find` returns in `doc.spans[spans_key]`."""

    attributes: Sequence[str]  # the token attributes that `find` reads

    def __init__(self, name: str, *, window: int | str, spans_key: str) -> None:
        self.name = name
        self.window = window_size(window)
        self.spans_key = spans_key

    @abstractmethod
    def find(self, words: Words) -> Matches:
        """Find occurrences in a batch of documents, in text order."""

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc."""
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate Docs in batches, which is much quicker for short ones."""
        batch, size = [], 0
        for doc in stream:
            batch.append(doc)
            size += len(doc)
            if len(batch) >= batch_size or size >= _BATCH_TOKENS:
                yield from self._annotate(batch)
                batch, size = [], 0
        if batch:
            yield from self._annotate(batch)

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        tokens = Tokens.from_docs(docs, [Document()] * len(docs), self.attributes)
        matches = self.find(Words.of(tokens))
        index, origins = matches.words.index, tokens.bounds[matches.documents]
        found = zip(
            (index[matches.first] - origins).tolist(),
            (index[matches.last] + 1 - origins).tolist(),
            matches.marks(self.spans_key, self.window),
            strict=True,
        )
        counts = np.bincount(matches.documents, minlength=len(docs))
        for doc, count in zip(docs, counts.tolist(), strict=True):
            set_spans(doc, self.spans_key, islice(found, count))
        return docs
