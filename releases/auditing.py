"""An audit of a user's file: reads its columns, and scores its text if a model is named."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand.corpus.cells import as_numbers, as_text
from evenhand.corpus.table import Table, open_table
from evenhand.fairness import Assessment, Contender, Context, audit
from evenhand.fairness.auditing import SCORE, SHARE, WEIGHT, Bounds
from evenhand.serving import Scorer
from evenhand.serving.locate import locate, read_manifest
from evenhand.spec.errors import InputError

LABEL_HINT = "or name each value with --positive, --negative or --ignore"


def _read(
    table: Table,
    numbers: Mapping[str, Bounds],
    text: str | None,
    label: str,
    values: Mapping[str, float | None],
) -> dict[str, Any]:
    """Only the columns that the audit needs, under the names that it was given."""
    parts: dict[str, list[Any]] = {name: [] for name in numbers}
    texts = []
    spelt = {name: table.find(name) for name in [*numbers, *filter(None, [text])]}
    for piece in table.pieces(list(spelt)):
        for name, (low, high) in numbers.items():
            cells = piece.batch.column(spelt[name])
            mapping: dict[str, Any] = {"values": values, "hint": LABEL_HINT} if name == label else {}
            parts[name].append(
                as_numbers(
                    cells,
                    place=piece.place,
                    name=name,
                    first_row=piece.numbers,
                    low=low,
                    high=high,
                    **mapping,
                )
            )
        if text:
            texts.append(as_text(piece.batch.column(spelt[text])))
    if not parts[label]:
        raise InputError(f"{table.name}: it has a header and no rows. Add a row for each labelled comment.")
    columns = {text: pa.chunked_array(texts)} if text else {}
    return columns | {name: np.concatenate(parts.pop(name)) for name in numbers}


def _scored(model: Path, texts: pa.ChunkedArray, labels: Any) -> Contender:
    scorer = Scorer(model)

    def score_texts(batch: list[str]) -> Any:
        return scorer.predict(batch)[scorer.manifest.main]

    scores, labelled = np.full(len(labels), np.nan), ~np.isnan(labels)
    scores[labelled] = score_texts(texts.filter(labelled).to_pylist())
    return Contender(str(model), scores, scorer.manifest.thresholds, scorer.manifest.outputs, score_texts)


def audit_file(
    source: str,
    *,
    label: str,
    score: str | Path,
    identities: Sequence[str] = (),
    against: str | None = None,
    text: str | None = None,
    weight: str | None = None,
    values: Mapping[str, float | None] = {},
    quote_comments: bool = True,
    **options: Any,
) -> Assessment:
    """`score` is a column or, as a Path, a model. `against` is a column if there is one, or else a model.

    `values` says what the label's words mean, and `options` are those of `fairness.audit`.
    """
    named = [label, *identities, *(name for name in (score, text, weight) if isinstance(name, str))]
    table = open_table(source, named)
    other: str | Path | None = against
    if against is not None and table.get(against) is None and Path(against).is_dir():
        other = Path(against)
    manifests = [read_manifest(locate(model).path) for model in (score, other) if isinstance(model, Path)]
    if classes_only := [manifest.main for manifest in manifests if not manifest.flags]:
        raise InputError(
            f"An audit needs a toxicity score, and the model has only the classes of {classes_only[0]}. "
            f"Train it with tasks.{classes_only[0]}.toxic, or run `score` and audit one class's column."
        )
    if manifests and not (text := text or table.get("text")):
        raise InputError(f"{table.name}: a model needs the comments. Name their column with --text.")

    numbers = {name: SCORE for name in (score, other) if isinstance(name, str)}
    numbers |= ({weight: WEIGHT} if weight else {}) | dict.fromkeys([*identities, label], SHARE)
    columns = _read(table, numbers, text, label, values)

    def scores(source: str | Path) -> str | Contender:
        return _scored(source, columns[str(text)], columns[label]) if isinstance(source, Path) else source

    context = Context(
        title="Evenhand audit",
        provenance={"file": Path(table.name).name, "label": label},
        notes=table.notes,
        quote_comments=quote_comments,
    )
    return audit(
        columns,
        label=label,
        score=scores(score),
        identities=identities,
        against=None if other is None else scores(other),
        text=text,
        weight=weight,
        language=manifests[0].language if manifests else "en",
        context=context,
        **options,
    )
