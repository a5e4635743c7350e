"""Each variant's figures over its cells, and its paired difference from the first variant."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import stats

from evenhand.fairness.classes import measure_classes
from evenhand.fairness.evidence import Floats, Sample
from evenhand.fairness.intervals import Estimate, resampled_weights, resamples_for
from evenhand.fairness.keys import Key
from evenhand.fairness.metrics import measure
from evenhand.fairness.ranking import Ranking
from evenhand.pipeline.study_cells import Cell
from evenhand.releases.scored import decided_in, main_scores, rows_of, table_metrics
from evenhand.spec.policy import BIAS_AUCS, CLASS_QUALITIES, OVER_CLASSES, PROBES
from evenhand.spec.study import Split

OF_SCORES = ("final_score", "auc", *BIAS_AUCS, "precision", "recall", "f1")
METRICS = (*OVER_CLASSES, *OF_SCORES)


@dataclass(frozen=True)
class Measured:
    """A cell on one split."""

    cell: Cell
    estimates: dict[str, Estimate]
    identities: dict[str, dict[str, float]]
    """The AUCs of each identity that has evidence enough."""
    classes: dict[str, list[float]]
    """Each class's precision, recall and F1. One that is never decided has a precision of 0."""


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Result:
    """A variant on one split."""

    name: str
    cells: list[Measured]
    differences: dict[str, Difference]
    baseline: str | None = None
    """What the differences are from: the first variant with this model and this main task."""

    def values(self, metric: str) -> list[float]:
        return [cell.estimates[metric].value for cell in self.cells]

    def mean(self, metric: str) -> float:
        return float(np.mean(self.values(metric)))

    def spread(self, metric: str) -> float:
        return float(np.std(self.values(metric), ddof=1)) if len(self.cells) > 1 else math.nan

    def of_identities(self, names: Sequence[str], metric: str) -> list[float]:
        """The mean over these identities, in each cell that assessed any."""
        found = ([cell.identities[n][metric] for n in names if n in cell.identities] for cell in self.cells)
        return [float(np.mean(values)) for values in found if values]


def paired_difference(pairs: Sequence[Estimate]) -> Difference:
    """The mean of the cells' differences, with a 95% interval for both the rows and the seeds.

    The two variances add. That of the seeds comes from few runs, which a bootstrap would take at their word,
    so the interval is Student's, with Satterthwaite's degrees of freedom.
    """
    values, count = [pair.value for pair in pairs], len(pairs)
    mean = Estimate(float(np.mean(values)), np.mean([pair.draws for pair in pairs], axis=0))
    of_seeds = float(np.var(values, ddof=1)) / count if count > 1 else 0.0
    variance = mean.error**2 + of_seeds
    freedom = (count - 1) * (variance / of_seeds) ** 2 if of_seeds > 0 else math.inf
    margin = float(stats.t.ppf(0.975, freedom)) * math.sqrt(variance)
    return Difference(mean.value, mean.value - margin, mean.value + margin)


def _measured(cell: Cell, split: Split, comments: "pd.Index[Any]") -> Measured:
    """Resamples `comments`, so that one counts alike in every cell that holds it, whatever the fold."""
    table, recipe = pq.read_table(cell.table(split)), cell.recipe
    scores = main_scores(table, recipe)
    sample = Sample.of(
        rows_of(table, recipe),
        scores,
        evidence=recipe.gate.evidence,
        live_prevalence=recipe.thresholds.live_prevalence,
    )
    ranking, metrics = Ranking(sample, scores[sample.kept]), cell.metrics
    places, classes = comments.get_indexer(pd.Index(table["id"].to_numpy())), sample.classes
    decided = classes.places(decided_in(table, recipe.main)) if classes else np.empty(0, np.intp)

    def under(counts: Floats) -> dict[Key, Floats]:
        found = measure(ranking, counts[:, places[sample.kept]] * sample.weights, metrics["threshold"])
        if classes is None:
            return found | dict.fromkeys(map(Key, OVER_CLASSES), np.full(len(counts), np.nan))
        return found | measure_classes(classes, decided, counts[:, places[classes.kept]] * classes.weights)

    point = under(np.ones((1, len(comments))))
    draws: dict[str, list[Any]] = {metric: [] for metric in METRICS}
    for block in map(under, resampled_weights(np.ones(len(comments)), resamples_for(len(comments)), seed=0)):
        for metric in METRICS:
            draws[metric].append(block[Key(metric)])
    estimates = {m: Estimate(float(point[Key(m)][0]), np.concatenate(draws[m])) for m in METRICS}
    for name in PROBES:
        # The probes' sentences are fixed, so no choice of rows moves them.
        probed = (metrics["probes"] or {}).get(name.removeprefix("probe_"))
        value = math.nan if probed is None else probed
        estimates[name] = Estimate(value, np.full(2, value))
    identities = {n: {m: float(point[Key(m, n)][0]) for m in BIAS_AUCS} for n in sample.assessed()}
    by_class = {
        name: [float(np.nan_to_num(point[Key(m, category=name)][0])) for m in CLASS_QUALITIES]
        for name in recipe.main_task.classes
    }
    return Measured(cell, estimates, identities, by_class)


def on_validation(cells: Sequence[Cell], metric: str) -> float:
    """The mean over the cells, by which a point of the grid is chosen. NaN where it is undefined."""
    tables = ((pq.read_table(cell.table("validation")), cell) for cell in cells)
    found = [table_metrics(table, cell.recipe, cell.metrics["threshold"])[metric] for table, cell in tables]
    return float(np.array(found, float).mean())


def compare(
    variants: Mapping[str, Sequence[Cell]], split: Split, models: Mapping[str, str] = {}
) -> list[Result]:
    """`models` gives each variant's model, in a study that has them."""
    ids: set[str] = set()
    for cell in (cell for cells in variants.values() for cell in cells):
        ids.update(pq.read_table(cell.table(split), columns=["id"])["id"].to_pylist())
    comments = pd.Index(sorted(ids))
    results: list[Result] = []
    firsts: dict[tuple[str | None, str], Result] = {}
    for name, cells in variants.items():
        ours = [_measured(cell, split, comments) for cell in cells]
        result = Result(name, ours, {})
        first = firsts.setdefault((models.get(name), cells[0].recipe.main), result)
        if first is not result:
            pairs = list(zip(ours, first.cells, strict=True))
            differences = {
                metric: paired_difference([a.estimates[metric] - b.estimates[metric] for a, b in pairs])
                for metric in (*METRICS, *PROBES)
            }
            result = Result(name, ours, differences, first.name)
        results.append(result)
    return results
