"""From a trained classifier to a calibrated SavedModel."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import tensorflow as tf

from evenhand.fairness.calibration import fit_calibration, fit_thresholds
from evenhand.fairness.metrics import point_metrics
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Floats
from evenhand.models.export import export
from evenhand.models.tokenizer import Tokenizer, load_tokenizer
from evenhand.models.training import fastest_precision
from evenhand.models.windows import text_logits
from evenhand.releases.scored import rows_of, scored_table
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
    weights = validation["weight"].to_numpy()
    labels = {output: validation[label_column(output)].to_numpy() for output in logits}
    # The live prevalence is the main task's. It says nothing about how common the others are.
    others = recipe.thresholds.model_copy(update={"live_prevalence": None})
    calibration = {
        output: fit_calibration(
            logits[output], labels[output], weights, recipe.thresholds if output == recipe.main else others
        )
        for output in logits
    }
    main = calibration[recipe.main]
    scores = tf.sigmoid(main.slope * logits[recipe.main] + main.intercept).numpy()
    manifest = Manifest(
        outputs=_outputs(model, recipe, identity=False),
        identity_outputs=_outputs(model, recipe, identity=True),
        language=recipe.language,
        encoder=recipe.encoder,
        encoder_revision=checkpoint.revision,
        window=recipe.window,
        calibration=calibration,
        thresholds=fit_thresholds(scores, labels[recipe.main], weights, recipe.thresholds),
    )
    export(model, tokenizer, manifest, folder)
    metrics = point_metrics(rows_of(validation, recipe), scores, evidence=recipe.gate.evidence)
    if shown := [f"{key} {metrics[key]:.3f}" for key in ("final_score", "auc") if metrics[key] is not None]:
        log.info("Validation split: %s.", ", ".join(shown))
    return scored_table(validation, recipe, {recipe.main: scores})


def _outputs(model: Classifier, recipe: Recipe, identity: bool) -> list[str]:
    return [
        name
        for task, names in model.tasks.items()
        if recipe.tasks[task].identity == identity
        for name in names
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
