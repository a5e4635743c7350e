"""What each head minimises."""

import tensorflow as tf


def cross_entropy(labels: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """The weighted binary cross-entropy, averaged over the labels that are known and not masked."""
    counted = tf.logical_not(tf.math.is_nan(labels)) & (weights[:, None] > 0)
    each = tf.nn.sigmoid_cross_entropy_with_logits(tf.where(counted, labels, 0), logits)
    total = tf.reduce_sum(tf.where(counted, each * weights[:, None], 0))
    return tf.math.divide_no_nan(total, tf.reduce_sum(tf.cast(counted, tf.float32)))


def pairing_gap(logits: tf.Tensor, twin_logits: tf.Tensor, originals: tf.Tensor) -> tf.Tensor:
    """The mean distance between a twin's logit and its original's. An original of -1 marks an empty place."""
    gaps = tf.abs(tf.gather(logits, tf.maximum(originals, 0)) - twin_logits)
    total = tf.reduce_sum(tf.where(originals[:, None] >= 0, gaps, 0))
    return tf.math.divide_no_nan(total, tf.cast(tf.size(originals), tf.float32))
