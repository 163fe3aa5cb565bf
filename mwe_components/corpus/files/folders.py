"""Finding the input files in a folder."""

import logging
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ...errors import MweError
from .opening import format_of
from .ownership import owned_names, records_in

logger = logging.getLogger(__name__)

# Hidden files, what Office and the operating systems leave behind, and notes about a corpus.
_NOT_INPUT = re.compile(
    r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini|_success"
    r"|(readme|licen[cs]e|copying|changelog)(\.txt|\.md)?",
    re.IGNORECASE,
)


def input_files(path: Path, formats: Collection[str], ignored: Collection[Path]) -> list[Path]:
    """List a file, or a folder's files in a fixed order, without our own results."""
    known = ", ".join(formats)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise MweError(f"{path!s:.200}: there is no such file or folder.")
    if not path.is_dir():
        if format_of(path) not in formats:
            raise MweError(f"{path}: the format is not known. The name should end in {known}.")
        return [path]
    names = {each.name for each in ignored}
    found = [f for f in _walk(path, ()) if f.name not in names or f.resolve() not in ignored]
    files = [file for file in found if format_of(file) in formats]
    if not files:
        raise MweError(f"{path}: the folder has no input file that ends in {known}.")
    if others := [file for file in found if format_of(file) not in formats]:
        logger.warning(f"Left out {len(others):,} files of unknown format, such as {others[0]}.")
    return files


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise MweError(f"{folder}: {error.strerror}.") from error
    ours = owned_names(records_in(folder))
    for path in paths:
        if path.name not in ours and not _NOT_INPUT.fullmatch(path.name):
            yield from _walk(path, (*above, real)) if path.is_dir() else [path]
