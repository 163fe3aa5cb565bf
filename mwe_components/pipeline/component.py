"""The base of the components, which runs array code over batches of Docs and sets spans."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import srsly
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.util import raise_error

from ..annotations import WINDOW, Document, add_spans
from ..arrays import Floats, Ints
from ..corpus.tokenize.batches import grouped
from ..matching.matches import Matches
from ..matching.words import Words
from ..settings import window_size

# The spans that a batch already has under a key.
Spans = Callable[[str], Matches]

_BATCH_TOKENS = 1_000_000


class Component(ABC):
    """Adds spans to `doc.spans[spans_key]`. Its state is a few named files."""

    def __init__(self, name: str, *, window: int | str, spans_key: str) -> None:
        self.name = name
        self.window = window_size(window)
        self.spans_key = spans_key
        self._on_error: Callable[..., None] = raise_error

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
        spans = _span_table(matches, self.spans_key, docs[0].vocab.strings)
        # Most spans need no details: their members are their tokens, and their window the default.
        plain = matches.is_solid & (self.window == WINDOW and probabilities is None)
        detailed = matches[~plain]
        marks = detailed.marks(self.spans_key, self.window, probabilities) if len(detailed) else []
        cuts = [
            each.documents.searchsorted(np.arange(len(docs) + 1)) for each in (matches, detailed)
        ]
        for doc, (a, b), (c, d) in zip(
            docs, *(pairwise(each.tolist()) for each in cuts), strict=True
        ):
            add_spans(doc, self.spans_key, spans[a:b].tolist(), marks[c:d])

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc."""
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate Docs in batches, which is much quicker for short ones."""
        for batch in map(list, grouped(stream, len, _BATCH_TOKENS, batch_size)):
            try:
                self.annotate(batch)
            except Exception as error:
                self._on_error(self.name, self, batch, error)
            else:
                yield from batch

    def set_error_handler(self, handler: Callable[..., None]) -> None:
        """Take the function that `nlp.set_error_handler` names, for a batch that fails."""
        self._on_error = handler

    def get_error_handler(self) -> Callable[..., None]:
        """Return that function. The default raises the error."""
        return self._on_error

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


def _span_table(matches: Matches, key: str, strings: StringStore) -> Ints:
    """Lay occurrences out as rows for `add_spans`."""
    tokens, index = matches.words.tokens, matches.words.index
    first, last = index[matches.first], index[matches.last]
    table = np.empty((5, len(matches)), np.uint64)
    table[0] = strings.add(key)
    table[1] = matches.expressions.compact().measure(strings.add, np.uint64)
    table[2] = matches.labels.compact().measure(strings.add, np.uint64)
    table[3:] = np.stack([first, last + 1]) - tokens.bounds[matches.documents]
    return table.T
