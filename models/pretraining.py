"""BERT's own objectives, masked words and next sentences, to adapt an encoder to a team's comments."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from evenhand.models import kernels
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.dataset import Dataset
from evenhand.models.encoder import Affine
from evenhand.models.losses import cross_entropy
from evenhand.models.optimizer import AdamW
from evenhand.models.schedule import Batch
from evenhand.models.sentence_pairs import SentencePairs
from evenhand.models.training import fastest_precision, finite
from evenhand.models.transformer import Pass, Transformer
from evenhand.spec.training import Training

BATCH = {
    "token_ids": tf.TensorSpec([None, None], tf.int32),
    "lengths": tf.TensorSpec([None], tf.int32),
    "second_from": tf.TensorSpec([None], tf.int32),
    "masked": tf.TensorSpec([None, 2], tf.int32),
    "answers": tf.TensorSpec([None], tf.int32),
    "is_random": tf.TensorSpec([None]),
}


class Pretraining(keras.layers.Layer):  # type: ignore[misc]
    """An encoder, with its pooler, under the checkpoint's own heads. KerasHub would give random ones."""

    def __init__(self, encoder: Transformer, checkpoint: Checkpoint) -> None:
        super().__init__(name="pretraining")
        width = encoder.shape.width
        self.encoder = encoder
        self.transform, self.norm = Affine(width, width, name="transform"), Affine(width, name="norm")
        self.word_bias = self.add_weight(
            shape=(encoder.shape.vocabulary,), initializer="zeros", name="word_bias"
        )
        self.next_sentence = Affine(width, 2, name="next_sentence")
        self.built = True
        self.transform.scale.assign(np.eye(width))
        self.norm.scale.assign(np.ones(width))

        words, norm = "cls.predictions", "cls.predictions.transform.LayerNorm"
        stored: dict[str, list[tuple[Any, ...]]] = {
            "masked-word": [
                (self.transform.scale, f"{words}.transform.dense.weight", "lm_head.dense.weight"),
                (self.transform.shift, f"{words}.transform.dense.bias", "lm_head.dense.bias"),
                (self.norm.scale, f"{norm}.weight", f"{norm}.gamma", "lm_head.layer_norm.weight"),
                (self.norm.shift, f"{norm}.bias", f"{norm}.beta", "lm_head.layer_norm.bias"),
                (self.word_bias, f"{words}.bias", "lm_head.bias"),
            ],
            "next-sentence": [
                (self.next_sentence.scale, "cls.seq_relationship.weight"),
                (self.next_sentence.shift, "cls.seq_relationship.bias"),
            ],
        }
        fresh = set()
        for head, parts in stored.items():
            for weight, *names in parts:
                if (value := checkpoint.tensor(*names)) is None:
                    fresh.add(head)
                else:
                    weight.assign(value.T)
        self.fresh_heads = tuple(sorted(fresh))

    def both_losses(self, batch: dict[str, tf.Tensor], training: bool) -> tf.Tensor:
        """The masked-word loss and the next-sentence loss."""
        encoder = self.encoder
        assert encoder.pooler is not None
        run = Pass(encoder, batch["lengths"], training)
        x = run.embed(batch["token_ids"], batch["second_from"])
        for block in encoder.blocks:
            x = run.block(block, x)
        x = tf.cast(x, tf.float32)

        masked = tf.gather(x, tf.gather_nd(run.packing.row, batch["masked"]))
        hidden = kernels.biased_gelu(
            tf.matmul(masked, self.transform.scale.value), self.transform.shift.value
        )
        hidden = kernels.layer_norm(
            hidden, self.norm.scale.value, self.norm.shift.value, encoder.shape.epsilon
        )
        table = tf.cast(tf.convert_to_tensor(encoder.tokens.value), run.dtype)
        words = tf.cast(tf.matmul(tf.cast(hidden, run.dtype), table, transpose_b=True), tf.float32)
        each = tf.nn.sparse_softmax_cross_entropy_with_logits(
            batch["answers"], tf.nn.bias_add(words, self.word_bias.value)
        )

        # The checkpoint's classes are "follows" and "random", and a softmax of two is a sigmoid.
        pair = self.next_sentence.dense(tf.tanh(encoder.pooler.dense(tf.gather(x, run.packing.row[:, 0]))))
        is_random = batch["is_random"]
        next_loss = cross_entropy(is_random[:, None], pair[:, 1:] - pair[:, :1], tf.ones_like(is_random))
        return tf.stack(
            [tf.math.divide_no_nan(tf.reduce_sum(each), tf.cast(tf.size(each), tf.float32)), next_loss]
        )


class PretrainingStep:
    """One update on both objectives."""

    def __init__(self, model: Pretraining, pairs: SentencePairs, settings: Training) -> None:
        self._model, self._pairs, self._settings = model, pairs, settings
        self.tasks, self.state = (
            ["masked words", "next sentence"],
            [variable.value for variable in model.variables],
        )
        self.optimizer = AdamW(
            [w.value for w in model.trainable_weights], settings.epsilon, settings.weight_decay
        )
        with model.encoder.computing(fastest_precision()):
            self._update = tf.function(self._trace, autograph=False).get_concrete_function(
                BATCH, tf.TensorSpec([])
            )
            evaluate = tf.function(lambda batch: model.both_losses(batch, training=False), autograph=False)
            self._evaluate = evaluate.get_concrete_function(BATCH)

    def __call__(self, dataset: Dataset, batch: Batch, rate: float) -> np.ndarray:
        rows = np.resize(batch.rows, self._settings.batch_size)
        inputs = self._pairs.batch(
            [dataset.row(row) for row in rows.tolist()], seed=int(self.optimizer.steps)
        )
        return finite(self._update(*tf.nest.map_structure(tf.constant, (inputs, rate))).numpy())

    def masked_word_loss(self, comments: list[np.ndarray]) -> float:
        """Without training, and with the same masks each time."""
        size = self._settings.batch_size
        batches = [
            self._pairs.batch(comments[start : start + size], start)
            for start in range(0, len(comments), size)
        ]
        return float(
            np.mean([self._evaluate(tf.nest.map_structure(tf.constant, batch))[0] for batch in batches])
        )

    def _trace(self, batch: dict[str, Any], rate: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            losses = self._model.both_losses(batch, training=True)
            total = tf.reduce_sum(losses)
        self.optimizer.minimise(total, tape, tf.fill(self.optimizer.updates.shape, rate))
        return losses
