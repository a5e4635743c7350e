"""What TFX's Transform computes for a row, and how the Trainer reads it back."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from evenhand.components.records import STRINGS, parse_split
from evenhand.models.balance import independence_weights
from evenhand.models.checkpoint import fetch
from evenhand.models.dataset import Dataset, Targets
from evenhand.models.tokenizer import Tokenizer
from evenhand.spec.data import TRUE_FROM, identity_column, label_column
from evenhand.spec.recipe import Recipe


@cache
def tokenizer_of(encoder: str, revision: str | None) -> Tokenizer:
    checkpoint = fetch(encoder, revision)
    return Tokenizer(checkpoint.vocabulary, checkpoint.lowercase)


def preprocessing_fn(inputs: dict[str, Any], custom_config: dict[str, Any]) -> dict[str, Any]:
    recipe = Recipe.model_validate_json(custom_config["recipe"])

    def shares(name: str) -> tf.Tensor:
        cells = inputs[name]
        return tf.sparse.to_dense(
            tf.SparseTensor(cells.indices, cells.values, [cells.dense_shape[0], 1]), np.nan
        )

    tokens = tokenizer_of(recipe.encoder, custom_config["revision"])(inputs["text"])
    outputs = {name: inputs[name] for name in (*STRINGS, "weight")} | {"tokens": tf.cast(tokens, tf.int64)}
    for name, task in recipe.tasks.items():
        labels = tf.concat([shares(label_column(output)) for output in task.outputs(name)], 1)
        trains = labels >= TRUE_FROM if task.rows == "mentioning" else ~tf.math.is_nan(labels)
        outputs[f"labels.{name}"] = tf.ensure_shape(labels, [None, len(task.columns)])
        outputs[f"mask.{name}"] = tf.cast(tf.reduce_any(trains, 1), tf.float32)
    for column in map(identity_column, recipe.data.identities):
        outputs[column] = shares(column)[:, 0]
    return outputs


def read_dataset(transformed: Any, recipe: Recipe, tokenizer: Tokenizer, spool: Path) -> Dataset:
    """The training split. Its tokens go to the file `spool`, so memory holds only the labels."""
    identities = list(map(identity_column, recipe.data.identities))
    widths = {f"labels.{name}": [len(task.columns)] for name, task in recipe.tasks.items()}
    widths |= {name: [] for name in [*(f"mask.{task}" for task in recipe.tasks), *identities]}
    features = {name: tf.io.FixedLenFeature(shape, tf.float32) for name, shape in widths.items()}
    parts: dict[str, list[np.ndarray]] = {name: [] for name in [*features, "lengths"]}
    tokens = tf.io.RaggedFeature(tf.int64, "tokens$ragged_values")  # Transform's name for a ragged feature.
    with spool.open("wb") as file:
        for batch in parse_split(transformed, "train", features | {"tokens": tokens}):
            file.write(batch["tokens"].flat_values.numpy().astype(np.int32).tobytes())
            batch["lengths"] = batch["tokens"].row_lengths()
            for name, values in parts.items():
                values.append(batch[name].numpy())
        file.write(bytes(4))  # An empty file cannot be mapped.
    columns = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    targets = {
        task: Targets(columns[f"labels.{task}"], columns[f"mask.{task}"])
        for task in sorted(recipe.tasks, key=lambda task: task != recipe.main)
    }
    if recipe.train.balance_identities and identities:
        main = targets[recipe.main]
        mentions = np.stack([columns[name] for name in identities], 1)
        targets[recipe.main] = Targets(
            main.labels, main.weights * independence_weights(main.labels[:, 0], mentions)
        )
    bounds = np.append(0, columns["lengths"].cumsum(dtype=np.int64))
    return Dataset(np.memmap(spool, np.int32, "r"), bounds, tokenizer.first, tokenizer.last, targets)
