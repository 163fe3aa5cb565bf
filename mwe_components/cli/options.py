"""Turning settings into command-line options, so that each is declared once."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import Field
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from ..settings import WorkerSettings, side_files
from ..settings.base import flags_for
from ..settings.jobs import CONFIG_HELP, JOBS, settings_of
from .startup import start

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Files, folders or a store.")
]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.")]
_Config = Annotated[Path | None, typer.Option(metavar="FILE", help=CONFIG_HELP)]


def with_settings(
    job: str, hidden: Collection[str] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command an option for each setting. Its `**options` gets those that were typed."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def call(**given: Any) -> None:
            typed = {name: value for name, value in given.items() if value not in (None, [])}
            if WorkerSettings in JOBS[job]:
                start(job, typed)
            _check_output(job, typed)
            command(**typed)

        *own, _ = inspect.signature(command).parameters.values()
        types = {each.name: _option(each, each.name in hidden) for each in settings_of(job)}
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in {**types, "config": _Config}.items()
        ]
        call.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in [*own, *added]}
        return call

    return decorate


def language_line(lang: str) -> str:
    """Say in which language the corpus was read, since that may have been detected."""
    return f"The text was read as {'English (en)' if lang == 'en' else lang}."


def _check_output(job: str, typed: dict[str, Any]) -> None:
    """Check the output folder before a long job, which would only write there at its end."""
    from ..output.records import RESULTS, check_output

    if job in RESULTS:
        check_output(typed["output"], [job], [*map(str, typed["inputs"]), *side_files(typed)])


def _option(setting: Field[Any], hidden: bool) -> Any:
    kinds = get_args(setting.type) or (setting.type,)
    kind: Any = (
        list[str] if get_origin(setting.type) is tuple else str if str in kinds else kinds[0]
    )
    default = (
        "" if setting.default in (None, ()) or kind is bool else f"  [default: {setting.default}]"
    )
    text = setting.metadata["help"] + default
    return Annotated[kind | None, typer.Option(*flags_for(setting), help=text, hidden=hidden)]
