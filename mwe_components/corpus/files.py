"""Opening text files, compressed or not."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import MweError

_OPENERS: dict[str, Callable[..., IO[str]]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


def format_of(path: Path) -> str:
    """Return the suffix that names a file's format: `.jsonl` for `news.JSONL.gz`."""
    compressed = path.suffix.lower() in _OPENERS
    return (path.with_suffix("") if compressed else path).suffix.lower()


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a text file, and explain any failure to read it."""
    try:
        codec = codecs.lookup(encoding or "utf-8").name
    except LookupError:
        raise MweError(f"There is no encoding {encoding!r}.") from None
    try:
        opener = _OPENERS.get(path.suffix.lower(), open)
        with opener(path, "rt", encoding="utf-8-sig" if codec == "utf-8" else codec) as file:
            yield file
    except UnicodeError as error:
        raise MweError(
            f"{path}: the text is not {codec}. Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise MweError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error
