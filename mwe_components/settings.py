"""Every setting and its default, defined once for Python, config files and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os import PathLike, fspath
from pathlib import Path
from types import UnionType
from typing import Any, Self, get_args, get_origin

from .errors import MweError


def setting(
    default: Any, help: str, *, flags: Sequence[str] = (), minimum: float | None = None
) -> Any:
    """Declare a setting. On the command line it is `--its-name`, unless `flags` says otherwise."""
    return field(default=default, metadata={"help": help, "flags": flags, "minimum": minimum})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings, checked against their declared types and minimums."""

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """Build this group from those of the options that belong to it."""
        return cls(**{f.name: options[f.name] for f in fields(cls) if f.name in options})

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = _conform(declared.name, getattr(self, declared.name), declared.type)
            minimum = declared.metadata["minimum"]
            if minimum is not None and isinstance(value, int | float) and not value >= minimum:
                raise MweError(f"{declared.name} must be at least {minimum}, not {value}.")
            object.__setattr__(self, declared.name, value)


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(Settings):
    """How input becomes annotated documents."""

    model: str | None = setting(
        None, "spaCy pipeline for raw text. By default a blank one, with rule-based sentences."
    )
    lang: str | None = setting(None, "Language code. By default the model's, else en.")
    text_field: str = setting("text", "The field that holds the text.")
    date_field: str | None = setting(None, "The field that holds the date: else date or year.")
    id_field: str | None = setting(None, "The field that names the document: else id.")
    count_field: str | None = setting(None, "The field that says how many times a row counts.")
    encoding: str | None = setting(None, "The encoding of text files, if it is not UTF-8.")


@dataclass(frozen=True, kw_only=True)
class WorkerSettings(Settings):
    """Where the work runs."""

    jobs: int | None = setting(
        None, "Number of processes. By default all cores.", flags=["-j", "--jobs"], minimum=1
    )


@dataclass(frozen=True, kw_only=True)
class DiscoverySettings(Settings):
    """What is counted, and how it is ranked."""

    patterns: tuple[str, ...] = setting(
        (),
        "ngram, adj-noun, noun-noun, verb-obj or verb-particle; repeat it for several. "
        "By default all that the annotation supports.",
        flags=["--pattern"],
    )
    pair_spans: str | None = setting(
        None, "Count the spans under this key of doc.spans. By default mwe_pairs, if it is set."
    )
    max_length: int = setting(4, "The longest n-gram, in words.", minimum=2)
    min_count: int = setting(5, "The lowest count that makes a candidate.", minimum=1)
    min_t_score: float = setting(1.645, "The t-score below which m_b is missing.")
    rank_by: str = setting("log_likelihood", "The column that orders the candidates.")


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


GROUPS = (CorpusSettings, WorkerSettings, DiscoverySettings, TraceSettings)


def window_size(window: int | str) -> int | None:
    """Read the `window` setting. None means the whole document."""
    if window == "all":
        return None
    if not str(window).isdecimal() or int(window) < 1:
        raise MweError(f"window must be a number from 1, or all, not {window!r}.")
    return int(window)


def gather(options: Mapping[str, Any], *groups: type[Settings]) -> dict[str, Any]:
    """Check the names of a job's options, and lay them over those of the file named `config`."""
    given = {name: value for name, value in options.items() if name != "config"}
    _check_names(given, groups, "")
    if options.get("config") is None:
        return given
    return _read_config(Path(options["config"])) | given


def _read_config(path: Path) -> dict[str, Any]:
    from spacy.util import load_config_from_str  # `mwe --help` imports this module

    try:
        config = load_config_from_str(path.read_text("utf-8-sig"), interpolate=True)
    except (OSError, ValueError) as error:
        raise MweError(f"{path}: cannot read the config: {' '.join(str(error).split())}") from error
    if "mwe" not in config:
        raise MweError(f"{path}: the config has no [mwe] section.")
    _check_names(config["mwe"], GROUPS, f"{path}: ")
    return dict(config["mwe"])


def _check_names(options: Mapping[str, Any], groups: Sequence[type[Settings]], place: str) -> None:
    known = [declared.name for group in groups for declared in fields(group)]
    for name in options:
        if name not in known:
            close = get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."
            raise MweError(f"{place}There is no setting {name!r}. {hint}")


def _conform(name: str, value: Any, declared: Any) -> Any:
    """Accept the usual spellings of a value (a path, a list, a NumPy number), or refuse it."""
    if get_origin(declared) is tuple:
        values = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else value
        return tuple(_conform(name, item, get_args(declared)[0]) for item in values)
    allowed = get_args(declared) if isinstance(declared, UnionType) else (declared,)
    if isinstance(value, PathLike):
        value = fspath(value)
    elif hasattr(value, "item"):
        value = value.item()
    if float in allowed and type(value) is int:
        value = float(value)
    if not isinstance(value, tuple(get_origin(kind) or kind for kind in allowed)):
        wanted = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}
        raise MweError(f"{name} must be {wanted.get(allowed[0], 'a table')}, not {value!r}.")
    return value
