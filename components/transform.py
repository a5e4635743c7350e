"""TFX's Transform, with the rows kept in order however many workers there are.

The stock executor builds the graph. It would also apply it, but on one worker for each input file, and into
shards of no fixed order, so that the model would depend on the number of workers.
"""

import itertools
import uuid
from typing import Any

import apache_beam as beam
import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the tokenizer's ops in a worker)
import tensorflow_transform as tft
from tensorflow_transform.impl_helper import make_tensor_to_arrow_converter
from tfx import components
from tfx.components.transform import executor
from tfx.dsl.components.base.executor_spec import BeamExecutorSpec
from tfx.types import artifact_utils
from tfx_bsl.coders.example_coder import RecordBatchToExamplesEncoder

from evenhand.spec.runtime import cores

OUTPUT, SPLIT = "transformed_examples", "train"
BATCH_ROWS = 1024
WORKER_OPTIONS = ("direct_num_workers", "num_workers", "max_num_workers", "parallelism")


def _records(folder: str) -> tf.data.Dataset:
    return tf.data.TFRecordDataset(sorted(tf.io.gfile.glob(f"{folder}/*")), "GZIP")


def transform_rows(part: tuple[int, int], graph: str, source: str, target: str) -> None:
    """Writes the shard for `count` rows from `first` on, or for all of them if `count` is -1."""
    first, count = part
    output = tft.TFTransformOutput(graph)
    layer, features = output.transform_features_layer(), output.raw_feature_spec()
    schema = output.transformed_metadata.schema
    converter, encoder = make_tensor_to_arrow_converter(schema), RecordBatchToExamplesEncoder(schema)
    batches = _records(source).skip(first).take(count).batch(BATCH_ROWS)
    # A runner may try a part twice, so the draft has a name of its own.
    draft = f"{target}-{uuid.uuid4().hex}"
    with tf.io.TFRecordWriter(draft, tf.io.TFRecordOptions("GZIP", compression_level=1)) as writer:
        for tensors in batches.map(lambda records: layer(tf.io.parse_example(records, features))).prefetch(2):
            for record in encoder.encode(converter.convert(tensors)):
                writer.write(record)
    tf.io.gfile.rename(draft, f"{target}/from-{first:012}.gz", overwrite=True)


def _parts(source: str, options: dict[str, Any]) -> list[tuple[int, int]]:
    """One run of rows for each worker. To Beam, no direct workers means one for each core."""
    workers = max(options["direct_num_workers"] or cores(), *(options.get(n) or 1 for n in WORKER_OPTIONS))
    if workers == 1:
        return [(0, -1)]
    rows = sum(map(len, _records(source).batch(BATCH_ROWS)))
    edges = sorted({rows * number // workers for number in range(workers + 1)})
    return [(first, end - first) for first, end in itertools.pairwise(edges)]


class Executor(executor.Executor):  # type: ignore[misc]
    def Do(self, inputs: dict[str, Any], outputs: dict[str, Any], properties: dict[str, Any]) -> None:
        super().Do(inputs, {key: each for key, each in outputs.items() if key != OUTPUT}, properties)
        outputs[OUTPUT][0].split_names = artifact_utils.encode_split_names([SPLIT])
        source = artifact_utils.get_split_uri(inputs["examples"], SPLIT)
        target = artifact_utils.get_split_uri(outputs[OUTPUT], SPLIT)
        tf.io.gfile.makedirs(target)
        with self._make_beam_pipeline() as pipeline:
            _ = (
                pipeline
                | beam.Create(_parts(source, pipeline.options.get_all_options()))
                | beam.Map(transform_rows, outputs["transform_graph"][0].uri, source, target)
            )


class Transform(components.Transform):  # type: ignore[misc]
    EXECUTOR_SPEC = BeamExecutorSpec(Executor)
