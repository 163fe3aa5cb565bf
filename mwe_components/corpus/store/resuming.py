"""Keeping the shards that an earlier run made from the same documents with the same pipeline."""

import hashlib
import io
import json
import os
import pickle
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from ...arrays.arrow import bytes_of
from ...errors import MweError
from ...settings import CorpusSettings
from ..tokenize.annotator import load_pipeline
from ..tokenize.batches import Batch
from .corpus import Shard, read_manifest
from .packing import RULES


@dataclass(frozen=True)
class Progress:
    """The pipeline's fingerprint, and the old store's shards by digest, which may be reused."""

    fingerprint: str
    finished: Mapping[str, Shard]

    @classmethod
    def of(cls, store: Path, settings: CorpusSettings) -> "Progress":
        """Prepare to write a store, which may exist already."""
        finished: Sequence[Shard] = ()
        with suppress(MweError):
            finished = read_manifest(store).shards
        return cls(_fingerprint(settings), {each.digest: each for each in finished if each.digest})

    def once(self, batch: Batch, path: Path, write: Callable[[], Shard]) -> Shard:
        """Reuse this batch's shard from a finished or interrupted run, or else call `write`."""
        digest, note = self._digest(batch), path.with_name(f".{path.stem}.json")
        with suppress(OSError, ValueError, KeyError, TypeError):
            shard = Shard.from_entry(path.parent, json.loads(note.read_text("utf-8")))
            if shard.digest == digest and shard.is_intact():
                return shard
        earlier = self.finished.get(digest)
        if earlier and earlier.is_intact():
            shard = adopt(earlier, path)
        else:
            shard = replace(write(), digest=digest)
        note.write_text(json.dumps(shard.entry()), "utf-8")
        return shard

    def _digest(self, batch: Batch) -> str:
        data = io.BytesIO()
        pickler = pickle.Pickler(data, protocol=5)
        pickler.fast = True  # no memo, so that equal values give equal bytes
        pickler.dump([self.fingerprint, batch.fields, getattr(batch, "layout", None)])
        digest = hashlib.sha256(data.getbuffer())
        for array in bytes_of(batch.texts):
            digest.update(array.data)
        return digest.hexdigest()


def adopt(shard: Shard, path: Path) -> Shard:
    """Copy a shard to another path. Shards are never changed, so a hard link is enough."""
    path.unlink(missing_ok=True)
    try:
        os.link(shard.path, path)
    except OSError:
        shutil.copyfile(shard.path, path)
    return replace(shard, path=path)


def _fingerprint(settings: CorpusSettings) -> str:
    """Hash the versions and the pipeline's files, which may change under the same name."""
    path = load_pipeline(settings.model, settings.lang).path if settings.model else None
    files = sorted(Path(path).rglob("*")) if path else []
    stamps = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
    versions = [RULES, version("spacy"), version("simplemma")]
    return hashlib.sha256(repr((versions, settings.lang, stamps)).encode()).hexdigest()
