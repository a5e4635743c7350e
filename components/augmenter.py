"""Augmenter: the training split, and the rows that the recipe adds to it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples

from evenhand.components.extra_text import held_out_hashes, unlabelled
from evenhand.components.records import number_columns, read_summary, split_batches, write_training_split
from evenhand.corpus.disguises import disguised_for_training, kinds
from evenhand.corpus.generated import MAX_COUNT, generated_sentences
from evenhand.corpus.splices import splices
from evenhand.corpus.splits import among, text_hashes
from evenhand.spec.data import label_column
from evenhand.spec.recipe import Recipe


def disguised(batch: pa.RecordBatch, recipe: Recipe, seed: int) -> pa.RecordBatch:
    """Copies of some rows, with the same labels."""
    chosen = batch.filter(np.random.default_rng(seed).random(len(batch)) < recipe.disguised)
    columns = dict(zip(chosen.schema.names, chosen.columns, strict=True))
    columns["text"] = disguised_for_training(chosen["text"].to_pylist(), recipe.language, seed)
    return pa.record_batch(columns, chosen.schema)


@component  # type: ignore[untyped-decorator]
def Augmenter(
    examples: InputArtifact[Examples],
    recipe: Parameter[str],
    fingerprint: Parameter[str],
    rows: OutputArtifact[Examples],
) -> None:
    """`fingerprint` covers the unlabelled file, for TFX's cache."""
    told = Recipe.model_validate_json(recipe)
    held_out = held_out_hashes(examples, told)

    def added(kind: str, texts: Sequence[str], labels: Sequence[float] | None = None) -> pa.RecordBatch:
        """An added row stands for no live comment, so its weight is 0."""
        numbers = dict.fromkeys(number_columns(told), np.full(len(texts), np.nan, np.float32))
        numbers["weight"] = np.zeros(len(texts), np.float32)
        if labels is not None:
            numbers[label_column(told.main)] = np.array(labels, np.float32)
        batch = pa.record_batch({"id": [kind] * len(texts), "text": list(texts), **numbers})
        return batch.filter(~among(text_hashes(list(texts)), held_out))

    def batches() -> Iterator[pa.RecordBatch]:
        for seed, batch in enumerate(split_batches(examples, "train", told)):
            yield batch
            if told.disguised and kinds(told.language):
                yield disguised(batch, told, seed)
            if told.distil and told.distil.splices:
                yield added("spliced", splices(batch["text"].to_pylist(), told.distil.splices, seed))
        if told.generates:
            count = min(math.ceil(told.generated * read_summary(examples).splits["train"]), MAX_COUNT)
            texts, labels = zip(*generated_sentences(count, seed=0), strict=True)
            yield added("generated", texts, labels)
        if told.distil:
            yield from (added("unlabelled", texts) for texts in unlabelled(told, held_out))

    write_training_split(rows, batches())
