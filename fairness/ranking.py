"""Rank statistics of one model's scores, sorted once and then read under any weights.

Weights are [resamples, rows]. Under a row of them, every statistic is a running total looked up at places
that were found beforehand. An identity's background is everything less the identity, so it is never built,
and an identity costs only as much as its own rows.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evenhand.fairness.evidence import Floats, Indices, Sample

CALIBRATION_BINS = 10


class Run:
    """Some rows, in the order of their scores."""

    def __init__(self, rows: Indices, scores: Floats) -> None:
        self.rows, self.scores = rows, scores
        self.bin_edges = np.r_[
            0, np.searchsorted(scores, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS), len(rows)
        ]
        self._places: dict[int, tuple[Indices, Indices | None]] = {}

    def places_in(self, other: "Run") -> tuple[Indices, Indices | None]:
        """How many of the other's scores are below each of these and, given ties, how many not above."""
        if id(other) not in self._places:
            below = np.searchsorted(other.scores, self.scores, "left")
            not_above = None
            if len(other.scores) and (tied := other.scores.take(below, mode="clip") == self.scores).any():
                not_above = below.copy()
                not_above[tied] = np.searchsorted(other.scores, self.scores[tied], "right")
            self._places[id(other)] = below, not_above
        return self._places[id(other)]


class Weighed:
    """A run under a block of weights. Each result has one entry for each resample."""

    def __init__(self, run: Run, weights: Floats) -> None:
        self.run = run
        self.weights = weights.take(run.rows, axis=1)
        self.running = np.empty((len(weights), len(run.rows) + 1))
        self.running[:, 0] = 0
        np.cumsum(self.weights, axis=1, out=self.running[:, 1:])
        self.total = self.running[:, -1].copy()

    def wins(self, other: "Weighed") -> Floats:
        """Mann-Whitney's U: the weight of the pairs in which this side scores higher, a tie counting half."""
        counts: list[Floats] = [
            np.einsum("ij,ij->i", self.weights, other.running.take(places, axis=1))
            for places in self.run.places_in(other.run)
            if places is not None
        ]
        return (counts[0] + counts[-1]) / 2

    def flagged(self, threshold: float) -> Floats:
        return self.total - self.running[:, np.searchsorted(self.run.scores, threshold)]

    def residuals(self, label: int) -> Floats:
        """The weighted sum of score less label, in each calibration bin: [bins, resamples]."""
        edges, errors = self.run.bin_edges, self.run.scores - label
        return np.array([np.einsum("ij,j->i", self.weights[:, a:b], errors[a:b]) for a, b in pairwise(edges)])


@dataclass(frozen=True)
class Group:
    """Some rows, by label."""

    toxic: Run
    harmless: Run

    def under(self, weights: Floats) -> tuple[Weighed, Weighed]:
        return Weighed(self.toxic, weights), Weighed(self.harmless, weights)


class Ranking:
    """One model's scores for a sample."""

    def __init__(self, sample: Sample, scores: Floats) -> None:
        order = np.argsort(scores)
        ranked, toxic = scores[order], sample.toxic[order]
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))

        def group(ranks: Indices) -> Group:
            sides = ranks[toxic[ranks]], ranks[~toxic[ranks]]
            return Group(*(Run(order[side], ranked[side]) for side in sides))

        self.everyone = group(np.arange(len(order)))
        self.identities = {name: group(np.sort(rank[rows])) for name, rows in sample.mentions.items()}
        self.assessed = sample.assessed()
        self.probabilities = bool(len(ranked) and ranked[0] >= 0 and ranked[-1] <= 1)
