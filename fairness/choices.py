"""A multi-class task's calibration and decision rule, fitted on the validation split."""

import numpy as np
from numpy.typing import ArrayLike

from evenhand.fairness.calibration import FEWEST_OF_A_CLASS, LEAST_SLOPE
from evenhand.fairness.evidence import ClassSample, Floats, floats
from evenhand.spec.task import Task
from evenhand.spec.thresholds import Choice, ThresholdGoals

# The search decides each row softly, as if its log-probabilities were uncertain by about this much.
# The true macro F1 is a staircase, whose highest step on a few thousand rows is mostly luck.
SOFTNESS = 0.15


def fit_choice(logits: ArrayLike, sample: ClassSample, task: Task, goals: ThresholdGoals) -> Choice:
    """`logits` are [rows, classes]. With too few rows of two classes, they are left as they are."""
    toxic = [task.classes[place] for place in task.toxic_places]
    if sorted(sample.counts().values())[-2] < FEWEST_OF_A_CLASS:
        return Choice(classes=task.classes, toxic=toxic, biases=[0.0] * len(task.classes))
    values, counts = floats(logits)[sample.kept], sample.weights / sample.weights.mean()
    true = np.eye(len(task.classes))[sample.true]
    slope, biases = _scaling(values, true, counts)
    offsets = _offsets(slope * values + biases, true, counts) if goals.decision == "macro_f1" else None
    return Choice(
        classes=task.classes, toxic=toxic, temperature=1 / slope, biases=biases.tolist(), offsets=offsets
    )


def _scaling(logits: Floats, true: Floats, counts: Floats) -> tuple[float, Floats]:
    """Temperature scaling with a bias for each class, under unit normal priors around no change."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    unchanged = np.r_[1.0, np.zeros(true.shape[1])]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        fitted, moved = log_softmax(parameters[0] * logits + parameters[1:], axis=1), parameters - unchanged
        errors = counts[:, None] * (np.exp(fitted) - true)
        total = moved @ moved / 2 - counts @ (true * fitted).sum(axis=1)
        return total, moved + np.r_[(errors * logits).sum(), errors.sum(axis=0)]

    bounds = [(LEAST_SLOPE, None), *[(None, None)] * true.shape[1]]
    found = minimize(loss, unchanged, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(found[0]), found[1:]


def _offsets(logits: Floats, true: Floats, counts: Floats) -> list[float]:
    """The offsets of the best smoothed macro F1."""
    from scipy.optimize import minimize
    from scipy.special import softmax

    labelled = counts @ true
    # Halfway to equal priors, which is near the optimum for calibrated scores.
    start = -np.log((labelled + 1) / (labelled.max() + 1)) / 2 * (labelled >= FEWEST_OF_A_CLASS)

    def loss(offsets: Floats) -> tuple[float, Floats]:
        decided, moved = softmax((logits + offsets) / SOFTNESS, axis=1), offsets - start
        both = labelled + counts @ decided + 1e-9
        f1 = 2 * (counts @ (decided * true)) / both
        gains = counts[:, None] * (2 * true - f1) / both
        slopes = (decided * (gains - (decided * gains).sum(axis=1, keepdims=True))).sum(axis=0) / SOFTNESS
        scale = len(true) / len(f1)
        return moved @ moved / 2 - scale * f1.sum(), moved - scale * slopes

    found = minimize(loss, start, jac=True, method="L-BFGS-B").x
    offsets: list[float] = (found - found.min()).tolist()
    return offsets
