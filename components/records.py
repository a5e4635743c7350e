"""Examples between stages: Arrow batches on our side, and TFRecords of tf.Example on TFX's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import tensorflow as tf
from tfx.types import artifact_utils
from tfx_bsl.coders.example_coder import RecordBatchToExamplesEncoder

from evenhand.corpus.layout import INCUMBENT
from evenhand.corpus.summary import Summary
from evenhand.spec.data import identity_column, label_column
from evenhand.spec.recipe import Recipe

STRINGS = ("id", "text")
SUMMARY = "summary.json"


def share_columns(recipe: Recipe) -> list[str]:
    """The labels and identities: from 0 to 1, and absent where unknown."""
    outputs = [output for name, task in recipe.tasks.items() for output in task.outputs(name)]
    return [*map(label_column, outputs), *map(identity_column, recipe.data.identities)]


def number_columns(recipe: Recipe) -> list[str]:
    incumbent = [INCUMBENT] if recipe.gate.incumbent and recipe.gate.incumbent.column else []
    return ["weight", *share_columns(recipe), *incumbent]


def write_splits(examples: Any, splits: Sequence[str], batches: Iterable[pa.RecordBatch]) -> None:
    """Fills an Examples artefact from batches that have a `split` column."""
    examples.split_names = artifact_utils.encode_split_names(list(splits))
    options = tf.io.TFRecordOptions("GZIP", compression_level=1)
    encoder = RecordBatchToExamplesEncoder()
    with ExitStack() as stack:
        writers = {}
        for split in splits:
            folder = artifact_utils.get_split_uri([examples], split)
            tf.io.gfile.makedirs(folder)
            writers[split] = stack.enter_context(tf.io.TFRecordWriter(f"{folder}/examples.gz", options))
        for batch in batches:
            for split, writer in writers.items():
                rows = batch.filter(pc.equal(batch["split"], split)).drop_columns("split")
                for record in encoder.encode(
                    pa.record_batch(list(map(_as_lists, rows.columns)), rows.schema.names)
                ):
                    writer.write(record)


def write_training_split(examples: Any, batches: Iterable[pa.RecordBatch]) -> None:
    write_splits(examples, ["train"], (b.append_column("split", pa.repeat("train", len(b))) for b in batches))


def _as_lists(column: pa.Array) -> pa.Array:
    """tf.Example's features are lists: of one value here, or of none for a null or a NaN."""
    present = pc.invert(pc.is_null(column, nan_is_null=True)).to_numpy(zero_copy_only=False)
    values = column.filter(present).cast(
        pa.large_binary() if pa.types.is_string(column.type) else pa.float32()
    )
    return pa.LargeListArray.from_arrays(np.append(0, present.cumsum()), values, mask=pa.array(~present))


def parse_split(examples: Any, split: str, features: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    files = sorted(tf.io.gfile.glob(f"{artifact_utils.get_split_uri([examples], split)}/*"))
    for records in tf.data.TFRecordDataset(files, "GZIP").batch(4096):
        yield tf.io.parse_example(records, features)


def split_batches(
    examples: Any, split: str, recipe: Recipe, extra: Sequence[str] = ()
) -> Iterator[pa.RecordBatch]:
    """A split before Transform, with any `extra` columns of numbers. An unknown number is NaN."""
    schema = _schema([*number_columns(recipe), *extra])
    features = dict.fromkeys(schema.names, tf.io.FixedLenFeature([], tf.float32, np.nan))
    features |= dict.fromkeys(STRINGS, tf.io.FixedLenFeature([], tf.string))
    for parsed in parse_split(examples, split, features):
        yield pa.RecordBatch.from_pydict({name: parsed[name].numpy() for name in features}, schema)


def read_split(examples: Any, split: str, recipe: Recipe) -> pa.Table:
    return pa.Table.from_batches(split_batches(examples, split, recipe), _schema(number_columns(recipe)))


def _schema(numbers: Sequence[str]) -> pa.Schema:
    return pa.schema([(name, pa.string()) for name in STRINGS] + [(name, pa.float32()) for name in numbers])


def read_summary(examples: Any) -> Summary:
    return Summary.model_validate_json((Path(examples.uri) / SUMMARY).read_bytes())
