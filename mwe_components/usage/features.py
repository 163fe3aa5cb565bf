"""What a context model says about each occurrence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..arrays import Floats, Ints
from ..matching.column import Column
from ..settings import TraceSettings
from .context.contexts import Contexts


@dataclass(frozen=True, eq=False)
class Bag:
    """Draws from one multinomial: occurrence `rows[i]` has the feature `values[i]`.

    `weight` is the exponent on its likelihood, which allows for bags that overlap. A `topical` bag
    says what the text is about, and counts for less while change is being looked for.
    """

    rows: Ints
    values: Column
    weight: float = 1.0
    smoothing: float = 0.5
    topical: bool = False


@dataclass(frozen=True, eq=False)
class Features:
    """Named bags, and optionally a vector for each occurrence."""

    bags: Mapping[str, Bag]
    vectors: Floats | None = None


ContextModel = Callable[[Contexts, TraceSettings], Features]
