"""Reading and annotating."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..corpus import shards
from ..corpus.annotator import load_pipeline, make_doc
from ..corpus.conllu import Block
from ..corpus.rows import Text
from ..corpus.sources import Source, read_source, write_shards
from ..corpus.store import DOCBIN, MANIFEST, SCRATCH, Corpus
from ..settings import CorpusSettings, WorkerSettings, gather
from ..workers import Workers
from .output import provenance, staged


def read(source: Source, nlp: Language | None = None, **options: Any) -> Iterator[Doc]:
    """Yield a source's documents as dated Docs, ready for `nlp.pipe`.

    Raw text is only tokenised, by `nlp` or else by the pipeline that the options name. CoNLL-U
    and stores keep their annotation. The options are those of `CorpusSettings`.
    """
    settings = CorpusSettings.pick(gather(options, CorpusSettings))
    nlp = nlp or load_pipeline(settings.model, settings.lang)
    for item in read_source(source, settings):
        if isinstance(item, Text):
            yield make_doc(nlp, item)
        elif isinstance(item, Block):
            data = shards.encode(item.parse(nlp.lang or "xx", settings))
            yield from DocBin().from_bytes(data).get_docs(nlp.vocab)
        elif isinstance(item, Corpus):
            yield from item.docs(nlp.vocab)
        else:
            yield item


def annotate(source: Source, output: str | PathLike[str], **options: Any) -> Corpus:
    """Tokenise or parse a source once, into a store that every other job can read.

    The options are those of `CorpusSettings` and `WorkerSettings`.
    """
    options = gather(options, CorpusSettings, WorkerSettings)
    settings = CorpusSettings.pick(options)
    manifest: dict[str, Any] = {}
    with staged(Path(output), MANIFEST, manifest) as folder:
        folder = folder.absolute()
        corpus = write_shards(source, folder, DOCBIN, settings, workers_for(options))
        paths = [folder / f"{number:05}{DOCBIN}" for number in range(len(corpus.shards))]
        for shard, path in zip(corpus.shards, paths, strict=True):
            if shard.path != path:  # it belongs to a store among the input
                shutil.copyfile(shard.path, path)
        corpus = Corpus([replace(s, path=p) for s, p in zip(corpus.shards, paths, strict=True)])
        manifest.update(provenance(corpus, settings), **corpus.manifest())
    return Corpus.open(Path(output))


@contextmanager
def opened(source: Source, options: Mapping[str, Any]) -> Iterator[Corpus]:
    """Give a source as a corpus, annotating it into a temporary folder if it is not yet one."""
    with TemporaryDirectory(prefix="mwe-") as folder:
        yield write_shards(
            source, Path(folder), SCRATCH, CorpusSettings.pick(options), workers_for(options)
        )


def workers_for(options: Mapping[str, Any]) -> Workers:
    """Return the workers that the options ask for."""
    return Workers(WorkerSettings.pick(options).jobs)
