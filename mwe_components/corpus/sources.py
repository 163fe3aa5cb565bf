"""From whatever a user passes as input to batches of documents, and from those to shards."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeVar

from spacy.tokens import Doc

from ..annotations import Document
from ..errors import MweError
from ..matching.tokens import Tokens
from ..settings import CorpusSettings
from ..workers import Workers
from .annotator import annotate_texts, is_plain, load_pipeline
from .conllu import Block, read_conllu
from .dates import parse_date
from .files import format_of
from .jsonl import read_jsonl
from .rows import Text
from .store import Corpus, Shard, is_store

Source = Corpus | str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Iterable[Doc]
Item = TypeVar("Item")

READERS: dict[str, Callable[[Path, CorpusSettings], Iterator[Text | Block]]] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".conllu": read_conllu,
    ".conllup": read_conllu,
    ".cupt": read_conllu,
}

# A shard is the unit of work and of memory. With a trained pipeline it is a minute's work at most.
SHARD_CHARACTERS = 8_000_000
PIPELINE_SHARD_CHARACTERS = 500_000
SHARD_DOCUMENTS = 50_000


def read_source(source: Source, settings: CorpusSettings) -> Iterator[Text | Block | Doc | Corpus]:
    """Yield a source's contents in order, each in the form that it comes in."""
    single = isinstance(source, Corpus | Doc | str | os.PathLike)
    entries: Any = [source] if single else source
    for entry in entries:
        if isinstance(entry, Corpus | Doc):
            yield entry
        elif not isinstance(entry, str | os.PathLike):
            raise MweError(f"The input must be files, folders or Docs, not {entry!r:.40}.")
        elif is_store(Path(entry)):
            yield Corpus.open(Path(entry))
        else:
            for path in _files(Path(entry)):
                yield from READERS[format_of(path)](path, settings)


def write_shards(
    source: Source, folder: Path, suffix: str, settings: CorpusSettings, workers: Workers
) -> Corpus:
    """Annotate a source into shards in a folder. A store among the input is used where it is."""
    shards: list[Shard] = []
    for kind, items in groupby(read_source(source, settings), _kind):
        contents: Any = items
        if kind is Corpus:
            shards.extend(shard for corpus in contents for shard in corpus.shards)
            continue
        paths = (folder / f"{number:05}{suffix}" for number in range(len(shards), 10**9))
        if kind is Doc:  # already annotated, and cheaper to copy from than to send to a worker
            batches = _batches(contents, len, SHARD_CHARACTERS // 40)
            shards.extend(map(Shard.write, map(_from_docs, batches), paths))
            continue
        if kind is Text:
            plain = is_plain(load_pipeline(settings.model, settings.lang))
            limit = SHARD_CHARACTERS if plain else PIPELINE_SHARD_CHARACTERS
            contents = _batches(contents, lambda text: len(text.text), limit)
        tasks = zip(contents, paths, strict=False)
        shards.extend(workers.map(partial(_write_shard, settings), tasks, "Annotating shards"))
    corpus = Corpus.of(shards)
    if not corpus.size["words"]:
        raise MweError(f"{_name(source)} holds no words.")
    return corpus


def _files(path: Path) -> list[Path]:
    formats = ", ".join(READERS)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise MweError(f"{path!s:.200}: there is no such file or folder.")
    if not path.is_dir():
        if format_of(path) not in READERS:
            raise MweError(f"{path}: the format is not known. The name should end in {formats}.")
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and format_of(file) in READERS
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise MweError(f"{path}: the folder has no file that ends in {formats}.")
    return files


def _kind(item: object) -> type:
    return Doc if isinstance(item, Doc) else type(item)


def _batches(
    items: Iterable[Item], size: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit or len(batch) == SHARD_DOCUMENTS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _from_docs(docs: list[Doc]) -> Tokens:
    documents = map(Document.of, docs)
    return Tokens.from_docs(docs, [d._replace(date=parse_date(d.date)) for d in documents])


def _write_shard(settings: CorpusSettings, task: tuple[list[Text] | Block, Path]) -> Shard:
    batch, path = task
    nlp = load_pipeline(settings.model, settings.lang)
    if isinstance(batch, Block):
        return Shard.write(batch.parse(nlp.lang or "xx", settings), path)
    return Shard.write(annotate_texts(nlp, batch), path)


def _name(source: Source) -> str:
    entries = source if isinstance(source, list | tuple) else [source]
    paths = [os.fspath(entry) for entry in entries if isinstance(entry, str | os.PathLike)]
    return (
        f"The input ({', '.join(chain(paths[:3], ['...'] * (len(paths) > 3)))})"
        if paths
        else "The input"
    )
