import numpy as np
import pytest
import tensorflow as tf
from scipy.special import log_softmax

from evenhand.models.export import calibrated
from evenhand.models.losses import softmax_cross_entropy
from evenhand.models.windows import pooled
from evenhand.spec.manifest import Manifest
from evenhand.spec.thresholds import Choice


def test_the_loss_takes_shares_and_skips_unknown_and_masked_rows():
    labels = np.array([[0.25, 0.75, 0], [np.nan] * 3, [0, 0, 1], [1, 0, 0]], np.float32)
    logits = tf.Variable(np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32))
    with tf.GradientTape() as tape:
        loss = softmax_cross_entropy(tf.constant(labels), logits, tf.constant([2.0, 1, 1, 0]))
    each = -(labels * log_softmax(logits.numpy(), axis=1)).sum(1)
    assert float(loss) == pytest.approx((2 * each[0] + each[2]) / 2)
    assert tape.gradient(loss, logits).numpy().any(1).tolist() == [True, False, True, False]


def test_a_long_text_takes_its_most_toxic_passage_whole_or_else_the_mean_of_its_windows():
    logits = tf.constant([[9.0, 8, 0], [0, 0, 1], [0, 1, 0], [0, 0, 3], [0, 0, 9]])
    passages = tf.constant([0, 1, 0, 0, 1]), tf.constant([0, 0, 0, 2.5, 2.5]), tf.constant(2)
    assert pooled(logits, *passages, (1, 2)).numpy().tolist() == [[0, 1, 0], [0, -2.5, 6.5]]
    assert pooled(logits, *passages, ()).numpy().tolist() == [[4.5, 4.5, 0], [0, 0, 1]]


@pytest.mark.parametrize(("offsets", "decided"), [(None, b"a"), ([0, 0, 0], b"b"), ([0, 0, 2], b"c")])
def test_the_decision_reads_the_offsets_or_else_the_raw_logits(offsets, decided):
    choice = Choice(classes=list("abc"), toxic=["b", "c"], temperature=2, biases=[0, 1, 0], offsets=offsets)
    manifest = Manifest(outputs=["toxicity"], encoder="e", window=16, choices={"t": choice})
    results = calibrated({"t_a": [2.0], "t_b": [1.0], "t_c": [0.0]}, manifest)
    assert results["t"].numpy().tolist() == [decided]
    assert results["toxicity"].numpy() == pytest.approx(1 - np.e / np.exp([1, 1.5, 0]).sum())
