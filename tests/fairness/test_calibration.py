import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve, recall_score, roc_curve

from evenhand.fairness.calibration import fit_calibration, fit_thresholds
from evenhand.spec.thresholds import Calibration, ThresholdGoals, Thresholds

GOALS = ThresholdGoals()


def test_calibration_is_a_weighted_logistic_regression(world):
    logits, weights = 3 * logit(world.model().scores), np.linspace(0.1, 5, world.size)
    expected = LogisticRegression(C=1e6).fit(logits[:, None], world.toxic, weights)
    found = fit_calibration(np.r_[logits, 9], np.r_[0.4 + world.toxic / 10, np.nan], np.r_[weights, 1], GOALS)
    assert [found.slope, found.intercept] == pytest.approx(
        [*expected.coef_[0], *expected.intercept_], abs=0.01
    )


def test_calibrated_scores_average_the_live_prevalence(world):
    logits = logit(world.model().scores)
    found = fit_calibration(logits, world.toxic, None, ThresholdGoals(live_prevalence=0.03))
    scores = expit(found.slope * logits + found.intercept)
    assert 0.03 * scores[world.toxic].mean() + 0.97 * scores[~world.toxic].mean() == pytest.approx(
        0.03, abs=1e-3
    )


@pytest.mark.parametrize("scale", [-1, 0, 1e-6, 1, 1e4])
def test_the_slope_stays_positive_and_modest_for_reversed_flat_and_separable_logits(world, scale):
    assert 0 < fit_calibration(scale * (world.toxic - 0.5), world.toxic, None, GOALS).slope < 20


@pytest.mark.parametrize("labels", [[], [0, 1], [1] * 50, [np.nan] * 50])
def test_too_few_rows_give_the_defaults(labels):
    values = np.linspace(0, 1, len(labels))
    assert fit_calibration(values, labels, np.ones(len(labels)), GOALS) == Calibration()
    assert fit_thresholds(values, labels, np.ones(len(labels)), GOALS) == Thresholds()


def test_each_threshold_is_the_best_on_scikit_learns_curves(world):
    scores, toxic = world.model().scores.round(2), world.toxic
    found = fit_thresholds(scores, toxic, None, ThresholdGoals(flag="precision", precision=0.8))
    precision, recall, _ = precision_recall_curve(toxic, scores)
    false, true, _ = roc_curve(toxic, scores, drop_intermediate=False)
    assert f1_score(toxic, scores >= found.f1) == pytest.approx(
        (2 * precision * recall / (precision + recall)).max()
    )
    assert recall_score(toxic, scores >= found.precision) == pytest.approx(recall[precision >= 0.8].max())
    assert recall_score(toxic, scores >= found.false_positive_rate) == pytest.approx(
        true[false <= 0.02].max()
    )
    assert found.flag == found.precision


def test_a_rarer_live_prevalence_raises_the_precision_threshold(world):
    scores = world.model(skill=2.5).scores
    labelled = fit_thresholds(scores, world.toxic, None, GOALS)
    live = fit_thresholds(scores, world.toxic, None, ThresholdGoals(live_prevalence=0.03))
    assert live.precision > labelled.precision
    assert live.false_positive_rate == labelled.false_positive_rate


def test_a_goal_out_of_reach_is_null_and_the_flag_comes_nearest(world):
    found = fit_thresholds(world.model(skill=0.3).scores, world.toxic, None, ThresholdGoals(flag="precision"))
    assert found.precision is None
    assert found.flag > found.f1
