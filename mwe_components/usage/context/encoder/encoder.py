"""From snippets to vectors."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import tokenizers
from scipy.special import expit

from ....arrays import Floats, Ints
from ....errors import MweError
from ....semantics.embedding import unit
from ...features import Syntax
from ..contexts import Snippet
from .bert import Bert
from .files import EncoderFiles
from .networks import Export

DATA = Path(__file__).parents[3] / "data"
PROJECTIONS, IDIOM_HEADS = DATA / "projections", DATA / "idioms"

_BATCH, _PART = 16, 2048  # snippets that run together, and whose states are held at once
_PIECES = 60  # at most, of each of the three parts of a snippet
_CONTEXT_WEIGHT = 0.5


class Encoder:
    """A tokenizer and a network. A snippet's vector never depends on the other snippets."""

    def __init__(self, name: str, layer: int | None) -> None:
        """Build the model from its weights up to a layer. Without one, load its ONNX export."""
        files = EncoderFiles.get(name, export=layer is None)
        self._network: Callable[[Ints], Floats]
        # Names the weights and the layer, for which a projection may have been fitted.
        self.identity: str | None = None
        try:
            if layer is None:
                self._network = Export(files.model)
            else:
                self._network = bert = Bert(files.model, files.config or {}, layer)
                self.identity = f"{bert.fingerprint}-layer-{layer}"
            self._tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer)).compile()
            [wrapped], [[piece, *_]] = self._pieces(["a"], special=True), self._pieces(["a"])
            self._opening = wrapped[: wrapped.index(piece)]
            self._closing = wrapped[len(self._opening) + 1 :]
            self._width = self._network(np.array([wrapped])).shape[2]  # an unfit model fails here
        except Exception as error:  # none of these libraries has a base class for its errors
            cause = f"It lacks {error}." if isinstance(error, KeyError) else str(error)
            raise MweError(f"Cannot load the encoder {name}: {' '.join(cause.split())}") from error

    def encode(self, snippets: Sequence[Snippet]) -> Floats:
        """Return a vector of length 1 for each snippet, in which distance reflects sense."""
        return self.describe(snippets)[0]

    def describe(self, snippets: Sequence[Snippet]) -> tuple[Floats, Syntax | None, Floats | None]:
        """Return the vectors, the syntax, and the probabilities of an idiomatic reading.

        The last two need weights that were fitted for this encoder.
        """
        (centre, projection), vectors, scores, odds = self._projection, [], [], []
        for states in self.states_in_parts(snippets):
            centred = _blend(states) - centre
            vectors.append(
                unit(centred @ projection if projection.ndim == 2 else centred * projection)
            )
            if probes := self._probes:
                scores.append(edge_states(states) @ probes["weights"] + probes["offsets"])
            if head := self._idiom_head:
                odds.append(np.tensordot(states, head["weights"]) + head["offset"])
        syntax = Syntax.of(np.vstack(scores)) if scores else None
        return np.vstack(vectors), syntax, expit(np.hstack(odds), dtype=float) if odds else None

    def raw_vectors(self, snippets: Sequence[Snippet]) -> Floats:
        """Return the mean state of the expression's pieces, plus half that of the others."""
        return np.vstack([_blend(states) for states in self.states_in_parts(snippets)])

    def states_in_parts(self, snippets: Sequence[Snippet]) -> Iterator[Floats]:
        """Yield the states of a few snippets at a time, and at least once."""
        for start in range(0, max(len(snippets), 1), _PART):
            yield self._states(snippets[start : start + _PART])

    def mean_states(self, snippets: Sequence[Snippet]) -> Floats:
        """Average over the expression, its context and all pieces: (snippets, 3, width)."""
        return np.vstack([states[:, :3] for states in self.states_in_parts(snippets)])

    def _states(self, snippets: Sequence[Snippet]) -> Floats:
        """Return (snippets, 7, width): the three means, and the states of four single pieces.

        Those are the piece before the expression, its first, its last and the one after it.
        """
        distinct = {snippet: row for row, snippet in enumerate(dict.fromkeys(snippets))}
        # A space belongs to the word after it, in the vocabularies that encode spaces.
        texts = [
            text
            for left, match, right in distinct
            for text in (left.rstrip(), _spaced(left, match.rstrip()), _spaced(match, right))
        ]
        pieces = self._pieces(texts) if texts else []
        parts = [
            (left[-_PIECES:], match[:_PIECES], right[:_PIECES])
            for left, match, right in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
        ]
        return self._pool(parts)[[distinct[snippet] for snippet in snippets]]

    @cached_property
    def _projection(self) -> tuple[Floats, Floats]:
        """A centre, and a matrix that was fitted for this encoder or else a scale per dimension.

        Without scaling, a few dimensions would dominate. Random word pieces give their spread.
        """
        if fitted := self._fitted(PROJECTIONS):
            return fitted["centre"].astype(float), fitted["matrix"].astype(float)
        # RandomState's stream never changes, and saved models rely on these very pieces.
        size = min(self._tokenizer.get_vocab_size(), 10_000)
        rows = np.random.RandomState(0).randint(size // 5, size, (200, 12)).tolist()
        vectors = _blend(self._pool([(row[:5], row[5:7], row[7:]) for row in rows]))
        spread = vectors.std(axis=0)  # some models have a dimension that is as good as constant
        return vectors.mean(axis=0), 1 / spread.clip(max(np.median(spread) / 2, 1e-6))

    @cached_property
    def _probes(self) -> dict[str, Floats]:
        return self._fitted(DATA / "syntax")

    @cached_property
    def _idiom_head(self) -> dict[str, Floats]:
        return self._fitted(IDIOM_HEADS)

    def _fitted(self, folder: Path) -> dict[str, Floats]:
        """Load the arrays that a script in `corpus/` fitted for this encoder, if there are any."""
        for path in folder.glob(f"*-{self.identity}.npz"):
            with np.load(path) as arrays:
                return dict(arrays)
        return {}

    def _pieces(self, texts: list[str], special: bool = False) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch(
            texts,
            add_special_tokens=special,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return [list(encoding.ids) for encoding in encodings]

    def _pool(self, parts: Sequence[tuple[list[int], list[int], list[int]]]) -> Floats:
        """Run snippets of equal length together, so that none needs padding."""
        sizes = np.array([list(map(len, each)) for each in parts], int).reshape(-1, 3)
        start, stop, end = (len(self._opening) + sizes.cumsum(axis=1)).T[:, :, None]
        pooled = np.empty((len(parts), 7, self._width), np.float32)
        for length in np.unique(end):
            equal = np.flatnonzero(end == length)
            for rows in np.split(equal, range(_BATCH, len(equal), _BATCH)):
                ids = np.array([sum(parts[row], self._opening) + self._closing for row in rows])
                places = np.indices(ids.shape)[1]
                own = (places >= start[rows]) & (places < stop[rows])
                context = ~own & (places >= len(self._opening)) & (places < length)
                edges = [places == at[rows] for at in (start - 1, start, stop - 1, stop)]
                shares = np.stack([own, context, places >= 0, *edges], axis=1).astype(np.float32)
                shares /= shares.sum(axis=2, keepdims=True).clip(1)
                pooled[rows] = shares @ self._network(ids.astype(np.int64))
        return pooled


load_encoder = lru_cache(1)(Encoder)


def edge_states(states: Floats) -> Floats:
    """Put what the probes read in one row: the expression's mean, and the pieces at its edges."""
    return states[:, [0, 3, 4, 5, 6]].reshape(len(states), 5 * states.shape[2])


def _blend(means: Floats) -> Floats:
    return means[:, 0] + _CONTEXT_WEIGHT * means[:, 1]


def _spaced(before: str, text: str) -> str:
    return " " + text if before.endswith(" ") else text
