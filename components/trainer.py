"""Trainer: fits the model, calibrates it and exports it."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples, Model
from tfx.utils import path_utils

from evenhand.components.extra_text import split_texts
from evenhand.components.preprocessing import read_dataset
from evenhand.components.records import read_split
from evenhand.models.checkpoint import fetch
from evenhand.models.morphemes import count_morphemes
from evenhand.releases.assembling import assemble
from evenhand.releases.digests import code_digest, content_digest, digest
from evenhand.releases.fitting import Start, fit
from evenhand.releases.judging import Candidate
from evenhand.releases.ledger import Ledger
from evenhand.releases.root import FINISHED, SPOOL, Root
from evenhand.releases.runs import History
from evenhand.spec.recipe import Recipe

HISTORY, VALIDATION = "history.json", "validation.parquet"


def saved_model(model: Any) -> Path:
    return Path(path_utils.serving_model_dir(model.uri))


def candidate(model: Any) -> Candidate:
    history = History.model_validate_json((Path(model.uri) / HISTORY).read_bytes())
    return Candidate(saved_model(model), history, Path(model.uri) / VALIDATION)


@component  # type: ignore[untyped-decorator]
def Trainer(
    examples: InputArtifact[Examples],
    transformed: InputArtifact[Examples],
    recipe: Parameter[str],
    revision: Parameter[str],
    root: Parameter[str],
    model: OutputArtifact[Model],
    adapted: InputArtifact[Model] = None,
) -> None:
    told = Recipe.model_validate_json(recipe)
    folder = Root(Path(root))
    checkpoint, work = fetch(told.encoder, revision), folder.work
    work.mkdir(parents=True, exist_ok=True)
    if not checkpoint.pretrained:
        counts = count_morphemes(itertools.chain.from_iterable(split_texts(examples, "train", told)))
        checkpoint = replace(checkpoint, morphemes=tuple(counts.items()))
    dataset = read_dataset(transformed, told, checkpoint, work / SPOOL)
    serving = Ledger(folder).serving if told.train.warm_start else None
    start = Start(
        checkpoint,
        Path(adapted.uri) if adapted else None,
        folder.release(serving.version) if serving else None,
    )
    weights = content_digest(start.adapted) if start.adapted else "", serving.model if serving else ""
    key = digest(dataset.digest(), recipe, revision, code_digest(), *weights)
    classifier, history = fit(told, start, dataset, work / key)
    validation = assemble(
        classifier, told, checkpoint, read_split(examples, "validation", told), saved_model(model)
    )
    pq.write_table(validation, Path(model.uri) / VALIDATION)
    (Path(model.uri) / HISTORY).write_text(history.model_dump_json(), encoding="utf-8")
    (work / key / FINISHED).touch()
