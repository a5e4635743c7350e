from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf

from evenhand.models.checkpoint import fetch
from evenhand.models.classifier import Classifier
from evenhand.models.export import export
from evenhand.models.pretrained import load_encoder
from evenhand.models.tokenizer import load_tokenizer
from evenhand.models.windows import text_logits
from evenhand.releases.warm_start import warm_start
from evenhand.serving import Scorer
from evenhand.spec.manifest import RECIPE, Manifest

TEXTS = ["바보 같다", "좋다"]


def make(words, seed, task="toxicity", encoder="bilstm"):
    checkpoint = replace(fetch(encoder), morphemes=tuple((word, 5) for word in words))
    model = Classifier(load_encoder(checkpoint, "mean", seed=seed), {task: [task]}, seed)
    return model, load_tokenizer(checkpoint)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serving") / "7"
    model, tokenizer = make(["바보", "같다", "좋다"], seed=1)
    model.head("toxicity").kernel.assign(model.head("toxicity").kernel * 500)
    export(model, tokenizer, Manifest(outputs=["toxicity"], encoder="bilstm", window=64), folder)
    (folder / RECIPE).write_text("tasks: {toxicity: {columns: [label]}}")
    return folder


def scores(model, tokenizer):
    return tf.sigmoid(text_logits(model, tokenizer, tf.constant(TEXTS), 64))[:, 0].numpy()


def test_a_warm_start_scores_as_the_release_does_though_the_vocabulary_has_changed(release):
    model, tokenizer = make(["새말", "좋다", "같다", "바보"], seed=2)
    served = Scorer(release).score(TEXTS)["toxicity"]
    assert not np.allclose(scores(model, tokenizer), served, atol=1e-3)
    assert warm_start(model, "bilstm", tokenizer.vocabulary, release) == "Training started from version 7."
    np.testing.assert_allclose(scores(model, tokenizer), served, atol=1e-5)


def test_another_task_keeps_its_fresh_head(release):
    model, tokenizer = make(["바보"], seed=2, task="spam")
    head = model.head("spam").kernel.numpy()
    assert "fresh heads" in warm_start(model, "bilstm", tokenizer.vocabulary, release)
    np.testing.assert_array_equal(model.head("spam").kernel, head)
    np.testing.assert_array_equal(
        model.encoder.hidden.scale, make(["바보", "같다", "좋다"], seed=1)[0].encoder.hidden.scale
    )


def test_another_encoder_starts_cold(release):
    model, tokenizer = make(["바보"], seed=2, encoder="cnn")
    before = scores(model, tokenizer)
    assert "did not start" in warm_start(model, "cnn", tokenizer.vocabulary, release)
    np.testing.assert_array_equal(scores(model, tokenizer), before)
