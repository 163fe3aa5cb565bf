"""Fitted usages as linear classifiers: all that labelling needs, and its files."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, bounds_of
from ..corpus.dates.periods import Periods
from ..errors import MweError, check_format
from ..matching.column import Column
from ..matching.matches import Matches
from ..matching.spelling import fold
from ..settings import TraceSettings
from .context.accidents import is_accidental
from .context.contexts import Contexts
from .context.models import FORMAT_1_ENCODER, Method
from .features import Features
from .fit.mixture import normalise

FORMAT = 2
_FOLDED_BAGS = ("form", "near", "far")
_ARRAYS = ("priors", "weights", "slopes")
_DESCRIBING = ("method", "window", "encoder", "layer", "skip_accidental")


@dataclass(frozen=True, eq=False)
class Classifier:
    """One expression. A usage's score is its prior + Σ weights of features + vector · slopes.

    `priors` has a row for each period, and a last one for undated text. `features[v]` is the name
    of a bag and a value. Each array has a column for each usage. `spelling` is the expression's
    commonest written form, if the context model reads that.
    """

    usages: Sequence[str]
    features: Sequence[tuple[str, str]]
    priors: Floats
    weights: Floats
    slopes: Floats
    spelling: str = ""

    def probabilities(self, features: Features, periods: Ints) -> Floats:
        """Return each occurrence's probability of each usage."""
        table, numbers = _Table({"": self}, len(self.priors)), np.zeros(len(periods), int)
        return normalise(table.priors[0, periods] + table.scores(features, numbers))[0]

    def classify(self, features: Features, periods: Ints) -> tuple[Column, Floats]:
        """Return each occurrence's likeliest usage, and its probability."""
        probabilities = self.probabilities(features, periods)
        return Column(probabilities.argmax(axis=1), self.usages), probabilities.max(axis=1)

    def ordered(self, order: Ints) -> "Classifier":
        """Put the usages in another order."""
        arrays = {name: getattr(self, name)[:, order] for name in _ARRAYS}
        return replace(self, usages=[self.usages[place] for place in order], **arrays)


@dataclass(frozen=True, eq=False)
class UsageModel:
    """The classifiers of several expressions, and the `annotation` that their features need."""

    method: Method
    periods: Periods
    annotation: Sequence[str]
    classifiers: Mapping[str, Classifier]

    def label(self, matches: Matches) -> tuple[Matches, Floats]:
        """Return the occurrences of known expressions, labelled by usage, and its probability."""
        table, skips = self._table, self.method.settings.skip_accidental
        numbers = matches.expressions.look_up(table.numbers)
        matches, numbers = matches[numbers >= 0], numbers[numbers >= 0]
        dates = Column.of(document.date or "" for document in matches.words.tokens.documents)
        periods = dates.measure(self._period_of, np.int64)[matches.documents]
        scores, kept = table.priors[numbers, periods], np.ones(len(matches), bool)
        has_choice = np.diff(table.name_bounds)[numbers] > 1
        if len(rows := np.flatnonzero(has_choice | bool(skips))):
            contexts = Contexts.around(matches[rows], self.method.window)
            if self.method.model.reads_spelling:
                contexts = contexts.spelled(table.spellings[numbers[rows]].compact())
            features = self.method(contexts)
            scores[rows] += table.scores(features, numbers[rows])
            if skips:
                kept = ~is_accidental(contexts, features)
        labels, probabilities = table.choose(scores[kept], numbers[kept])
        return replace(matches[kept], labels=labels), probabilities

    def expression_for(self, name: str) -> str:
        """Return the known expression that a name spells in any letter case, or else nothing."""
        return name if name in self.classifiers else self._table.folded.get(fold(name), "")

    def only(self, expressions: Iterable[str]) -> "UsageModel":
        """Keep these expressions, in this order."""
        return replace(self, classifiers={name: self.classifiers[name] for name in expressions})

    def renamed(self, names: Mapping[str, Sequence[str]]) -> "UsageModel":
        """Give the usages of these expressions new names, in their order."""
        classifiers = {
            expression: replace(each, usages=names.get(expression, each.usages))
            for expression, each in self.classifiers.items()
        }
        return replace(self, classifiers=classifiers)

    def to_files(self) -> dict[str, bytes]:
        """Serialise as JSON and NumPy arrays."""
        description = {
            "mwe_model_format": FORMAT,
            "settings": {name: getattr(self.method.settings, name) for name in _DESCRIBING},
            "periods": asdict(self.periods),
            "annotation": list(self.annotation),
            "expressions": [
                {
                    "expression": name,
                    "usages": list(each.usages),
                    "features": list(each.features),
                    "spelling": each.spelling,
                }
                for name, each in self.classifiers.items()
            ],
        }
        description["settings"]["window"] = self.method.window or "all"  # type: ignore[index]
        arrays: dict[str, Any] = {
            f"{number}.{name}": getattr(each, name)
            for number, each in enumerate(self.classifiers.values())
            for name in _ARRAYS
        }
        np.savez(buffer := io.BytesIO(), **arrays)
        text = json.dumps(description, ensure_ascii=False)
        return {"model.json": text.encode(), "model.npz": buffer.getvalue()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], place: object) -> "UsageModel":
        """Invert `to_files`. `place` says where the files came from, for error messages."""
        try:
            description = json.loads(files["model.json"])
            check_format(place, "model", description["mwe_model_format"], FORMAT)
            arrays = np.load(io.BytesIO(files["model.npz"]))
            is_old = description["mwe_model_format"] == 1
            classifiers = {
                entry["expression"]: Classifier(
                    entry["usages"],
                    _refolded(entry["features"]) if is_old else list(map(tuple, entry["features"])),
                    **{name: arrays[f"{number}.{name}"] for name in _ARRAYS},
                    spelling=entry.get("spelling", ""),
                )
                for number, entry in enumerate(description["expressions"])
            }
            settings = description["settings"]
            if is_old and settings["method"] == "encoder":
                settings["method"] = FORMAT_1_ENCODER
            method = Method.named(TraceSettings(**settings))
            return cls(
                method, Periods(**description["periods"]), description["annotation"], classifiers
            )
        except MweError:
            raise
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise MweError(f"{place}: the model is damaged. Run mwe trace again.") from error

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_table"}

    def _period_of(self, date: str) -> int:
        return int(self.periods.of([date])[0]) if date else self.periods.count

    @cached_property
    def _table(self) -> "_Table":
        return _Table(self.classifiers, self.periods.count + 1)


def renamed_description(text: str, names: Mapping[str, Sequence[str]], place: object) -> str:
    """Rename the usages in a saved model.json, which keeps its format."""
    try:
        description = json.loads(text)
        for entry in description["expressions"]:
            entry["usages"] = names.get(entry["expression"], entry["usages"])
    except (KeyError, TypeError, ValueError) as error:
        raise MweError(f"{place}: the model is damaged. Run mwe trace again.") from error
    return json.dumps(description, ensure_ascii=False)


def _refolded(features: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Spell an older model's words as they are folded now, such as "mr" for "mr."."""
    known = {(bag, value) for bag, value in features}
    listed = []
    for bag, value in features:
        new = (bag, fold(value)) if bag in _FOLDED_BAGS else (bag, value)
        listed.append((bag, value) if new in known else new)
        known.add(new)
    return listed


class _Table:
    """All classifiers in shared arrays, so that a batch is labelled without a loop over them."""

    def __init__(self, classifiers: Mapping[str, Classifier], periods: int) -> None:
        self.classifiers = list(classifiers.values())
        self.numbers = {name: number for number, name in enumerate(classifiers)}
        self.folded = {fold(name): name for name in classifiers}
        self.names = Column.of(name for each in self.classifiers for name in each.usages)
        self.spellings = Column.of(each.spelling for each in self.classifiers)
        self.name_bounds = bounds_of([len(each.usages) for each in self.classifiers])
        width = int(np.diff(self.name_bounds).max(initial=1))
        self.priors = np.full((len(classifiers), periods, width), -np.inf)
        self.vocabularies: dict[str, dict[str, int]] = {}
        keys: list[int] = []
        # The last row, of zeros, is for features that an expression does not know.
        self.weights = np.zeros((sum(len(each.features) for each in self.classifiers) + 1, width))
        features: dict[tuple[str, str], int] = {}
        for number, each in enumerate(self.classifiers):
            self.priors[number, :, : len(each.usages)] = each.priors
            self.weights[len(keys) :][: len(each.features), : len(each.usages)] = each.weights
            codes = (features.setdefault(feature, len(features)) for feature in each.features)
            keys += [code * len(classifiers) + number for code in codes]
        for (bag, value), code in features.items():
            self.vocabularies.setdefault(bag, {})[value] = code
        self.keys = pd.Index(keys, np.int64)

    def choose(self, scores: Floats, numbers: Ints) -> tuple[Column, Floats]:
        """Return the best usage in each row of scores, and its probability."""
        probabilities, _ = normalise(scores)
        best = self.names[self.name_bounds[numbers] + probabilities.argmax(axis=1)]
        return best, probabilities.max(axis=1)

    def scores(self, features: Features, numbers: Ints) -> Floats:
        """Score each occurrence's context, given the number of its expression."""
        scores = np.zeros((len(numbers), self.weights.shape[1]))
        for name, bag in features.bags.items():
            keys = (
                bag.values.look_up(self.vocabularies.get(name, {})) * len(self.classifiers)
                + numbers[bag.rows]
            )
            weights = self.weights[self.keys.get_indexer(keys)]
            for usage, column in enumerate(weights.T):
                scores[:, usage] += np.bincount(bag.rows, column, len(scores))
        if (inputs := features.inputs) is not None:
            for number in np.unique(numbers).tolist():
                slopes, rows = self.classifiers[number].slopes, numbers == number
                # Only a fit to examples has a slope for the chance of being idiomatic.
                scores[rows, : slopes.shape[1]] += inputs[rows, : len(slopes)] @ slopes
        return scores
