"""What an assessment is given: labelled rows, the models' scores for them, and where they came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.spec.data import TRUE_FROM
from evenhand.spec.policy import Evidence
from evenhand.spec.thresholds import Thresholds

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
ScoreTexts = Callable[[list[str]], ArrayLike]


@dataclass(frozen=True)
class Rows:
    """Labelled comments. Labels and identities are shares from 0 to 1, and NaN where unknown."""

    labels: ArrayLike
    identities: Mapping[str, ArrayLike] = field(default_factory=dict)
    weights: ArrayLike | None = None
    texts: Any = None
    """A pyarrow array or any sequence. Only the few that the report quotes are read."""
    approximate_identities: bool = False
    """The identities were found by a term list, not marked by people."""


@dataclass(frozen=True)
class Contender:
    """A model, as the gate sees it."""

    name: str
    scores: ArrayLike
    """The main score of each row, on any scale; NaN where there is none."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    outputs: Sequence[str] = ()
    score_texts: ScoreTexts | None = None
    """The main score of any text, for the probes and the policy's examples."""


@dataclass(frozen=True)
class Context:
    """What only the run knows."""

    title: str = "Evenhand"
    data: Mapping[str, Any] = field(default_factory=dict)
    """Merged into the "data" of metrics.json."""
    provenance: Mapping[str, Any] = field(default_factory=dict)
    training: Sequence[Mapping[str, Any]] = ()
    """Points of the training curves: step, phase, learning_rate, and losses by task."""
    notes: Sequence[str] = ()
    quote_comments: bool = True


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


@dataclass(frozen=True)
class Sample:
    """The rows that count: those with a label, a weight, and a score from every model at hand."""

    kept: Mask
    """Which of the given rows these are."""
    toxic: Mask
    weights: Floats
    mentions: dict[str, Indices]
    evidence: Evidence

    @classmethod
    def of(
        cls,
        rows: Rows,
        *scores: ArrayLike,
        evidence: Evidence | None = None,
        live_prevalence: float | None = None,
    ) -> Self:
        labels = floats(rows.labels)
        weights = np.ones(len(labels)) if rows.weights is None else floats(rows.weights)
        kept = ~np.isnan(labels) & (weights > 0)
        for column in scores:
            kept &= np.isfinite(floats(column))
        pick = slice(None) if kept.all() else kept
        toxic, weights = labels[pick] >= TRUE_FROM, weights[pick]
        if live_prevalence is not None and toxic.any() and not toxic.all():
            labelled = np.average(toxic, weights=weights)
            weights = weights * np.where(
                toxic, live_prevalence / labelled, (1 - live_prevalence) / (1 - labelled)
            )
        mentions = {
            name: np.flatnonzero((np.asarray(shares) >= TRUE_FROM)[pick])
            for name, shares in rows.identities.items()
        }
        return cls(kept, toxic, weights, mentions, evidence or Evidence())

    def counts(self, identity: str | None = None) -> tuple[int, int]:
        """The toxic and the harmless rows."""
        toxic = self.toxic if identity is None else self.toxic[self.mentions[identity]]
        positives = int(np.count_nonzero(toxic))
        return positives, len(toxic) - positives

    def shortfall(self, identity: str | None = None) -> str | None:
        """Why there is too little evidence, if there is."""
        toxic, harmless = self.counts(identity)
        if identity is None:
            needed, groups = self.evidence.overall, [("", toxic, harmless)]
        else:
            all_toxic, all_harmless = self.counts()
            needed = self.evidence.identity
            groups = [
                (" mention it", toxic, harmless),
                (" do not mention it", all_toxic - toxic, all_harmless - harmless),
            ]
        for which, toxic, harmless in groups:
            if min(toxic, harmless) < needed:
                found = f"{toxic:,} toxic and {harmless:,} harmless rows{which}"
                return f"{found}, and {needed:,} of each are needed"
        return None

    def assessed(self) -> list[str]:
        return [name for name in self.mentions if self.shortfall(name) is None]
