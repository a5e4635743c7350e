"""A multi-class task's labels, which are stored as one share for each class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.corpus.cells import value_key
from evenhand.spec.data import TRUE_FROM, label_column
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe
from evenhand.spec.task import Task

UNKNOWN = -1
Shares = NDArray[np.float32]
Columns = Mapping[str, Any]
"""Or an Arrow table or batch."""


def class_values(name: str, task: Task) -> list[dict[str, float | None]]:
    """For each class, the share that each cell's text gives it."""
    if len(set(map(value_key, task.classes))) < len(task.classes):
        raise InputError(f"tasks.{name}.classes: two of them would match the same cells. Rename one.")
    places = {each: task.place(each) for each in task.classes}
    meant = places | {cell: None if to is None else task.place(to) for cell, to in task.values.items()}
    return [
        {cell: None if to is None else float(to == place) for cell, to in meant.items()}
        for place in places.values()
    ]


def as_distribution(votes: Shares) -> Shares:
    """[rows, classes], each row adding up to 1 or all unknown. An empty cell beside a whole vote is 0."""
    total = np.nansum(votes, axis=1, keepdims=True)
    known = np.where(np.isnan(votes).any(axis=1, keepdims=True), total > 0.99, total > 0)
    return np.asarray(np.nan_to_num(votes) / np.where(known, total, np.nan), np.float32)


def label_shares(columns: Columns, outputs: list[str]) -> Shares:
    """[rows, outputs]; NaN is unknown."""
    return np.stack([np.asarray(columns[label_column(output)], np.float32) for output in outputs], axis=1)


def true_classes(shares: Shares) -> NDArray[np.intp]:
    """The class with the largest share, or UNKNOWN for a tie. One column is a binary task's."""
    if shares.shape[1] == 1:
        return np.where(np.isnan(shares[:, 0]), UNKNOWN, shares[:, 0] >= TRUE_FROM)
    leaders = shares == shares.max(axis=1, keepdims=True)
    return np.where(leaders.sum(axis=1) == 1, leaders.argmax(axis=1), UNKNOWN)


def toxic_labels(columns: Columns, recipe: Recipe) -> Shares:
    """The label of the main score. Where the recipe has no such score, it is unknown on every row."""
    if recipe.main_score is None:
        return np.full(len(label_shares(columns, recipe.main_task.outputs(recipe.main))), np.nan, np.float32)
    # Rounded, so that shares which add up to exactly a half still do in float32.
    total = label_shares(columns, recipe.toxic_outputs).sum(axis=1, dtype=np.float64)
    labels: Shares = (total.round(6) if len(recipe.toxic_outputs) > 1 else total).astype(np.float32)
    return labels
