"""Reading and annotating."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..corpus.formats.rows import Text
from ..corpus.formats.token_lines import Lines, blocks_of
from ..corpus.inputs import Source
from ..corpus.reading import Reading
from ..corpus.store import shards
from ..corpus.store.corpus import DOCBIN, MANIFEST, Corpus
from ..corpus.store.resuming import Progress, adopt
from ..corpus.store.writing import item_type, write_shards
from ..corpus.tokenize.annotator import load_pipeline, make_doc
from ..errors import MweError
from ..output.records import provenance, staged
from ..output.staging import check_replaceable
from ..parallel.workers import Workers
from ..settings import CorpusSettings, WorkerSettings, gather


def read(source: Source, nlp: Language | None = None, **options: Any) -> Iterator[Doc]:
    """Yield a source's documents as dated Docs, ready for `nlp.pipe`.

    Raw text is only tokenised, by `nlp` or else by the pipeline that the options name. Other
    input keeps its annotation. The options are those of `CorpusSettings`.
    """
    settings = CorpusSettings.pick(gather(options, CorpusSettings))
    nlp = nlp or load_pipeline(settings.model, settings.lang)
    for kind, group in groupby(Reading(source, settings), item_type):
        items: Any = group
        if kind is Text:
            yield from (make_doc(nlp, text) for text in items)
        elif kind is Lines:
            for block in blocks_of(items):
                data = shards.encode(block.parse(nlp.lang or "xx"))
                yield from DocBin().from_bytes(data).get_docs(nlp.vocab)
        elif kind is Corpus:
            yield from (doc for corpus in items for doc in corpus.docs(nlp.vocab))
        else:
            yield from items


def annotate(source: Source, output: str | PathLike[str], **options: Any) -> Corpus:
    """Tokenise or parse a source once, into a store that every other job can read.

    Shards that an earlier run made there from the same documents are kept. The options are those
    of `CorpusSettings` and `WorkerSettings`.
    """
    options = gather(options, CorpusSettings, WorkerSettings)
    return write_store(Reading.of(source, options), Path(output), Workers.of(options))


def write_store(reading: Reading, output: Path, workers: Workers) -> Corpus:
    """Annotate into a store, or finish doing so."""
    if any(Path(path).resolve() == output.resolve() for path in reading.paths):
        raise MweError(f"{output} is an input. Choose another output folder.")
    manifest: dict[str, Any] = {}
    with staged(output, MANIFEST, manifest, resume=True) as folder:
        folder = folder.absolute()
        check_replaceable(output, [MANIFEST], _shard_names(output), reading.inputs)
        progress = Progress.of(output, reading.settings)
        corpus = write_shards(reading, folder, DOCBIN, workers, progress)
        paths = [folder / f"{number:05}{DOCBIN}" for number in range(len(corpus.shards))]
        placed = [
            shard if shard.path == path else adopt(shard, path)  # from a store among the input
            for shard, path in zip(corpus.shards, paths, strict=True)
        ]
        for leftover in set(folder.glob(f"*{DOCBIN}")).difference(paths):
            leftover.unlink()
        corpus = replace(corpus, shards=placed)
        manifest.update(provenance(corpus, reading.settings), **corpus.manifest())
    return Corpus.open(output)


def _shard_names(folder: Path) -> list[str]:
    return [path.name for path in folder.glob(f"*{DOCBIN}") if path.stem.isdecimal()]
