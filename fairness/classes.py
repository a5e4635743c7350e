"""The metrics of a multi-class task, which all follow from its confusion matrix."""

from typing import Any

import numpy as np

from evenhand.fairness.evidence import ClassSample, Decided, Floats, Indices
from evenhand.fairness.keys import Key, nest, plain


def confusion(sample: ClassSample, places: Indices, weights: Floats) -> Floats:
    """[resamples, true class, decided class], with a last column for a class that the rows do not have."""
    count = len(sample.names)
    cells = sample.true * (count + 1) + places
    totals = [np.bincount(cells, row, count * (count + 1)) for row in weights]
    return np.array(totals, np.float64).reshape(-1, count, count + 1)


@np.errstate(divide="ignore", invalid="ignore")
def measure_classes(sample: ClassSample, places: Indices, weights: Floats) -> dict[Key, Floats]:
    """Under each row of weights. As in scikit-learn, a mean is over the classes labelled or decided."""
    matrix = confusion(sample, places, weights)
    right, labelled, decided = matrix.diagonal(0, 1, 2), matrix.sum(axis=2), matrix.sum(axis=1)[:, :-1]
    each = {"precision": right / decided, "recall": right / labelled, "f1": 2 * right / (labelled + decided)}
    present = np.count_nonzero(labelled + decided, axis=1)
    found = {Key("accuracy"): right.sum(axis=1) / labelled.sum(axis=1)}
    for metric, values in each.items():
        found[Key(f"macro_{metric}")] = np.nansum(values, axis=1) / present
        found |= {Key(metric, category=name): values[:, place] for place, name in enumerate(sample.names)}
    return found


def describe_classes(sample: ClassSample, decided: Decided) -> dict[str, Any]:
    """The point estimates, each class's rows, and the confusion matrix as counts of rows."""
    places = sample.places(decided)
    values = measure_classes(sample, places, sample.weights[None])
    tree = nest({key: plain(value[0]) for key, value in values.items()})
    del tree["identities"]
    for name, count in sample.counts().items():
        tree["classes"][name]["rows"] = count
    counts = confusion(sample, places, np.ones((1, len(places))))[0, :, :-1]
    return tree | {"confusion": counts.astype(int).tolist()}
