"""The whole job."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from ..corpus.sources import Source
from ..corpus.store import Corpus, is_store
from ..settings import GROUPS, gather
from .corpus import annotate
from .discovery import Discovery, discover
from .usage import Trace, trace


def run(source: Source, output: str | PathLike[str], **options: Any) -> tuple[Discovery, Trace]:
    """Annotate into `output/store`, discover and trace, and save the results in `output`.

    The options are those of `annotate`, `discover` and `trace`.
    """
    options = gather(options, *GROUPS)
    reading, workers, ranking, tracing = (asdict(group.pick(options)) for group in GROUPS)
    if not _is_annotated(source):
        source = annotate(source, Path(output, "store"), **reading, **workers)
    discovery = discover(source, **reading, **workers, **ranking)
    discovery.save(output)
    traced = trace(source, **reading, **workers, **tracing)
    traced.save(output)
    return discovery, traced


def _is_annotated(source: Source) -> bool:
    entries = source if isinstance(source, list | tuple) else [source]
    return all(
        isinstance(entry, Corpus) or (isinstance(entry, str | PathLike) and is_store(Path(entry)))
        for entry in entries
    )
