"""The bootstrap. A resample is a weight for each row, so nothing is copied or sorted again."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from evenhand.fairness.classes import measure_classes
from evenhand.fairness.evidence import Contender, Floats, Sample, floats
from evenhand.fairness.keys import Key
from evenhand.fairness.metrics import measure
from evenhand.fairness.ranking import Ranking

BLOCK_WEIGHTS = 2**18  # few enough to stay in the cache, and enough to hide Python's own cost

# Each row is drawn a Poisson(1) number of times. Looking 16 random bits up in the distribution's quantiles is
# several times faster than NumPy's own sampler.
_POISSON_CDF = np.cumsum([math.exp(-1) / math.factorial(count) for count in range(12)])
_POISSON = np.searchsorted(_POISSON_CDF, (np.arange(2**16) + 0.5) / 2**16).astype(np.float64)


def resamples_for(rows: int) -> int:
    """1,000, falling to 200 for a million rows, whose intervals are too narrow for it to show."""
    return min(max(200_000_000 // max(rows, 1), 200), 1000)


def resampled_weights(weights: Floats, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of resamples. A seed and a count of rows always give the same draws, which pairs models."""
    random = np.random.default_rng(seed)
    block = max(BLOCK_WEIGHTS // max(len(weights), 1), 1)
    for start in range(0, resamples, block):
        shape = min(block, resamples - start), len(weights)
        drawn = _POISSON.take(random.integers(2**16, size=shape, dtype=np.uint16))
        drawn *= weights
        yield drawn


@dataclass(frozen=True)
class Estimate:
    """A metric on the rows as they are, and on each resample."""

    value: float
    draws: Floats

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.draws - other.draws)

    def _defined(self) -> Floats:
        return self.draws[np.isfinite(self.draws)]

    @property
    def error(self) -> float:
        """The standard error."""
        draws = self._defined()
        return float(draws.std(ddof=1)) if len(draws) > 1 else math.nan

    @property
    def interval(self) -> list[float] | None:
        """The 95% percentile interval."""
        draws = self._defined()
        return np.quantile(draws, [0.025, 0.975]).tolist() if len(draws) > 1 else None


Estimates = dict[Key, Estimate]


def estimate(
    sample: Sample,
    model: Contender,
    cutoffs: Sequence[float] = (),
    resamples: int | None = None,
    seed: int = 0,
) -> Estimates:
    """Every metric of a model. Two models' estimates on one sample are paired: subtract them."""
    ranking = Ranking(sample, floats(model.scores)[sample.kept])
    measured = partial(measure, ranking, threshold=model.thresholds.flag, cutoffs=cutoffs)
    estimates = _bootstrap(measured, sample.weights, resamples, seed)
    if classes := sample.classes:
        decided = model.decided.get(classes.task)
        places = classes.places(decided) if decided else classes.true
        # A model without these classes has no rows that count, so each of its figures is undefined.
        weights = classes.weights * bool(decided)
        estimates |= _bootstrap(partial(measure_classes, classes, places), weights, resamples, seed)
    return estimates


def _bootstrap(
    measured: Callable[[Floats], dict[Key, Floats]], weights: Floats, resamples: int | None, seed: int
) -> Estimates:
    point = measured(weights[None])
    blocks = list(map(measured, resampled_weights(weights, resamples or resamples_for(len(weights)), seed)))
    estimates = {}
    for key, (value,) in point.items():
        draws = np.concatenate([block[key] for block in blocks])
        if key.metric == "calibration_error" and np.isfinite(draws).any():
            # Resampling adds noise to each bin, and so inflates a sum of absolute gaps.
            draws = np.maximum(draws - np.nanmean(draws) + value, 0)
        estimates[key] = Estimate(float(value), draws)
    return estimates
