"""Evenhand's metrics as a custom TFMA metric, exact where TFMA's own AUC is approximate."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.parquet as pq
import tensorflow_model_analysis as tfma
from tensorflow_model_analysis.metrics import metric_types
from tensorflow_model_analysis.proto import config_pb2

from evenhand.fairness.metrics import point_metrics
from evenhand.releases.scored import rows_of
from evenhand.spec.data import identity_column, label_column
from evenhand.spec.policy import BIAS_AUCS
from evenhand.spec.recipe import Recipe

OVERALL = ("auc", *BIAS_AUCS, "final_score", "precision", "recall", "f1")


def _columns(recipe: Recipe) -> list[str]:
    return [recipe.main, label_column(recipe.main), "weight", *map(identity_column, recipe.data.identities)]


def _names(recipe: Recipe) -> Iterator[tuple[str, ...]]:
    yield from ((metric,) for metric in OVERALL)
    yield from (("identities", name, metric) for name in recipe.data.identities for metric in BIAS_AUCS)


class _Collect(beam.CombineFn):  # type: ignore[misc]
    """An exact AUC needs every score, so the accumulator is the rows themselves."""

    def __init__(self, recipe: Recipe, threshold: float) -> None:
        self._recipe, self._threshold, self._columns = recipe, threshold, _columns(recipe)

    def create_accumulator(self) -> list[list[float]]:
        return []

    def add_input(self, rows: list[list[float]], element: Any) -> list[list[float]]:
        rows.append([element.features[name].item() for name in self._columns])
        return rows

    def merge_accumulators(self, accumulators: Iterable[list[list[float]]]) -> list[list[float]]:
        return [row for rows in accumulators for row in rows]

    def extract_output(self, rows: list[list[float]]) -> dict[Any, float]:
        recipe = self._recipe
        table = pa.table(
            {name: pa.array([r[i] for r in rows], pa.float32()) for i, name in enumerate(self._columns)}
        )
        metrics = point_metrics(
            rows_of(table, recipe),
            table[recipe.main].to_numpy(),
            self._threshold,
            recipe.gate.evidence,
            recipe.thresholds.live_prevalence,
        )
        found = {}
        for path in _names(recipe):
            value: Any = metrics
            for key in path:
                value = value[key]
            found[metric_types.MetricKey(".".join(path))] = float("nan") if value is None else value
        return found


def _computations(recipe: str, threshold: float) -> list[Any]:
    parsed = Recipe.model_validate_json(recipe)
    return [
        metric_types.MetricComputation(
            keys=[metric_types.MetricKey(".".join(path)) for path in _names(parsed)],
            preprocessors=[metric_types.FeaturePreprocessor(feature_keys=_columns(parsed))],
            combiner=_Collect(parsed, threshold),
        )
    ]


class BiasMetrics(metric_types.Metric):  # type: ignore[misc]
    """AUC, each identity's bias AUCs and their power means, the final score, precision, recall and F1."""

    def __init__(self, recipe: str, threshold: float) -> None:
        super().__init__(_computations, recipe=recipe, threshold=threshold)


def analyse(pipeline: Any, predictions: Path, recipe: Recipe, threshold: float, output: str) -> None:
    """Runs TFMA over a run's scored table. `tfma.load_eval_result(output)` reads the result."""
    arguments = json.dumps({"recipe": recipe.model_dump_json(), "threshold": threshold})
    metric = config_pb2.MetricConfig(class_name=BiasMetrics.__name__, module=__name__, config=arguments)
    config = config_pb2.EvalConfig(
        model_specs=[config_pb2.ModelSpec(label_key=label_column(recipe.main), prediction_key=recipe.main)],
        metrics_specs=[config_pb2.MetricsSpec(metrics=[metric])],
        slicing_specs=[config_pb2.SlicingSpec()],
    )
    batches = [
        pa.record_batch(
            [pa.LargeListArray.from_arrays(range(len(c) + 1), c) for c in batch.columns], batch.schema.names
        )
        for batch in pq.ParquetFile(predictions).iter_batches(4096, columns=_columns(recipe))
    ]
    with pipeline:
        _ = (
            pipeline
            | beam.Create(batches)
            | tfma.ExtractEvaluateAndWriteResults(eval_config=config, output_path=output)
        )
