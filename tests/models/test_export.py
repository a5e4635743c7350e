import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow_serving.apis import prediction_log_pb2

from evenhand.models import windows
from evenhand.models.classifier import Classifier
from evenhand.models.pretrained import load_encoder
from evenhand.models.tokenizer import load_tokenizer
from evenhand.models.windows import overlap, spans, text_logits
from evenhand.serving import Scorer

# The TensorFlow Text ops that TF Serving 2.16 to 2.20 all link.
LINKED_TEXT_OPS = {
    "FastWordpieceTokenizeWithOffsets",
    "FastBertNormalize",
    "CaseFoldUTF8",
    "NormalizeUTF8",
    "RegexSplitWithOffsets",
}
FRESH_PROCESS = """
import json, sys
import tensorflow as tf
from tensorflow.python.framework import op_def_registry
not_stock = [op for op in json.loads(sys.argv[2]) if op_def_registry.get(op) is None]
import tensorflow_text
with tf.compat.v1.Session(graph=tf.Graph()) as session:
    loaded = tf.compat.v1.saved_model.load(session, ["serve"], sys.argv[1])
    signature = loaded.signature_def["serving_default"]
    feed = {signature.inputs["text"].name: ["Hello there", ""]}
    scores = session.run(signature.outputs["toxicity"].name, feed)
print(json.dumps({"not_stock": not_stock, "scores": scores.tolist(), "ours": "evenhand.spec" in sys.modules}))
"""


def test_a_moved_export_runs_in_a_fresh_session_on_ops_that_tf_serving_links(tiny_release, tmp_path):
    moved = shutil.copytree(tiny_release, tmp_path / "moved")
    graph = (
        saved_model_pb2.SavedModel.FromString((moved / "saved_model.pb").read_bytes())
        .meta_graphs[0]
        .graph_def
    )
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    ops = {node.op for node in nodes}
    assert not [op for op in ops if op.startswith(("_", "Xla")) or "PyFunc" in op]
    assert not [each for each in [*nodes, *functions] if each.attr["_XlaMustCompile"].b]

    offline = {**os.environ, "HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", FRESH_PROCESS, moved, json.dumps(sorted(ops))]
    found = json.loads(subprocess.run(command, env=offline, capture_output=True, check=True).stdout)
    assert "FastWordpieceTokenizeWithOffsets" in found["not_stock"]
    assert set(found["not_stock"]) <= LINKED_TEXT_OPS
    assert not found["ours"]
    expected = Scorer(tiny_release, "float32").score(["Hello there", ""])["toxicity"]
    assert found["scores"] == pytest.approx(list(expected), abs=1e-6)


def test_the_warm_up_requests_run(tiny_release):
    signatures = tf.saved_model.load(str(tiny_release)).signatures
    records = list(tf.data.TFRecordDataset(str(tiny_release / "assets.extra/tf_serving_warmup_requests")))
    assert records
    for record in records:
        request = prediction_log_pb2.PredictionLog.FromString(record.numpy()).predict_log.request
        texts = tf.constant(tf.make_ndarray(request.inputs["text"]))
        assert signatures[request.model_spec.signature_name](text=texts)["toxicity"].shape == texts.shape
    assert set(signatures["identities"](text=texts)) == {"muslim", "jewish", "too_long"}


@given(st.integers(0, 3000), st.integers(16, 512))
def test_windows_fit_and_every_short_run_of_tokens_lies_whole_in_one(length, window):
    _, first, size = (part.numpy() for part in spans(tf.constant([length]), window))
    assert size.max() <= window - 2
    assert (first[0], first[-1] + size[-1]) == (0, length)
    assert (first[:-1] + size[:-1] - first[1:] >= overlap(window)).all()
    assert (len(first) == 1) == (length <= window - 2)


@pytest.fixture(scope="module")
def scoring(tiny_bert):
    """The graph's logits for texts, and the model's own for one run of tokens."""
    model, tokenizer = (
        Classifier(load_encoder(tiny_bert, "mean"), {"t": ["a", "b"]}),
        load_tokenizer(tiny_bert),
    )

    def alone(tokens):
        return model({"token_ids": np.int32([[101, *tokens, 102]]), "lengths": np.int32([len(tokens) + 2])})[
            "t"
        ][0]

    return model, tokenizer, alone


def test_a_text_scores_the_highest_of_its_windows_whatever_its_company(scoring, monkeypatch):
    model, tokenizer, alone = scoring
    monkeypatch.setattr(windows, "CHUNK_TOKENS", 100)
    texts = tf.constant(["short", " ".join(f"word {number}," for number in range(70)), "", "and another one"])
    expected = []
    for tokens in tokenizer(texts).to_list():
        _, first, size = (part.numpy() for part in spans(tf.constant([len(tokens)]), 32))
        expected.append(np.max([alone(tokens[start : start + size[0]]) for start in first], 0))
    np.testing.assert_allclose(text_logits(model, tokenizer, texts, 32), expected, atol=1e-5)


def test_a_long_text_is_also_read_sentence_by_sentence(scoring, monkeypatch):
    model, tokenizer, alone = scoring
    # A bonus in place of the discount, so that the sentences decide.
    monkeypatch.setattr(windows, "SENTENCE_DISCOUNT", -9.0)
    parts = ["Thank you for that.", "Who, me?!", "no stop at the end"]
    texts = tf.constant(
        ["Short. Text", " ".join([parts[0]] * 40 + [parts[1]] + [parts[0]] * 20 + [parts[2]]), "x"]
    )
    first, _, last = tokenizer(texts).to_list()
    highest = np.max([alone(tokens) for tokens in tokenizer(tf.constant(parts)).to_list()], 0)
    expected = [alone(first), highest + 9, alone(last)]
    np.testing.assert_allclose(text_logits(model, tokenizer, texts, 256), expected, atol=1e-5)
