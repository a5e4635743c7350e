"""What each head minimises."""

from collections.abc import Sequence

import tensorflow as tf


def cross_entropy(labels: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """The weighted binary cross-entropy, averaged over the labels that are known and not masked."""
    counted = tf.logical_not(tf.math.is_nan(labels)) & (weights[:, None] > 0)
    each = tf.nn.sigmoid_cross_entropy_with_logits(tf.where(counted, labels, 0), logits)
    total = tf.reduce_sum(tf.where(counted, each * weights[:, None], 0))
    return tf.math.divide_no_nan(total, tf.reduce_sum(tf.cast(counted, tf.float32)))


def softmax_cross_entropy(labels: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """The weighted cross-entropy of class shares, averaged over the rows that are known and not masked."""
    counted = tf.logical_not(tf.math.is_nan(labels[:, 0])) & (weights > 0)
    each = -tf.reduce_sum(tf.where(counted[:, None], labels, 0) * tf.nn.log_softmax(logits), 1)
    return tf.math.divide_no_nan(tf.reduce_sum(each * weights), tf.reduce_sum(tf.cast(counted, tf.float32)))


def toxic_log_odds(logits: tf.Tensor, toxic: Sequence[int]) -> tf.Tensor:
    """[rows]: the logit of the toxic classes' summed probability."""
    harmless = [place for place in range(logits.shape[1]) if place not in toxic]
    for_it, against = (tf.reduce_logsumexp(tf.gather(logits, side, axis=1), 1) for side in (toxic, harmless))
    return for_it - against


def paired_logits(logits: tf.Tensor, toxic: Sequence[int] | None) -> tf.Tensor:
    """What a twin should share with its original. Adding to all of a softmax's logits changes nothing."""
    if toxic is None:
        return logits
    return toxic_log_odds(logits, toxic)[:, None] if toxic else logits - tf.reduce_mean(logits, 1, True)


def pairing_gap(logits: tf.Tensor, twin_logits: tf.Tensor, originals: tf.Tensor) -> tf.Tensor:
    """The mean distance between a twin's logit and its original's. An original of -1 marks an empty place."""
    gaps = tf.abs(tf.gather(logits, tf.maximum(originals, 0)) - twin_logits)
    total = tf.reduce_sum(tf.where(originals[:, None] >= 0, gaps, 0))
    return tf.math.divide_no_nan(total, tf.cast(tf.size(originals), tf.float32))
