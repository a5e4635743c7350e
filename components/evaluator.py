"""Evaluator: judges the export against the release that is serving at this moment."""

import logging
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

from evenhand.components.example_gen import read_lineage
from evenhand.components.records import read_split, read_summary
from evenhand.components.tfma_metrics import analyse
from evenhand.components.trainer import candidate
from evenhand.releases.digests import model_digest
from evenhand.releases.judging import judge
from evenhand.releases.ledger import Ledger
from evenhand.releases.lineage import unseen_by_rivals
from evenhand.releases.root import Root
from evenhand.serving.locate import read_manifest
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")

RUN = "run"


@component(use_beam=True)  # type: ignore[untyped-decorator]
def Evaluator(
    examples: InputArtifact[Examples],
    model: InputArtifact[Model],
    recipe: Parameter[str],
    root: Parameter[str],
    inputs: Parameter[str],
    warm: Parameter[bool],
    evaluation: OutputArtifact[ModelEvaluation],
    blessing: OutputArtifact[ModelBlessing],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    settings = Recipe.model_validate_json(recipe)
    ledger, trained = Ledger(Root(Path(root))), candidate(model)
    lineage, summary = read_lineage(examples), read_summary(examples)
    test = unseen_by_rivals(read_split(examples, "test", settings), lineage, ledger)
    if moved := summary.splits["test"] - len(test):
        summary.splits["test"] = len(test)
        summary.notes.append(
            f"The splits have changed. Test rows left out because a release was trained on them: {moved:,}."
        )
        log.warning(summary.notes[-1])
    lineage.record(ledger.root, model_digest(trained.model), ledger.serving_model if warm else None)
    run = judge(ledger.root, settings, trained, test, summary, inputs)
    analyse(
        beam_pipeline, run.predictions, settings, read_manifest(run.model).thresholds.flag, evaluation.uri
    )
    blessed = run.verdict.blessed
    blessing.set_int_custom_property("blessed", int(blessed))
    (Path(blessing.uri) / RUN).write_text(run.id)
    (Path(blessing.uri) / ("BLESSED" if blessed else "NOT_BLESSED")).touch()
