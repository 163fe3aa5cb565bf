"""From a source to batches of documents, and from those to shards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from spacy.tokens import Doc

from ..annotations import Document
from ..errors import MweError
from ..matching.tokens import Tokens
from ..settings import CorpusSettings
from ..workers import Workers
from .annotator import annotate_texts, is_plain, load_pipeline
from .dates import parse_date
from .parts import Source
from .reading import Reading
from .resuming import Progress
from .rows import Text
from .store import Corpus, Shard
from .token_lines import Lines, parse_lines

__all__ = ["Source", "kind_of", "line_batches", "write_shards"]

Item = TypeVar("Item")

# A shard is the unit of work and of memory. With a trained pipeline it is a minute's work at most.
SHARD_CHARACTERS = 8_000_000
PIPELINE_SHARD_CHARACTERS = 500_000
SHARD_DOCUMENTS = 50_000


def write_shards(
    reading: Reading, folder: Path, suffix: str, workers: Workers, progress: Progress | None = None
) -> Corpus:
    """Annotate a source into shards in a folder. A store among the input is used where it is."""
    settings = reading.settings
    shards: list[Shard] = []
    for kind, items in groupby(reading, kind_of):
        contents: Any = items
        if kind is Corpus:
            shards.extend(shard for corpus in contents for shard in corpus.shards)
            continue
        paths = (folder / f"{number:05}{suffix}" for number in range(len(shards), 10**9))
        if kind is Doc:  # already annotated, and cheaper to copy from than to send to a worker
            # Strings are looked up in one vocabulary, and Docs may come with several.
            groups = groupby(contents, lambda doc: id(doc.vocab))
            batches = (b for _, docs in groups for b in _batches(docs, len, SHARD_CHARACTERS // 40))
            shards.extend(map(Shard.write, map(partial(_from_docs, settings), batches), paths))
            continue
        if kind is Text:
            plain = is_plain(load_pipeline(settings.model, settings.lang))
            limit = SHARD_CHARACTERS if plain else PIPELINE_SHARD_CHARACTERS
            contents = _batches(contents, lambda text: len(text.text), limit)
        else:
            contents = line_batches(contents)
        write = partial(_write_shard, settings, progress)
        shards.extend(workers.map(write, zip(contents, paths, strict=False), "Annotating shards"))
    stores = [part for part in reading.parts if isinstance(part, Corpus)]
    ambiguity = next(filter(None, [reading.dating.ambiguity, *(s.ambiguity for s in stores)]), None)
    model = next(filter(None, [*(store.model for store in stores), settings.model]), None)
    corpus = replace(Corpus.of(shards), inputs=reading.inputs, ambiguity=ambiguity, model=model)
    if corpus.is_large:
        workers.release()
    if not corpus.size["words"]:
        listed = ", ".join(reading.paths[:3] + ["..."] * (len(reading.paths) > 3))
        raise MweError(f"The input{f' ({listed})' if listed else ''} holds no words.")
    return corpus


def kind_of(item: object) -> type:
    """Tell apart the things that a `Reading` yields."""
    return Doc if isinstance(item, Doc) else type(item)


def line_batches(documents: Iterable[Lines]) -> Iterator[list[Lines]]:
    """Group annotated documents that can be parsed together."""
    for _, alike in groupby(documents, lambda lines: lines.layout):
        yield from _batches(alike, lambda lines: len(lines.text), 2 * SHARD_CHARACTERS)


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


def _from_docs(settings: CorpusSettings, docs: list[Doc]) -> Tokens:
    documents = map(Document.of, docs)
    dated = [each._replace(date=parse_date(each.date, settings.date_format)) for each in documents]
    return Tokens.from_docs(docs, dated)


def _write_shard(
    settings: CorpusSettings, progress: Progress | None, task: tuple[list[Any], Path]
) -> Shard:
    batch, path = task

    def write() -> Shard:
        nlp = load_pipeline(settings.model, settings.lang)
        if isinstance(batch[0], Lines):
            return Shard.write(parse_lines(batch, nlp.lang or "xx"), path)
        return Shard.write(annotate_texts(nlp, batch), path)

    return progress.once(batch, path, write) if progress else write()
