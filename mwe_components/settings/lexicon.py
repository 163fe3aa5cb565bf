"""The setting that discovery and the scan share."""

from dataclasses import dataclass
from os import PathLike

from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class LexiconSettings(Settings):
    """The expressions that are already known."""

    lexicon: str | None = setting(
        None,
        "Known expressions: a file as for --targets, wordnet or none. Candidates are marked as "
        "listed, and a scan looks at them all. By default wordnet for English, else none.",
        also_takes=PathLike[str],
    )
