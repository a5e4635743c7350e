"""ExampleGen: a user's file, split and encoded."""

import logging
from pathlib import Path

from tfx.dsl.component.experimental.annotations import OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples

from evenhand.components.records import SUMMARY, write_splits
from evenhand.corpus.examples import open_examples
from evenhand.spec.data import SPLITS
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")


@component  # type: ignore[untyped-decorator]
def ExampleGen(
    data: Parameter[str],
    recipe: Parameter[str],
    fingerprint: Parameter[str],
    examples: OutputArtifact[Examples],
) -> None:
    """`fingerprint` covers the file's content and our code, neither of which TFX's cache can see."""
    source = open_examples(data, Recipe.model_validate_json(recipe))
    write_splits(examples, SPLITS, source.batches())
    summary = source.summary
    (Path(examples.uri) / SUMMARY).write_text(summary.model_dump_json(), encoding="utf-8")
    log.info(
        "%s rows: %s.",
        f"{summary.rows:,}",
        ", ".join(f"{n:,} {split}" for split, n in summary.splits.items()),
    )
    for note in summary.notes:
        log.warning(note)
