"""Finding the input files in a folder."""

import logging
import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from ...errors import MweError
from .archives import is_archive, members_of
from .opening import format_of
from .ownership import owned_names, records_in

logger = logging.getLogger(__name__)

# Hidden files, what Office and the operating systems leave behind, and notes about a corpus.
_NOT_INPUT = re.compile(
    r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini|_success|_(common_)?metadata"
    r"|(readme|licen[cs]e|copying|changelog)(\.txt|\.md)?",
    re.IGNORECASE,
)
_ADVICE = {
    (".tar", ".tgz", ".7z", ".rar"): "Unpack it, and name the folder.",
    (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub"): "Save it as plain text, in a .txt file.",
    (".htm", ".html"): "Save its text in a .txt file. Tags that are left in it do no harm.",
    (".xml", ".tei"): "Only TEI is read. Convert other XML to TEI, a vertical file or a table.",
}


def input_files(
    path: Path, is_input: Callable[[Path], object], known: str, ignored: Collection[Path]
) -> list[Path]:
    """List a file, or the files of a folder or an archive in a fixed order, without our results.

    `known` lists the suffixes that are read.
    """
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise MweError(f"{path!s:.200}: there is no such file or folder.")
    if not path.is_dir() and not is_archive(path):
        if not is_input(path):
            raise MweError(f"{path}: the format is not known. {_advice(path, known)}")
        return [path]
    names = {each.name for each in ignored}
    listed = _walk(path, ()) if path.is_dir() else [path]
    found = [f for f in listed if f.name not in names or f.resolve() not in ignored]
    # Beside other input, an archive is most likely the one that it was unpacked from.
    if not any(map(is_input, found)):
        found = [member for file in found for member in _unpacked(file)]
    files = list(filter(is_input, found))
    if not files:
        advice = f"It has {found[0].name}. {_advice(found[0], known)}" if found else ""
        raise MweError(f"{path}: the folder has no input file. {advice}".strip())
    # A word usage graph has its judgements and statistics beside its uses.
    if any(file.name == "judgments.csv" for file in files):
        return [file for file in files if file.name == "uses.csv"] or files
    if others := sorted(set(found).difference(files)):
        logger.warning(f"Left out {len(others):,} files of unknown format, such as {others[0]}.")
    return files


def _advice(path: Path, known: str) -> str:
    fitting = (advice for suffixes, advice in _ADVICE.items() if format_of(path) in suffixes)
    return next(fitting, f"The name should end in {known}.")


def _unpacked(path: Path) -> list[Path]:
    if not is_archive(path):
        return [path]
    members = members_of(path)
    return [m for m in members if not any(map(_NOT_INPUT.fullmatch, m.relative_to(path).parts))]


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
