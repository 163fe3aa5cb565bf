"""Zip archives as folders: the path `texts.zip/1990.txt` names a member."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from ...errors import MweError


def is_archive(path: Path) -> bool:
    """Tell whether a path is a zip file."""
    return path.suffix.lower() == ".zip" and path.is_file()


def members_of(archive: Path) -> list[Path]:
    """List the files in an archive, in the order of their names."""
    return sorted(_opened(archive)[1], key=lambda path: path.parts)


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, or a member of an archive."""
    archive = next(filter(is_archive, path.parents), None) if ".zip" in str(path).lower() else None
    if archive is None:
        with path.open("rb") as file:
            yield file
        return
    opened, members = _opened(archive)
    if members[path].flag_bits & 1:
        raise MweError(f"{archive}: the archive has a password. Unpack it, and name the folder.")
    try:
        with opened.open(members[path]) as member:
            yield member
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise _unreadable(path, error) from error


def _opened(archive: Path) -> tuple[zipfile.ZipFile, dict[Path, zipfile.ZipInfo]]:
    status = archive.stat()
    return _index(archive, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(1)  # else each of a hundred thousand members would read the list of them all
def _index(archive: Path, version: object) -> tuple[zipfile.ZipFile, dict[Path, zipfile.ZipInfo]]:
    try:
        opened = zipfile.ZipFile(archive)
    except (zipfile.BadZipFile, OSError) as error:
        raise _unreadable(archive, error) from error
    files = (each for each in opened.infolist() if not each.is_dir())
    return opened, {archive.joinpath(*_parts(each.filename)): each for each in files}


def _parts(name: str) -> list[str]:
    """Split a member's name, which must not lead out of the archive."""
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
    return [part for part in parts if part.strip("/") not in ("", "..")]


def _unreadable(path: Path, error: Exception) -> MweError:
    return MweError(f"{path}: cannot read the archive ({error}). Unpack it, and name the folder.")
