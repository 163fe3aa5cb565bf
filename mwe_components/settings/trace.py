"""Settings for tracing."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields, make_dataclass
from os import PathLike
from typing import Any

from ..errors import MweError
from .base import Settings, setting

METHOD_PREFIX = "mwe.method."  # of the names in spaCy's `misc` registry
MOST_USAGES = 20


@dataclass(frozen=True, kw_only=True)
class TraceSettings(Settings):
    """What is traced, and how usages are fitted."""

    targets: tuple[str, ...] = setting(
        (), "An expression to trace; repeat it for several.", flags=["--target"]
    )
    targets_file: str | None = setting(
        None,
        "A file of expressions to trace, one on each line.",
        flags=["--targets"],
        also_takes=PathLike[str],
    )
    lemmas: bool = setting(False, "Match every word of the targets by its lemma.")
    gap: int = setting(0, "Allow this many other words among a target's own.", minimum=0)
    spans: str | None = setting(
        None, "Trace the spans under this key of doc.spans. By default mwe_ngrams, if it is set."
    )
    top: int = setting(300, "With no targets, fit this many of the most promising.", minimum=1)
    skip_accidental: bool | None = setting(
        None,
        "Leave out accidental matches of the words, such as 'in full' in 'in full-time "
        "work'. By default only a scan does.",
        flags=["--skip-accidental/--keep-accidental"],
    )
    examples: str | None = setting(
        None, "A table of labelled examples that correct and name usages.", also_takes=PathLike[str]
    )
    method: str = setting(
        "encoder",
        "The context model: encoder, or lexical or paper, which need no download.",
        also_takes=Callable[..., Any],
    )
    encoder: str | None = setting(
        None,
        "A Hugging Face name or a folder: a BERT-family model with safetensors weights, or an "
        "ONNX export. By default DistilBERT for English, else XLM-R.",
        also_takes=PathLike[str],
    )
    layer: int | None = setting(
        None, "The encoder's last layer to run. By default 5 of 6, or 9 of 12.", minimum=1
    )
    usages: int | None = setting(
        None,
        f"How many usages to look for, up to {MOST_USAGES}. By default chosen from the data.",
        minimum=1,
    )
    period: str | None = setting(
        None,
        "The length of a period, such as 3y, 6m or 7d. By default chosen from the dates.",
    )
    false_discovery_rate: float = setting(
        0.05, "The highest q-value at which a change is reported.", minimum=0
    )
    min_effect: float = setting(
        0.11, "The smallest effect that counts as a change of usage, and not drift.", minimum=0
    )
    window: str | int | None = setting(
        None, "Tokens of context on each side, or all. By default 14; lexical 10; paper 5."
    )
    max_per_year: int | None = setting(
        None,
        "Fit on at most this many occurrences a year. By default on 1,000 spread over the "
        "periods; lexical on 2,000; paper on all. All are labelled.",
        minimum=1,
    )
    smoothing: float | None = setting(
        None, "Pseudo-count for each word in each usage. By default the method's own.", minimum=0
    )
    restarts: int = setting(8, "How many random starts the fit takes the best of.", minimum=1)
    seed: int = setting(0, "Seed for sampling and for the random starts.", minimum=0)

    def __post_init__(self) -> None:
        if self.window is not None:
            object.__setattr__(self, "window", window_size(self.window) or "all")
        super().__post_init__()
        if (self.usages or 0) > MOST_USAGES:
            raise MweError(f"usages must be at most {MOST_USAGES}, not {self.usages}.")


def window_size(window: int | str) -> int | None:
    """Read the `window` setting. None means the whole document."""
    if window == "all":
        return None
    if not str(window).isdecimal() or int(window) < 1:
        raise MweError(f"window must be a number from 1, or all, not {window!r}.")
    return int(window)


def _some_of(group: type[Settings], name: str, about: str, names: str) -> type[Settings]:
    """Make a group of some of another's settings."""
    own = [
        (each.name, each.type, copy(each)) for each in fields(group) if each.name in names.split()
    ]
    details = {"__doc__": about, "__module__": __name__}
    return make_dataclass(
        name, own, bases=(Settings,), namespace=details, frozen=True, kw_only=True
    )


TrainSettings = _some_of(
    TraceSettings,
    "TrainSettings",
    "Training from examples.",
    "lemmas gap method encoder layer window seed",
)
