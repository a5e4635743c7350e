"""Pretrainer: domain adaptation, before the Trainer."""

import itertools
import shutil
from pathlib import Path

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples, Model

from evenhand.components.extra_text import held_out_hashes, split_texts, unlabelled
from evenhand.models.checkpoint import fetch
from evenhand.releases.adapting import USED, adapt
from evenhand.releases.digests import code_digest, digest
from evenhand.releases.root import Root
from evenhand.spec.recipe import Recipe
from evenhand.spec.training import Training

MEASURED_ROWS = 512


@component  # type: ignore[untyped-decorator]
def Pretrainer(
    examples: InputArtifact[Examples],
    recipe: Parameter[str],
    revision: Parameter[str],
    fingerprint: Parameter[str],
    root: Parameter[str],
    adapted: OutputArtifact[Model],
) -> None:
    """`fingerprint` covers the unlabelled file, for TFX's cache."""
    told = Recipe.model_validate_json(recipe)
    assert told.adapt is not None
    shared = told.train.model_dump(include={"warmup", "weight_decay", "epsilon", "dropout", "max_steps"})
    settings = Training(**shared, **told.adapt.model_dump(exclude={"refresh"}))
    held_out = held_out_hashes(examples, told)
    folder = adapt(
        fetch(told.encoder, revision),
        settings,
        told.adapt.refresh,
        itertools.chain(split_texts(examples, "train", told), unlabelled(told, held_out)),
        held_out,
        next(split_texts(examples, "validation", told), [])[:MEASURED_ROWS],
        # Not the data's digest, so that next week's run finds it too.
        Root(Path(root)).work / digest(told.encoder, revision, settings.model_dump_json(), code_digest()),
    )
    shutil.copytree(folder, adapted.uri, dirs_exist_ok=True, ignore=shutil.ignore_patterns(USED))
