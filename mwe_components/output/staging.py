"""Replacing a folder's results so that it holds the old ones or the new, and never a mixture.

A job writes into `.unfinished-NAME/new`. Renaming that to `ready` commits it. From there on each
step is a rename or a removal that can be repeated, so the next run finishes what a killed one left.
"""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..corpus.files.ownership import UNFINISHED, checksum, owned_names, records_in
from ..errors import MweError

Records = dict[str, dict[str, Any]]


@contextmanager
def replacing(folder: Path, name: str, *, resume: bool = False) -> Iterator[Path]:
    """Give a scratch folder. On success, its records and files replace those of the same jobs.

    With `resume`, what an unfinished run wrote is still there, and is kept if this one fails too.
    """
    work = folder / (UNFINISHED + name)
    new, is_fresh = work / "new", not folder.exists()
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(work / "lock", timeout=0).acquire()
        try:
            with lock:
                _publish(work)
                if not resume:
                    _remove(new)
                new.mkdir(exist_ok=True)
                yield new
                records = records_in(new)
                inputs = [path for each in records.values() for path in each.get("inputs", ())]
                check_replaceable(folder, records, owned_names(records), inputs)
                new.rename(work / "ready")
                _publish(work)
        finally:
            if not (work / "ready").exists() and not (resume and any(new.glob("*"))):
                shutil.rmtree(work, ignore_errors=True)
                if is_fresh:
                    with suppress(OSError):
                        folder.rmdir()
    except Timeout:
        raise MweError(f"{folder}: another run is writing there.") from None
    except OSError as error:
        raise MweError(f"{folder}: cannot write the results: {error.strerror or error}.") from error


def recover(folder: Path) -> None:
    """Finish moving the results of any run that was killed after its commit."""
    for ready in folder.glob(f"{UNFINISHED}*/ready"):
        with suppress(Timeout, OSError):
            with FileLock(ready.parent / "lock", timeout=0):
                _publish(ready.parent)
            shutil.rmtree(ready.parent)


def check_replaceable(
    folder: Path, jobs: Collection[str], names: Collection[str], inputs: Collection[str]
) -> None:
    """Refuse to write these names over an input, or over a file that a user wrote or edited."""
    earlier = _outdated(folder, jobs)
    ours = owned_names(earlier)
    read = {Path(path).resolve(): path for path in inputs}
    for name in sorted({*names, *jobs, *ours}):
        path = folder / name
        if not path.exists() and not path.is_symlink():
            continue
        real = path.resolve()
        if lost := [given for each, given in read.items() if each.is_relative_to(real)]:
            raise MweError(f"{lost[0]} is an input. Choose another output folder.")
        if name not in ours:
            raise MweError(f"{path} exists, and this job did not write it. Choose another folder.")
    for record in earlier.values():
        if "checksums" in record:
            for name, value in checksums(folder, owned_names({"": record}) - {""}).items():
                if record["checksums"].get(name) != value:
                    raise MweError(
                        f"{folder / name} was edited or added since the last run. "
                        "Move or delete it, or choose another output folder."
                    )


def checksums(folder: Path, names: Collection[str]) -> dict[str, str]:
    """Fingerprint these files, and the visible ones in these folders, to notice edits later."""
    paths = (
        path for name in sorted(names) for path in [folder / name, *(folder / name).rglob("*")]
    )
    files = (path for path in paths if path.is_file() and not path.name.startswith("."))
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}


def _outdated(folder: Path, jobs: Collection[str]) -> Records:
    """Find the earlier records of these jobs, and of any that were `made_from` their files."""
    records: Mapping[str, Any] = records_in(folder)
    same = {name: record for name, record in records.items() if name in jobs}
    changing = {*jobs, *owned_names(same)}
    derived = {n: r for n, r in records.items() if changing.intersection(r.get("made_from", ()))}
    return same | derived


def _publish(work: Path) -> None:
    """Move committed results into place: the old records go first, and the new ones come last."""
    folder, ready, old = work.parent, work / "ready", work / "old"
    if not ready.exists():
        return
    records = records_in(ready)
    old.mkdir(exist_ok=True)
    for name in reversed(_outdated(folder, records)):
        (folder / name).rename(old / name)
    for name in owned_names(records_in(old)):
        _remove(folder / name)
    _remove(old)
    for name in sorted(owned_names(records), key=lambda name: (name in records, name)):
        if (ready / name).exists():
            (ready / name).replace(folder / name)
    _remove(ready)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
