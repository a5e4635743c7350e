"""Two models on the same rows and the same resamples."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evenhand.fairness.evidence import Contender, Floats, Sample, floats
from evenhand.fairness.intervals import Estimate, Estimates
from evenhand.fairness.keys import Key, nest, plain


def matching_threshold(scores: Floats, weights: Floats, flag_rate: float) -> float:
    """The threshold whose flag rate is nearest to the one given."""
    negated, level = np.unique(-scores, return_inverse=True)
    cuts = np.r_[np.nextafter(-negated[0], np.inf), -negated]
    rates = np.r_[0, np.bincount(level, weights).cumsum() / weights.sum()]
    return float(cuts[np.argmin(np.abs(rates - flag_rate))])


@dataclass(frozen=True)
class Comparison:
    """The candidate and a baseline, on the rows that both have scored."""

    sample: Sample
    candidate: Contender
    baseline: Contender
    ours: Estimates
    theirs: Estimates

    @property
    def blind_to(self) -> Literal["classes", "toxicity"] | None:
        """The half of a multi-class candidate that the baseline lacks, if it has the other half."""
        if self.sample.classes is None or not self.sample.scored:
            return None
        decides = self.sample.classes.task in self.baseline.decided
        scores = bool(np.isfinite(floats(self.baseline.scores)).any())
        return None if decides == scores else "toxicity" if decides else "classes"

    def change(self, key: Key) -> Estimate:
        return self.ours[key] - self.theirs[key]

    def threshold_map(self) -> list[dict[str, Any]]:
        """For each of the baseline's thresholds, the candidate's that flags as many comments."""
        if not len(self.sample.toxic):
            return []
        weights = self.sample.weights
        ours, theirs = (floats(model.scores)[self.sample.kept] for model in (self.candidate, self.baseline))
        named = [(name, cut) for name, cut in self.baseline.thresholds if cut is not None]
        named += [
            ("cutoff", cut) for cut in sorted({key.cutoff for key in self.ours if key.cutoff is not None})
        ]

        def entry(name: str, threshold: float) -> dict[str, Any]:
            flag_rate = float(np.average(theirs >= threshold, weights=weights))
            matching = matching_threshold(ours, weights, flag_rate)
            return {
                "name": name,
                "baseline_threshold": threshold,
                "baseline_flag_rate": flag_rate,
                "flag_rate_if_kept": float(np.average(ours >= threshold, weights=weights)),
                "matching_threshold": matching,
                "matching_flag_rate": float(np.average(ours >= matching, weights=weights)),
            }

        return [entry(name, threshold) for name, threshold in named]

    def describe(self) -> dict[str, Any]:
        changes = {key: self.change(key) for key in self.ours}
        return {
            "name": self.baseline.name,
            "rows": len(self.sample.toxic),
            "threshold": self.baseline.thresholds.flag,
            "metrics": nest({key: plain(found.value) for key, found in self.theirs.items()}),
            "differences": nest({key: plain(change.value) for key, change in changes.items()}),
            "intervals": nest({key: change.interval for key, change in changes.items()}),
            "threshold_map": self.threshold_map(),
        }
