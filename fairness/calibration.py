"""Calibration and thresholds, fitted on the validation split. Too few rows give the defaults."""

import numpy as np
from numpy.typing import ArrayLike

from evenhand.fairness.evidence import Floats, Rows, Sample, floats
from evenhand.spec.thresholds import Calibration, ThresholdGoals, Thresholds

FEWEST_OF_A_CLASS = 5
FEWEST_FLAGGED = 10  # a precision read off fewer rows is luck
LEAST_SLOPE = 0.05  # calibration must never reverse or flatten the ranking


def _usable(
    values: ArrayLike, labels: ArrayLike, weights: ArrayLike | None, goals: ThresholdGoals
) -> Sample | None:
    sample = Sample.of(Rows(labels, weights=weights), values, live_prevalence=goals.live_prevalence)
    return sample if min(sample.counts()) >= FEWEST_OF_A_CLASS else None


def fit_calibration(
    logits: ArrayLike, labels: ArrayLike, weights: ArrayLike | None, goals: ThresholdGoals
) -> Calibration:
    """Platt scaling to the chance that a comment is toxic, with a unit normal prior on the slope around 1."""
    from scipy.optimize import minimize
    from scipy.special import expit

    sample = _usable(logits, labels, weights, goals)
    if sample is None:
        return Calibration()
    values, counts = floats(logits)[sample.kept], sample.weights / sample.weights.mean()
    centre = np.average(values, weights=counts)
    centred = values - centre

    def loss(parameters: Floats) -> tuple[float, Floats]:
        slope, level = parameters
        fitted = slope * centred + level
        errors = counts * (expit(fitted) - sample.toxic)
        total = counts @ (np.logaddexp(0, fitted) - sample.toxic * fitted) + (slope - 1) ** 2 / 2
        return total, np.array([errors @ centred + slope - 1, errors.sum()])

    bounds = [(LEAST_SLOPE, None), (None, None)]
    slope, level = minimize(loss, [1.0, 0.0], jac=True, method="L-BFGS-B", bounds=bounds).x
    return Calibration(slope=slope, intercept=level - slope * centre)


def fit_thresholds(
    scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None, goals: ThresholdGoals
) -> Thresholds:
    """The threshold of the best F1, and the lowest that meets each goal.

    If the goal chosen for `flag` is out of reach, `flag` is the threshold that comes nearest to it.
    """
    sample = _usable(scores, labels, weights, goals)
    if sample is None:
        return Thresholds()
    negated, level = np.unique(-floats(scores)[sample.kept], return_inverse=True)
    caught = np.bincount(level, sample.weights * sample.toxic).cumsum()
    wronged = np.bincount(level, sample.weights * ~sample.toxic).cumsum()
    # Midway to the next lower score, so that rounding in the served model moves no row across.
    cuts = -(negated + np.r_[negated[1:], negated[-1]]) / 2
    precision = np.where(np.bincount(level).cumsum() >= FEWEST_FLAGGED, caught / (caught + wronged), 0)

    best_f1 = float(cuts[np.argmax(2 * caught / (caught + wronged + caught[-1]))])
    precise = cuts[precision >= goals.precision]
    careful = cuts[wronged / wronged[-1] <= goals.false_positive_rate]
    reached = {
        "f1": best_f1,
        "precision": float(precise[-1]) if len(precise) else None,
        "false_positive_rate": float(careful[-1]) if len(careful) else None,
    }
    flag = reached[goals.flag]
    if flag is None:
        flag = float(cuts[np.argmax(precision) if goals.flag == "precision" else 0])
    return Thresholds(flag=flag, **reached)
