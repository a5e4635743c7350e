"""Evenhand's metrics as a custom TFMA metric, exact where TFMA's own AUC is approximate."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import tensorflow_model_analysis as tfma
from tensorflow_model_analysis.metrics import metric_types
from tensorflow_model_analysis.proto import config_pb2

from evenhand.releases.scored import table_metrics
from evenhand.spec.data import identity_column, label_column
from evenhand.spec.policy import BIAS_AUCS, CLASS_QUALITIES, OVER_CLASSES
from evenhand.spec.recipe import Recipe

OVERALL = ("auc", *BIAS_AUCS, "final_score", "precision", "recall", "f1")


def _columns(recipe: Recipe) -> list[str]:
    labels = map(label_column, recipe.main_task.outputs(recipe.main))
    identities = map(identity_column, recipe.data.identities)
    return [*recipe.main_task.served(recipe.main), *labels, "weight", *identities]


def _names(recipe: Recipe) -> Iterator[tuple[str, ...]]:
    yield from ((metric,) for metric in OVERALL)
    yield from (("identities", name, metric) for name in recipe.data.identities for metric in BIAS_AUCS)
    if classes := recipe.main_task.classes:
        yield from ((metric,) for metric in OVER_CLASSES)
        yield from (("classes", name, metric) for name in classes for metric in CLASS_QUALITIES)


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
        columns = {name: pa.array([r[i] for r in rows], pa.float32()) for i, name in enumerate(self._columns)}
        if classes := recipe.main_task.classes:
            columns[recipe.main] = pa.array(classes).take(columns[recipe.main].cast(pa.int32()))
        metrics = table_metrics(pa.table(columns), recipe, self._threshold)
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
    """AUC, each identity's bias AUCs and their power means, the final score, and the F1 family."""

    def __init__(self, recipe: str, threshold: float) -> None:
        super().__init__(_computations, recipe=recipe, threshold=threshold)


def _as_lists(column: pa.Array, classes: list[str]) -> pa.Array:
    """TFMA's features are lists. A decided class travels as its index."""
    if pa.types.is_string(column.type):
        column = pc.index_in(column, pa.array(classes)).cast(pa.float32())
    return pa.LargeListArray.from_arrays(range(len(column) + 1), column)


def analyse(pipeline: Any, predictions: Path, recipe: Recipe, threshold: float, output: str) -> None:
    """Runs TFMA over a run's scored table. `tfma.load_eval_result(output)` reads the result."""
    arguments = json.dumps({"recipe": recipe.model_dump_json(), "threshold": threshold})
    metric = config_pb2.MetricConfig(class_name=BiasMetrics.__name__, module=__name__, config=arguments)
    first = recipe.main_task.outputs(recipe.main)[0]
    config = config_pb2.EvalConfig(
        model_specs=[config_pb2.ModelSpec(label_key=label_column(first), prediction_key=first)],
        metrics_specs=[config_pb2.MetricsSpec(metrics=[metric])],
        slicing_specs=[config_pb2.SlicingSpec()],
    )
    batches = [
        pa.record_batch([_as_lists(c, recipe.main_task.classes) for c in batch.columns], batch.schema.names)
        for batch in pq.ParquetFile(predictions).iter_batches(4096, columns=_columns(recipe))
    ]
    with pipeline:
        _ = (
            pipeline
            | beam.Create(batches)
            | tfma.ExtractEvaluateAndWriteResults(eval_config=config, output_path=output)
        )
