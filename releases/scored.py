"""A split with its scores, as the metrics read it and as a run keeps it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand.corpus.classes import UNKNOWN, Columns, label_shares, toxic_labels, true_classes
from evenhand.fairness.evidence import Classes, Decided, Floats, Rows, floats
from evenhand.fairness.metrics import point_metrics
from evenhand.spec.data import identity_column, label_column
from evenhand.spec.recipe import Recipe
from evenhand.spec.task import TOXICITY, class_output


def rows_of(table: pa.Table, recipe: Recipe) -> Rows:
    """The labels, identities and weights of a table of examples or of predictions."""
    return Rows(
        labels=toxic_labels(table, recipe),
        identities={name: table[identity_column(name)].to_numpy() for name in recipe.data.identities},
        weights=table["weight"].to_numpy() if recipe.data.weight else None,
        texts=table["text"] if "text" in table.column_names else None,
        approximate_identities=recipe.data.identities_from == "terms",
        classes={
            name: Classes(task.classes, true_classes(label_shares(table, task.outputs(name))))
            for name, task in recipe.tasks.items()
            if task.classes and label_column(task.outputs(name)[0]) in table.column_names
        },
        main=recipe.main,
        scored=recipe.main_score is not None,
    )


def decided_in(outputs: Columns, task: str) -> Decided:
    """A multi-class task's decisions, from a model's outputs or from a table of predictions."""
    classes = np.asarray(outputs[task], str)
    confidence = np.empty(len(classes))
    for name in np.unique(classes):
        confidence[classes == name] = np.asarray(outputs[class_output(task, name)])[classes == name]
    return Decided(classes, confidence)


def main_scores(table: pa.Table, recipe: Recipe) -> Floats:
    """From a table of predictions. Where the recipe has no main score, every row's is unknown."""
    return floats(table[recipe.main_score]) if recipe.main_score else np.full(len(table), np.nan)


def table_metrics(table: pa.Table, recipe: Recipe, threshold: float = 0.5) -> dict[str, Any]:
    """The figures of metrics.json, without intervals, for a table of predictions."""
    rows = rows_of(table, recipe)
    return point_metrics(
        rows,
        main_scores(table, recipe),
        threshold,
        recipe.gate.evidence,
        recipe.thresholds.live_prevalence,
        {task: decided_in(table, task) for task in rows.classes if task in table.column_names},
    )


def scored_table(examples: pa.Table, recipe: Recipe, scores: Mapping[str, np.ndarray]) -> pa.Table:
    """Each row's id, main label and scores, then its other labels and numbers. It leaves the comments out.

    A multi-class task's label is the name of a class.
    """
    rows = rows_of(examples, recipe)
    labels = {
        label_column(task): pa.array(each.names).take(pa.array(each.true, mask=each.true == UNKNOWN))
        for task, each in rows.classes.items()
    }
    if recipe.main_task.toxic:
        labels[label_column(TOXICITY)] = pa.array(rows.labels, from_pandas=True)
    labels |= {name: examples[name] for name in examples.column_names if name != "text"}
    columns = {
        name: pa.array(each, pa.string() if each.dtype == object else None) for name, each in scores.items()
    }
    return pa.table({"id": examples["id"], "label": labels[label_column(recipe.main)], **columns} | labels)
