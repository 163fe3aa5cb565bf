"""Writes `keywords.py` and the reference of settings. Run it with `make settings`.

Editors and type checkers read `keywords.py`, and people read `docs/settings.md`.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from .base import accepted_type, flags_for
from .jobs import CONFIG_HELP, JOBS

_GROUPS = dict.fromkeys(group for groups in JOBS.values() for group in groups)
_KEYWORDS_TOP = f'''"""Each job's keywords, for editors. `make settings` writes this file."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from os import PathLike
from typing import Any, TypedDict


class _Config(TypedDict, total=False):
    config: str | PathLike[str] | None
    """{CONFIG_HELP}"""'''
_TABLES_START = "<!-- `make settings` writes the rest of this page. -->\n"


def keywords() -> Iterator[str]:
    """Yield the lines of a module with a TypedDict for each job."""
    yield _KEYWORDS_TOP
    for group in _GROUPS:
        yield f"\n\nclass _{group.__name__}(_Config, total=False):"
        for declared in fields(group):
            kind = re.sub(r"<class '|'>|(\w+\.)+", "", repr(accepted_type(declared)))
            yield f"    {declared.name}: {kind}"
            text = textwrap.fill(f'"""{declared.metadata["help"]}"""', 96)
            yield textwrap.indent(text, "    ")
    for job, groups in JOBS.items():
        name = job.title().replace("_", "")
        bases = "".join(f"    _{group.__name__},\n" for group in groups)
        yield f'\n\nclass {name}Options(\n{bases}):\n    """The keywords of `mwe.{job}`."""'


def reference() -> Iterator[str]:
    """Yield the lines of a table for each group of settings."""
    for group in _GROUPS:
        jobs = ", ".join(f"`{job}`" for job, groups in JOBS.items() if group in groups)
        yield f"\n## {str(group.__doc__).rstrip('.')}\n\nFor {jobs}.\n"
        yield "| Python and config | command line | default | meaning |\n|---|---|---|---|"
        for declared in fields(group):
            flags = ", ".join(f"`{flag}`" for flag in flags_for(declared))
            default = "" if declared.default in (None, ()) else f"`{declared.default}`"
            yield f"| `{declared.name}` | {flags} | {default} | {declared.metadata['help']} |"


def generated_files(root: Path) -> dict[Path, str]:
    """Return what each file should hold, in the checkout at `root`."""
    page = root / "docs/settings.md"
    introduction = page.read_text("utf-8").partition(_TABLES_START)[0]
    return {
        root / "mwe_components/settings/keywords.py": "\n".join(keywords()) + "\n",
        page: introduction + _TABLES_START + "\n".join(reference()) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated_files(Path()).items():
        path.write_text(text, "utf-8")
