"""Writing a job's files so that a folder never looks more complete than it is."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .. import __version__
from ..corpus.store import Corpus
from ..errors import MweError
from ..settings import Settings

_OURS = "mwe_components"


def provenance(corpus: Corpus, *settings: Settings) -> dict[str, Any]:
    """Record the versions, input counts and settings behind a result."""
    dates = corpus.words_by_date
    span = {"first": min(dates, default=None), "last": max(dates, default=None)}
    return {
        "versions": {_OURS: __version__, **{name: version(name) for name in ("spacy", "numpy")}},
        "corpus": {"lang": corpus.lang, **corpus.size, **span},
        "settings": {name: value for group in settings for name, value in asdict(group).items()},
    }


@contextmanager
def staged(folder: Path, record_name: str, record: Mapping[str, Any]) -> Iterator[Path]:
    """Give a scratch folder whose contents, on success, replace the same job's earlier files.

    The record lists the job's files. It is read when the block ends and written last, so it
    exists only beside a complete set. A file that no record lists is never replaced.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
            yield Path(scratch)
            _replace(folder, Path(scratch), record_name, record)
    except OSError as error:
        raise MweError(f"{folder}: cannot write the results: {error.strerror}.") from error


def _replace(folder: Path, scratch: Path, record_name: str, record: Mapping[str, Any]) -> None:
    names = sorted(path.name for path in scratch.iterdir())
    earlier = _files_in(folder / record_name)
    for name in [*names, record_name]:
        if (folder / name).exists() and name not in earlier:
            raise MweError(f"{folder / name} exists and is not ours. Choose another output folder.")
    text = json.dumps({**record, "files": names}, indent=2, ensure_ascii=False)
    (scratch / record_name).write_text(text + "\n", "utf-8")
    for name in earlier:
        path = folder / name
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for name in [*names, record_name]:
        (scratch / name).rename(folder / name)


def _files_in(record: Path) -> list[str]:
    """List a record and the files that it owns, or nothing if it is not one of ours."""
    try:
        content = json.loads(record.read_text("utf-8"))
        owned = content["files"] if _OURS in content["versions"] else None
        return [record.name, *(path.name for path in record.parent.iterdir() if path.name in owned)]  # type: ignore[operator]
    except (OSError, ValueError, KeyError, TypeError):
        return []
