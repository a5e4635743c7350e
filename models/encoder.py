"""What the heads, the training step and the export ask of any encoder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import keras
import tensorflow as tf

from evenhand.spec.runtime import Precision


class Affine(keras.layers.Layer):  # type: ignore[misc]
    """The weights of a dense layer (a matrix and a bias) or of a normalisation (two vectors)."""

    def __init__(self, *shape: int, name: str) -> None:
        super().__init__(name=name)
        self.scale = self.add_weight(shape=shape, initializer="zeros", name="scale")
        self.shift = self.add_weight(shape=shape[-1:], initializer="zeros", name="shift")
        self.built = True

    def dense(self, x: tf.Tensor) -> tf.Tensor:
        return tf.matmul(x, self.scale.value) + self.shift.value


class Encoder(keras.layers.Layer):  # type: ignore[misc]
    """Padded token ids and their lengths in; a float32 vector of `width` for each sequence out."""

    def __init__(self, vocabulary: int, embedding_size: int, width: int, dropout: float, seed: int) -> None:
        super().__init__(name="encoder")
        self.width, self.dropout = width, dropout
        self.seeds = keras.random.SeedGenerator(seed)
        self.tokens = self.add_weight(shape=(vocabulary, embedding_size), initializer="zeros", name="tokens")
        self.built = True

    @contextmanager
    def computing(self, precision: Precision, final: bool = False) -> Iterator[list[tf.Variable]]:
        """Sets how graphs traced inside compute, and yields any variables made for that.

        `final` says that the weights will not change again. An encoder may keep to float32, as here.
        """
        yield []

    def heights(self) -> dict[int, float]:
        """By each weight's id, how far up it is: 0 in the embeddings, and 1, the default, at the top."""
        return {}

    def compute_output_spec(self, token_ids: Any, lengths: Any, training: bool = False) -> Any:
        return keras.KerasTensor((None, self.width))
