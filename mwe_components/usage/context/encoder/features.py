"""The default context model, and its encoder for each language."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....errors import MweError
from ....semantics.embedding import unit
from ....settings import TraceSettings
from ...features import ContextModel, Features, Syntax
from ..contexts import Contexts, Snippet, without_punctuation
from ..lexical import lexical_features
from .files import EncoderFiles

ENGLISH, MULTILINGUAL = "distilbert/distilbert-base-uncased", "FacebookAI/xlm-roberta-base"


def _choose_encoder(settings: TraceSettings, lang: str) -> TraceSettings:
    """Download the encoder once, before the workers need it, and keep to its present commit."""
    name = settings.encoder or (ENGLISH if lang == "en" else MULTILINGUAL)
    if lang != "en" and name.partition("@")[0] in (ENGLISH, ENGLISH.partition("/")[2]):
        raise MweError(f"{name} knows only English, not {lang}. Leave out --encoder.")
    files = EncoderFiles.get(name)
    return replace(settings, encoder=files.name, layer=files.layer_for(settings.layer))


def _encoder_features(contexts: Contexts, settings: TraceSettings) -> Features:
    """Encode the bare words around the expression's usual spelling.

    So neither punctuation nor the expression's own tense or spelling can pass for a usage.
    """
    spellings = contexts.occurrences["spelling"].to_list()
    texts = zip(contexts.texts(), spellings, strict=True)
    encoded = _encoded([(left, usual, right) for (left, _, right), usual in texts], settings)
    return Features(lexical_features(contexts, settings).bags, *encoded)


def idiomatic_probabilities(contexts: Contexts, settings: TraceSettings) -> Floats:
    """Tell how likely each English occurrence is to be idiomatic."""
    *_, probabilities = _encoded(contexts.texts(), settings)
    if probabilities is None:
        raise MweError(f"Only {ENGLISH} can tell idioms, and {settings.encoder} is another model.")
    return probabilities


def _encoded(
    snippets: Sequence[Snippet], settings: TraceSettings
) -> tuple[Floats, Syntax | None, Floats | None]:
    from .encoder import load_encoder  # ONNX Runtime is slow to import

    return load_encoder(settings.encoder, settings.layer).describe(without_punctuation(snippets))


def _features_of_format_1(contexts: Contexts, settings: TraceSettings) -> Features:
    """Give the vectors that the models which 0.1 saved were fitted on."""
    from .encoder import load_encoder

    means = load_encoder(settings.encoder, None).mean_states(contexts.texts())
    vectors = np.hstack([unit(means[:, 0]), 0.6 * unit(means[:, 2])])
    return Features(lexical_features(contexts, settings).bags, vectors)


ENCODER = ContextModel(
    _encoder_features,
    window=14,
    sample_size=1000,
    refining_steps=2,  # with more, a small usage would grow into half of the topics
    reads_spelling=True,
    blind_spot="",
    prepare=_choose_encoder,
)
ENCODER_OF_FORMAT_1 = ContextModel(_features_of_format_1)
