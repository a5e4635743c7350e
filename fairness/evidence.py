"""What an assessment is given: labelled rows, the models' scores for them, and where they came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, SupportsInt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.corpus.classes import UNKNOWN
from evenhand.spec.data import TRUE_FROM
from evenhand.spec.policy import Evidence
from evenhand.spec.thresholds import Thresholds

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
ScoreTexts = Callable[[list[str]], ArrayLike]


@dataclass(frozen=True)
class Classes:
    """A multi-class task's labels."""

    names: Sequence[str]
    true: Indices
    """Each row's place among the names, or UNKNOWN."""


@dataclass(frozen=True)
class Decided:
    """A model's answers to a multi-class task."""

    classes: ArrayLike
    """Each row's class, by name."""
    confidence: ArrayLike
    """The probability that the model gives to it."""


@dataclass(frozen=True)
class Rows:
    """Labelled comments. Labels and identities are shares from 0 to 1, and NaN where unknown."""

    labels: ArrayLike
    identities: Mapping[str, ArrayLike] = field(default_factory=dict)
    weights: ArrayLike | None = None
    texts: Any = None
    """A pyarrow array or any sequence. Only those that are quoted or disguised are read."""
    approximate_identities: bool = False
    """The identities were found by a term list, not marked by people."""
    classes: Mapping[str, Classes] = field(default_factory=dict)
    """By multi-class task."""
    main: str | None = None
    """The main task. If it has classes, `labels` says whether a row's is toxic."""
    scored: bool = True
    """False where no class counts as toxic: there is no main score, and `labels` are all unknown."""

    def text(self, place: SupportsInt) -> str:
        return str(getattr(self.texts, "iloc", self.texts)[int(place)])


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
    decided: Mapping[str, Decided] = field(default_factory=dict)
    """By multi-class task."""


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


def _reweighted(weights: Floats, labels: Floats, live_prevalence: float | None) -> Floats:
    """Weights under which the toxic rows are as common as they are live."""
    toxic = labels >= TRUE_FROM
    if live_prevalence is None or toxic.all() or not toxic.any():
        return weights
    labelled = np.average(toxic, weights=weights)
    return weights * np.where(toxic, live_prevalence / labelled, (1 - live_prevalence) / (1 - labelled))


@dataclass(frozen=True)
class ClassSample:
    """The rows that count for a multi-class task: those with a class and a weight."""

    task: str
    names: Sequence[str]
    kept: Mask
    true: Indices
    weights: Floats

    @classmethod
    def of(cls, rows: Rows, task: str, live_prevalence: float | None = None) -> Self:
        classes = rows.classes[task]
        weights = np.ones(len(classes.true)) if rows.weights is None else floats(rows.weights)
        kept = (classes.true != UNKNOWN) & (weights > 0)
        # The live prevalence is the main task's. It says nothing about the others' classes.
        live = live_prevalence if task == rows.main else None
        weights = _reweighted(weights[kept], floats(rows.labels)[kept], live)
        return cls(task, classes.names, kept, classes.true[kept], weights)

    def counts(self) -> dict[str, int]:
        return dict(zip(self.names, np.bincount(self.true, minlength=len(self.names)).tolist(), strict=True))

    def places(self, decided: Decided) -> Indices:
        """Each row's decided class. One that these rows do not have comes after the last."""
        names, each = np.unique(np.asarray(decided.classes, str)[self.kept], return_inverse=True)
        known = {name.casefold(): place for place, name in enumerate(self.names)}
        return np.array([known.get(name.casefold(), len(known)) for name in names], np.intp)[each]


@dataclass(frozen=True)
class Sample:
    """The rows that count: those with a label, a weight, and a score from every model at hand."""

    kept: Mask
    """Which of the given rows these are."""
    toxic: Mask
    weights: Floats
    mentions: dict[str, Indices]
    evidence: Evidence
    classes: ClassSample | None = None
    """The main task's, if it has classes."""
    scored: bool = True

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
        toxic, weights = labels[pick] >= TRUE_FROM, _reweighted(weights[pick], labels[pick], live_prevalence)
        mentions = {
            name: np.flatnonzero((np.asarray(shares) >= TRUE_FROM)[pick])
            for name, shares in rows.identities.items()
        }
        main = rows.main
        classes = ClassSample.of(rows, main, live_prevalence) if main and main in rows.classes else None
        return cls(kept, toxic, weights, mentions, evidence or Evidence(), classes, rows.scored)

    def counts(self, identity: str | None = None) -> tuple[int, int]:
        """The toxic and the harmless rows."""
        toxic = self.toxic if identity is None else self.toxic[self.mentions[identity]]
        positives = int(np.count_nonzero(toxic))
        return positives, len(toxic) - positives

    def shortfall(self, identity: str | None = None) -> str | None:
        """Why there is too little evidence, if there is."""
        if not self.scored:
            return "the main task names no toxic classes"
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

    def class_shortfall(self) -> str | None:
        if self.classes is None:
            return "the main task has no classes"
        name, count = min(self.classes.counts().items(), key=lambda item: item[1])
        needed = self.evidence.overall
        return f"{count:,} rows are {name}, and each class needs {needed:,}" if count < needed else None

    def assessed(self) -> list[str]:
        return [name for name in self.mentions if self.shortfall(name) is None]
