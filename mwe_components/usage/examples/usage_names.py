"""The names that a user gave to usages, by editing usages.csv."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ...corpus.files.headers import read_records
from ...errors import MweError
from ..verdict.verdicts import usage_name

_UNICODE = ("utf-8", "utf-16-le", "utf-16-be")


def read_names(folder: Path) -> dict[tuple[str, str], str]:
    """Map an expression and the name that a usage was saved under to its name in usages.csv.

    The column `number` tells which usage a row is, so rows may be sorted or deleted.
    """
    path = folder / "usages.csv"
    if not path.exists():
        return {}
    rows = json.loads((folder / "trace.json").read_text("utf-8"))["usage_table"]
    saved = {
        (r["expression"].strip(), str(r["number"])): (r["expression"], r["usage"]) for r in rows
    }
    names = {key: key[1] for key in saved.values()}
    for row, cells in read_records(path, ["expression", "usage", "number"]):
        key = saved.get((cells["expression"], cells["number"].removesuffix(".0")))
        if key is None:
            raise MweError(
                f"{path}, row {row}: {cells['expression']!r} has no usage number "
                f"{cells['number']!r}. Edit only the column usage."
            )
        names[key] = cells["usage"] or key[1]
        if names[key] != key[1]:
            _check_encoding(path, row, names[key])
    taken = set()
    for (expression, _), name in names.items():
        if (expression, name) in taken:
            raise MweError(f"{path}: two usages of {expression!r} are both named {name!r}.")
        taken.add((expression, name))
    return {key: name for key, name in names.items() if name != key[1]}


def _check_encoding(path: Path, row: int, name: str) -> None:
    """Refuse a name that a code page may have garbled. A few words cannot show which page it is."""
    if "??" in name or not (name.isascii() or _is_in_unicode(name, path.read_bytes())):
        raise MweError(
            f"{path}, row {row}: the name {name!r} may be garbled, since the file is not in "
            "Unicode. Save it as CSV UTF-8."
        )


def _is_in_unicode(name: str, data: bytes) -> bool:
    written = name.replace('"', "")
    return any(written in data.decode(each, "ignore").replace('"', "") for each in _UNICODE)


def names_in_order(folder: Path) -> dict[str, list[str]]:
    """List each expression's usages under the names that usages.csv now gives them."""
    if not (folder / "usages.csv").exists():
        return {}
    names, listed = read_names(folder), defaultdict(list)
    for row in json.loads((folder / "trace.json").read_text("utf-8"))["usage_table"]:
        listed[row["expression"]].append(names.get((row["expression"], row["usage"]), row["usage"]))
    return listed


def renamed_reason(expression: str, reason: str, names: Mapping[tuple[str, str], str]) -> str:
    """Put a user's names into the sentences that explain a verdict."""
    own = {usage_name(old): usage_name(new) for (of, old), new in names.items() if of == expression}
    pattern = f"(?:{'|'.join(map(re.escape, own))})(?= has )"
    return re.sub(pattern, lambda match: own[match[0]], reason) if own else reason
