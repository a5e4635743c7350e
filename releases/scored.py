"""A split with its scores, as the metrics read it and as a run keeps it."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from evenhand.fairness.evidence import Rows
from evenhand.spec.data import identity_column, label_column
from evenhand.spec.recipe import Recipe


def rows_of(table: pa.Table, recipe: Recipe) -> Rows:
    """The labels, identities and weights of a table of examples or of predictions."""
    return Rows(
        labels=table[label_column(recipe.main)].to_numpy(),
        identities={name: table[identity_column(name)].to_numpy() for name in recipe.data.identities},
        weights=table["weight"].to_numpy() if recipe.data.weight else None,
        texts=table["text"] if "text" in table.column_names else None,
        approximate_identities=recipe.data.identities_from == "terms",
    )


def scored_table(examples: pa.Table, recipe: Recipe, scores: Mapping[str, np.ndarray]) -> pa.Table:
    """Each row's id, main label and scores, then its other numbers. It leaves the comments out."""
    columns = {"id": examples["id"], "label": examples[label_column(recipe.main)], **scores}
    return pa.table(columns | {name: examples[name] for name in examples.column_names if name != "text"})
