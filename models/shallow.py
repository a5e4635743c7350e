"""Encoders that are trained from nothing: Kim's CNN, and a bidirectional LSTM. Both pool by the maximum."""

from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from evenhand.models.encoder import Affine, Encoder

EMBEDDING_SPREAD = 0.1


class Shallow(Encoder):
    """Embeddings, then `features` for each token, then each feature's maximum."""

    def __init__(
        self, config: Mapping[str, Any], vocabulary: int, width: int, dropout: float, seed: int
    ) -> None:
        super().__init__(vocabulary, config["embedding_size"], width, dropout, seed)
        self._random = np.random.default_rng(seed)
        self.tokens.assign(self._random.normal(0, EMBEDDING_SPREAD, self.tokens.shape))

    def call(self, token_ids: tf.Tensor, lengths: tf.Tensor, training: bool = False) -> tf.Tensor:
        real = tf.sequence_mask(lengths, tf.shape(token_ids)[1])[..., None]
        x = tf.where(real, self._dropped(tf.gather(self.tokens.value, token_ids), training), 0)
        return self.finish(tf.reduce_max(tf.where(real, self.features(x, lengths, training), -1e9), 1))

    def features(self, x: tf.Tensor, lengths: tf.Tensor, training: bool) -> tf.Tensor:
        raise NotImplementedError

    def finish(self, pooled: tf.Tensor) -> tf.Tensor:
        raise NotImplementedError

    def _dense(self, inputs: int, outputs: int, name: str) -> Affine:
        dense = Affine(inputs, outputs, name=name)
        dense.scale.assign(self._random.normal(0, inputs**-0.5, (inputs, outputs)))
        return dense

    def _dropped(self, x: tf.Tensor, training: bool) -> tf.Tensor:
        return keras.random.dropout(x, self.dropout, seed=self.seeds) if training and self.dropout else x


class Convolutions(Shallow):
    def __init__(self, config: Mapping[str, Any], vocabulary: int, dropout: float, seed: int) -> None:
        self.spans, size, filters = list(config["spans"]), config["embedding_size"], config["filters"]
        super().__init__(config, vocabulary, filters * len(config["spans"]), dropout, seed)
        self.filters = [self._dense(span * size, filters, f"span_{span}") for span in self.spans]

    def features(self, x: tf.Tensor, lengths: tf.Tensor, training: bool) -> tf.Tensor:
        """As matrix products, since oneDNN would build a convolution afresh for each length."""
        batch, width = tf.shape(x)[0], tf.shape(x)[1]
        padded = tf.pad(x, [[0, 0], [0, max(self.spans) - 1], [0, 0]])
        shifted = [tf.reshape(padded[:, i : i + width], [-1, x.shape[2]]) for i in range(max(self.spans))]
        each = zip(self.spans, self.filters, strict=True)
        found = tf.concat([dense.dense(tf.concat(shifted[:span], 1)) for span, dense in each], 1)
        return tf.reshape(found, [batch, width, self.width])

    def finish(self, pooled: tf.Tensor) -> tf.Tensor:
        return tf.nn.relu(pooled)


class BidirectionalLSTM(Shallow):
    def __init__(self, config: Mapping[str, Any], vocabulary: int, dropout: float, seed: int) -> None:
        self.units = units = config["units"]
        super().__init__(config, vocabulary, 2 * units, dropout, seed)
        sizes = [config["embedding_size"], *[2 * units] * (config["layers"] - 1)]
        self.forwards, self.backwards = (
            [self._dense(size + units, 4 * units, f"{way}_{i}") for i, size in enumerate(sizes)]
            for way in ("forward", "backward")
        )
        self.hidden = self._dense(2 * units, 2 * units, "hidden")

    def features(self, x: tf.Tensor, lengths: tf.Tensor, training: bool) -> tf.Tensor:
        def reverse(x: tf.Tensor) -> tf.Tensor:
            return tf.reverse_sequence(x, lengths, seq_axis=0, batch_axis=1)

        x = tf.transpose(x, [1, 0, 2])
        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            x = self._dropped(x, training and forward is not self.forwards[0])
            x = tf.concat([self._run(forward, x), reverse(self._run(backward, reverse(x)))], 2)
        return tf.transpose(x, [1, 0, 2])

    def finish(self, pooled: tf.Tensor) -> tf.Tensor:
        """With a head, this makes the multi-layer perceptron."""
        return tf.nn.relu(self.hidden.dense(pooled))

    def _run(self, gates: Affine, x: tf.Tensor) -> tf.Tensor:
        """One op for the whole sequence. Not its V2, whose gradient in TensorFlow mixes up two gates."""
        start, unused = tf.zeros([tf.shape(x)[1], self.units]), tf.zeros([self.units])
        return tf.raw_ops.BlockLSTM(
            seq_len_max=tf.cast(tf.shape(x)[0], tf.int64),
            x=x,
            cs_prev=start,
            h_prev=start,
            w=gates.scale.value,
            b=gates.shift.value,
            wci=unused,
            wcf=unused,
            wco=unused,
            forget_bias=1.0,
            cell_clip=-1.0,
        ).h
