"""Gathering settings from keyword options and a config file."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args
from uuid import uuid4

from ..errors import MweError
from .jobs import settings_of
from .trace import METHOD_PREFIX

# A setting with a comment after it, which spaCy would take for a part of the value.
_COMMENTED = re.compile(r"""^([\w-]+ *=(?:"[^"\n]*"|[^"#\n])*)(?<=\s)# .*""", re.MULTILINE)


def gather(options: Mapping[str, Any], job: str) -> dict[str, Any]:
    """Check the names of a job's options, and lay them over those of the file named `config`."""
    options = _spelled(options)
    given = {name: value for name, value in options.items() if name != "config"}
    _check_names(given, job, "")
    if options.get("config") is not None:
        given = _read_config(Path(options["config"])) | dict(options)
    for name in ("model", "encoder") if given.get("scheduler") else ():
        if isinstance(given.get(name), str | Path) and Path(given[name]).is_dir():
            given[name] = Path(given[name]).absolute()  # workers have their own working folders
    if callable(given.get("method")):
        given["method"] = _registered(given["method"])
    return given


def _spelled(options: Mapping[str, Any]) -> dict[str, Any]:
    """Accept `from`, which Python does not allow as a keyword, for `from_`."""
    return {"from_" if name == "from" else name: value for name, value in options.items()}


def _registered(function: Callable[..., Any]) -> str:
    """Return the name under which a function is registered, and give it a unique one if none."""
    from spacy.util import registry  # `mwe --help` imports this module

    for name, known in registry.misc.get_all().items():
        if known is function and name.startswith(METHOD_PREFIX):
            return name.removeprefix(METHOD_PREFIX)
    name = f"{getattr(function, '__name__', 'function')}-{uuid4().hex[:8]}"
    registry.misc.register(METHOD_PREFIX + name, func=function)
    return name


def _read_config(path: Path) -> dict[str, Any]:
    from spacy.util import load_config_from_str  # `mwe --help` imports this module

    try:
        text = _COMMENTED.sub(r"\1", path.read_text("utf-8-sig"))
        config = load_config_from_str(text, interpolate=True)
    except (OSError, ValueError) as error:
        raise MweError(f"{path}: cannot read the config: {' '.join(str(error).split())}") from error
    if "mwe" not in config:
        raise MweError(f"{path}: the config has no [mwe] section.")
    written = {name.lower().replace("-", "_"): value for name, value in config["mwe"].items()}
    written = _spelled(written)
    _check_names(written, "run", f"{path}: ")
    types = {declared.name: declared.type for declared in settings_of("run")}
    return {name: _typed(value, types[name]) for name, value in written.items() if value != ""}


def _typed(value: Any, declared: Any) -> Any:
    """Convert `TRUE` or `"5"`, which a config leaves as text, if the setting is not text."""
    if isinstance(value, str) and str not in (declared, *get_args(declared)):
        with suppress(ValueError):
            return json.loads(value.lower())
    return value


def _check_names(options: Mapping[str, Any], job: str, place: str) -> None:
    known = [declared.name for declared in settings_of(job)]
    for name in options:
        if name not in known:
            close = get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."
            raise MweError(f"{place}There is no setting {name!r}. {hint}")


def side_files(options: Mapping[str, Any]) -> list[str]:
    """List the files that options name, such as a target list or a thesaurus."""
    named = (value for name, value in options.items() if not name.endswith("_field"))
    paths = (os.fspath(value) for value in named if isinstance(value, str | os.PathLike))
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)
