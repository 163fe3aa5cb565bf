"""Looking up a context model by the name that `--method` gives."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from spacy.util import registry

from ...errors import MweError
from ...matching.column import Column
from ...settings import TraceSettings, window_size
from ...settings.trace import METHOD_PREFIX
from ..features import Bag, ContextModel, Features
from .contexts import Contexts
from .encoder.features import ENCODER, ENCODER_OF_FORMAT_1
from .lexical import LEXICAL, PAPER

_BUILT_IN = {"encoder": ENCODER, "lexical": LEXICAL, "paper": PAPER}
FORMAT_1_ENCODER = "encoder of format 1"


@dataclass(frozen=True)
class Method:
    """A context model with its settings. It holds the functions, so workers need no registry."""

    model: ContextModel
    settings: TraceSettings

    @classmethod
    def named(cls, settings: TraceSettings) -> "Method":
        """Find a built-in model, or what is registered as `mwe.method.NAME` in spaCy's `misc`."""
        name = settings.method
        if METHOD_PREFIX + name in registry.misc:
            return cls(_as_model(registry.misc.get(METHOD_PREFIX + name)), settings)
        if model := (_BUILT_IN | {FORMAT_1_ENCODER: ENCODER_OF_FORMAT_1}).get(name):
            return cls(model, settings)
        registered = (each for each in registry.misc.get_all() if each.startswith(METHOD_PREFIX))
        choices = [*_BUILT_IN, *sorted(each.removeprefix(METHOD_PREFIX) for each in registered)]
        raise MweError(
            f"There is no method {name!r}. Choose from {', '.join(choices)}, or register a "
            f"function as {METHOD_PREFIX}{name}."
        )

    def prepared(self, lang: str) -> "Method":
        """Settle what depends on the language, and fetch what the model needs."""
        return Method(self.model, self.model.prepare(self.settings, lang))

    @property
    def window(self) -> int | None:
        """The tokens of context on each side. None means the whole document."""
        return window_size(self.settings.window or self.model.window)

    def __call__(self, contexts: Contexts) -> Features:
        """Describe some occurrences."""
        return self.model.describe(contexts, self.settings)


def _as_model(plug_in: Any) -> ContextModel:
    """Accept a model, a function of (contexts, settings), or one of (left, match, right)."""
    if isinstance(plug_in, ContextModel):
        return plug_in
    parameters = inspect.signature(plug_in).parameters.values()
    if sum(each.default is each.empty for each in parameters) == 3:
        return ContextModel(partial(_describe_snippets, plug_in), reads_annotation=False)
    return ContextModel(plug_in)


def _describe_snippets(
    function: Callable[[str, str, str], Any], contexts: Contexts, settings: TraceSettings
) -> Features:
    """Call a function that gives each snippet a vector, or strings as its features."""
    results = [_listed(function(*snippet)) for snippet in contexts.texts()]
    values = [value for result in results for value in result]
    sizes = list(map(len, results))
    if all(isinstance(value, str) for value in values):
        return Features({"feature": Bag(np.repeat(range(len(sizes)), sizes), Column.of(values))})
    if all(isinstance(value, Number) for value in values) and len(set(sizes)) == 1:
        vectors = np.array(results, float)
        if np.isfinite(vectors).all():
            return Features({}, vectors)
    raise MweError(
        f"The method {settings.method} must return strings, or finite vectors of one length."
    )


def _listed(result: Any) -> list[Any]:
    if isinstance(result, Mapping):
        return [f"{name}={value}" for name, value in result.items()]
    if result is None or isinstance(result, str | Number):
        return [] if result is None else [result]
    return result.tolist() if isinstance(result, np.ndarray) else list(result)
