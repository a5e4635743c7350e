"""One update of a classifier from one batch."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Dataset
from evenhand.models.losses import cross_entropy, paired_logits, pairing_gap, softmax_cross_entropy
from evenhand.models.optimizer import AdamW
from evenhand.models.replicas import shared_out
from evenhand.models.schedule import Batch
from evenhand.models.training import fastest_precision, finite
from evenhand.spec.training import Training

# Each twin costs as much as a row, so only this share of a batch gets one.
TWIN_SHARE = 0.25


class Step:
    """The model's first task is the main one. Make both in a strategy's scope to use several devices."""

    def __init__(self, model: Classifier, task_weights: Mapping[str, float], settings: Training) -> None:
        self._model, self._task_weights, self._settings = model, task_weights, settings
        self.tasks, self.state = list(model.tasks), [variable.value for variable in model.variables]
        dense = [weight for weight in model.trainable_weights if weight is not model.encoder.tokens]
        owner = {id(w): index for index, task in enumerate(model.tasks) for w in model.head(task).weights}
        # The encoder's weights come last, as one more task, which is always active.
        self._owners = [owner.get(id(weight), len(model.tasks)) for weight in dense]
        heights = model.encoder.heights()
        self._shares = [settings.lowest_rate ** (1 - heights.get(id(weight), 1)) for weight in dense]
        self.optimizer = AdamW(
            [weight.value for weight in dense],
            settings.epsilon,
            settings.weight_decay,
            model.encoder.tokens.value,
        )
        strategy = tf.distribute.get_strategy()

        def update(*arguments: Any) -> tf.Tensor:
            return strategy.experimental_local_results(strategy.run(self._trace, arguments))[0]

        with model.encoder.computing(fastest_precision()):
            self._update = tf.function(update, autograph=False).get_concrete_function(
                {
                    "token_ids": tf.TensorSpec([None, None], tf.int32),
                    "lengths": tf.TensorSpec([None], tf.int32),
                },
                [tf.TensorSpec([None, len(outputs)]) for outputs in model.tasks.values()],
                tf.TensorSpec([len(model.tasks), None]),
                tf.TensorSpec([None], tf.int32),
                tf.TensorSpec([]),
            )

    def __call__(self, dataset: Dataset, batch: Batch, rate: float) -> np.ndarray:
        """Each task's loss before the update; NaN where the batch has nothing for it."""
        # A short batch is filled with masked repeats, so that it needs no kernels of its own.
        rows = np.resize(batch.rows, self._settings.batch_size)
        targets = [dataset.targets[task] for task in self.tasks]
        weights = np.stack([target.weights[rows] for target in targets])
        weights[:, len(batch.rows) :] = 0
        weights[[task not in batch.tasks for task in self.tasks]] = 0
        originals, twins = self._twins(dataset, rows, weights[0] > 0)
        inputs = dataset.padded([*map(dataset.row, rows.tolist()), *twins], self._settings.max_length)
        arguments = inputs, [target.labels[rows] for target in targets], weights, originals, rate
        losses = self._update(*tf.nest.map_structure(tf.constant, arguments)).numpy()
        return np.where(weights.any(1), finite(losses), np.nan)

    def _twins(
        self, dataset: Dataset, rows: np.ndarray, trained: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Always as many, so that every batch has one shape: a place without a twin is empty."""
        if dataset.twins is None:
            return np.empty(0, np.int32), []
        count, bounds = math.ceil(TWIN_SHARE * len(rows)), dataset.twins.bounds
        found = np.flatnonzero(trained & (bounds[rows + 1] > bounds[rows]))
        chosen = np.random.default_rng(rows).permutation(found)[:count]
        empty = count - len(chosen)
        twins = [*map(dataset.twins.row, rows[chosen].tolist()), *[dataset.tokens[:0]] * empty]
        return np.append(chosen, [-1] * empty).astype(np.int32), twins

    def _trace(
        self, inputs: Any, labels: list[tf.Tensor], weights: tf.Tensor, originals: tf.Tensor, rate: tf.Tensor
    ) -> tf.Tensor:
        size, softmax = self._settings.batch_size, self._model.softmax
        loss = {task: softmax_cross_entropy if task in softmax else cross_entropy for task in self.tasks}
        with tf.GradientTape() as tape:
            logits = shared_out(lambda rows: self._model(rows, training=True), inputs)
            each = zip(self.tasks, labels, tf.unstack(weights), strict=True)
            losses = tf.stack([loss[task](known, logits[task][:size], rows) for task, known, rows in each])
            main = paired_logits(logits[self.tasks[0]], softmax.get(self.tasks[0]))
            total = tf.reduce_sum(losses * [self._task_weights[task] for task in self.tasks])
            total += self._settings.pairing * pairing_gap(main[:size], main[size:], originals)
        active = tf.concat([tf.cast(tf.reduce_any(weights > 0, 1), tf.float32), [1]], 0)
        self.optimizer.minimise(
            total,
            tape,
            rate * tf.gather(active, self._owners) * self._shares,
            rate * self._settings.lowest_rate,
        )
        return losses
