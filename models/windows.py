"""Scores text of any length inside the graph, as the highest of its overlapping windows."""

from typing import Any

import tensorflow as tf

from evenhand.models.classifier import Classifier
from evenhand.models.packing import SCORING
from evenhand.models.tokenizer import Tokenizer

# Tokens that go through the encoder together: enough to amortise reading the weights, few enough
# for the activations to stay in cache. It also bounds a request's memory under TF Serving.
CHUNK_TOKENS = 2048


def overlap(window: int) -> int:
    """Any run of this many tokens lies whole in some window."""
    return window // 5


def spans(lengths: tf.Tensor, window: int) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each window's text, first token and size. A text gets the fewest windows that cover it, all alike."""
    room, shared = window - 2, overlap(window)
    counts = tf.maximum(-((shared - lengths) // (room - shared)), 1)
    text = tf.repeat(tf.range(tf.size(lengths)), counts)
    index = tf.range(tf.size(text)) - tf.gather(tf.cumsum(counts, exclusive=True), text)
    length, count = tf.gather(lengths, text), tf.gather(counts, text)
    size = -(-(length + (count - 1) * shared) // count)
    return text, index * (length - size) // tf.maximum(count - 1, 1), size


def text_logits(model: Classifier, tokenizer: Tokenizer, texts: tf.Tensor, window: int) -> tf.Tensor:
    """[texts, outputs], in the order of `model.output_columns`."""
    tokens = tokenizer(texts).with_row_splits_dtype(tf.int32)
    text, first, size = spans(tokens.row_lengths(), window)
    longest_first = tf.argsort(size, direction="DESCENDING", stable=True)
    text, first, size = (tf.gather(values, longest_first) for values in (text, first, size))
    first += tf.gather(tokens.row_starts(), text)
    ids = tf.concat([tokens.flat_values, [tokenizer.first, tokenizer.last]], 0)
    cls, sep = tf.size(ids) - 2, tf.size(ids) - 1

    def score_chunk(begin: tf.Tensor, scored: tf.Tensor) -> Any:
        width = SCORING.width(size[begin] + 2)
        end = begin + tf.maximum(CHUNK_TOKENS // width, 1)
        offset, sizes = tf.range(width) - 1, size[begin:end]
        inside = tf.where(offset < sizes[:, None], first[begin:end, None] + offset, sep)
        token_ids = tf.gather(ids, tf.where(offset < 0, cls, inside))
        logits = model({"token_ids": token_ids, "lengths": sizes + 2}, training=False)
        return end, tf.concat([scored, tf.concat([logits[task] for task in model.tasks], 1)], 0)

    outputs = len(model.output_columns)
    _, scored = tf.while_loop(
        lambda begin, _: begin < tf.size(size),
        score_chunk,
        (0, tf.zeros([0, outputs])),
        shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, outputs])),
        parallel_iterations=1,
    )
    return tf.math.unsorted_segment_max(scored, text, tf.size(texts))
