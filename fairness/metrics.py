"""The metrics, defined once for point estimates and resamples alike. An undefined one is NaN."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evenhand.fairness.classes import describe_classes
from evenhand.fairness.evidence import ClassSample, Decided, Floats, Rows, Sample, floats
from evenhand.fairness.keys import Key, nest, plain
from evenhand.fairness.ranking import Ranking, Weighed
from evenhand.spec.policy import BIAS_AUCS, Evidence

POWER = -5


def power_mean(values: Sequence[Floats]) -> Floats:
    """A mean that leans towards the worst value."""
    mean: Floats = np.mean(np.power(values, POWER), axis=0) ** (1 / POWER)
    return mean


def _others(everyone: Weighed, identity: Weighed) -> Floats:
    """The background's weight; NaN if it has none, since rounding would turn 0 / 0 into a number."""
    rest = everyone.total - identity.total
    return np.where(rest > 0, rest, np.nan)


def _equality_gap(identity: Weighed, everyone: Weighed) -> Floats:
    """Borkan's AEG: how often the identity outscores the background of the same label, less a half."""
    wins = identity.wins(everyone) - identity.total**2 / 2
    return wins / (identity.total * _others(everyone, identity)) - 0.5


def _bias(toxic: Weighed, harmless: Weighed, all_toxic: Weighed, all_harmless: Weighed) -> dict[str, Floats]:
    within = toxic.wins(harmless)
    outscored = harmless.total * all_toxic.total - harmless.wins(all_toxic)
    return {
        "subgroup_auc": within / (toxic.total * harmless.total),
        "bpsn_auc": np.clip((outscored - within) / (harmless.total * _others(all_toxic, toxic)), 0, 1),
        "bnsp_auc": np.clip(
            (toxic.wins(all_harmless) - within) / (toxic.total * _others(all_harmless, harmless)), 0, 1
        ),
        "negative_aeg": _equality_gap(harmless, all_harmless),
        "positive_aeg": _equality_gap(toxic, all_toxic),
    }


def _rates(toxic: Weighed, harmless: Weighed, threshold: float) -> dict[str, Floats]:
    caught, wronged = toxic.flagged(threshold), harmless.flagged(threshold)
    return {
        "false_positive_rate": wronged / harmless.total,
        "false_negative_rate": 1 - caught / toxic.total,
        "flag_rate": (caught + wronged) / (toxic.total + harmless.total),
    }


def _decisions(toxic: Weighed, harmless: Weighed, threshold: float) -> dict[str, Floats]:
    caught, wronged = toxic.flagged(threshold), harmless.flagged(threshold)
    cleared, mistakes = harmless.total - wronged, wronged + toxic.total - caught
    f1 = 2 * caught / (2 * caught + mistakes)
    return {
        "precision": caught / (caught + wronged),
        "recall": caught / toxic.total,
        "f1": f1,
        "macro_f1": (f1 + 2 * cleared / (2 * cleared + mistakes)) / 2,
    }


def _calibration_error(toxic: Weighed, harmless: Weighed) -> Floats:
    gaps: Floats = np.abs(toxic.residuals(1) + harmless.residuals(0)).sum(axis=0)
    return gaps / (toxic.total + harmless.total)


@np.errstate(divide="ignore", invalid="ignore")
def measure(
    ranking: Ranking, weights: Floats, threshold: float, cutoffs: Sequence[float] = ()
) -> dict[Key, Floats]:
    """Every metric, under each row of weights."""
    undefined = np.full(len(weights), np.nan)
    everyone = ranking.everyone.under(weights)
    found: dict[Key, Floats] = {}

    def record(identity: str | None, toxic: Weighed, harmless: Weighed, values: dict[str, Floats]) -> None:
        values |= _rates(toxic, harmless, threshold)
        values["calibration_error"] = (
            _calibration_error(toxic, harmless) if ranking.probabilities else undefined
        )
        values["worst_group_accuracy"] = 1 - np.maximum(
            values["false_positive_rate"], values["false_negative_rate"]
        )
        found.update({Key(metric, identity): value for metric, value in values.items()})
        for cutoff in cutoffs:
            rates = _rates(toxic, harmless, cutoff)
            found.update({Key(metric, identity, cutoff): value for metric, value in rates.items()})

    toxic, harmless = everyone
    auc = toxic.wins(harmless) / (toxic.total * harmless.total)
    record(None, *everyone, {"auc": auc, **_decisions(toxic, harmless, threshold)})
    for name, group in ranking.identities.items():
        sides = group.under(weights)
        record(name, *sides, _bias(*sides, *everyone))

    def across(metric: str) -> list[Floats]:
        return [found[Key(metric, name)] for name in ranking.assessed] or [undefined]

    means = {Key(metric): power_mean(across(metric)) for metric in BIAS_AUCS}
    found[Key("worst_group_accuracy")] = np.min(across("worst_group_accuracy"), axis=0)
    return {Key("final_score"): np.mean([auc, *means.values()], axis=0), **means, **found}


def describe(sample: Sample, point: Mapping[Key, float], threshold: float) -> dict[str, Any]:
    """The point estimates, with the rows behind them and the reason wherever those are too few."""

    def evidence(identity: str | None) -> dict[str, Any]:
        toxic, harmless = sample.counts(identity)
        reason = sample.shortfall(identity)
        return {"rows": toxic + harmless, "positives": toxic, "assessed": reason is None, "reason": reason}

    tree = nest({key: plain(value) for key, value in point.items()})
    for name, values in tree["identities"].items():
        values |= evidence(name)
    return tree | {"threshold": threshold, "evidence": evidence(None)}


def describe_tasks(
    rows: Rows, decided: Mapping[str, Decided], live_prevalence: float | None
) -> dict[str, Any]:
    """The multi-class tasks: the main one at the top, and the others under "tasks"."""
    tasks = {
        task: describe_classes(ClassSample.of(rows, task, live_prevalence), decided[task])
        for task in rows.classes
        if task in decided
    }
    main = tasks.pop(rows.main) if rows.main in tasks else {}
    return main | ({"tasks": tasks} if tasks else {})


def point_metrics(
    rows: Rows,
    scores: ArrayLike,
    threshold: float = 0.5,
    evidence: Evidence | None = None,
    live_prevalence: float | None = None,
    decided: Mapping[str, Decided] = {},
) -> dict[str, Any]:
    """The metrics in the shape of metrics.json, without intervals."""
    sample = Sample.of(rows, scores, evidence=evidence, live_prevalence=live_prevalence)
    values = measure(Ranking(sample, floats(scores)[sample.kept]), sample.weights[None], threshold)
    metrics = describe(sample, {key: value[0] for key, value in values.items()}, threshold)
    return metrics | describe_tasks(rows, decided, live_prevalence)
