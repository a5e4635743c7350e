import keras_hub
import numpy as np
import pytest
import tensorflow as tf

from evenhand.models import kernels
from evenhand.models.pretrained import load_encoder


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_the_forward_pass_equals_keras_hubs(tiny_bert, pooling):
    lengths = np.array([21, 2, 9], np.int32)
    ids = np.random.default_rng(0).integers(1000, 9000, (3, 21), dtype=np.int32)
    real = np.arange(21) < lengths[:, None]
    backbone = keras_hub.models.BertBackbone.from_preset(str(tiny_bert.folder))
    for layer in backbone.transformer_layers:
        layer._feedforward_intermediate_dense.activation = tf.nn.gelu  # KerasHub's is approximate.
    theirs = backbone({"token_ids": ids, "segment_ids": 0 * ids, "padding_mask": real.astype(np.int32)})
    mean = (theirs["sequence_output"].numpy() * real[..., None]).sum(1) / lengths[:, None]
    ours = load_encoder(tiny_bert, pooling)(tf.constant(ids), tf.constant(lengths))
    np.testing.assert_allclose(ours, theirs["pooled_output"] if pooling == "cls" else mean, atol=1e-4)


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_the_compiled_gradients_equal_tensorflows_own(make_model, dataset, pooling):
    model = make_model(pooling)
    inputs = tf.nest.map_structure(tf.constant, dataset.inputs(np.arange(5), 16))

    def gradients(training):
        with tf.GradientTape() as tape:
            loss = sum(tf.reduce_sum(tf.sin(logits)) for logits in model(inputs, training=training).values())
        return list(
            map(tf.convert_to_tensor, tape.gradient(loss, [w.value for w in model.trainable_weights]))
        )

    for compiled, plain in zip(tf.function(gradients)(True), gradients(False), strict=True):
        np.testing.assert_allclose(compiled, plain, atol=1e-5)


def test_dropout_drops_its_rate_afresh_for_each_seed_and_its_gradient_drops_the_same():
    x = tf.ones([500, 200])

    def dropped(seed):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = kernels.compiled(kernels.dropout)(x, seed=tf.constant(seed, tf.uint32), rate=0.1)
        np.testing.assert_array_equal(tape.gradient(y, x), y)
        return y.numpy()

    first, second = dropped(7), dropped(123_456_789)
    assert np.unique(first) == pytest.approx([0, 1 / 0.9])
    assert (first == 0).mean() == pytest.approx(0.1, abs=0.004)
    assert ((first == 0) & (second == 0)).mean() == pytest.approx(0.01, abs=0.002)
    assert ((first[:, 1:] == 0) & (first[:, :-1] == 0)).mean() == pytest.approx(0.01, abs=0.002)
