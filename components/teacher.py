"""Teacher: adds one model's vote to the labels of the training rows."""

import logging
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples, Model

from evenhand.components.records import split_batches, write_training_split
from evenhand.components.trainer import saved_model
from evenhand.serving import Scorer
from evenhand.spec.data import label_column
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import Manifest
from evenhand.spec.recipe import Recipe
from evenhand.spec.task import class_output

log = logging.getLogger("evenhand")

Floats = NDArray[np.float32]


def vote(labels: Floats, votes: Floats, scores: Floats, label_votes: float) -> tuple[Floats, Floats]:
    """The running mean, and the votes behind it. `votes` is NaN before a row's first teacher."""
    votes = np.where(np.isnan(votes), np.where(np.isnan(labels), 0, label_votes), votes).astype(np.float32)
    return ((np.nan_to_num(labels) * votes + scores) / (votes + 1)).astype(np.float32), votes + 1


def taught_outputs(recipe: Recipe, teacher: Manifest) -> list[str]:
    """A distribution is taught whole, so only by a teacher that has the same classes."""
    taught = []
    for name, task in recipe.tasks.items():
        theirs = teacher.choices[name].classes if name in teacher.choices else []
        if not task.classes or {class_output(name, each) for each in theirs} == set(task.outputs(name)):
            taught += [output for output in task.outputs(name) if output in teacher.scores]
    if recipe.main_task.outputs(recipe.main)[0] not in taught:
        raise InputError(
            f"A teacher's \"{recipe.main}\" has other classes than the recipe's. Name one that has the same."
        )
    return taught


@component  # type: ignore[untyped-decorator]
def Teacher(
    rows: InputArtifact[Examples],
    recipe: Parameter[str],
    taught: OutputArtifact[Examples],
    trained: InputArtifact[Model] = None,
    existing: Parameter[str] = "",
    fingerprint: Parameter[str] = "",
) -> None:
    """The teacher was `trained` in this run, or is the `existing` model that `fingerprint` covers."""
    told = Recipe.model_validate_json(recipe)
    assert told.distil is not None
    label_votes = told.distil.label_votes
    outputs = [output for name, task in told.tasks.items() for output in task.outputs(name)]
    tallies = [f"votes.{output}" for output in outputs]

    def batches(scorer: Scorer) -> Iterator[pa.RecordBatch]:
        teaches = taught_outputs(told, scorer.manifest)
        done, total = 0, sum(map(len, split_batches(rows, "train", told)))
        for batch in split_batches(rows, "train", told, tallies):
            scores = scorer.predict(batch["text"].to_pylist())
            columns = dict(zip(batch.schema.names, batch.columns, strict=True))
            for output, tally in zip(outputs, tallies, strict=True):
                if output in teaches:
                    label = label_column(output)
                    before = columns[label].to_numpy(), columns[tally].to_numpy()
                    columns[label], columns[tally] = vote(*before, scores[output], label_votes)
            done += len(batch)
            log.debug("labelling", extra={"progress": (done, total)})
            yield pa.record_batch(columns)

    with closing(Scorer(existing or saved_model(trained))) as scorer:
        write_training_split(taught, batches(scorer))
