"""What the components share: running array code over batches of Docs, and setting spans."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import srsly
from spacy.tokens import Doc

from ..annotations import Document, add_spans
from ..arrays import Floats
from ..matching.matches import Matches
from ..matching.words import Words
from ..settings import window_size

# The spans that a batch already has under a key.
Spans = Callable[[str], Matches]

_BATCH_TOKENS = 100_000


class Component(ABC):
    """Adds spans to `doc.spans[spans_key]`. Its state is a few named files."""

    def __init__(self, name: str, *, window: int | str, spans_key: str) -> None:
        self.name = name
        self.window = window_size(window)
        self.spans_key = spans_key

    @property
    @abstractmethod
    def attributes(self) -> Sequence[str]:
        """The token attributes that `find` reads."""

    @abstractmethod
    def find(self, words: Words, spans: Spans) -> tuple[Matches, Floats | None]:
        """Return occurrences in text order, and their probabilities if they have any."""

    def annotate(self, docs: Sequence[Doc], documents: Sequence[Document] | None = None) -> None:
        """Set the spans of a batch of Docs."""
        words = Words.of_docs(docs, self.attributes, documents)
        matches, probabilities = self.find(words, partial(Matches.from_marks, words))
        origins = words.tokens.bounds[matches.documents]
        found = zip(
            (words.index[matches.first] - origins).tolist(),
            (words.index[matches.last] + 1 - origins).tolist(),
            matches.marks(self.spans_key, self.window, probabilities),
            strict=True,
        )
        counts = np.bincount(matches.documents, minlength=len(docs))
        for doc, count in zip(docs, counts.tolist(), strict=True):
            add_spans(doc, self.spans_key, islice(found, count))

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc."""
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate Docs in batches, which is much quicker for short ones."""
        batch, size = [], 0
        for doc in stream:
            batch.append(doc)
            size += len(doc)
            if len(batch) >= batch_size or size >= _BATCH_TOKENS:
                self.annotate(batch)
                yield from batch
                batch, size = [], 0
        if batch:
            self.annotate(batch)
            yield from batch

    def to_files(self) -> dict[str, bytes]:
        """Return the state that the config does not hold."""
        return {}

    def from_files(self, files: Mapping[str, bytes], place: object) -> None:  # noqa: B027
        """Invert `to_files`."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the state."""
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load serialised state."""
        self.from_files(srsly.msgpack_loads(data), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the state in a folder."""
        for name, data in self.to_files().items():
            Path(path).mkdir(parents=True, exist_ok=True)
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the state from a folder."""
        self.from_files({file.name: file.read_bytes() for file in Path(path).glob("*.*")}, path)
        return self
