"""How often the intervals cover the truth, and how often the default policy errs either way.

    ./run python benchmarks/gate_simulation.py [RETRAIN.parquet ...]

Each file holds one retrain's scores for the same test rows: the columns label, toxicity and identity.NAME.
A normal model is fitted to them. Without files, the script uses the fit in MEASURED.
"""

import argparse
import itertools
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy.optimize import brentq, nnls
from scipy.special import ndtr, ndtri
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

from evenhand.fairness import Contender, Rows, gate
from evenhand.fairness.comparison import Comparison
from evenhand.fairness.evidence import Sample
from evenhand.fairness.intervals import estimate
from evenhand.fairness.keys import Key
from evenhand.fairness.metrics import point_metrics
from evenhand.spec.policy import BIAS_AUCS, Policy

DROP = 0.06
EARLIER_RELEASES = 5
GATE_RESAMPLES = 200  # a fifth of what a run takes, for speed; the standard errors are only noisier
POLICY = Policy()


@dataclass(frozen=True)
class World:
    """A score is a mean for its label and identities, plus noise that retrains partly share.

    The rates, means, noise and correlation are each given for harmless rows and then for toxic ones.
    """

    identities: list
    rows: int
    prevalence: float
    mention_rates: list
    means: list
    """For each label, the intercept and then each identity's shift."""
    noise: list
    correlation: list
    """Of two retrains' noise on a row."""
    spread: list
    """The standard deviation between retrains of the AUC, and of an identity's Subgroup, BPSN and BNSP."""
    seed_effects: tuple = (0, 0, 0)
    """How far a seed truly moves the gap between the labels, an identity's scores, and its own gap."""

    def retrain(self, random):
        """The true means of a model trained with another seed."""
        skill, *sizes = self.seed_effects
        both, apart = random.normal(size=(2, len(self.identities))) * np.c_[sizes]
        shifts = np.array([both - apart / 2, both + apart / 2])
        intercepts = [0, random.normal() * skill] - (shifts * self.mention_rates).sum(axis=1)
        return self.means + np.c_[intercepts, shifts]

    def truth(self, means):
        """Every AUC of a model, exactly, by summing over the combinations of identities."""
        patterns = np.array(list(itertools.product([0, 1], repeat=len(self.identities))))
        harmless, toxic = (np.where(patterns, p, 1 - p).prod(axis=1) for p in np.array(self.mention_rates))
        low, high = means[:, :1] + means[:, 1:] @ patterns.T
        wins = ndtr((high[:, None] - low) / np.hypot(*self.noise))

        def auc(toxic, harmless):
            return toxic @ wins @ harmless / toxic.sum() / harmless.sum()

        found = {Key("auc"): auc(toxic, harmless)}
        for name, mention in zip(self.identities, patterns.T, strict=True):
            found[Key("subgroup_auc", name)] = auc(toxic * mention, harmless * mention)
            found[Key("bpsn_auc", name)] = auc(toxic * (1 - mention), harmless * mention)
            found[Key("bnsp_auc", name)] = auc(toxic * mention, harmless * (1 - mention))
        return found

    def harmed(self, means, serving, identity, drop):
        """Raises an identity's harmless comments until its true BPSN is `drop` below the serving model's."""
        key, step = Key("bpsn_auc", identity), np.zeros_like(means)
        step[0, 1 + self.identities.index(identity)] = 1
        goal = self.truth(serving)[key] - drop
        return means + step * brentq(lambda size: self.truth(means + step * size)[key] - goal, -5, 5)


# Fitted to three seeds of benchmarks/recipes/civil-sample.yaml, on the test split of the sample.
MEASURED = World(
    identities=["muslim", "other_religions", "black", "white", "LGBTQ"],
    rows=4248,
    prevalence=0.1975,
    mention_rates=[[0.1851, 0.0994, 0.1229, 0.1974, 0.1056], [0.2336, 0.0846, 0.2312, 0.3564, 0.2026]],
    means=[
        [-0.5481, 0.3784, 0.1938, 0.5382, 0.4331, 0.621],
        [0.9818, 0.0818, 0.1144, -0.0324, -0.0367, -0.0417],
    ],
    noise=[0.7888, 0.8032],
    correlation=[0.8658, 0.8861],
    spread=[0.001, 0.0103, 0.0132, 0.012],
)


class Split:
    """A fresh test split."""

    def __init__(self, world, random):
        self.world, self.random = world, random
        self.label = (random.random(world.rows) < world.prevalence).astype(int)
        mentions = (
            random.random((world.rows, len(world.identities))) < np.array(world.mention_rates)[self.label]
        )
        self.design = np.c_[np.ones(world.rows), mentions]
        self.shared = random.normal(size=world.rows)
        self.rows = Rows(self.label, dict(zip(world.identities, mentions.T, strict=True)))
        self.sample = Sample.of(self.rows)
        self.seed = random.integers(2**32)

    def model(self, means):
        noise, correlation = (
            np.array(pair)[self.label] for pair in (self.world.noise, self.world.correlation)
        )
        own = self.random.normal(size=len(noise))
        errors = noise * (np.sqrt(correlation) * self.shared + np.sqrt(1 - correlation) * own)
        return Contender("model", (self.design * means[self.label]).sum(axis=1) + errors)

    def measured(self, model):
        return model, estimate(self.sample, model, resamples=GATE_RESAMPLES, seed=self.seed)


def checks(sample, candidate, serving, best=None):
    """The default policy's checks. Each model comes with its estimates, which trials reuse."""
    pairs = [
        other and Comparison(sample, candidate[0], other[0], candidate[1], other[1])
        for other in (serving, best)
    ]
    values = {key: found.value for key, found in candidate[1].items()}
    return [*gate.bounds(POLICY, sample, values), *gate.comparisons(POLICY, sample, *pairs)]


def failed(*arguments):
    return {check.name for check in checks(*arguments) if not check.passed}


def fit(rows, retrains):
    """The means and residuals of the retrains' normal scores, within each label."""
    toxic = np.asarray(rows.labels) >= 0.5
    design = np.column_stack([np.ones(len(toxic)), *(np.asarray(v) >= 0.5 for v in rows.identities.values())])
    scores = ndtri((rankdata([model.scores for model in retrains], axis=1).T - 0.5) / len(toxic))
    rates, means, noise, correlation = [], [], [], []
    for side in ~toxic, toxic:
        x = design[side]
        fitted = np.linalg.lstsq(x, scores[side], rcond=None)[0]
        residuals = scores[side] - x @ fitted
        rates.append(x[:, 1:].mean(axis=0))
        # The simulation draws identities independently, so plain differences are what keep each one's mean.
        average = scores[side].mean(axis=1)
        shifts = [average[mention].mean() - average[~mention].mean() for mention in x.T[1:] > 0]
        means.append([average.mean() - rates[-1] @ shifts, *shifts])
        noise.append(residuals.std())
        correlation.append(np.corrcoef(residuals.T)[np.triu_indices(len(retrains), 1)].mean())
    spread = auc_spread([point_metrics(rows, model.scores) for model in retrains])
    parts = toxic.mean(), rates, means, noise, correlation, spread
    return World(list(rows.identities), len(toxic), *(np.round(part, 4).tolist() for part in parts))


def auc_spread(found):
    """The standard deviation between models of the AUC and, pooled over identities, of each bias AUC."""
    table = [
        [[m["auc"], *(one[auc] for auc in BIAS_AUCS)] for one in m["identities"].values()] for m in found
    ]
    return np.sqrt(np.var(table, axis=0, ddof=1).mean(axis=0))


def with_seed_effects(world, random):
    """Sizes the seed's effects so that they, with the rows' own noise, give the measured spread."""

    def variance(effects):
        varied, seeds = replace(world, seed_effects=effects), np.random.default_rng(1)
        splits = (Split(varied, random) for _ in range(100))
        found = [
            [point_metrics(s.rows, s.model(varied.retrain(seeds)).scores) for _ in range(5)] for s in splits
        ]
        return np.mean([auc_spread(models) ** 2 for models in found], axis=0)

    unit, target = 0.1, np.square(world.spread)
    from_rows = variance((0, 0, 0))
    added = np.column_stack([variance(effects) - from_rows for effects in unit * np.eye(3)])
    sizes = nnls(added, target - from_rows)[0]
    return replace(world, seed_effects=tuple((unit * np.sqrt(sizes)).round(4).tolist()))


def real_retrains(paths):
    """Puts every ordered pair of the real retrains through the gate, and fits the world to them."""
    frames = [pd.read_parquet(path) for path in paths]
    columns = frames[0].filter(regex=r"^identity\.")
    rows = Rows(frames[0].label, {name.removeprefix("identity."): columns[name] for name in columns})
    retrains, sample = [Contender("retrain", frame.toxicity.to_numpy()) for frame in frames], Sample.of(rows)
    pairs = list(itertools.permutations([(model, estimate(sample, model)) for model in retrains], 2))
    print(
        f"Real retrains refused: {sum(bool(failed(sample, *pair)) for pair in pairs)} of {len(pairs)} pairs"
    )
    return fit(rows, retrains)


def share(outcomes):
    rate = np.mean(outcomes)
    return f"{rate:.1%} ± {np.sqrt(rate * (1 - rate) / len(outcomes)):.1%} of {len(outcomes):,}"


def coverage(world, identity, trials, random):
    """The overall AUC's interval, and one identity's three, with as many resamples as a run takes."""
    covered = {key: [] for key in [Key("auc"), *(Key(auc, identity) for auc in BIAS_AUCS)]}
    for _ in range(trials):
        split, means = Split(world, random), world.retrain(random)
        sample = replace(split.sample, mentions={identity: split.sample.mentions[identity]})
        found, truth = estimate(sample, split.model(means), seed=split.seed), world.truth(means)
        for key, outcomes in covered.items():
            low, high = found[key].interval
            outcomes.append(low <= truth[key] <= high)
    for key, outcomes in covered.items():
        print(f"Coverage of {key}: {share(outcomes)}")


def mistakes(world, trials, random):
    """False refusals on every trial, and each identity's drop on half of them."""
    refused, caught, spreads = [], {name: [] for name in world.identities}, []
    for trial in range(trials):
        split, means = Split(world, random), world.retrain(random)
        serving = split.measured(split.model(means))
        earlier = [split.model(world.retrain(random)) for _ in range(EARLIER_RELEASES)]
        found = [point_metrics(split.rows, model.scores) for model in earlier]
        spreads.append(auc_spread(found) ** 2)
        best = split.measured(earlier[np.argmax([metrics["final_score"] for metrics in found])])
        refused.append(
            bool(failed(split.sample, split.measured(split.model(world.retrain(random))), serving, best))
        )
        for name in world.identities if trial % 2 else []:
            worse = split.measured(split.model(world.harmed(world.retrain(random), means, name, DROP)))
            caught[name].append(
                f"regression.{Key('bpsn_auc', name)}" in failed(split.sample, worse, serving, best)
            )

    print(f"Spread, measured: {world.spread}; simulated: {np.sqrt(np.mean(spreads, axis=0)).round(4)}")
    print(f"An equally good retrain refused: {share(refused)}")
    for name, outcomes in caught.items():
        print(f"A drop of {DROP} in {name}'s BPSN caught: {share(outcomes)}")


def detectable(world, identity, random):
    """The drop in BPSN that is caught 90% of the time, by a normal approximation."""
    key, means, drop = Key("bpsn_auc", identity), np.array(world.means), DROP
    for _ in range(3):  # the standard error grows with the drop
        errors = []
        for _ in range(max(20_000 // world.rows, 1)):
            split = Split(world, random)
            worse, serving = (
                split.measured(split.model(m)) for m in (world.harmed(means, means, identity, drop), means)
            )
            errors.append((worse[1][key] - serving[1][key]).error)
        compared = sum(not c.name.startswith("floor") for c in checks(split.sample, worse, serving, serving))
        error, quantile = np.mean(errors), NormalDist().inv_cdf
        allowed = POLICY.margins["identity_bpsn_auc"] + quantile(1 - POLICY.false_alarms / compared) * error
        drop = allowed + quantile(0.9) * error
    return drop


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("retrains", nargs="*")
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--spread", type=float, default=1.0, help="multiplies the spread between seeds")
    options = parser.parse_args()
    if len(options.retrains) == 1:
        parser.error("a spread needs at least two retrains")
    world = real_retrains(options.retrains) if options.retrains else MEASURED
    world = replace(world, spread=[options.spread * part for part in world.spread])
    random = np.random.default_rng(0)
    world = with_seed_effects(world, random)
    print(world)
    mistakes(world, options.trials // 4, random)
    smallest = world.identities[np.argmin(world.mention_rates[0])]
    for rows in 1000, world.rows, 20_000, 100_000:
        mentioning = rows * (1 - world.prevalence) * min(world.mention_rates[0])
        drop = detectable(replace(world, rows=rows), smallest, random)
        print(f"{rows:,} test rows, {mentioning:,.0f} harmless ones about {smallest}: detects {drop:.3f}")
    coverage(world, smallest, options.trials, random)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
