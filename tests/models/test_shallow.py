import unicodedata
from dataclasses import replace

import keras
import numpy as np
import pytest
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


def test_the_bilstm_equals_keras_layers_whatever_the_padding():
    model, layers = encoder("bilstm"), []
    for pair in zip(model.forwards, model.backwards, strict=True):
        size = pair[0].scale.shape[0] - model.units
        layers.append(keras.layers.Bidirectional(keras.layers.LSTM(model.units, return_sequences=True)))
        layers[-1].build((None, None, size))
        layers[-1].set_weights(
            [w for g in pair for w in (*np.split(g.scale.numpy(), [size]), g.shift.numpy())]
        )
    assert len(layers) == 2
    pooled = np.concatenate([np.max(layers[1](layers[0](x)), 1) for x in unpadded(model)])
    reference = np.maximum(pooled @ model.hidden.scale.numpy(), 0)
    assert model(tf.constant(IDS), tf.constant(LENGTHS)).numpy() == pytest.approx(reference, abs=1e-5)
