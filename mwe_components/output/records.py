"""A job's record: the JSON file that lists its results, and that is written last."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import __version__
from ..corpus.fields import columns_for
from ..corpus.files.ownership import PACKAGE, UNFINISHED, checksum_of, records_in
from ..corpus.store.corpus import MANIFEST, Corpus
from ..errors import MweError
from ..settings import Settings
from .staging import check_replaceable, checksums, recover, replacing

# The files that each job writes, so that a clash is noticed before the work.
RESULTS = {
    "discover": ["candidates.csv", "examples.csv", "trends.csv", "keyness.csv", "reasons.csv"],
    "trace": [
        "verdicts.csv",
        "timeline.csv",
        "occurrences.csv",
        "usages.csv",
        "groups.csv",
        "pipeline",
    ],
    "train": ["accuracy.csv", "pipeline"],
    "report": ["report.html", "results.xlsx", "figures"],
}


def provenance(corpus: Corpus, *settings: Settings) -> dict[str, Any]:
    """Record the versions, inputs, input counts and settings behind a result."""
    dates = corpus.words_by_date
    span = {"first": min(dates, default=None), "last": max(dates, default=None)}
    return {
        "versions": {PACKAGE: __version__, **{name: version(name) for name in ("spacy", "numpy")}},
        "inputs": list(corpus.inputs),
        "corpus": {"lang": corpus.lang, **corpus.size, **span},
        "field_columns": list(columns_for(corpus.fields).values()),
        "settings": {name: value for group in settings for name, value in asdict(group).items()},
    }


@contextmanager
def staged(
    folder: Path, record_name: str, record: Mapping[str, Any], *, resume: bool = False
) -> Iterator[Path]:
    """Give a scratch folder whose contents, on success, replace the same job's earlier files.

    The record lists the job's files. It is read when the block ends and moved in last, so it
    exists only beside a complete set. A file that no record lists, that was edited since, or that
    is among the record's `inputs` is never replaced. If the record has `made_from`, a list of
    names in the folder, its files are removed when one of those is replaced.
    """
    recover(folder)
    with replacing(folder, record_name, resume=resume) as scratch:
        yield scratch
        names = sorted(path.name for path in scratch.iterdir() if not path.name.startswith("."))
        names = [name for name in names if name != record_name]
        content: dict[str, Any] = {"versions": {PACKAGE: __version__}, **record, "files": names}
        if record_name != MANIFEST:  # a rerun may replace a changed shard, which is only damaged
            content["checksums"] = checksums(scratch, names)
        text = json.dumps(content, indent=2, ensure_ascii=False)
        (scratch / record_name).write_text(text + "\n", "utf-8", "backslashreplace")


def amend(folder: Path, record_name: str, name: str, text: str) -> None:
    """Replace one of a job's files, and note in the job's record that this is no user's edit."""
    record = records_in(folder)[record_name]
    record["checksums"][name] = checksum_of([text.encode()])
    for path, content in (name, text), (record_name, json.dumps(record, indent=2) + "\n"):
        draft = (folder / path).with_name(UNFINISHED + Path(path).name + ".new")
        draft.write_bytes(content.encode())
        draft.replace(folder / path)


def read_record(folder: Path, job: str) -> dict[str, Any]:
    """Read the record that a job left beside its files."""
    record = records_in(folder).get(f"{job}.json")
    if record is None:
        raise MweError(f"{folder}: this folder has no results of mwe {job}. Run that first.")
    return record


def check_output(folder: Path, jobs: Collection[str], inputs: Collection[str]) -> None:
    """Refuse, before any work, a folder in which these jobs could not save their results."""
    try:
        nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise MweError(f"{nearest} is not a folder that can be written to.")
        recover(folder)
        names = [name for job in jobs for name in RESULTS[job]]
        check_replaceable(folder, [f"{job}.json" for job in jobs], names, inputs)
    except OSError as error:
        raise MweError(f"{folder!s:.200}: cannot write the results: {error.strerror}.") from error
