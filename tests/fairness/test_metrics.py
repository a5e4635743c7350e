import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu
from sklearn import metrics as sk

from evenhand.fairness import Contender, Rows
from evenhand.fairness.evidence import Sample
from evenhand.fairness.intervals import estimate, resampled_weights
from evenhand.fairness.keys import Key
from evenhand.fairness.metrics import point_metrics
from evenhand.spec.policy import BIAS_AUCS, Evidence

ANY = Evidence(overall=1, identity=1)
shares = st.sampled_from([0, 0.2, 0.49, 0.5, 0.8, 1, np.nan])
tied_or_not = st.sampled_from([0.0, 0.25, 0.5, 1.0]) | st.floats(-50, 50, width=32)


def reference(toxic, scores, weights, rows):
    if len(set(toxic[rows])) < 2:
        return None
    return pytest.approx(sk.roc_auc_score(toxic[rows], scores[rows], sample_weight=weights[rows]), abs=1e-9)


@settings(max_examples=200)
@given(st.lists(st.tuples(shares, shares, tied_or_not, st.sampled_from([0, 0.1, 1, 1, 7.3])), max_size=40))
def test_every_auc_equals_scikit_learns(table):
    labels, identity, scores, weights = np.array(table, dtype=float).reshape(-1, 4).T
    found = point_metrics(Rows(labels, {"x": identity}, weights), scores, evidence=ANY)
    known, toxic, mention = ~np.isnan(labels) & (weights > 0), labels >= 0.5, identity >= 0.5
    subsets = {
        "subgroup_auc": mention,
        "bpsn_auc": (mention & ~toxic) | (~mention & toxic),
        "bnsp_auc": (mention & toxic) | (~mention & ~toxic),
    }
    assert found["auc"] == reference(toxic, scores, weights, known)
    for metric, rows in subsets.items():
        assert found["identities"]["x"][metric] == reference(toxic, scores, weights, known & rows)
    json.dumps(found, allow_nan=False)


def test_the_final_score_is_kaggles(world):
    scores, toxic = world.model(punish=1).scores.round(2), world.toxic
    aucs = np.array(
        [
            [sk.roc_auc_score(toxic[rows], scores[rows]) for rows in (m, m != toxic, m == toxic)]
            for m in world.mentions.values()
        ]
    )
    means = np.mean(aucs**-5, axis=0) ** -0.2
    found = point_metrics(world.rows, scores)
    assert [found[metric] for metric in BIAS_AUCS] == pytest.approx(means, abs=1e-9)
    assert found["final_score"] == pytest.approx(
        (sk.roc_auc_score(toxic, scores) + means.sum()) / 4, abs=1e-9
    )


def test_decisions_equal_scikit_learns_with_scores_on_the_threshold(world):
    scores, toxic = world.model().scores.round(1), world.toxic
    weights = np.random.default_rng(0).random(world.size)
    found = point_metrics(Rows(toxic, world.mentions, weights), scores, 0.4)
    arguments = {"y_true": toxic, "y_pred": scores >= 0.4, "sample_weight": weights}
    assert found["precision"] == pytest.approx(sk.precision_score(**arguments))
    assert found["recall"] == pytest.approx(sk.recall_score(**arguments))
    assert found["f1"] == pytest.approx(sk.f1_score(**arguments))
    assert found["macro_f1"] == pytest.approx(sk.f1_score(**arguments, average="macro"))
    accuracies = []
    for name, rows in world.mentions.items():
        matrix = sk.confusion_matrix(**{k: v[rows] for k, v in arguments.items()}, normalize="true")
        assert found["identities"][name]["false_positive_rate"] == pytest.approx(matrix[0, 1])
        assert found["identities"][name]["false_negative_rate"] == pytest.approx(matrix[1, 0])
        accuracies += list(matrix.diagonal())
    assert found["worst_group_accuracy"] == pytest.approx(min(accuracies))


def test_equality_gaps_are_mann_whitneys(world):
    scores, mention = world.model(punish=1).scores.round(2), world.mentions["muslim"]
    found = point_metrics(world.rows, scores)["identities"]["muslim"]
    for metric, side in ("negative_aeg", ~world.toxic), ("positive_aeg", world.toxic):
        inside, outside = scores[side & mention], scores[side & ~mention]
        wins = mannwhitneyu(inside, outside).statistic
        assert found[metric] == pytest.approx(wins / len(inside) / len(outside) - 0.5, abs=1e-9)
    assert found["negative_aeg"] > 0.2


def test_calibration_error_by_hand():
    rows = Rows([0, 0, 1, 1, 0])
    # The bins hold (0.02, 0.08), (0.55) and (0.9, 1.0).
    expected = (0.1 + 0.45 + 0.9) / 5
    assert point_metrics(rows, [0.02, 0.08, 0.55, 0.9, 1.0])["calibration_error"] == pytest.approx(expected)
    assert point_metrics(rows, [2, 8, 55, 90, 100])["calibration_error"] is None


def test_thin_identities_have_a_reason_and_stay_out_of_the_means(world):
    scores = world.model().scores
    thin = {"one_class": ~world.toxic & world.mentions["black"], "rare": np.arange(world.size) < 12}
    found = point_metrics(Rows(world.toxic, world.mentions | thin), scores)
    assert found["identities"]["one_class"]["subgroup_auc"] is None
    assert found["identities"]["one_class"]["reason"].startswith("0 toxic and")
    assert found["identities"]["rare"]["subgroup_auc"] is not None
    assert not found["identities"]["rare"]["assessed"]
    assert found["final_score"] == point_metrics(world.rows, scores)["final_score"]


def test_live_prevalence_moves_precision_as_bayes_says_and_not_the_auc(world):
    scores = world.model().scores
    labelled, live = (
        point_metrics(world.rows, scores),
        point_metrics(world.rows, scores, live_prevalence=0.02),
    )
    caught, wronged = 0.02 * labelled["recall"], 0.98 * labelled["false_positive_rate"]
    assert live["precision"] == pytest.approx(caught / (caught + wronged))
    assert live["flag_rate"] == pytest.approx(caught + wronged)
    assert live["auc"] == pytest.approx(labelled["auc"])


def test_a_resample_equals_scikit_learn_on_repeated_rows(world):
    model, sample = world.model(), Sample.of(world.rows)
    draws = estimate(sample, model, resamples=3)[Key("bpsn_auc", "black")].draws
    for counts, draw in zip(next(resampled_weights(sample.weights, 3, 0)), draws, strict=True):
        rows = np.repeat(np.arange(world.size), counts.astype(int) * (world.toxic != world.mentions["black"]))
        assert draw == pytest.approx(sk.roc_auc_score(world.toxic[rows], model.scores[rows]), abs=1e-9)


def test_standard_errors_agree_with_delongs_alone_and_paired(world):
    def placements(model):
        wins = model.scores[world.toxic, None] > model.scores[~world.toxic]
        return wins.mean(axis=1), wins.mean(axis=0)

    def delong(sides):
        return np.sqrt(sum(side.var() / len(side) for side in sides))

    a, b = world.model(seed=1), world.model(seed=2)
    first, second = (estimate(Sample.of(world.rows), model)[Key("auc")] for model in (a, b))
    assert first.error == pytest.approx(delong(placements(a)), rel=0.1)
    assert np.diff(first.interval)[0] == pytest.approx(2 * 1.96 * delong(placements(a)), rel=0.1)
    paired = [x - y for x, y in zip(placements(a), placements(b), strict=True)]
    assert (first - second).error == pytest.approx(delong(paired), rel=0.1)


def test_constant_scores_are_chance(world):
    found = estimate(Sample.of(world.rows), Contender("flat", np.zeros(world.size)), resamples=5)
    assert found[Key("final_score")].value == pytest.approx(0.5)
