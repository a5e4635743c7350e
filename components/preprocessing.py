"""What TFX's Transform computes for a row, and how the Trainer reads it back."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import tensorflow as tf

from evenhand.components.records import STRINGS, parse_split
from evenhand.corpus.classes import toxic_labels
from evenhand.corpus.terms import mentions, swaps
from evenhand.models.balance import independence_weights
from evenhand.models.checkpoint import Checkpoint, fetch
from evenhand.models.dataset import Dataset, Targets, spool_tokens
from evenhand.models.tokenizer import load_tokenizer
from evenhand.spec.data import TRUE_FROM, identity_column, label_column
from evenhand.spec.recipe import Recipe


def preprocessing_fn(inputs: dict[str, Any], custom_config: dict[str, Any]) -> dict[str, Any]:
    recipe = Recipe.model_validate_json(custom_config["recipe"])

    def shares(name: str) -> tf.Tensor:
        cells = inputs[name]
        return tf.sparse.to_dense(
            tf.SparseTensor(cells.indices, cells.values, [cells.dense_shape[0], 1]), np.nan
        )

    outputs = {name: inputs[name] for name in (*STRINGS, "weight")}
    # An untrained encoder has no vocabulary until the Trainer has counted one.
    if (checkpoint := fetch(recipe.encoder, custom_config["revision"])).pretrained:
        outputs["tokens"] = tf.cast(load_tokenizer(checkpoint)(inputs["text"]), tf.int64)
    for name, task in recipe.tasks.items():
        labels = tf.concat([shares(label_column(output)) for output in task.outputs(name)], 1)
        trains = labels >= TRUE_FROM if task.rows == "mentioning" else ~tf.math.is_nan(labels)
        outputs[f"labels.{name}"] = tf.ensure_shape(labels, [None, len(task.outputs(name))])
        outputs[f"mask.{name}"] = tf.cast(tf.reduce_any(trains, 1), tf.float32)
    for column in map(identity_column, recipe.data.identities):
        outputs[column] = shares(column)[:, 0]
    return outputs


def read_dataset(transformed: Any, recipe: Recipe, checkpoint: Checkpoint, spool: Path) -> Dataset:
    """The training split. Its tokens go to the file `spool`, so memory holds only the labels."""
    identities = list(map(identity_column, recipe.data.identities))
    widths = {f"labels.{name}": [len(task.outputs(name))] for name, task in recipe.tasks.items()}
    widths |= {name: [] for name in ["weight", *(f"mask.{task}" for task in recipe.tasks), *identities]}
    features = {name: tf.io.FixedLenFeature(shape, tf.float32) for name, shape in widths.items()}
    batches = list(parse_split(transformed, "train", features))
    columns = {name: np.concatenate([batch.pop(name) for batch in batches]) for name in features}
    targets = {
        task: Targets(columns[f"labels.{task}"], columns[f"mask.{task}"])
        for task in sorted(recipe.tasks, key=lambda task: task != recipe.main)
    }
    if recipe.train.balance_identities and identities and recipe.main_score:
        # Nobody has marked the identities in the Augmenter's rows, so those keep their weight.
        main, real = targets[recipe.main], columns["weight"] > 0
        named = np.stack([columns[name][real] for name in identities], 1)
        labels = zip(map(label_column, recipe.main_task.outputs(recipe.main)), main.labels.T, strict=True)
        main.weights[real] *= independence_weights(toxic_labels(dict(labels), recipe)[real], named)
    tokenizer = load_tokenizer(checkpoint)
    if checkpoint.pretrained:
        ragged = {"tokens": tf.io.RaggedFeature(tf.int64, "tokens$ragged_values")}  # Transform's name for it.
        tokenised = (batch["tokens"] for batch in parse_split(transformed, "train", ragged))
    else:
        tokenised = (tokenizer(texts) for texts in _texts(transformed))
    tokens, bounds = spool_tokens(tokenised, spool)
    dataset = Dataset(tokens, bounds, tokenizer.first, tokenizer.last, targets)
    if not recipe.train.pairing:
        return dataset
    twins = (tokenizer(tf.constant(_twins(texts, recipe.language))) for texts in _texts(transformed))
    tokens, bounds = spool_tokens(twins, spool)
    return replace(dataset, twins=replace(dataset, tokens=tokens, bounds=bounds))


def _texts(transformed: Any) -> Iterator[tf.Tensor]:
    features = {"text": tf.io.FixedLenFeature([], tf.string)}
    return (batch["text"] for batch in parse_split(transformed, "train", features))


def _twins(texts: tf.Tensor, language: str) -> list[str]:
    column = pa.array(texts.numpy(), pa.string())
    twins = [""] * len(column)
    # Finding a mention is much cheaper than swapping one, and most comments have none.
    for row in np.flatnonzero(np.any(list(mentions(column, language).values()), axis=0)):
        for _, twin in swaps(column[row].as_py(), language, limit=1):
            twins[row] = twin
    return twins
