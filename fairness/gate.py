"""The policy's checks. Each is written so that a NaN fails it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evenhand.fairness.comparison import Comparison
from evenhand.fairness.evidence import Contender, Sample, floats
from evenhand.fairness.glossary import phrase
from evenhand.fairness.keys import Key
from evenhand.fairness.verdict import Check
from evenhand.spec.policy import (
    BIAS_AUCS,
    EACH_CLASS,
    EACH_IDENTITY,
    ERRORS,
    GAPS,
    ONE_CLASS,
    OVER_CLASSES,
    Policy,
    split_key,
)

ACROSS_IDENTITIES = ("final_score", *BIAS_AUCS, "worst_group_accuracy")


def _limits(limits: Mapping[str, float], sample: Sample) -> dict[Key, float]:
    """A limit for each metric. One that names an identity or a class overrides the one for each."""
    each: dict[Key, float] = {}
    named: dict[Key, float] = {}
    for key, limit in limits.items():
        identity, metric = split_key(key)
        category, class_metric = split_key(key, ONE_CLASS)
        if metric.startswith(EACH_IDENTITY):
            each |= {Key(metric.removeprefix(EACH_IDENTITY), name): limit for name in sample.assessed()}
        elif metric.startswith(EACH_CLASS):
            names = sample.classes.names if sample.classes else ["*"]
            each |= {Key(metric.removeprefix(EACH_CLASS), category=name): limit for name in names}
        elif category is not None:
            named[Key(class_metric, category=category)] = limit
        else:
            named[Key(metric, identity)] = limit
    return dict(sorted((each | named).items(), key=lambda item: item[0].identity or ""))


def _shortfall(sample: Sample, identity: str | None) -> str | None:
    if identity is not None and identity not in sample.mentions:
        return "it is not among the data's identities"
    return sample.shortfall(identity)


def _of_classes(sample: Sample, key: Key) -> bool:
    """A binary task has a macro F1 too."""
    if key.metric == "macro_f1":
        return sample.classes is not None
    return key.category is not None or key.metric in OVER_CLASSES


def _lacking(sample: Sample, key: Key) -> str | None:
    return sample.class_shortfall() if _of_classes(sample, key) else _shortfall(sample, key.identity)


def _unmeasured(name: str, key: Key, sample: Sample) -> Check:
    why = _lacking(sample, key)
    if why is None and key.metric in ACROSS_IDENTITIES and not sample.assessed():
        why = "no identity was assessed"
    sentence = (
        f"The {phrase(key)} could not be measured: {why or 'it is undefined for this model and these rows'}."
    )
    return Check(name=name, passed=False, sentence=sentence)


def preconditions(
    policy: Policy, sample: Sample, candidate: Contender, serving: Contender | None
) -> Iterator[Check]:
    """What must hold before any figure means something."""
    if policy.empty:
        sentence = (
            "The policy is empty: it has no floor, ceiling, margin, cut-off or example, so it shows nothing."
        )
        yield Check(name="policy", passed=False, sentence=sentence)

    scores = floats(candidate.scores)
    if sample.classes:
        why = sample.class_shortfall()
        counts = ", ".join(f"{count:,} {name}" for name, count in sample.classes.counts().items())
        sentence = f"Too little evidence in the test split: {why}." if why else f"Enough evidence: {counts}."
        yield Check(name="evidence.classes", passed=why is None, sentence=sentence)
        if not sample.scored and (decided := candidate.decided.get(sample.classes.task)):
            scores = floats(decided.confidence)
    broken = np.count_nonzero(~np.isfinite(scores))
    sentence = f"{broken:,} of the model's {len(scores):,} scores are NaN or infinite."
    yield Check(name="scores", passed=not broken, sentence=sentence)

    for identity in [*[None] * sample.scored, *dict.fromkeys(policy.required)]:
        subject = "in the test split" if identity is None else f"for {identity}"
        if why := _shortfall(sample, identity):
            sentence = f"Too little evidence {subject}: {why}."
        else:
            toxic, harmless = sample.counts(identity)
            sentence = f"Enough evidence {subject}: {toxic:,} toxic and {harmless:,} harmless rows."
        name = "evidence" if identity is None else f"evidence.identities.{identity}"
        yield Check(name=name, passed=why is None, sentence=sentence)

    if serving is not None:
        lost = [output for output in serving.outputs if output not in candidate.outputs]
        sentence = f"The model has every output of {serving.name}."
        if lost:
            sentence = f"The model lacks {', '.join(lost)}, which clients of {serving.name} may be reading."
        yield Check(name="outputs", passed=not lost, sentence=sentence)


def bounds(policy: Policy, sample: Sample, values: Mapping[Key, float]) -> Iterator[Check]:
    """Floors and ceilings, on the point estimates."""
    for kind, limits in ("floor", policy.floors), ("ceiling", policy.ceilings):
        for key, limit in _limits(limits, sample).items():
            value = values.get(key, math.nan)
            if math.isnan(value) or (key.identity is not None and _shortfall(sample, key.identity)):
                yield _unmeasured(f"{kind}.{key}", key, sample)
                continue
            size = abs(value) if key.metric in GAPS else value
            passed = size >= limit if kind == "floor" else size <= limit
            side = "which meets" if passed else "below" if kind == "floor" else "beyond"
            # Rounded to three places, a near miss would read as a pass.
            shown = f"{value:.3f}" if abs(size - limit) > 0.001 else f"{value:.6g}"
            sentence = f"The {phrase(key)} is {shown}, {side} the {kind} of {limit:g}."
            yield Check(name=f"{kind}.{key}", passed=passed, sentence=sentence)


@dataclass(frozen=True)
class Tolerance:
    """How far a metric may move from a baseline's."""

    name: str
    comparison: Comparison
    key: Key
    margin: float
    directions: tuple[int, ...]
    """The signs of the changes that are unwelcome."""

    def check(self, errors: float) -> Check:
        """Fails if the change is past the margin by more than so many standard errors."""
        key, comparison = self.key, self.comparison
        if key not in comparison.ours or _lacking(comparison.sample, key):
            return _unmeasured(self.name, key, comparison.sample)
        change = comparison.change(key)
        noise = errors * change.error
        if math.isnan(change.value + noise):
            return _unmeasured(self.name, key, comparison.sample)
        passed = all(sign * change.value <= self.margin + noise for sign in self.directions)
        sentence = (
            f"The {phrase(key)} is {comparison.ours[key].value:.3f}, "
            f"against {comparison.theirs[key].value:.3f} for {comparison.baseline.name}: "
            f"a change of {change.value:+.3f}, {'no worse' if passed else 'worse'} than "
            f"the margin of {self.margin:.2g} plus {noise:.3f} for sampling noise."
        )
        return Check(name=self.name, passed=passed, sentence=sentence)


def _losses(
    kind: str, policy: Policy, sample: Sample, against: Comparison, scale: float
) -> Iterator[Tolerance]:
    blind_to = against.blind_to
    for key, margin in _limits(policy.margins, sample).items():
        if blind_to == ("classes" if _of_classes(sample, key) else "toxicity"):
            continue
        if sample.assessed() or key.identity is not None or key.metric not in ACROSS_IDENTITIES:
            worse = 1 if key.metric in ERRORS else -1
            yield Tolerance(f"{kind}.{key}", against, key, margin * scale, (worse,))


def _jumps(policy: Policy, assessed: list[str], against: Comparison) -> Iterator[Tolerance]:
    for cutoff in dict.fromkeys(policy.cutoffs):
        key = Key("flag_rate", None, cutoff)
        margin = policy.cutoff_flag_rate_change * against.theirs[key].value
        yield Tolerance(f"cutoff.{cutoff:g}.{key}", against, key, margin, (-1, 1))
        for identity in assessed:
            key = Key("false_positive_rate", identity, cutoff)
            yield Tolerance(f"cutoff.{cutoff:g}.{key}", against, key, policy.cutoff_false_positive_rise, (1,))


def comparisons(
    policy: Policy, sample: Sample, baseline: Comparison | None, best: Comparison | None
) -> list[Check]:
    """No regression, no jump at a cut-off and no creep. Bonferroni's rule shares out the false alarms."""
    assessed = sample.assessed()
    tolerances: list[Tolerance] = []
    if baseline is not None:
        tolerances += [
            *_losses("regression", policy, sample, baseline, 1),
            *_jumps(policy, assessed, baseline),
        ]
    if best is not None:
        tolerances += _losses("creep", policy, sample, best, policy.creep)
    tails = sum(len(tolerance.directions) for tolerance in tolerances)
    return [
        tolerance.check(NormalDist().inv_cdf(1 - policy.false_alarms / tails)) for tolerance in tolerances
    ]


def uncompared(comparison: Comparison | None) -> list[str]:
    if comparison is None or comparison.blind_to is None:
        return []
    return [f"Not compared with {comparison.baseline.name}, which has none: the {comparison.blind_to}."]


def caveats(sample: Sample) -> list[str]:
    """The identities that no check could look at."""
    if not sample.scored:
        return ["The main task names no toxic classes: fairness not assessed."]
    found = [
        f"{name} was not assessed: {why}." for name in sample.mentions if (why := sample.shortfall(name))
    ]
    if not sample.mentions:
        return ["The data has no identities: fairness not assessed."]
    if not sample.assessed():
        return ["No identity has enough evidence: fairness not assessed.", *found]
    return found
