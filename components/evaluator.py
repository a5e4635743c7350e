"""Evaluator: judges the export against the release that is serving at this moment."""

from pathlib import Path

import apache_beam as beam
from tfx.dsl.component.experimental.annotations import (
    BeamComponentParameter,
    InputArtifact,
    OutputArtifact,
    Parameter,
)
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples, Model, ModelBlessing, ModelEvaluation

from evenhand.components.records import read_split, read_summary
from evenhand.components.tfma_metrics import analyse
from evenhand.components.trainer import candidate
from evenhand.releases.judging import judge
from evenhand.releases.root import Root
from evenhand.serving.locate import read_manifest
from evenhand.spec.recipe import Recipe

RUN = "run"


@component(use_beam=True)  # type: ignore[untyped-decorator]
def Evaluator(
    examples: InputArtifact[Examples],
    model: InputArtifact[Model],
    recipe: Parameter[str],
    root: Parameter[str],
    inputs: Parameter[str],
    evaluation: OutputArtifact[ModelEvaluation],
    blessing: OutputArtifact[ModelBlessing],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    settings = Recipe.model_validate_json(recipe)
    test = read_split(examples, "test", settings)
    run = judge(Root(Path(root)), settings, candidate(model), test, read_summary(examples), inputs)
    analyse(
        beam_pipeline, run.predictions, settings, read_manifest(run.model).thresholds.flag, evaluation.uri
    )
    blessed = run.verdict.blessed
    blessing.set_int_custom_property("blessed", int(blessed))
    (Path(blessing.uri) / RUN).write_text(run.id)
    (Path(blessing.uri) / ("BLESSED" if blessed else "NOT_BLESSED")).touch()
