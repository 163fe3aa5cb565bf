"""Settings for reading input, and for where work runs."""

from dataclasses import dataclass

from .base import Settings, setting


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
