"""The bias AUCs and their bootstrap, against a loop over scikit-learn's roc_auc_score. Times are CPU seconds.

./run python benchmarks/metrics_speed.py
"""

import time

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from evenhand.fairness.evidence import Contender, Rows, Sample
from evenhand.fairness.intervals import estimate
from evenhand.fairness.metrics import point_metrics
from evenhand.spec.policy import BIAS_AUCS

LOOP_RESAMPLES = 10


def generate(rows, identities):
    """8% toxic, as Civil Comments is, with identities that 0.1% to 5% of the rows mention."""
    random = np.random.default_rng(0)
    toxic = random.random(rows) < 0.08
    shares = np.geomspace(0.001, 0.05, identities)
    mentions = {f"group{i}": random.random(rows) < share for i, share in enumerate(shares)}
    scores = 1 / (1 + np.exp(3 - 2.5 * toxic - random.normal(size=rows)))
    return toxic, mentions, scores.astype(np.float32)


def loop(toxic, mentions, scores):
    aucs = [roc_auc_score(toxic, scores)]
    for mention in mentions.values():
        aucs += [
            roc_auc_score(toxic[rows], scores[rows]) for rows in (mention, toxic != mention, toxic == mention)
        ]
    return aucs


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def point():
    toxic, mentions, scores = generate(1_800_000, 24)
    ours, metrics = timed(lambda: point_metrics(Rows(toxic, mentions), scores))
    theirs, aucs = timed(lambda: loop(toxic, mentions, scores))
    found = [metrics["auc"], *(values[auc] for values in metrics["identities"].values() for auc in BIAS_AUCS)]
    print(
        f"1,800,000 rows, 24 identities: {ours:.2f} s against {theirs:.1f} s, {theirs / ours:.0f}x; "
        f"largest difference {np.abs(np.subtract(found, aucs)).max():.0e}"
    )


def bootstrap():
    toxic, mentions, scores = generate(100_000, 9)
    ours, _ = timed(lambda: estimate(Sample.of(Rows(toxic, mentions)), Contender("", scores), resamples=1000))
    draws = np.random.default_rng(1).integers(len(toxic), size=(LOOP_RESAMPLES, len(toxic)))
    some, _ = timed(
        lambda: [loop(toxic[d], {k: v[d] for k, v in mentions.items()}, scores[d]) for d in draws]
    )
    theirs = some * 1000 / LOOP_RESAMPLES
    print(
        f"1,000 resamples of 100,000 rows, 9 identities: {ours:.2f} s against {theirs:.0f} s "
        f"(scaled from {LOOP_RESAMPLES} resamples), {theirs / ours:.0f}x"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        point()
        bootstrap()
