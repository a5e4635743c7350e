"""ExampleGen: a user's file or the newest spans of a folder, split and encoded."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter
from tfx.dsl.component.experimental.annotations import OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import Examples

from evenhand.components.records import SUMMARY, write_splits
from evenhand.corpus import drift
from evenhand.corpus.examples import open_examples
from evenhand.corpus.spans import open_parts, select
from evenhand.corpus.splits import text_hashes
from evenhand.releases import storage
from evenhand.releases.lineage import Lineage
from evenhand.spec.data import SPLITS
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")

DRIFT, LINEAGE = "drift.json", "lineage.npz"
COMPARISONS = TypeAdapter(list[drift.Comparison])


def read_drift(examples: Any) -> list[drift.Comparison]:
    return COMPARISONS.validate_json((Path(examples.uri) / DRIFT).read_bytes())


def read_lineage(examples: Any) -> Lineage:
    return Lineage.read(Path(examples.uri) / LINEAGE)


@component  # type: ignore[untyped-decorator]
def ExampleGen(
    data: Parameter[str],
    recipe: Parameter[str],
    reference: Parameter[str],
    fingerprint: Parameter[str],
    examples: OutputArtifact[Examples],
) -> None:
    """Drift is measured from the span `reference`.

    `fingerprint` covers the data's content and our code, neither of which TFX's cache can see.
    """
    told, folder = Recipe.model_validate_json(recipe), Path(examples.uri)
    selection = select(Path(data), storage.listing(Path(data), follow=True), told.spans)
    for part in selection.parts:
        storage.pull(part)
    source = open_examples(open_parts(Path(data), selection.parts, told), told)
    trained = [text_hashes([])]

    def batches() -> Iterator[pa.RecordBatch]:
        for batch in source.batches():
            trained.append(text_hashes(batch["text"].filter(pc.equal(batch["split"], "train")).to_pylist()))
            yield batch

    def profile(span: str) -> drift.Profile:
        storage.pull(part := selection.data / span)
        return drift.profile(open_parts(part, [part], told), told)

    write_splits(examples, SPLITS, batches())
    Lineage(np.unique(np.concatenate(trained)), selection.newest).write(folder / LINEAGE)
    comparisons = list(drift.comparisons(selection, reference, profile, told.spans.drift))
    (folder / DRIFT).write_bytes(COMPARISONS.dump_json(comparisons))

    summary = source.summary
    sizes = ", ".join(f"{count:,} {split}" for split, count in summary.splits.items())
    log.info("%s rows: %s.", f"{summary.rows:,}", sizes)
    for note in summary.notes:
        log.warning(note)
    if window := selection.window:
        summary.notes.append(f"Spans read: {len(window)}, from {window[0]} to {window[-1]}.")
        log.info(summary.notes[-1])
    summary.notes = [storage.shown(note) for note in [*summary.notes, *comparisons]]
    (folder / SUMMARY).write_text(summary.model_dump_json(), encoding="utf-8")
