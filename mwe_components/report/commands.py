"""The commands that the page offers, for a reader's picks and corrections."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from ..corpus.store.corpus import MANIFEST
from ..settings import CorpusSettings, GroupSettings, TraceSettings
from ..settings.base import flags_for

_GIVEN_ANEW = ("targets", "targets_file", "examples", "top")


def commands_for(record: Mapping[str, Any]) -> dict[str, str]:
    """Repeat a job's input and settings, with the files that the page gives."""
    named = {str(value) for value in record["settings"].values()}
    paths = (PurePath(path) for path in record["inputs"] if path not in named)
    inputs = dict.fromkeys(str(path.parent if path.name == MANIFEST else path) for path in paths)
    start = ["mwe", "trace", *(inputs or ["CORPUS"]), *_options(record["settings"])]

    def command(folder: str, *more: str) -> str:
        return f"{shlex.join([*start, *more, '-o', folder])}\nmwe report {folder}"

    targets = [] if record.get("marked") else ["--targets", "corrections.csv"]
    return {
        "picks": command("picks", "--targets", "picks.csv"),
        "refit": command("refit", *targets, "--examples", "corrections.csv"),
    }


def _options(settings: Mapping[str, Any]) -> Iterator[str]:
    """Spell the settings that differ from their defaults."""
    for declared in (
        f for group in (CorpusSettings, GroupSettings, TraceSettings) for f in fields(group)
    ):
        value, flags = settings.get(declared.name), flags_for(declared)[-1].split("/")
        values = value if isinstance(value, list | tuple) else [value]
        # The corrections say how many usages there are.
        if value in (None, declared.default) or declared.name in (*_GIVEN_ANEW, "usages"):
            continue
        for each in values:
            yield from (
                [flags[0 if each else -1]] if isinstance(each, bool) else [flags[0], str(each)]
            )
