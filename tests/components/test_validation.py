import pyarrow as pa
import pytest
import tensorflow_data_validation as tfdv
from tfx.types import standard_artifacts

from evenhand.components import validation
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

RECIPE = Recipe(tasks={"toxicity": {"columns": ["target"]}})
GOOD = {
    "weight": [[1.0], [1.0]],
    "label.toxicity": [[1.0], None],
}


def validate(columns, folder):
    from tensorflow_data_validation.statistics.stats_impl import generate_statistics_in_memory

    statistics, schema = standard_artifacts.ExampleStatistics(), standard_artifacts.Schema()
    anomalies = standard_artifacts.ExampleAnomalies()
    statistics.uri, schema.uri, anomalies.uri = str(folder), str(folder), str(folder / "anomalies")
    statistics.split_names = '["train"]'
    (folder / "Split-train").mkdir()
    seen = generate_statistics_in_memory(pa.record_batch(columns))
    (folder / "Split-train/FeatureStats.pb").write_bytes(seen.SerializeToString())
    tfdv.write_schema_text(validation.recipe_schema(RECIPE), str(folder / validation.SCHEMA))
    validation.ExampleValidator.test_call(statistics, schema, anomalies)
    return folder / "anomalies/Split-train/SchemaDiff.pb"


def test_examples_that_fit_the_recipe_pass(tmp_path):
    assert validate(GOOD, tmp_path).exists()


@pytest.mark.parametrize(("name", "cells"), [("label.toxicity", [[7.0], [0.0]]), ("weight", [[1.0], None])])
def test_an_anomaly_stops_the_run(tmp_path, name, cells):
    with pytest.raises(InputError, match=f"train split, '?{name}"):
        validate(GOOD | {name: cells}, tmp_path)
