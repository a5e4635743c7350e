"""Rows and scores in; metrics, a verdict and a report out."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.corpus.classes import UNKNOWN
from evenhand.fairness import gate
from evenhand.fairness.comparison import Comparison
from evenhand.fairness.disguise_probe import probe_disguises
from evenhand.fairness.evidence import Contender, Context, Rows, Sample, floats
from evenhand.fairness.intervals import estimate, resamples_for
from evenhand.fairness.keys import Key, nest
from evenhand.fairness.metrics import describe, describe_tasks
from evenhand.fairness.probes import probe
from evenhand.fairness.verdict import Verdict
from evenhand.spec.data import TRUE_FROM
from evenhand.spec.manifest import Manifest
from evenhand.spec.policy import PROBES, Evidence, Policy


@dataclass(frozen=True, repr=False)
class Assessment:
    """What is known of a model on some rows."""

    metrics: dict[str, Any]
    """The content of metrics.json."""
    judged: Verdict | None
    """The verdict, if there was a policy."""
    rows: Rows
    sample: Sample
    candidate: Contender
    baseline: Contender | None
    context: Context

    @property
    def verdict(self) -> Verdict:
        if self.judged is None:
            raise ValueError("This assessment has no verdict, since it was given no policy.")
        return self.judged

    def write(self, directory: str | Path) -> None:
        """Writes report.html, metrics.json and, if there was a policy, verdict.json."""
        from evenhand.fairness.report import report

        files = {
            "report.html": report(self),
            "metrics.json": json.dumps(self.metrics, indent=2, ensure_ascii=False, allow_nan=False),
        }
        if self.judged is not None:
            files["verdict.json"] = self.judged.model_dump_json(indent=2)
        Path(directory).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            Path(directory, name).write_text(text + "\n", encoding="utf-8")

    def model_card(self, manifest: Manifest) -> str:
        """Markdown for the release. It holds no comment."""
        from evenhand.fairness.report import model_card

        return model_card(self, manifest)


def _notes(rows: Rows, metrics: Mapping[str, Any], live_prevalence: float | None) -> list[str]:
    """How to read the figures."""
    if live_prevalence is not None:
        notes = [f"Rates are reweighted to live traffic that is {live_prevalence * 100:.3g}% toxic."]
    elif rows.weights is not None:
        notes = ["Each row counts by its weight, so rates describe the traffic that the weights stand for."]
    else:
        notes = [
            "Rates describe only the labelled rows. If live traffic is less toxic, its precision "
            "and flag rate will be lower: give a weight column or the live prevalence to correct for that."
        ]
    if rows.approximate_identities:
        notes.append("Identities were found by a term list, so each identity's figures are approximate.")
    for count, lack in ("unlabelled", "no label"), ("unscored", "no score"), ("weightless", "a weight of 0"):
        if left_out := metrics["evidence"][count]:
            notes.append(f"Rows left out for having {lack}: {left_out:,}.")
    baseline = metrics["baseline"]
    if baseline and 0 < baseline["rows"] < metrics["evidence"]["rows"]:
        notes.append(
            f"The comparison with {baseline['name']} uses the {baseline['rows']:,} rows that both scored."
        )
    return notes


def _left_out(rows: Rows, candidate: Contender, sample: Sample) -> dict[str, int]:
    if sample.classes and not sample.scored:
        unknown = int((rows.classes[sample.classes.task].true == UNKNOWN).sum())
        counted = len(sample.classes.true)
        weightless = len(sample.kept) - counted - unknown
        return {"rows": counted, "unlabelled": unknown, "unscored": 0, "weightless": weightless}
    unlabelled = np.isnan(floats(rows.labels))
    unscored = ~unlabelled & ~np.isfinite(floats(candidate.scores))
    return {
        "unlabelled": int(unlabelled.sum()),
        "unscored": int(unscored.sum()),
        "weightless": int((~sample.kept & ~unlabelled & ~unscored).sum()),
    }


def _alike(one: Contender, other: Contender) -> bool:
    answers = [
        [model.scores, *(each.confidence for each in model.decided.values())] for model in (one, other)
    ]
    return np.array_equal(np.array(answers[0], float), np.array(answers[1], float), equal_nan=True)


def _disguises(rows: Rows, candidate: Contender, language: str) -> dict[str, Any] | None:
    score = candidate.score_texts
    if score is None or rows.texts is None:
        return None
    # A few thousand hold all the rude comments that the probe takes.
    toxic = np.flatnonzero(floats(rows.labels) >= TRUE_FROM)[:5000]
    found = probe_disguises(
        map(rows.text, toxic),
        language,
        lambda texts: floats(score(texts)) >= candidate.thresholds.flag,
    )
    return found.as_dict() if found else None


def assess(
    rows: Rows,
    candidate: Contender,
    *,
    policy: Policy | None,
    serving: Contender | None = None,
    best: Contender | None = None,
    incumbent: Contender | None = None,
    language: str = "en",
    live_prevalence: float | None = None,
    context: Context | None = None,
    evidence: Evidence | None = None,
) -> Assessment:
    """Measures the candidate and, given a policy, judges it. The same input always gives the same result.

    The baseline is the release that is serving or, without one, the incumbent. `best` is the best release
    that has not been rolled back. `evidence` stands in for the policy's when there is none.
    """
    context, baseline = context or Context(), serving or incumbent
    evidence, cutoffs = (policy.evidence, policy.cutoffs) if policy else (evidence, [])
    sample = Sample.of(rows, candidate.scores, evidence=evidence, live_prevalence=live_prevalence)
    ours = estimate(sample, candidate, cutoffs)

    def compare(other: Contender) -> Comparison:
        shared = Sample.of(
            rows, candidate.scores, other.scores, evidence=evidence, live_prevalence=live_prevalence
        )
        paired = ours if np.array_equal(shared.kept, sample.kept) else estimate(shared, candidate, cutoffs)
        return Comparison(shared, candidate, other, paired, estimate(shared, other, cutoffs))

    against_baseline = compare(baseline) if baseline else None
    if best and baseline and _alike(best, baseline):
        best = None
    against_best = compare(best) if best else None
    probes = (
        probe(candidate.score_texts, candidate.thresholds.flag, language) if candidate.score_texts else None
    )

    values = {key: found.value for key, found in ours.items()}
    metrics = describe(sample, values, candidate.thresholds.flag)
    metrics |= describe_tasks(rows, candidate.decided, live_prevalence)
    metrics["evidence"] |= _left_out(rows, candidate, sample)
    metrics |= {
        "model": candidate.name,
        "thresholds": candidate.thresholds.model_dump(),
        "data": {"rows": len(sample.kept), "positives": sample.counts()[0], **context.data},
        "resamples": resamples_for(metrics["evidence"]["rows"]),
        "intervals": nest({key: found.interval for key, found in ours.items()}),
        "baseline": against_baseline.describe() if against_baseline else None,
        "best": against_best.describe() if against_best else None,
        "probes": probes.describe() if probes else None,
        "disguises": _disguises(rows, candidate, language),
    }
    metrics["notes"] = [*context.notes, *_notes(rows, metrics, live_prevalence)]

    verdict = None
    if policy is not None:
        for name in PROBES:
            result = (metrics["probes"] or {}).get(name.removeprefix("probe_"))
            values[Key(name)] = math.nan if result is None else result
        checks = [
            *gate.preconditions(policy, sample, candidate, serving),
            *gate.bounds(policy, sample, values),
            *gate.comparisons(policy, sample, against_baseline, against_best),
        ]
        if policy.examples is not None:
            from evenhand.fairness.examples import check_examples

            checks += check_examples(policy.examples, candidate)
        verdict = Verdict(
            checks=checks,
            caveats=[*gate.uncompared(against_baseline), *gate.caveats(sample)],
            baseline=baseline.name if baseline else None,
            policy=policy,
            provenance=dict(context.provenance),
        )
    return Assessment(metrics, verdict, rows, sample, candidate, baseline, context)
