"""Each job's keywords, for editors. `make settings` writes this file."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from os import PathLike
from typing import Any, TypedDict


class _Config(TypedDict, total=False):
    config: str | PathLike[str] | None
    """A config file with settings under [mwe]."""


class _CorpusSettings(_Config, total=False):
    model: PathLike[str] | str | None
    """spaCy pipeline for raw text. By default a blank one, with rule-based sentences."""
    lang: str | None
    """Language code. By default the model's, or else detected."""
    text_field: str
    """The field that holds the text."""
    date_field: str | None
    """The field that holds the date, or none. By default date or year."""
    id_field: str | None
    """The field that names the document, or none. By default id."""
    count_field: str | None
    """The field that says how many times a row counts."""
    metadata: PathLike[str] | str | None
    """A table that gives the date or other fields of each file or id."""
    date_format: str | None
    """For unclear dates: dmy, mdy, excel, unix, unix-ms, or a pattern such as %m/%d/%y."""
    encoding: str | None
    """The encoding of text files, if it is not recognised."""
    header_row: int | None
    """The row that names a table's columns, if it is not recognised."""
    sheet: str | None
    """Which sheet of a workbook to read, or all."""
    columns: str | None
    """The columns of a vertical file, such as word,tag,lemma, if they are not recognised."""
    by_line: bool
    """Take each line of a text file as a document."""
    where: Mapping[str, Any] | str | Iterable[str]
    """Read only the documents with FIELD=VALUE, or FIELD!=VALUE. Repeat it for other values, or for
    other fields. In Python it may be a dict."""
    from_: int | date | str | None
    """Read only the documents from this date on."""
    until: int | date | str | None
    """Read only the documents up to and including this date."""


class _WorkerSettings(_Config, total=False):
    jobs: int | None
    """Number of processes. By default all cores."""
    scheduler: str | None
    """The address of a Dask scheduler whose workers share this machine's files."""


class _DiscoverySettings(_Config, total=False):
    patterns: str | Iterable[str]
    """ngram, adj-noun, noun-noun, verb-obj, verb-acc, verb-particle or one of your own; repeat it
    for several. By default all that the annotation supports."""
    pair_patterns: dict[str, Any] | str | None
    """Patterns of your own, such as {"adv-adj": {"first": "ADV", "second": "ADJ"}}."""
    pair_spans: str | None
    """Count the spans under this key of doc.spans. By default mwe_pairs, if it is set."""
    max_length: int
    """The longest n-gram, in words."""
    min_count: int
    """The lowest count that makes a candidate."""
    min_t_score: float
    """The t-score below which m_b is missing."""
    min_definite_share: float
    """For verb-acc: the share of Definite=Def uses that makes a verb transitive."""
    transitive_verbs: str | Iterable[str]
    """For verb-acc: the lemma of a transitive verb; repeat it for several."""
    thesaurus: PathLike[str] | str | None
    """Synonyms: a MyThes .dat file, a table, corpus, wordnet or none. By default wordnet for
    English, else none."""
    trends: bool
    """For a dated corpus, find the candidates' trends."""
    rank_by: str
    """The column that orders the candidates."""


class _GroupSettings(_Config, total=False):
    by: str | None
    """A field, such as author or genre, whose values are the groups to compare."""


class _LexiconSettings(_Config, total=False):
    lexicon: PathLike[str] | str | None
    """Known expressions: a file as for --targets, wordnet or none. Candidates are marked as listed,
    and a scan looks at them all. By default wordnet for English, else none."""


class _DiagnosticsSettings(_Config, total=False):
    diagnostics: bool | None
    """Score how idiomatic candidates and usages are. By default only run does."""
    vectors: PathLike[str] | str | None
    """For diagnostics: a spaCy pipeline with word vectors. By default the corpus's own."""


class _TraceSettings(_Config, total=False):
    targets: str | Iterable[str]
    """An expression to trace; repeat it for several."""
    targets_file: PathLike[str] | str | None
    """A file of expressions to trace, one on each line."""
    lemmas: bool
    """Match every word of the targets by its lemma."""
    gap: int
    """Allow this many other words among a target's own."""
    spans: str | None
    """Trace the spans under this key of doc.spans. By default mwe_ngrams, if it is set."""
    top: int
    """With no targets, fit this many of the most promising."""
    skip_accidental: bool | None
    """Leave out accidental matches of the words, such as 'in full' in 'in full-time work'. By
    default only a scan does."""
    examples: PathLike[str] | str | None
    """A table of labelled examples that correct and name usages."""
    method: Callable[..., Any] | str
    """The context model: encoder, or lexical or paper, which need no download."""
    encoder: PathLike[str] | str | None
    """A Hugging Face name or a folder: a BERT-family model with safetensors weights, or an ONNX
    export. By default DistilBERT for English, else XLM-R."""
    layer: int | None
    """The encoder's last layer to run. By default 5 of 6, or 9 of 12."""
    usages: int | None
    """How many usages to look for, up to 20. By default chosen from the data."""
    period: str | None
    """The length of a period, such as 3y, 6m or 7d. By default chosen from the dates."""
    false_discovery_rate: float
    """The highest q-value at which a change is reported."""
    min_effect: float
    """The smallest effect that counts as a change of usage, and not drift."""
    window: str | int | None
    """Tokens of context on each side, or all. By default 14; lexical 10; paper 5."""
    max_per_year: int | None
    """Fit on at most this many occurrences a year. By default on 1,000 spread over the periods;
    lexical on 2,000; paper on all. All are labelled."""
    smoothing: float | None
    """Pseudo-count for each word in each usage. By default the method's own."""
    restarts: int
    """How many random starts the fit takes the best of."""
    seed: int
    """Seed for sampling and for the random starts."""


class _TrainSettings(_Config, total=False):
    lemmas: bool
    """Match every word of the targets by its lemma."""
    gap: int
    """Allow this many other words among a target's own."""
    method: Callable[..., Any] | str
    """The context model: encoder, or lexical or paper, which need no download."""
    encoder: PathLike[str] | str | None
    """A Hugging Face name or a folder: a BERT-family model with safetensors weights, or an ONNX
    export. By default DistilBERT for English, else XLM-R."""
    layer: int | None
    """The encoder's last layer to run. By default 5 of 6, or 9 of 12."""
    window: str | int | None
    """Tokens of context on each side, or all. By default 14; lexical 10; paper 5."""
    seed: int
    """Seed for sampling and for the random starts."""


class _RankingEvaluationSettings(_Config, total=False):
    patterns: str | Iterable[str]
    """A pattern to evaluate; repeat it for several. By default all."""
    length: int | None
    """Evaluate only candidates of this many words."""
    n_best: int
    """How many of the best candidates precision is taken on."""
    resamples: int
    """Bootstrap samples behind each interval."""
    seed: int
    """Seed for breaking ties and for the bootstrap."""
    encoding: str | None
    """The encoding of the list, if it is not recognised."""


class ReadOptions(
    _CorpusSettings,
):
    """The keywords of `mwe.read`."""


class AnnotateOptions(
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.annotate`."""


class ConcordanceOptions(
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.concordance`."""


class TagOptions(
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.tag`."""


class DiscoverOptions(
    _DiscoverySettings,
    _GroupSettings,
    _LexiconSettings,
    _DiagnosticsSettings,
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.discover`."""


class TraceOptions(
    _TraceSettings,
    _GroupSettings,
    _LexiconSettings,
    _DiagnosticsSettings,
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.trace`."""


class RunOptions(
    _TraceSettings,
    _DiscoverySettings,
    _GroupSettings,
    _LexiconSettings,
    _DiagnosticsSettings,
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.run`."""


class TrainOptions(
    _TrainSettings,
    _CorpusSettings,
    _WorkerSettings,
):
    """The keywords of `mwe.train`."""


class EvaluateRankingOptions(
    _RankingEvaluationSettings,
):
    """The keywords of `mwe.evaluate_ranking`."""
