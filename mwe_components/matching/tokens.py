"""Many documents' tokens as flat arrays: the form that every finder searches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
from spacy.attrs import IDS
from spacy.tokens import Doc

from ..annotations import Document
from ..arrays import Bools, Ints, bounds_of
from .column import Column
from .lexicon import Kind, is_unusable, kind_of, lemmatizer

STRING_ATTRIBUTES = ("ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP", "ENT_TYPE")
NUMBER_ATTRIBUTES = ("SENT_START", "HEAD", "ENT_IOB")
ATTRIBUTES = STRING_ATTRIBUTES + NUMBER_ATTRIBUTES


@dataclass(frozen=True, eq=False)
class Tokens:
    """Document d holds tokens `bounds[d]` to `bounds[d + 1]`.

    `strings` and `numbers` hold the annotation that exists, under spaCy's attribute names and in
    its conventions. Sentences and lemmas are filled in by rule wherever they are missing.
    """

    lang: str
    documents: Sequence[Document]
    bounds: Ints
    spaces: Bools
    strings: Mapping[str, Column]
    numbers: Mapping[str, Ints] = field(default_factory=dict)

    @classmethod
    def from_array(
        cls,
        lang: str,
        documents: Sequence[Document],
        bounds: Ints,
        spaces: Bools,
        attributes: Mapping[str, Ints],
        name: Callable[[int], str],
    ) -> "Tokens":
        """Wrap the columns of `Doc.to_array`. `name` gives the string behind a hash."""
        hashes = {key: attributes[key] for key in STRING_ATTRIBUTES if key in attributes}
        numbers = {key: attributes[key].view(np.int64) for key in attributes.keys() - hashes}
        return cls(lang, documents, bounds, spaces, _Decoded(hashes, name), numbers)

    @classmethod
    def from_docs(
        cls,
        docs: Sequence[Doc],
        documents: Sequence[Document] | None = None,
        attributes: Sequence[str] = ATTRIBUTES,
    ) -> "Tokens":
        """Copy these attributes out of Docs that share a vocabulary."""
        wanted = [IDS[name] for name in ("SPACY", *attributes)]
        spaces, *columns = np.concatenate([doc.to_array(wanted) for doc in docs]).T
        present = {
            key: column
            for key, column in zip(attributes, columns, strict=True)
            if key == "ORTH" or column.any()
        }
        return cls.from_array(
            docs[0].lang_ or "xx",
            [Document.of(doc) for doc in docs] if documents is None else documents,
            bounds_of([len(doc) for doc in docs]),
            spaces.astype(bool),
            present,
            docs[0].vocab.strings.__getitem__,
        )

    def __len__(self) -> int:
        return len(self.spaces)

    @property
    def orth(self) -> Column:
        """The tokens as written."""
        return self.strings["ORTH"]

    @cached_property
    def kinds(self) -> Ints:
        """Each token's `Kind`."""
        return self.orth.measure(kind_of, np.int8)

    @cached_property
    def lemmas(self) -> Column:
        """The annotated lemmas, and the dictionary's for tokens without one."""
        given = self.strings.get("LEMMA")
        if given is None:
            return self.orth.map(lemmatizer(self.lang))
        unusable = given.isin({lemma for lemma in given.values if is_unusable(lemma, self.lang)})
        if not unusable.any():
            return given
        rows = np.arange(len(self))
        rows[unusable] = len(self) + np.arange(unusable.sum())
        return Column.concat([given, self.orth[unusable].compact().map(lemmatizer(self.lang))])[
            rows
        ]

    @cached_property
    def sentence_starts(self) -> Bools:
        """The annotated sentence starts, and those of spaCy's sentencizer where none are set."""
        given = self.numbers.get("SENT_START")
        if given is not None and given.all():
            starts = given == 1
        else:
            starts = np.zeros(len(self) + 1, bool)
            # A sentence starts at the first token after an end that is not itself punctuation.
            punctuation = np.flatnonzero(self.kinds >= Kind.PUNCTUATION)
            last = np.diff(punctuation, append=len(self) + 1) > 1
            ends = punctuation[self.kinds[punctuation] == Kind.SENTENCE_END]
            following = punctuation[last][np.searchsorted(punctuation[last], ends)] + 1
            starts[following[following < self.bounds[self.document_of(ends) + 1]]] = True
            starts = starts[:-1] if given is None else np.where(given == 0, starts[:-1], given == 1)
        starts[self.bounds[self.bounds < len(self)]] = True
        return starts

    @cached_property
    def heads(self) -> Ints:
        """The index of each token's head. A root is its own head."""
        return np.arange(len(self)) + self.numbers.get("HEAD", 0)

    @cached_property
    def offsets(self) -> Ints:
        """Where each token starts in `text`, and lastly where the text ends."""
        return bounds_of(self.orth.measure(len, np.int32) + self.spaces)

    @cached_property
    def text(self) -> str:
        """The documents' untouched texts, end to end."""
        spellings = [word + space for word in self.orth.values for space in ("", " ")]
        pieces = pa.array(spellings, pa.large_string()).take(2 * self.orth.codes + self.spaces)
        _, offsets, data = pieces.buffers()
        return str(memoryview(data)[: np.frombuffer(offsets, np.int64)[len(self)]], "utf-8")

    @cached_property
    def weights(self) -> Ints:
        """How many times each document counts."""
        return np.array([document.weight for document in self.documents], np.int64)

    def document_of(self, tokens: Ints) -> Ints:
        """Return the document that holds each of these tokens."""
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    def ends_of(self, tokens: Ints) -> Ints:
        """Return where these tokens end in `text`, before any space."""
        return self.offsets[tokens + 1] - self.spaces[tokens]

    def token_at(self, offsets: Ints) -> Ints:
        """Return the token that holds each of these characters of `text`."""
        return np.searchsorted(self.offsets, offsets, side="right") - 1


class _Decoded(Mapping[str, Column]):
    """Hash columns that are decoded on first use, since most passes need only one or two."""

    def __init__(self, hashes: Mapping[str, Ints], name: Callable[[int], str]) -> None:
        self._hashes = hashes
        self._name = name
        self._columns: dict[str, Column] = {}

    def __getitem__(self, key: str) -> Column:
        if key not in self._columns:
            self._columns[key] = Column.of_keys(self._hashes[key], self._name)
        return self._columns[key]

    def __contains__(self, key: object) -> bool:
        return key in self._hashes

    def __iter__(self) -> Iterator[str]:
        return iter(self._hashes)

    def __len__(self) -> int:
        return len(self._hashes)
