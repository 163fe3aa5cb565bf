"""Reading and annotating."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..annotations import Document
from ..corpus.files.ownership import PACKAGE, records_in
from ..corpus.formats.annotated.token_lines import Lines, blocks_of
from ..corpus.formats.rows import Text
from ..corpus.inputs import Source
from ..corpus.reading import Reading
from ..corpus.store import shards
from ..corpus.store.corpus import DOCBIN, MANIFEST, Corpus
from ..corpus.store.resuming import Progress, adopt
from ..corpus.store.writing import item_type, write_shards
from ..corpus.tokenize.annotator import blank_pipeline, load_pipeline, make_doc
from ..errors import MweError
from ..output.records import provenance, staged
from ..output.staging import check_replaceable
from ..parallel.workers import Workers
from ..settings import CorpusSettings, gather, shows_settings
from ..settings.keywords import AnnotateOptions, ReadOptions


@shows_settings
def read(
    source: Source, nlp: Language | None = None, **keywords: Unpack[ReadOptions]
) -> Iterator[Doc]:
    """Yield a source's documents as dated Docs, ready for `nlp.pipe`.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.
        nlp: The pipeline that tokenises raw text. By default the one that `model` or `lang` names.

    Returns:
        Docs with `doc._.mwe_id`, `doc._.mwe_date` and `doc._.mwe_meta`. Raw text is only tokenised,
        and other input keeps its annotation.

    Example:
        nlp = spacy.blank("en")
        docs = list(nlp.pipe(mwe.read("corpus/sotu.jsonl", nlp)))
    """
    settings = CorpusSettings.pick(gather(keywords, "read"))
    reading = Reading(
        source, replace(settings, model=None, lang=nlp.lang or "xx") if nlp else settings
    )
    given, lang = nlp, str(reading.settings.lang)
    for kind, group in groupby(reading, item_type):
        items: Any = group
        tokenises = settings.model or kind is Text
        nlp = given or (load_pipeline(settings.model, lang) if tokenises else blank_pipeline(lang))
        if kind is Text:
            yield from (make_doc(nlp, text) for text in items)
        elif kind is Lines:
            for block in blocks_of(items):
                data = shards.encode(block.parse(nlp.lang or "xx"))
                yield from DocBin().from_bytes(data).get_docs(nlp.vocab)
        elif kind is Corpus:
            docs = (doc for corpus in items for doc in corpus.docs(nlp.vocab))
            chosen = reading.subcorpus
            yield from (doc for doc in docs if chosen is None or chosen.admits(Document.of(doc)))
        else:
            yield from items
    reading.finish()


@shows_settings
def annotate(
    source: Source, output: str | PathLike[str], **keywords: Unpack[AnnotateOptions]
) -> Corpus:
    """Tokenise or parse a source once, into a store that every other job can read.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.
        output: The store's folder. What an earlier run made there from the same documents is kept.

    Returns:
        The store, which any job takes as its source.

    Example:
        corpus = mwe.annotate("corpus/sotu.jsonl", "my-store")
    """
    options = gather(keywords, "annotate")
    with writing_store(Reading.of(source, options), Path(output), Workers.of(options)):
        pass
    return Corpus.open(Path(output))


@contextmanager
def writing_store(reading: Reading, output: Path, workers: Workers) -> Iterator[Corpus]:
    """Annotate into a store, or finish doing so. It is put in place when the block ends."""
    if any(Path(path).resolve() == output.resolve() for path in reading.paths):
        raise MweError(f"{output} is an input. Choose another output folder.")
    _reclaim(output)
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
        yield replace(corpus, inputs=[str(output / MANIFEST)])


def _reclaim(store: Path) -> None:
    """Repair a truncated manifest just enough that a new run may replace its shards."""
    path, names = store / MANIFEST, _shard_names(store)
    if not names or not os.path.isfile(path) or MANIFEST in records_in(store):  # noqa: PTH113
        return
    text = json.dumps({"versions": {PACKAGE: ""}, "files": names}, indent=2)
    ours, found = "".join(text.partition(PACKAGE)[:2]), path.read_text("latin-1").rstrip("\0")
    if ours.startswith(found[: len(ours)]):
        path.write_text(text, "utf-8")


def _shard_names(folder: Path) -> list[str]:
    return [path.name for path in folder.glob(f"*{DOCBIN}") if path.stem.isdecimal()]
