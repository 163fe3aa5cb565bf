"""Opening text files, compressed or not, in the encodings that people save them in."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import chardet

from ...errors import MweError
from . import limits
from .archives import open_file

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_SAMPLE_BYTES = 1 << 20
# Unicode, the code pages in which Windows saves "ANSI" text, and a few that old corpora use.
_ENCODINGS = [
    *["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *[f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)],
    *["gb18030", "big5", "mac-roman", "iso8859-2", "koi8-r"],
]
_LEAST_CONFIDENCE = 0.03


def format_of(path: Path) -> str:
    """Return the suffix that names a file's format: `.jsonl` for `news.JSONL.gz`."""
    return uncompressed(path).suffix.lower()


def uncompressed(path: Path) -> Path:
    """Return the name that a file had before it was compressed."""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, and explain any failure to read it."""
    try:
        with open_file(path) as raw, _OPENERS.get(path.suffix.lower(), nullcontext)(raw) as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise MweError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, newline: str | None = None
) -> Iterator[IO[str]]:
    """Open a text file, in the encoding that is named or else recognised."""
    with open_bytes(path) as file:
        encoding = encoding or _recognise(file)
        try:
            codec = codecs.lookup(encoding).name
            text = io.TextIOWrapper(file, "utf-8-sig" if codec == "utf-8" else codec, None, newline)
        except LookupError:
            raise MweError(f"There is no encoding {encoding!r}.") from None
        try:
            with text:
                yield text
        except UnicodeError as error:
            raise MweError(
                f"{path}: the text is not all {codec}. Name its encoding with --encoding, "
                "such as cp1252, mac-roman or utf-16."
            ) from error


def lines_of(file: IO[str], path: Path, limit: int | None = None) -> Iterator[str]:
    """Yield a file's lines, and refuse an endless one before it fills the memory."""
    limit = limit or limits.RECORD_CHARACTERS
    number = 0
    while line := file.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise limits.too_large(f"{path}, line {number}: the line", limit)
        yield line


def _recognise(file: IO[bytes]) -> str:
    """Name a file's encoding. Where nothing is clear it is UTF-8, which fails if it is wrong."""
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    # Mostly valid UTF-8 is a damaged file. Read in a code page, it would be silently garbled.
    readable = sample.decode("utf-8", "ignore")
    intact = readable.encode()
    if len(intact) - len(readable) >= len(sample) - len(intact) and b"\0" not in sample:
        return "utf-8"
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)
    clear = found["confidence"] >= _LEAST_CONFIDENCE or found["encoding"] == "Windows-1252"
    return (clear and found["encoding"]) or "utf-8"
