"""The store: DocBin shards, and a manifest that describes them."""

import dataclasses
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from isal import isal_zlib
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...annotations import Document
from ...arrays import Ints
from ...errors import MweError, check_format
from ...matching.lexicon import Kind
from ...matching.matches import Matches
from ...matching.tokens import Tokens
from ...parallel.workers import Workers
from ..dates.periods import Periods
from ..files.ownership import UNFINISHED, checksum, checksum_of, is_plain_name
from . import packing, shards

# Increase this only for a change that an earlier release would misread. It skips unknown keys.
FORMAT = 1
MANIFEST = "manifest.json"
DOCBIN = ".spacy"
# Shards that a job writes for itself and then deletes hold only the packed tokens.
SCRATCH = ".tokens"
_LARGE = 50_000_000  # words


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
    bytes: int | None = None
    crc32: str | None = None
    digest: str | None = None  # of the documents and the pipeline that made it

    @classmethod
    def write(cls, tokens: Tokens, path: Path) -> "Shard":
        """Save a batch of documents, in the format that the suffix names."""
        scratch = path.suffix == SCRATCH
        data = packing.pack(tokens) if scratch else shards.encode_shard(tokens)
        path.unlink(missing_ok=True)  # it may be a link to a finished store's shard
        path.write_bytes(data)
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
            bytes=len(data),
            crc32=None if scratch else checksum_of([data]),
        )

    @classmethod
    def from_entry(cls, folder: Path, entry: Mapping[str, Any]) -> "Shard":
        """Invert `entry`."""
        # A store from someone else must not lead to files outside it.
        if not is_plain_name(entry["file"]) or not entry["file"].endswith(DOCBIN):
            raise ValueError(entry["file"])
        return cls(folder / entry["file"], **{key: entry[key] for key in _SAVED if key in entry})

    def entry(self) -> dict[str, Any]:
        """Describe the shard for a manifest."""
        return {"file": self.path.name, **{key: getattr(self, key) for key in _SAVED}}

    def check_size(self) -> None:
        """Notice a missing or truncated file without reading it."""
        with self._reading():
            if self.bytes not in (self.path.stat().st_size, None):
                raise ValueError(self.bytes)

    def is_intact(self) -> bool:
        """Tell whether the file still has the checksum that it was written with."""
        return self.path.is_file() and checksum(self.path) == self.crc32

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        """Read the shard's documents as Docs."""
        with self._reading():
            scratch = self.path.suffix == SCRATCH
            data = shards.encode(self.load()) if scratch else self.path.read_bytes()
            return DocBin().from_bytes(data).get_docs(vocab)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, KeyError, ValueError, isal_zlib.error) as error:  # type: ignore[misc]
            raise MweError(
                f"{self.path}: the shard is missing or damaged. Run mwe annotate again."
            ) from error

    def places(self, matches: Matches) -> Ints:
        """Give each occurrence its place in the corpus: (document number << 32) + start."""
        return ((self.first_number + matches.documents) << 32) + matches.extent[0] - matches.origins

    def load(self) -> Tokens:
        """Read the shard's arrays. A document without an id gets its number in the corpus."""
        with self._reading():
            data = self.path.read_bytes()
            if self.crc32 is not None and self.crc32 != checksum_of([data]):
                raise ValueError(self.crc32)
            decode = packing.unpack if self.path.suffix == SCRATCH else shards.decode
            tokens = decode(data, self.lang)
        ids, *others = zip(*tokens.documents, strict=True)
        if None not in ids:
            return tokens
        named = [str(n) if name is None else name for n, name in enumerate(ids, self.first_number)]
        return replace(tokens, documents=Document.from_columns(named, *others))


_SAVED = [
    each.name for each in dataclasses.fields(Shard) if each.name not in ("path", "first_number")
]


@dataclass(frozen=True)
class Corpus:
    """Annotated documents on disk. Every job takes one as its source."""

    shards: Sequence[Shard]
    inputs: Sequence[str] = ()  # the files and folders that it was just read from
    ambiguity: str | None = None  # why some dates were cut down to their years
    model: str | None = None  # the pipeline that annotated its raw text
    fields: Sequence[str] = ()  # the names of the documents' other fields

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
        corpus = read_manifest(Path(folder))
        for shard in corpus.shards:
            shard.check_size()
        return corpus

    def manifest(self) -> dict[str, object]:
        """Describe the shards for `open`."""
        entries = [shard.entry() for shard in self.shards]
        about = {"ambiguity": self.ambiguity, "fields": list(self.fields)}
        return {"mwe_store_format": FORMAT, **about, "shards": entries}

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        """Yield the documents as Docs."""
        for shard in self.shards:
            yield from shard.docs(vocab)

    def check_dates(self, period: str | None) -> None:
        """Refuse dates of unknown day and month order, where periods would be under a year."""
        if self.ambiguity is None:
            return
        days = [f"{date}-01-01"[:10] for date in self.words_by_date]
        if Periods.covering(days, period).unit != "Y":
            raise MweError(self.ambiguity)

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
    def is_large(self) -> bool:
        """Whether saving memory is worth some time."""
        return self.size["words"] > _LARGE

    def free_memory(self, workers: Workers) -> None:
        """After a pass over a large corpus, return its memory to the system."""
        if self.is_large:
            workers.release()

    @property
    def size(self) -> dict[str, int]:
        """The numbers of documents, undated documents and words."""
        names = ("documents", "undated", "words")
        return {name: sum(getattr(shard, name) for shard in self.shards) for name in names}


def read_manifest(folder: Path) -> Corpus:
    """Describe a store without looking at its shards."""
    path = folder.absolute() / MANIFEST
    if not path.exists() and (folder / (UNFINISHED + MANIFEST)).exists():
        raise MweError(f"{folder}: the store is unfinished. Run mwe annotate again to resume it.")
    try:
        manifest = json.loads(path.read_text("utf-8"))
        check_format(path, "store", manifest["mwe_store_format"], FORMAT)
        corpus = Corpus.of(Shard.from_entry(path.parent, each) for each in manifest["shards"])
        inputs, model = [str(folder / MANIFEST)], manifest.get("settings", {}).get("model")
        corpus = replace(corpus, inputs=inputs, model=model, fields=manifest.get("fields", ()))
        return replace(corpus, ambiguity=manifest.get("ambiguity"))
    except MweError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise MweError(
            f"{path}: the manifest is missing or damaged. Run mwe annotate again."
        ) from error


def is_store(path: Path) -> bool:
    """Tell a store, even an unfinished or a damaged one, from a folder of input files."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return False
    if not (path / MANIFEST).is_file():
        return (path / (UNFINISHED + MANIFEST)).is_dir()
    first = path / f"{0:05}{DOCBIN}"
    return first.exists() or b'"mwe_store_format"' in (path / MANIFEST).read_bytes()
