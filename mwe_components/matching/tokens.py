"""Many documents' tokens as flat arrays: the form that every finder searches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.attrs import IDS
from spacy.tokens import Doc

from ..annotations import Document
from ..arrays import Bools, Ints, bounds_of, ranges
from ..arrays.arrow import bytes_of, flags, strings_of, with_rows
from .column import Column, LazyColumns
from .lexicon import Kind, describer, lemmatizer, unusable_lemmas

STRING_ATTRIBUTES = ("ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP", "ENT_TYPE")
NUMBER_ATTRIBUTES = ("SENT_START", "HEAD", "ENT_IOB")
ATTRIBUTES = STRING_ATTRIBUTES + NUMBER_ATTRIBUTES


@dataclass(frozen=True, eq=False)
class Types:
    """The `Kind` and the folded form of each distinct token."""

    kinds: Ints
    forms: Column

    @classmethod
    def of(cls, tokens: Sequence[str], lang: str) -> "Types":
        """Describe distinct tokens."""
        written = pa.array(tokens, pa.large_string())
        # Most are words of ASCII letters and digits, which only need lower case. Turkish I differs.
        others = ~flags(pc.ascii_is_alnum(written)) | flags(pc.match_substring(written, "I"))
        described = list(map(describer(lang), written.filter(others).to_pylist()))
        kinds = np.full(len(tokens), Kind.WORD, np.int8)
        kinds[others] = [kind for kind, _ in described]
        forms = with_rows(pc.ascii_lower(written), others, [form for _, form in described])
        return cls(kinds, Column.of_arrow(forms))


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
    known_types: Types | None = None  # as saved with a shard
    # By token: its sentence's id and its range's lines in CoNLL-U, to be written out again.
    source_lines: Mapping[int, str] = field(default_factory=dict)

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
        makers = {key: partial(Column.of_keys, keys, name) for key, keys in hashes.items()}
        return cls(lang, documents, bounds, spaces, LazyColumns(makers), numbers)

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

    def only(self, chosen: Bools) -> "Tokens":
        """Keep some of the documents."""
        sizes = np.diff(self.bounds)
        kept = np.repeat(chosen, sizes)
        places = np.cumsum(kept) - 1
        return Tokens(
            self.lang,
            list(compress(self.documents, chosen)),
            bounds_of(sizes[chosen]),
            self.spaces[kept],
            {name: column[kept].compact() for name, column in self.strings.items()},
            {name: column[kept] for name, column in self.numbers.items()},
            source_lines={int(places[at]): s for at, s in self.source_lines.items() if kept[at]},
        )

    def __len__(self) -> int:
        return len(self.spaces)

    @property
    def orth(self) -> Column:
        """The tokens as written."""
        return self.strings["ORTH"]

    @cached_property
    def types(self) -> Types:
        """A row for each of the values of `orth`."""
        return self.known_types or Types.of(self.orth.values, self.lang)

    @cached_property
    def kinds(self) -> Ints:
        """Each token's `Kind`."""
        return self.types.kinds.take(self.orth.codes)

    @cached_property
    def lemmas(self) -> Column:
        """The annotated lemmas, and the dictionary's for tokens without one."""
        given = self.strings.get("LEMMA")
        if given is None:
            return self.orth.map(lemmatizer(self.lang))
        if unusable_lemmas(self.lang).isdisjoint(given.values):
            return given
        unusable = given.isin(unusable_lemmas(self.lang))
        return given.put(unusable, self.orth[unusable].compact().map(lemmatizer(self.lang)))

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

    @property
    def sent_start(self) -> Ints:
        """The same as spaCy's attribute, which is 1 or −1."""
        return 2 * self.sentence_starts.view(np.int8) - 1

    @cached_property
    def heads(self) -> Ints:
        """The index of each token's head. A root is its own head."""
        return np.arange(len(self)) + self.numbers.get("HEAD", 0)

    @cached_property
    def offsets(self) -> Ints:
        """Where each token starts in the documents' joined text, and lastly where that ends."""
        return bounds_of(self.orth.measure(len, np.int32) + self.spaces)

    def texts(self, starts: Ints, ends: Ints) -> pa.Array:
        """Spell stretches of tokens, each with the space after it."""
        words = pa.array(self.orth.values, pa.large_string())
        spaced = pc.binary_join_element_wise(words, *pa.array([" ", ""], pa.large_string()))
        index = ranges(starts, ends - starts)
        codes = self.orth.codes[index] + len(words) * self.spaces[index]
        data, bounds = bytes_of(pa.concat_arrays([words, spaced]).take(codes))
        return strings_of(data, bounds[bounds_of(ends - starts)])

    @cached_property
    def weights(self) -> Ints:
        """How many times each document counts."""
        return np.array([document.weight for document in self.documents], np.int64)

    def document_of(self, tokens: Ints) -> Ints:
        """Return the document that holds each of these tokens."""
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    def ends_of(self, tokens: Ints) -> Ints:
        """Return where these tokens end in that text, before any space."""
        return self.offsets[tokens + 1] - self.spaces[tokens]

    def token_at(self, offsets: Ints) -> Ints:
        """Return the token that holds each of these characters of that text."""
        return np.searchsorted(self.offsets, offsets, side="right") - 1
