"""Settings for the diagnostics of idiomaticity."""

from dataclasses import dataclass
from os import PathLike

from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class DiagnosticsSettings(Settings):
    """Diagnostics of idiomaticity."""

    diagnostics: bool | None = setting(
        None,
        "Score how idiomatic candidates and usages are. By default only run does.",
        flags=["--diagnostics/--no-diagnostics"],
    )
    vectors: str | None = setting(
        None,
        "For diagnostics: a spaCy pipeline with word vectors. By default the corpus's own.",
        also_takes=PathLike[str],
    )
