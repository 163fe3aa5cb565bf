"""The store: DocBin shards, and a manifest that describes them."""

import json
import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from isal import isal_zlib
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import MweError
from ..matching.lexicon import Kind
from ..matching.tokens import Tokens
from . import shards

FORMAT = 1
MANIFEST = "manifest.json"
DOCBIN = ".spacy"
# Shards that a job writes for itself and then deletes are pickled, which is far quicker.
SCRATCH = ".pickle"


@dataclass(frozen=True)
class Shard:
    """One `.spacy` file, and what can be known of it without opening it."""

    path: Path
    lang: str
    documents: int
    undated: int
    words: int
    annotation: Sequence[str]
    span_keys: Sequence[str]
    words_by_date: dict[str, int]
    first_number: int = 1

    @classmethod
    def write(cls, tokens: Tokens, path: Path) -> "Shard":
        """Save a batch of documents, in the format that the suffix names."""
        if path.suffix == SCRATCH:
            strings = dict(tokens.strings)
            path.write_bytes(pickle.dumps(replace(tokens, strings=strings), protocol=5))
        else:
            path.write_bytes(shards.encode(tokens))
        others = (tokens.kinds != Kind.WORD).nonzero()[0].searchsorted(tokens.bounds)
        before = tokens.bounds - others
        words = (before[1:] - before[:-1]) * tokens.weights
        words_by_date: dict[str, int] = {}
        for document, count in zip(tokens.documents, words.tolist(), strict=True):
            if document.date is not None:
                words_by_date[document.date] = words_by_date.get(document.date, 0) + count
        return cls(
            path,
            tokens.lang,
            len(tokens.documents),
            sum(document.date is None for document in tokens.documents),
            int(words.sum()),
            sorted({*tokens.strings, "LEMMA"}),
            sorted({mark.key for document in tokens.documents for mark in document.marks}),
            words_by_date,
        )

    def load(self) -> Tokens:
        """Read the shard's arrays. A document without an id gets its number in the corpus."""
        try:
            data = self.path.read_bytes()
            scratch = self.path.suffix == SCRATCH
            tokens = pickle.loads(data) if scratch else shards.decode(data, self.lang)
        except (OSError, KeyError, ValueError, isal_zlib.error) as error:  # type: ignore[misc]
            raise MweError(
                f"{self.path}: the shard is missing or damaged. Run mwe annotate again."
            ) from error
        documents = [
            document if document.id is not None else document._replace(id=str(number))
            for number, document in enumerate(tokens.documents, self.first_number)
        ]
        return replace(tokens, documents=documents)


@dataclass(frozen=True)
class Corpus:
    """Annotated documents on disk. Every job takes one as its source."""

    shards: Sequence[Shard]

    @classmethod
    def of(cls, shards: Iterable[Shard]) -> "Corpus":
        """Put shards in sequence."""
        numbered, number = [], 1
        for shard in shards:
            numbered.append(replace(shard, first_number=number))
            number += shard.documents
        languages = sorted({shard.lang for shard in numbered})
        if len(languages) > 1:
            raise MweError(f"The input mixes languages: {', '.join(languages)}.")
        return cls(numbered)

    @classmethod
    def open(cls, folder: str | Path) -> "Corpus":
        """Open a store that `annotate` wrote."""
        path = Path(folder).absolute() / MANIFEST
        try:
            manifest = json.loads(path.read_text("utf-8"))
            version, entries = manifest["mwe_store_format"], manifest["shards"]
            if version <= FORMAT:
                return cls.of(
                    Shard((path.parent / entry.pop("file")).with_suffix(DOCBIN), **entry)
                    for entry in entries
                )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise MweError(f"{path}: the manifest is missing or damaged.") from error
        raise MweError(
            f"{path}: the store has format {version}, and this release reads up to {FORMAT}. "
            "Upgrade mwe-components."
        )

    def manifest(self) -> dict[str, object]:
        """Describe the shards for `open`."""
        entries = [{"file": shard.path.name, **asdict(shard)} for shard in self.shards]
        for entry in entries:
            del entry["path"], entry["first_number"]
        return {"mwe_store_format": FORMAT, "shards": entries}

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        """Yield the documents as Docs."""
        for shard in self.shards:
            yield from DocBin().from_disk(shard.path).get_docs(vocab)

    @property
    def lang(self) -> str:
        """The language code."""
        return self.shards[0].lang

    @property
    def annotation(self) -> set[str]:
        """The token attributes that at least some documents have."""
        return {attribute for shard in self.shards for attribute in shard.annotation}

    @property
    def span_keys(self) -> set[str]:
        """The keys of `doc.spans` under which some document has spans."""
        return {key for shard in self.shards for key in shard.span_keys}

    @property
    def words_by_date(self) -> dict[str, int]:
        """The number of words on each date, in order."""
        totals: dict[str, int] = {}
        for shard in self.shards:
            for date, words in shard.words_by_date.items():
                totals[date] = totals.get(date, 0) + words
        return dict(sorted(totals.items()))

    @property
    def size(self) -> dict[str, int]:
        """The numbers of documents, undated documents and words."""
        names = ("documents", "undated", "words")
        return {name: sum(getattr(shard, name) for shard in self.shards) for name in names}


def is_store(path: Path) -> bool:
    """Tell a store from a folder of input files."""
    return (path / MANIFEST).is_file() and any(path.glob(f"*{DOCBIN}"))
