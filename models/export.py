"""Writes a classifier as a SavedModel that takes raw text and that stock TF Serving can run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from evenhand.models.classifier import Classifier
from evenhand.models.tokenizer import Tokenizer
from evenhand.models.windows import text_logits
from evenhand.spec import manifest as names
from evenhand.spec.manifest import Manifest
from evenhand.spec.task import TOXICITY, class_output
from evenhand.spec.thresholds import Calibration

# Synthetic, because a release holds no one's comments.
WARMUP_TEXTS = ["Thank you.", "This sentence is here to warm the model up. " * 30]


def export(model: Classifier, tokenizer: Tokenizer, manifest: Manifest, folder: Path) -> None:
    with model.encoder.computing("float32", final=True):
        signatures = {names.FLOAT32_SIGNATURE: _signature(model, tokenizer, manifest, manifest.outputs)}
        if identities := manifest.identity_outputs:
            signatures[names.IDENTITY_SIGNATURE] = _signature(model, tokenizer, manifest, identities)
    with model.encoder.computing("bfloat16", final=True) as rounded:
        signatures[names.BFLOAT16_SIGNATURE] = _signature(model, tokenizer, manifest, manifest.outputs)
    # The backend's variables, tracked directly: TF Serving cannot find ones that only Keras knows of.
    root = tf.Module()
    root.weights = [weight.value for weight in model.weights]
    root.rounded = rounded
    tf.saved_model.save(
        root, str(folder), signatures, tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    )

    extras = folder / names.EXTRAS
    extras.mkdir(exist_ok=True)
    (extras / "vocab.txt").write_text(
        "".join(f"{token}\n" for token in tokenizer.vocabulary), encoding="utf-8"
    )
    _write_warmup(extras / "tf_serving_warmup_requests")
    (folder / names.MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")


def calibrated(logits: Mapping[str, tf.Tensor], manifest: Manifest) -> dict[str, tf.Tensor]:
    """Every score and decided class, from the logits of the model's outputs."""
    results: dict[str, tf.Tensor] = {}
    for task, choice in manifest.choices.items():
        outputs = [class_output(task, name) for name in choice.classes]
        raw = tf.stack([logits[output] for output in outputs], 1)
        scaled = raw / choice.temperature + choice.biases
        results |= zip(outputs, tf.unstack(tf.nn.softmax(scaled), len(outputs), 1), strict=True)
        ranked = raw if choice.offsets is None else scaled + choice.offsets
        results[task] = tf.gather(choice.classes, tf.argmax(ranked, 1))
        if choice.toxic:
            total = tf.add_n([results[class_output(task, name)] for name in choice.toxic])
            results[TOXICITY] = tf.minimum(total, 1)
    for name, logit in logits.items():
        if name not in results:
            calibration = manifest.calibration.get(name, Calibration())
            results[name] = tf.sigmoid(calibration.slope * logit + calibration.intercept)
    return results


def _signature(model: Classifier, tokenizer: Tokenizer, manifest: Manifest, outputs: Sequence[str]) -> Any:
    def score(text: tf.Tensor) -> dict[str, tf.Tensor]:
        logits = tf.unstack(text_logits(model, tokenizer, text, manifest.window), axis=1)
        every = calibrated(dict(zip(model.output_columns, logits, strict=True)), manifest)
        results = {name: every[name] for name in outputs}
        too_long = results[names.TOO_LONG] = tf.strings.length(text) > manifest.max_text_bytes
        if manifest.flags and manifest.main in results:
            # In float64, like every client that compares the score with the published threshold.
            reaches = tf.cast(results[manifest.main], tf.float64) >= manifest.thresholds.flag
            results[names.FLAGGED] = reaches | too_long
        return results

    return tf.function(score, autograph=False).get_concrete_function(
        tf.TensorSpec([None], tf.string, names.INPUT)
    )


def _write_warmup(path: Path) -> None:
    """Warms the default signature only: bfloat16 would slow the start of a server without it."""
    with tf.io.TFRecordWriter(str(path)) as writer:
        for texts in (WARMUP_TEXTS[:1], WARMUP_TEXTS):
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = names.FLOAT32_SIGNATURE
            request.inputs[names.INPUT].CopyFrom(tf.make_tensor_proto(texts, tf.string))
            writer.write(log.SerializeToString())
