"""Looking up a context model by the name that `--method` gives."""

from dataclasses import dataclass

from spacy.util import registry

from ...errors import MweError
from ...settings import TraceSettings, window_size
from ..features import ContextModel, Features
from . import lexical
from .contexts import Contexts
from .encoder import encoder_features

PAPER, ENCODER = "paper", "encoder"
_PREFIX = "mwe.method."
_WINDOWS = {PAPER: 5, ENCODER: 15}
_WINDOW = 10

registry.misc.register(_PREFIX + PAPER, func=lexical.paper_features)
registry.misc.register(_PREFIX + "lexical", func=lexical.lexical_features)
registry.misc.register(_PREFIX + ENCODER, func=encoder_features)


@dataclass(frozen=True)
class Method:
    """A context model with its settings. It holds the function, so workers need no registry."""

    model: ContextModel
    settings: TraceSettings

    @classmethod
    def named(cls, settings: TraceSettings) -> "Method":
        """Find the function that is registered as `mwe.method.NAME` in spaCy's `misc` registry."""
        if _PREFIX + settings.method not in registry.misc:
            known = (name for name in registry.misc.get_all() if name.startswith(_PREFIX))
            choices = ", ".join(sorted(name.removeprefix(_PREFIX) for name in known))
            raise MweError(f"There is no method {settings.method!r}. Choose from {choices}.")
        return cls(registry.misc.get(_PREFIX + settings.method), settings)

    @property
    def window(self) -> int | None:
        """The tokens of context on each side. None means the whole document."""
        return window_size(self.settings.window or _WINDOWS.get(self.settings.method, _WINDOW))

    def __call__(self, contexts: Contexts) -> Features:
        """Describe some occurrences."""
        return self.model(contexts, self.settings)
