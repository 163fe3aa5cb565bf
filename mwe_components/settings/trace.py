"""Settings for tracing."""

from dataclasses import dataclass

from ..errors import MweError
from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class TraceSettings(Settings):
    """What is traced, and how usages are fitted."""

    targets: tuple[str, ...] = setting(
        (), "An expression to trace; repeat it for several.", flags=["--target"]
    )
    targets_file: str | None = setting(
        None, "A file of expressions to trace, one on each line.", flags=["--targets"]
    )
    spans: str | None = setting(
        None, "Trace the spans under this key of doc.spans. By default mwe_ngrams, if it is set."
    )
    method: str = setting("paper", "The context model: paper.")
    usages: int = setting(2, "How many usages to look for.", minimum=1)
    period: str | None = setting(
        None, "The length of a period, such as 3y, 6m or 7d. By default chosen from the dates."
    )
    window: int | str = setting(5, "Tokens of context on each side, or all.", minimum=1)
    max_per_year: int | None = setting(
        None, "Fit on at most this many occurrences a year. All are labelled.", minimum=1
    )
    smoothing: float = setting(0.1, "Pseudo-count added to each word in each usage.", minimum=0)
    restarts: int = setting(8, "How many random starts the fit takes the best of.", minimum=1)
    seed: int = setting(0, "Seed for sampling and for the random starts.", minimum=0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "window", window_size(self.window) or "all")
        super().__post_init__()


def window_size(window: int | str) -> int | None:
    """Read the `window` setting. None means the whole document."""
    if window == "all":
        return None
    if not str(window).isdecimal() or int(window) < 1:
        raise MweError(f"window must be a number from 1, or all, not {window!r}.")
    return int(window)
