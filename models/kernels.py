"""The arithmetic between the matrix products.

It is spelt in the patterns that TensorFlow's oneDNN pass fuses when it loads an export. Training needs
intermediate values, which blocks those fusions, so there XLA compiles each kernel and its gradient.
The matrix products stay outside XLA, whose own are slower than oneDNN's.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import tensorflow as tf

Kernel = Callable[..., tf.Tensor]
Seed: TypeAlias = tf.Tensor | None


def dropout(x: tf.Tensor, seed: Seed, rate: float) -> tf.Tensor:
    """Drops by a hash of each element's index, so that the gradient needs no stored mask."""
    if seed is None or rate == 0:
        return x
    bits = tf.cast(tf.reshape(tf.range(tf.size(x)), tf.shape(x)), tf.uint32) + seed
    for shift, multiplier in (16, 0x85EBCA6B), (13, 0xC2B2AE35):  # MurmurHash3's finaliser
        bits = (bits ^ tf.bitwise.right_shift(bits, shift)) * tf.constant(multiplier, tf.uint32)
    return tf.where(bits >= tf.constant(int(rate * 2**32), tf.uint32), x * (1 / (1 - rate)), 0)


def layer_norm(x: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, epsilon: float) -> tf.Tensor:
    """Each row is a channel of a batch norm. oneDNN fuses the textbook form too, but loses its epsilon."""
    rows, empty = tf.shape(x)[0], tf.constant([], tf.float32)
    normalised, *_ = tf.raw_ops.FusedBatchNormV3(
        x=tf.reshape(x, [1, rows, x.shape[1], 1]),
        scale=tf.fill([rows], 1.0),
        offset=tf.fill([rows], 0.0),
        mean=empty,
        variance=empty,
        epsilon=epsilon,
        data_format="NCHW",
    )
    return tf.reshape(normalised, tf.shape(x)) * gamma + beta


def embedding_norm(
    x: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, *, epsilon: float, seed: Seed, rate: float
) -> tf.Tensor:
    return dropout(layer_norm(x, gamma, beta, epsilon), seed, rate)


def residual_norm(
    product: tf.Tensor,
    bias: tf.Tensor,
    residual: tf.Tensor,
    gamma: tf.Tensor,
    beta: tf.Tensor,
    *,
    epsilon: float,
    seed: Seed,
    rate: float,
) -> tf.Tensor:
    return layer_norm(dropout(tf.nn.bias_add(product, bias), seed, rate) + residual, gamma, beta, epsilon)


def biased_gelu(product: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """The exact GELU, which the checkpoints were trained with."""
    x = tf.nn.bias_add(product, bias)
    return (0.5 * x) * (1 + tf.math.erf(x * math.sqrt(0.5)))


def attention_weights(
    scores: tf.Tensor, *, scale: float, mask: tf.Tensor, seed: Seed, rate: float
) -> tf.Tensor:
    return dropout(tf.nn.softmax(scores * scale + tf.cast(mask, scores.dtype)), seed, rate)


@cache
def compiled(kernel: Kernel) -> Kernel:
    """`kernel` under XLA, in float32 inside. The gradients of its positional arguments recompute it."""
    jit = tf.function(jit_compile=True, autograph=False)

    def widened(inputs: Any, settings: Any) -> tf.Tensor:
        return tf.cast(kernel(*(tf.cast(x, tf.float32) for x in inputs), **settings), inputs[0].dtype)

    def gradients(upstream: tf.Tensor, inputs: Any, settings: Any) -> Any:
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            output = widened(inputs, settings)
        return tape.gradient(output, inputs, upstream)

    forward, backward = jit(widened), jit(gradients)

    def call(*inputs: tf.Tensor, **settings: Any) -> tf.Tensor:
        def run(*inputs: tf.Tensor) -> Any:
            # Stopped, so that an enclosing tape does not make the kernel return its intermediate values.
            output = forward(tuple(map(tf.stop_gradient, inputs)), settings)
            return output, lambda upstream: backward(tf.convert_to_tensor(upstream), inputs, settings)

        return tf.custom_gradient(run)(*inputs)

    return call
