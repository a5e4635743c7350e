"""Moves between a batch's real tokens, one to a row, and the padded layout that attention needs."""

from dataclasses import dataclass, replace
from typing import Any

import tensorflow as tf


def round_up(count: tf.Tensor, smallest_step: int, sizes_in_an_octave: int) -> tf.Tensor:
    octave = 2 ** tf.cast(tf.math.log(tf.cast(count, tf.float32)) / tf.math.log(2.0), tf.int32)
    step = tf.maximum(octave // sizes_in_an_octave, smallest_step)
    return -(-count // step) * step


@dataclass(frozen=True)
class Rounding:
    """XLA and oneDNN build a kernel for each new shape, so shapes are rounded up to a few sizes."""

    width_step: int
    smallest_row_step: int
    row_sizes_in_an_octave: int
    spare: int = 0
    """1 makes sure of a filler row and a padding slot."""

    def width(self, longest: tf.Tensor) -> tf.Tensor:
        return -(-(longest + self.spare) // self.width_step) * self.width_step

    def rows(self, tokens: tf.Tensor) -> tf.Tensor:
        return round_up(tokens + self.spare, self.smallest_row_step, self.row_sizes_in_an_octave)


SCORING = Rounding(width_step=4, smallest_row_step=4, row_sizes_in_an_octave=32)
TRAINING = Rounding(width_step=16, smallest_row_step=256, row_sizes_in_an_octave=8, spare=1)
# For a narrow model, compiling another shape costs more than the filler that it saves.
NARROW_TRAINING = replace(TRAINING, row_sizes_in_an_octave=4)


@dataclass(frozen=True)
class Packing:
    """Indices for one batch, computed once and used by every layer.

    In training there is always a filler row and a padding slot. Each names the other, and no loss
    depends on either, so both always have a gradient of zero.
    """

    real: tf.Tensor
    """[batch, width]: whether a slot holds a token."""
    row: tf.Tensor
    """[batch, width]: each slot's row."""
    sequence: tf.Tensor
    """[rows]: each row's place in the batch."""
    position: tf.Tensor
    """[rows]: each row's place in its sequence."""
    live: tf.Tensor
    """[rows]: false for filler."""

    @classmethod
    def of(cls, lengths: tf.Tensor, rounding: Rounding) -> "Packing":
        count = tf.reduce_sum(lengths)
        width, rows = rounding.width(tf.reduce_max(lengths)), rounding.rows(count)
        real = tf.sequence_mask(lengths, width)
        slots = tf.cast(tf.where(real), tf.int32)
        return cls(
            real=real,
            row=tf.where(real, tf.cumsum(lengths, exclusive=True)[:, None] + tf.range(width), rows - 1),
            sequence=tf.pad(slots[:, 0], [[0, rows - count]]),
            position=tf.pad(slots[:, 1], [[0, rows - count]], constant_values=width - 1),
            live=tf.range(rows) < count,
        )


class Heads:
    """One gather each way both pads and transposes: [rows, heads * size] <-> [batch, heads, width, size]."""

    def __init__(self, packing: Packing, heads: int, size: int, training: bool) -> None:
        self._heads, self._size, self._training = heads, size, training
        head, width = tf.range(heads), tf.shape(packing.real)[1]
        self._slots = packing.row[:, None, :] * heads + head[:, None]
        self._rows = (packing.sequence[:, None] * heads + head) * width + packing.position[:, None]

    def split(self, rows: tf.Tensor) -> tf.Tensor:
        return self._move(rows, self._slots, self._rows)

    def merge(self, slots: tf.Tensor) -> tf.Tensor:
        return tf.reshape(self._move(slots, self._rows, self._slots), [-1, self._heads * self._size])

    def _move(self, x: tf.Tensor, there: tf.Tensor, back: tf.Tensor) -> tf.Tensor:
        def gather(x: tf.Tensor, indices: tf.Tensor) -> tf.Tensor:
            return tf.gather(tf.reshape(x, [-1, self._size]), indices)

        # A gather's own gradient is a slow scatter. This one is the gather in the other direction.
        def move(x: tf.Tensor) -> Any:
            return gather(x, there), lambda upstream: tf.reshape(gather(upstream, back), tf.shape(x))

        return tf.custom_gradient(move)(x) if self._training else gather(x, there)
