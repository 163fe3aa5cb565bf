"""Which files in a folder this package wrote. Each job lists its own in a JSON record."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from isal import isal_zlib

PACKAGE = "mwe_components"
# The folder in which a job writes until it is done.
UNFINISHED = ".unfinished-"
_RECORD_START = 4096


def records_in(folder: Path) -> dict[str, dict[str, Any]]:
    """Read our records in a folder, by their file names."""
    records = {}
    for path in sorted(folder.glob("*.json")):
        try:
            with path.open("rb") as file:
                start = file.read(_RECORD_START)
                if PACKAGE.encode() in start:  # the other files may be a large corpus
                    record = json.loads(start + file.read())
                    if PACKAGE in record["versions"] and isinstance(record["files"], list):
                        records[path.name] = record
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return records


def owned_names(records: dict[str, dict[str, Any]]) -> set[str]:
    """List records, and the files and folders that they own beside them."""
    listed = (name for record in records.values() for name in record["files"])
    return {*records, *(n for n in listed if isinstance(n, str) and is_plain_name(n))}


def is_plain_name(name: str) -> bool:
    """Tell whether a name from a record stays inside the record's folder."""
    return name not in ("", "..") and Path(name).name == name


def checksum(path: Path) -> str:
    """Return the CRC-32 of a file."""
    with path.open("rb") as file:
        return checksum_of(iter(partial(file.read, 1 << 22), b""))


def checksum_of(blocks: Iterable[bytes]) -> str:
    """Return the CRC-32 of some bytes."""
    crc = 0
    for block in blocks:
        crc = isal_zlib.crc32(block, crc)
    return f"{crc:08x}"
