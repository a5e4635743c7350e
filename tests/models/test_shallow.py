import unicodedata
from dataclasses import replace

import keras
import numpy as np
import tensorflow as tf

from evenhand.models.checkpoint import fetch
from evenhand.models.morphemes import MorphemeTokenizer, count_morphemes, mecab_morphemes
from evenhand.models.pretrained import load_encoder

TEXTS = ["나는 학교에 간다", "너는 집에 간다", "학교는 좋다"] * 3
IDS = np.random.default_rng(0).integers(0, 8, (3, 9), dtype=np.int32)
LENGTHS = np.array([9, 2, 5], np.int32)


def encoder(name):
    return load_encoder(replace(fetch(name), morphemes=tuple(count_morphemes(TEXTS).items())), "mean")


def unpadded(model):
    return [model.tokens.numpy()[ids[:length]][None] for ids, length in zip(IDS, LENGTHS, strict=True)]


def test_the_graph_splits_as_mecab_does_and_keeps_no_rare_word():
    tokenizer = MorphemeTokenizer(count_morphemes([*TEXTS, "김철수는 간다"]))
    texts = ["너는 학교에 간다", unicodedata.normalize("NFD", "나는\n집에  간다"), "김철수", ""]
    found = [[tokenizer.vocabulary[i] for i in ids] for ids in tokenizer(tf.constant(texts)).to_list()]
    assert found == [*mecab_morphemes(texts[:2]), ["<unk>"], []]
    assert found[0] == ["너", "는", "학교", "에", "간다"]


def test_the_cnn_equals_keras_convolutions_whatever_the_padding():
    model = encoder("cnn")

    def expected(x):
        for span, dense in zip(model.spans, model.filters, strict=True):
            kernel = dense.scale.numpy().reshape(span, x.shape[2], -1)
            found = keras.ops.conv(np.pad(x, [[0, 0], [0, span - 1], [0, 0]]), kernel)
            yield np.maximum(found[0], 0).max(0)

    reference = [np.concatenate(list(expected(x))) for x in unpadded(model)]
    np.testing.assert_allclose(model(tf.constant(IDS), tf.constant(LENGTHS)), reference, atol=1e-5)


def as_keras_lstm(gates):
    """Keras has the forget gate before the candidate, and keeps the forget gate's offset in its bias."""
    size, units = gates.scale.shape[0], gates.scale.shape[1] // 4
    order = np.arange(4 * units).reshape(4, units)[[0, 2, 1, 3]].ravel()
    bias = gates.shift.numpy()[order] + np.repeat([0, 1, 0, 0], units)
    return [*np.split(gates.scale.numpy()[:, order], [size - units]), bias]


def test_the_bilstm_and_its_gradient_equal_keras_layers_whatever_the_padding():
    model, layers = encoder("bilstm"), []
    for forward, backward in zip(model.forwards, model.backwards, strict=True):
        layers.append(keras.layers.Bidirectional(keras.layers.LSTM(model.units, return_sequences=True)))
        layers[-1].build((None, None, forward.scale.shape[0] - model.units))
        layers[-1].set_weights([*as_keras_lstm(forward), *as_keras_lstm(backward)])
    first, second = layers
    table = model.tokens.value
    with tf.GradientTape(persistent=True) as tape:
        rows = [tf.gather(table, ids[None, :length]) for ids, length in zip(IDS, LENGTHS, strict=True)]
        pooled = tf.concat([tf.reduce_max(second(first(x)), 1) for x in rows], 0)
        theirs = tf.nn.relu(pooled @ model.hidden.scale.value)
        ours = model(tf.constant(IDS), tf.constant(LENGTHS))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    np.testing.assert_allclose(
        *(tf.convert_to_tensor(tape.gradient(y, table)) for y in (ours, theirs)), atol=1e-4
    )
