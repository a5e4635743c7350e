"""How far raters agree, from a count of the votes for each item (a row) and class (a column)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Agreement:
    """NaN where undefined: without an item that has two votes, or for alpha, without two classes."""

    raw: float
    """The chance that another rater of the same item cast the same vote."""
    alpha: float
    """Krippendorff's, for nominal classes."""


def _coincidences(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Ordered pairs of votes on one item, by their classes, weighted so that each vote counts once."""
    paired = counts[counts.sum(axis=1) > 1]
    weighted = paired / (paired.sum(axis=1, keepdims=True) - 1)
    return np.asarray(weighted.T @ paired - np.diag(weighted.sum(axis=0)))


def _alpha(pairs: NDArray[np.float64]) -> float:
    votes, by_class = pairs.sum(), pairs.sum(axis=0)
    if np.count_nonzero(by_class > 0.5) < 2:
        return np.nan
    observed = votes - pairs.trace()
    by_chance = (votes**2 - by_class @ by_class) / (votes - 1)
    return float(1 - observed / by_chance)


def agreement(counts: NDArray[np.int64]) -> Agreement:
    pairs = _coincidences(counts)
    return Agreement(float(pairs.trace() / pairs.sum()) if pairs.any() else np.nan, _alpha(pairs))


def class_agreement(counts: NDArray[np.int64], index: int) -> Agreement:
    """One class against all the others. Raw agreement is over the votes for that class."""
    pairs = _coincidences(np.column_stack([counts[:, index], counts.sum(axis=1) - counts[:, index]]))
    return Agreement(float(pairs[0, 0] / pairs[0].sum()) if pairs[0].any() else np.nan, _alpha(pairs))
