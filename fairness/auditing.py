"""The metrics and the report for any model's scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.fairness.assessment import Assessment, assess
from evenhand.fairness.calibration import fit_thresholds
from evenhand.fairness.evidence import Contender, Context, Floats, Rows, floats
from evenhand.spec.errors import InputError
from evenhand.spec.policy import Evidence
from evenhand.spec.thresholds import ThresholdGoals, Thresholds

if TYPE_CHECKING:
    import pandas as pd

Bounds = tuple[float, float]
SHARE: Bounds = (0, 1)
WEIGHT: Bounds = (0, np.inf)
SCORE: Bounds = (-np.inf, np.inf)


def _column(frame: Any, name: str) -> Any:
    if name not in frame:
        raise InputError(f'The frame has no column "{name}". Choose from: {", ".join(map(str, frame))}.')
    if getattr(frame[name], "ndim", 1) > 1:
        raise InputError(f'The frame has several columns named "{name}". Rename all but one.')
    return frame[name]


def _numbers(frame: Any, name: str, bounds: Bounds) -> Floats:
    import pyarrow as pa

    from evenhand.corpus.cells import as_numbers

    column = _column(frame, name)
    if hasattr(column, "iloc") and column.dtype.kind == "O":  # Arrow takes no mixture of types
        column = column.astype("string")
    cells = pa.array(column, from_pandas=True)
    return as_numbers(cells, place="The frame", name=name, first_row=1, low=bounds[0], high=bounds[1])


def audit(
    frame: "pd.DataFrame | Mapping[str, Any]",
    *,
    label: str,
    score: str | Contender,
    identities: Sequence[str] = (),
    against: str | Contender | None = None,
    text: str | None = None,
    threshold: float | None = None,
    against_threshold: float | None = None,
    weight: str | None = None,
    live_prevalence: float | None = None,
    min_evidence: int = Evidence().identity,
    language: str = "en",
    context: Context | None = None,
) -> Assessment:
    """Measures a column of scores against a column of labels, and compares it with `against`.

    Scores may be on any scale, higher meaning more toxic. `text` lets the report quote the worst mistakes.
    """
    if live_prevalence is not None and not 0 < live_prevalence < 1:
        raise InputError(
            f"The live prevalence is {live_prevalence:g}. Give a share between 0 and 1, such as 0.03."
        )
    identities = [identities] if isinstance(identities, str) else identities
    rows = Rows(
        labels=_numbers(frame, label, SHARE),
        identities={name: _numbers(frame, name, SHARE) for name in identities},
        weights=None if weight is None else np.nan_to_num(_numbers(frame, weight, WEIGHT), nan=1),
        texts=None if text is None else _column(frame, text),
    )
    context = context or Context(title="Evenhand audit")
    notes = list(context.notes)

    def contender(source: str | Contender, cut: float | None) -> Contender:
        model = source if isinstance(source, Contender) else Contender(source, _numbers(frame, source, SCORE))
        scores = floats(model.scores)
        if not np.isfinite(scores + floats(rows.labels)).any():
            raise InputError(
                f'No row has both a label in "{label}" and a score from "{model.name}". Check both.'
            )
        if cut is None and isinstance(source, str) and ((scores < 0) | (scores > 1)).any():
            goals = ThresholdGoals(live_prevalence=live_prevalence)
            cut = fit_thresholds(scores, rows.labels, rows.weights, goals).f1
            basis = "their median" if cut is None else "that of the best F1 on these rows, which flatters it"
            cut = float(np.nanmedian(scores)) if cut is None else cut
            notes.append(
                f"The scores of {source} are not probabilities, so its threshold ({cut:.4g}) is {basis}."
            )
        if cut is not None and not np.isfinite(cut):
            raise InputError(f'The threshold for "{model.name}" is {cut}. Give a finite number.')
        return model if cut is None else replace(model, thresholds=Thresholds(flag=cut))

    candidate = contender(score, threshold)
    incumbent = None if against is None else contender(against, against_threshold)
    return assess(
        rows,
        candidate,
        policy=None,
        incumbent=incumbent,
        language=language,
        live_prevalence=live_prevalence,
        context=replace(context, notes=notes),
        evidence=Evidence(overall=min_evidence, identity=min_evidence),
    )
