"""From a trained classifier to a calibrated SavedModel."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import tensorflow as tf

from evenhand.fairness.calibration import fit_calibration, fit_thresholds
from evenhand.fairness.choices import fit_choice
from evenhand.fairness.evidence import ClassSample
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Floats
from evenhand.models.export import calibrated, export
from evenhand.models.tokenizer import Tokenizer, load_tokenizer
from evenhand.models.training import fastest_precision
from evenhand.models.windows import text_logits
from evenhand.releases.scored import rows_of, scored_table, table_metrics
from evenhand.serving.engine import decoded
from evenhand.spec.data import label_column
from evenhand.spec.manifest import Manifest
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")


def assemble(
    model: Classifier, recipe: Recipe, checkpoint: Checkpoint, validation: pa.Table, folder: Path
) -> pa.Table:
    """Calibrates on the validation split, writes the release, and returns that split's scores."""
    tokenizer = load_tokenizer(checkpoint)
    logits = _logits(model, tokenizer, recipe.window, validation["text"])
    rows, weights, goals = rows_of(validation, recipe), validation["weight"].to_numpy(), recipe.thresholds
    # The live prevalence is the main task's. It says nothing about how common the others are.
    others = goals.model_copy(update={"live_prevalence": None})
    calibration, choices = {}, {}
    for name, outputs in model.tasks.items():
        if name in rows.classes:
            sample, each = ClassSample.of(rows, name, goals.live_prevalence), [logits[o] for o in outputs]
            choices[name] = fit_choice(np.stack(each, 1), sample, recipe.tasks[name], goals)
            continue
        for output in outputs:
            labels, aims = (
                validation[label_column(output)].to_numpy(),
                goals if name == recipe.main else others,
            )
            calibration[output] = fit_calibration(logits[output], labels, weights, aims)
    manifest = Manifest(
        outputs=_outputs(model, recipe, identity=False),
        identity_outputs=_outputs(model, recipe, identity=True),
        language=recipe.language,
        encoder=recipe.encoder,
        encoder_revision=checkpoint.revision,
        window=recipe.window,
        calibration=calibration,
        choices=choices,
    )
    results = calibrated(logits, manifest)
    scores = {output: decoded(results[output].numpy()) for output in manifest.outputs}
    if manifest.flags:
        thresholds = fit_thresholds(scores[manifest.main], rows.labels, weights, goals)
        manifest = manifest.model_copy(update={"thresholds": thresholds})
    export(model, tokenizer, manifest, folder)
    scored = scored_table(validation, recipe, scores)
    metrics = table_metrics(scored, recipe, manifest.thresholds.flag)
    keys = [*["macro_f1"] * (recipe.main in choices), "final_score", "auc"]
    if shown := [f"{key} {metrics[key]:.3f}" for key in keys if metrics[key] is not None]:
        log.info("Validation split: %s.", ", ".join(shown))
    return scored


def _outputs(model: Classifier, recipe: Recipe, identity: bool) -> list[str]:
    tasks = {name: recipe.tasks[name] for name in model.tasks}
    return [
        output for name, task in tasks.items() if task.identity == identity for output in task.served(name)
    ]


def _logits(
    model: Classifier, tokenizer: Tokenizer, window: int, texts: pa.ChunkedArray
) -> Mapping[str, Floats]:
    """What the export will compute before calibration: the highest of each text's windows."""
    with model.encoder.computing(fastest_precision(), final=True):
        score = tf.function(lambda texts: text_logits(model, tokenizer, texts, window), autograph=False)
        call = score.get_concrete_function(tf.TensorSpec([None], tf.string))
    slices: Iterable[list[str]] = (
        texts[start : start + 1024].to_pylist() for start in range(0, len(texts) + 1, 1024)
    )
    logits = np.concatenate([call(tf.constant(part, tf.string)).numpy() for part in slices])
    return dict(zip(model.output_columns, logits.T, strict=True))
