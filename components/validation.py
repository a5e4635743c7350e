"""SchemaGen and ExampleValidator: what the recipe says that the examples are, and whether they are."""

import logging
from pathlib import Path
from typing import Any

import tensorflow_data_validation as tfdv
from tensorflow_metadata.proto.v0 import schema_pb2
from tfx.components.statistics_gen.stats_artifact_utils import load_statistics
from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types import artifact_utils
from tfx.types.standard_artifacts import ExampleAnomalies, Examples, ExampleStatistics, Schema

from evenhand.components.example_gen import read_drift
from evenhand.components.records import STRINGS, number_columns, share_columns
from evenhand.spec.data import label_column
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")

SCHEMA = "schema.pbtxt"


def recipe_schema(recipe: Recipe) -> Any:
    """Derived from the recipe. One inferred from the data would accept whatever the data holds."""
    schema = schema_pb2.Schema()
    for name in [*STRINGS, *number_columns(recipe)]:
        feature = schema.feature.add(
            name=name, type=schema_pb2.BYTES if name in STRINGS else schema_pb2.FLOAT
        )
        if name in (*STRINGS, "weight"):
            feature.presence.min_fraction = 1
            feature.shape.SetInParent()
        else:
            feature.value_count.min = feature.value_count.max = 1
        if name == "weight":
            feature.float_domain.min = 0
        if name in share_columns(recipe):
            feature.float_domain.min, feature.float_domain.max = 0, 1
        if name == label_column(recipe.main_task.outputs(recipe.main)[0]):
            feature.presence.min_count = 1
    return schema


def measured(schema: Any) -> Any:
    """The features that get statistics. Those of a string count each distinct value, in memory."""
    return schema_pb2.Schema(feature=[feature for feature in schema.feature if feature.name not in STRINGS])


@component  # type: ignore[untyped-decorator]
def SchemaGen(recipe: Parameter[str], fingerprint: Parameter[str], schema: OutputArtifact[Schema]) -> None:
    tfdv.write_schema_text(recipe_schema(Recipe.model_validate_json(recipe)), f"{schema.uri}/{SCHEMA}")


def problems(split: str, anomalies: Any) -> list[str]:
    return [
        f"{split} split, {name}: {info.description}" for name, info in sorted(anomalies.anomaly_info.items())
    ]


@component  # type: ignore[untyped-decorator]
def ExampleValidator(
    statistics: InputArtifact[ExampleStatistics],
    schema: InputArtifact[Schema],
    anomalies: OutputArtifact[ExampleAnomalies],
    examples: InputArtifact[Examples] = None,
    stop_for_drift: Parameter[bool] = False,
) -> None:
    """Writes what TFX's own validator would, and then stops the run for anything in it, or for drift."""
    expected = measured(tfdv.load_schema_text(f"{schema.uri}/{SCHEMA}"))
    anomalies.split_names = statistics.split_names
    found = []
    for split in artifact_utils.decode_split_names(statistics.split_names):
        seen = load_statistics(statistics, split).proto()
        # An empty split is for the gate to refuse, as too little evidence.
        if any(dataset.num_examples for dataset in seen.datasets):
            result = tfdv.validate_statistics(seen, expected)
            folder = Path(artifact_utils.get_split_uri([anomalies], split))
            folder.mkdir(parents=True)
            (folder / "SchemaDiff.pb").write_bytes(result.SerializeToString())
            found += problems(split, result)
    if found:
        raise InputError("\n".join(["The data does not fit the recipe. Mend the one or the other.", *found]))
    comparisons = read_drift(examples) if examples else []
    for comparison in comparisons:
        log.log(logging.WARNING if comparison.drifted else logging.INFO, "%s", comparison)
    if stop_for_drift and (drifted := [str(each) for each in comparisons if each.drifted]):
        way_out = (
            "Mend or remove the span. If the change is real, run once with --set spans.drift.stop=false."
        )
        raise InputError("\n".join(["The data has drifted, so nothing was trained.", *drifted, way_out]))
