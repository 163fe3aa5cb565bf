"""The setting by which discovery and tracing compare groups of documents."""

from dataclasses import dataclass

from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class GroupSettings(Settings):
    """Comparing groups."""

    by: str | None = setting(
        None, "A field, such as author or genre, whose values are the groups to compare."
    )
