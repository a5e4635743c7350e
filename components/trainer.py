"""Trainer: fits the model, calibrates it and exports it."""

from pathlib import Path
from typing import Any

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples, Model
from tfx.utils import path_utils

from evenhand.components.preprocessing import read_dataset, tokenizer_of
from evenhand.components.records import read_split, read_summary
from evenhand.models.checkpoint import fetch
from evenhand.releases.assembling import assemble, fit
from evenhand.releases.files import code_digest, digest
from evenhand.releases.root import Root
from evenhand.releases.runs import History
from evenhand.spec.recipe import Recipe

HISTORY = "history.json"


def saved_model(model: Any) -> Path:
    return Path(path_utils.serving_model_dir(model.uri))


def read_history(model: Any) -> History:
    return History.model_validate_json((Path(model.uri) / HISTORY).read_bytes())


@component  # type: ignore[untyped-decorator]
def Trainer(
    examples: InputArtifact[Examples],
    transformed: InputArtifact[Examples],
    recipe: Parameter[str],
    revision: Parameter[str],
    root: Parameter[str],
    model: OutputArtifact[Model],
) -> None:
    settings = Recipe.model_validate_json(recipe)
    checkpoint = fetch(settings.encoder, revision)
    tokenizer = tokenizer_of(settings.encoder, revision)
    work = Root(Path(root)).work / digest(read_summary(examples).digest, recipe, revision, code_digest())
    work.mkdir(parents=True, exist_ok=True)
    spool = work / "tokens"
    try:
        classifier, history = fit(
            settings, checkpoint, read_dataset(transformed, settings, tokenizer, spool), work
        )
    finally:
        spool.unlink(missing_ok=True)
    validation = read_split(examples, "validation", settings)
    assemble(classifier, tokenizer, settings, checkpoint, validation, saved_model(model))
    (Path(model.uri) / HISTORY).write_text(history.model_dump_json(), encoding="utf-8")
