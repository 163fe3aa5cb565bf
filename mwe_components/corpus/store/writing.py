"""From a source to batches of documents, and from those to shards."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...annotations import Document
from ...errors import MweError
from ...matching.tokens import Tokens
from ...parallel.workers import Workers
from ...settings import CorpusSettings
from ..dates.parsing import parse_date
from ..formats.annotated.blocks import Block
from ..formats.annotated.token_lines import blocks_of
from ..formats.rows import Text
from ..inputs import Source
from ..language import DEFAULT
from ..reading import Reading
from ..subcorpus import Subcorpus
from ..tokenize.annotator import annotate_texts, is_plain, load_pipeline
from ..tokenize.batches import PIPELINE_SHARD_CHARACTERS, SHARD_CHARACTERS, Batch, grouped
from .corpus import SCRATCH, Corpus, Shard
from .resuming import Progress

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SHARD_TOKENS = 200_000  # of Docs, which are large


@contextmanager
def as_corpus(source: Source, options: Mapping[str, Any]) -> Iterator[Corpus]:
    """Give a source as a corpus, annotating it into a temporary folder if it is not yet one."""
    reading = Reading.of(source, options)
    try:
        with TemporaryDirectory(prefix="mwe-") as folder:
            yield write_shards(reading, Path(folder), SCRATCH, Workers.of(options))
    except OSError as error:  # from these shards, or from the scratch files of the job itself
        if error.errno not in _NO_ROOM:
            raise
        raise MweError(
            f"{gettempdir()}: {error.strerror}. Set TMPDIR to a folder with more room."
        ) from error


def write_shards(
    reading: Reading, folder: Path, suffix: str, workers: Workers, progress: Progress | None = None
) -> Corpus:
    """Annotate a source into shards in a folder. A store among the input is used where it is."""
    settings = reading.settings
    shards: list[Shard] = []
    for kind, items in groupby(reading, item_type):
        contents: Any = items
        paths = (folder / f"{number:05}{suffix}" for number in range(len(shards), 10**9))
        if kind is Corpus:
            stored = [shard for corpus in contents for shard in corpus.shards]
            shards.extend(_chosen(stored, reading.subcorpus, paths, workers))
            continue
        if kind is Doc:  # already annotated, and cheaper to copy from than to send to a worker
            # Strings are looked up in one vocabulary, and Docs may come with several.
            groups = groupby(contents, lambda doc: id(doc.vocab))
            batches = (b for _, docs in groups for b in grouped(docs, len, _SHARD_TOKENS))
            shards.extend(map(Shard.write, map(partial(_from_docs, settings), batches), paths))
            continue
        if kind is Text:
            plain = settings.lang == DEFAULT and not settings.model  # no need to build it here
            plain = plain or is_plain(load_pipeline(settings.model, settings.lang))
            limit = SHARD_CHARACTERS if plain else PIPELINE_SHARD_CHARACTERS
            contents = map(Batch.of, grouped(contents, lambda text: len(text.text), limit))
        else:
            contents = blocks_of(contents)
        write = partial(_write_shard, settings, progress)
        shards.extend(workers.map(write, zip(contents, paths, strict=False), "Annotating shards"))
    reading.finish()
    stores = reading.stores
    ambiguity = next(filter(None, [reading.dating.ambiguity, *(s.ambiguity for s in stores)]), None)
    model = next(filter(None, [*(store.model for store in stores), settings.model]), None)
    corpus = replace(Corpus.of(shards), inputs=reading.inputs, ambiguity=ambiguity, model=model)
    corpus = replace(corpus, fields=list(reading.fields))
    corpus.free_memory(workers)
    if not corpus.size["words"]:
        listed = ", ".join(reading.paths[:3] + ["..."] * (len(reading.paths) > 3))
        raise MweError(f"The input{f' ({listed})' if listed else ''} holds no words.")
    return corpus


def _chosen(
    stored: list[Shard], subcorpus: Subcorpus | None, paths: Iterator[Path], workers: Workers
) -> list[Shard]:
    """Copy a subcorpus out of a store's shards, without tokenising it again."""
    if subcorpus is None:
        return stored
    first, shards = next(paths), []
    tasks = [(shard, first.with_stem(f".{first.stem}-{n}")) for n, shard in enumerate(stored)]
    for shard, seen in workers.map(partial(_cut_shard, subcorpus.blank()), tasks, "Choosing"):
        subcorpus.add(seen)
        shards += [shard] if shard else []
    return shards


def _cut_shard(subcorpus: Subcorpus, task: tuple[Shard, Path]) -> tuple[Shard | None, Subcorpus]:
    tokens, subcorpus = task[0].load(), subcorpus.blank()
    chosen = np.fromiter(map(subcorpus.admits, tokens.documents), bool)
    return Shard.write(tokens.only(chosen), task[1]) if chosen.any() else None, subcorpus


def item_type(item: object) -> type:
    """Return the type of an item that a `Reading` yields. Subclasses of Doc count as Doc."""
    return Doc if isinstance(item, Doc) else type(item)


def _from_docs(settings: CorpusSettings, batch: Iterable[Doc]) -> Tokens:
    docs = list(batch)
    documents = map(Document.of, docs)
    dated = [each._replace(date=parse_date(each.date, settings.date_format)) for each in documents]
    return Tokens.from_docs(docs, dated)


def _write_shard(
    settings: CorpusSettings, progress: Progress | None, task: tuple[Batch | Block, Path]
) -> Shard:
    batch, path = task

    def write() -> Shard:
        if isinstance(batch, Block):
            return Shard.write(batch.parse(str(settings.lang)), path)
        return Shard.write(
            annotate_texts(load_pipeline(settings.model, settings.lang), batch), path
        )

    return progress.once(batch, path, write) if progress else write()
