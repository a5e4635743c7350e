"""Scores text of any length inside the graph, as the highest of its overlapping windows and its sentences."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from evenhand.models.classifier import Classifier
from evenhand.models.losses import toxic_log_odds
from evenhand.models.packing import SCORING, round_up
from evenhand.models.tokenizer import Tokenizer, sentence_stops

# Tokens that go through the encoder together: enough to amortise reading the weights, few enough
# for the activations to stay in cache. It also bounds a request's memory under TF Serving.
CHUNK_TOKENS = 2048

# Even a window of 64 tokens can dilute an insult, so a text past this length is also read by sentence.
SENTENCES_FROM = 256
SENTENCE_WINDOW = 64
# Out of context, and among so many, some harmless sentence looks bad. With this off their logits,
# sentences flag as few harmless comments as windows of 128 tokens do.
SENTENCE_DISCOUNT = 2.5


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


def sentences(tokens: tf.RaggedTensor, stops: list[int]) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """For the sentences of the long texts: each one's text, first place among all the tokens, and size."""
    owner = tokens.value_rowids()
    is_stop = tf.reduce_any(tokens.flat_values[:, None] == tf.constant(stops, tf.int32), 1)
    after_stop, new_text = tf.pad(is_stop, [[1, 0]])[:-1], owner != tf.pad(owner + 1, [[1, 0]])[:-1] - 1
    start = tf.cast(tf.where(new_text | (after_stop & ~is_stop))[:, 0], tf.int32)
    length, text = tf.concat([start, [tf.size(owner)]], 0)[1:] - start, tf.gather(owner, start)
    (chosen,) = tf.unstack(tf.where(tf.gather(tokens.row_lengths(), text) > SENTENCES_FROM), axis=1)
    piece, first, size = spans(tf.gather(length, chosen), SENTENCE_WINDOW)
    sentence = tf.gather(chosen, piece)
    return tf.gather(text, sentence), tf.gather(start, sentence) + first, size


def passages(tokens: tf.RaggedTensor, stops: list[int], window: int) -> list[tf.Tensor]:
    """The text, first place, size and discount of each window and sentence, longest first."""
    text, first, size = spans(tokens.row_lengths(), window)
    windows = [text, first + tf.gather(tokens.row_starts(), text), size, tf.zeros_like(size, tf.float32)]

    def with_sentences() -> list[tf.Tensor]:
        found = sentences(tokens, stops)
        discount = tf.fill(tf.shape(found[0]), SENTENCE_DISCOUNT)
        return [tf.concat(pair, 0) for pair in zip(windows, [*found, discount], strict=True)]

    columns = tf.cond(tf.reduce_any(tokens.row_lengths() > SENTENCES_FROM), with_sentences, lambda: windows)
    longest_first = tf.argsort(columns[2], direction="DESCENDING", stable=True)
    return [tf.gather(column, longest_first) for column in columns]


def pooled(
    logits: tf.Tensor, text: tf.Tensor, discount: tf.Tensor, texts: tf.Tensor, toxic: Sequence[int] | None
) -> tf.Tensor:
    """One task's logits for each text, from those of its passages. `toxic` is None except for a softmax.

    The highest of each logit would be no passage's distribution, so a softmax takes its most toxic
    passage whole or, without toxic classes, the mean of the windows.
    """
    if toxic is None:
        return tf.math.unsorted_segment_max(logits - discount[:, None], text, texts)
    if not toxic:
        return tf.math.unsorted_segment_mean(logits, tf.where(discount == 0, text, -1), texts)
    logits -= discount[:, None] * [float(place in toxic) for place in range(logits.shape[1])]
    odds = toxic_log_odds(logits, toxic)
    # By "not below", so that a NaN still leaves its text a passage to gather.
    below = odds < tf.gather(tf.math.unsorted_segment_max(odds, text, texts), text)
    places = tf.where(below, -1, tf.range(tf.size(text)))
    return tf.gather(logits, tf.math.unsorted_segment_max(places, text, texts))


def text_logits(model: Classifier, tokenizer: Tokenizer, texts: tf.Tensor, window: int) -> tf.Tensor:
    """[texts, outputs], in the order of `model.output_columns`."""
    tokens = tokenizer(texts).with_row_splits_dtype(tf.int32)
    text, first, size, discount = passages(tokens, sentence_stops(tokenizer), window)
    ids = tf.concat([tokens.flat_values, [tokenizer.first, tokenizer.last]], 0)
    cls, sep = tf.size(ids) - 2, tf.size(ids) - 1

    def score_chunk(begin: tf.Tensor, scored: tf.Tensor) -> Any:
        width = SCORING.width(size[begin] + 2)
        room = tf.maximum(CHUNK_TOKENS // width, 1)
        count = tf.minimum(room, tf.size(size) - begin)
        # oneDNN keeps a kernel for each shape, so the last chunk is filled to a round size with empty texts.
        filler = [[0, tf.minimum(round_up(count, 1, 2), room) - count]]
        starts, sizes = (tf.pad(column[begin : begin + count], filler) for column in (first, size))
        offset = tf.range(width) - 1
        inside = tf.where(offset < sizes[:, None], starts[:, None] + offset, sep)
        token_ids = tf.gather(ids, tf.where(offset < 0, cls, inside))
        logits = model({"token_ids": token_ids, "lengths": sizes + 2}, training=False)
        chunk = tf.concat([logits[task] for task in model.tasks], 1)[:count]
        return begin + count, tf.concat([scored, chunk], 0)

    outputs = len(model.output_columns)
    _, scored = tf.while_loop(
        lambda begin, _: begin < tf.size(size),
        score_chunk,
        (0, tf.zeros([0, outputs])),
        shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, outputs])),
        parallel_iterations=1,
    )
    if not model.softmax:
        return pooled(scored, text, discount, tf.size(texts), None)
    by_task = zip(model.tasks, tf.split(scored, list(map(len, model.tasks.values())), 1), strict=True)
    return tf.concat(
        [pooled(logits, text, discount, tf.size(texts), model.softmax.get(task)) for task, logits in by_task],
        1,
    )
