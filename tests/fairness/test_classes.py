import json

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics as sk

from evenhand.fairness import Contender, Rows, assess
from evenhand.fairness.choices import fit_choice
from evenhand.fairness.evidence import Classes, ClassSample, Decided
from evenhand.spec.manifest import Manifest
from evenhand.spec.recipe import Recipe
from evenhand.spec.thresholds import ThresholdGoals

NAMES = ["NOT", "LIKELY", "<b>OFFEN"]
PRIORS = [0.65, 0.1, 0.25]


def recipe(toxic=True, **gate):
    task = {"columns": ["c"], "classes": NAMES, "toxic": NAMES[1:] * toxic}
    return Recipe(tasks={"offence": task}, gate=gate)


def drawn(size, seed=0, skill=1.8):
    """True classes, and logits that are exactly calibrated for them."""
    random = np.random.default_rng(seed)
    true = random.choice(3, size, p=PRIORS)
    return true, skill * (skill * np.eye(3)[true] + random.normal(size=(size, 3))) + np.log(PRIORS)


def rows_of(true, toxic=True, **more):
    labels = np.where(true < 0, np.nan, true > 0) if toxic else np.full(len(true), np.nan)
    return Rows(labels, classes={"offence": Classes(NAMES, true)}, main="offence", scored=toxic, **more)


def model(logits, name="new", toxic=True, offsets=0):
    shares, places = softmax(logits, axis=1), (logits + offsets).argmax(1)
    decided = Decided(np.array(NAMES)[places], shares[np.arange(len(places)), places])
    return Contender(name, 1 - shares[:, 0] if toxic else shares[:, 0] * np.nan, decided={"offence": decided})


def failed(rows, candidate, policy, **rivals):
    return {check.name for check in assess(rows, candidate, policy=policy, **rivals).verdict.failed}


@pytest.mark.parametrize("offsets", [0, [0, -99, 0]])
def test_scikit_learn_agrees_under_weights_and_with_a_class_never_decided(offsets):
    true, logits = drawn(900)
    true[:50], weights = -1, np.random.default_rng(1).random(900) + 0.1
    ours = assess(rows_of(true, weights=weights), model(logits, offsets=offsets), policy=None).metrics
    pair, weights = (true[50:], (logits + offsets).argmax(1)[50:]), weights[50:]
    each = sk.precision_recall_fscore_support(*pair, sample_weight=weights, zero_division=0)
    for metric, expected in zip(["precision", "recall", "f1"], each, strict=False):
        assert [ours["classes"][name][metric] or 0 for name in NAMES] == pytest.approx(expected)
        assert ours[f"macro_{metric}"] == pytest.approx(expected.mean())
    assert ours["accuracy"] == pytest.approx(sk.accuracy_score(*pair, sample_weight=weights))
    assert ours["confusion"] == sk.confusion_matrix(*pair).tolist()
    flagged = softmax(logits, axis=1)[50:, 0] <= 0.5
    assert ours["f1"] == pytest.approx(sk.f1_score(pair[0] > 0, flagged, sample_weight=weights))
    low, high = ours["intervals"]["macro_f1"]
    assert low < ours["macro_f1"] < high < low + 0.15


def fitted(true, logits, **goals):
    sample = ClassSample.of(rows_of(true), "offence", goals.get("live_prevalence"))
    return fit_choice(logits, sample, recipe().main_task, ThresholdGoals(**goals))


def test_calibration_undoes_a_temperature_and_biases():
    true, logits = drawn(20_000)
    choice = fitted(true, 3 * (logits + np.array([0, 1, -1])), decision="argmax")
    assert choice.temperature == pytest.approx(3, rel=0.05)
    assert choice.biases == pytest.approx([0, -1, 1], abs=0.1)
    assert choice.offsets is None
    live = fitted(true, logits, live_prevalence=0.05)
    toxicity = 1 - softmax(logits / live.temperature + live.biases, axis=1)[:, 0]
    assert 0.95 * toxicity[true == 0].mean() + 0.05 * toxicity[true > 0].mean() == pytest.approx(
        0.05, abs=0.003
    )


def test_offsets_from_two_thousand_rows_come_near_the_best_on_unseen_ones():
    true, logits = drawn(30_000, seed=99, skill=1.0)

    def macro_f1(scores):
        matrix = np.bincount(3 * true + scores.argmax(1), minlength=9).reshape(3, 3)
        return np.mean(2 * matrix.diagonal() / (matrix.sum(0) + matrix.sum(1)))

    grid = np.arange(0, 2, 0.1)
    best = max(macro_f1(logits + np.array([0, a, b])) for a in grid for b in grid)
    choices = [fitted(*drawn(2000, seed, skill=1.0)) for seed in range(8)]
    reached = [macro_f1(logits / each.temperature + each.biases + each.offsets) for each in choices]
    assert macro_f1(logits) + 0.02 < best - 0.004 < np.mean(reached)


def test_too_few_rows_leave_the_logits_alone():
    for size in (0, 6):
        choice = fitted(*drawn(size))
        assert (choice.temperature, choice.biases, choice.offsets) == (1, [0, 0, 0], None)


@pytest.mark.parametrize("toxic", [True, False])
def test_the_default_gate(toxic):
    true, logits = drawn(3000)
    rows, policy, good = rows_of(true, toxic), recipe(toxic).gate, model(logits, "old", toxic)
    noise = np.random.default_rng(5).normal(size=logits.shape)
    assert not failed(rows, model(logits + 0.2 * noise, toxic=toxic), policy, serving=good)
    assert "floor.macro_f1" in failed(rows, model(noise, toxic=toxic), policy)
    assert "floor.classes.LIKELY.f1" in failed(rows, model(logits, toxic=toxic, offsets=[0, -99, 0]), policy)
    assert failed(rows, model(logits, toxic=toxic, offsets=[0, -2.5, 0]), policy, serving=good) == {
        "regression.macro_f1",
        "regression.classes.LIKELY.f1",
    }
    rare = np.where((true == 1) & (np.cumsum(true == 1) > 9), -1, true)
    assert "evidence.classes" in failed(rows_of(rare, toxic), good, policy)
    assert "evidence.classes" in failed(rows_of(true[:0], toxic), model(logits[:0], toxic=toxic), policy)
    assert "scores" in failed(rows, model(logits * np.nan, toxic=toxic), policy)


def test_a_baseline_is_compared_on_what_it_has_and_one_with_nothing_refuses():
    true, logits = drawn(2000)
    vendor = Contender("the vendor", model(logits).scores)
    verdict = assess(rows_of(true), model(logits), policy=recipe().gate, incumbent=vendor).verdict
    assert verdict.blessed
    assert "regression.auc" in {check.name for check in verdict.checks}
    assert "Not compared with the vendor" in verdict.reasons[0]
    assert not failed(rows_of(true), model(logits), recipe().gate, serving=model(logits, toxic=False))
    unscored = rows_of(true, False), model(logits, toxic=False), recipe(False).gate
    assert "regression.macro_f1" in failed(*unscored, incumbent=vendor)


def test_a_floor_for_one_class_overrides_that_for_each_and_needs_classes(world):
    true, logits = drawn(1000)
    policy = recipe(floors={"class_f1": 0.99, "classes.LIKELY.f1": 0.1, "classes.NOT.f1": 0.1}).gate
    assert failed(rows_of(true), model(logits), policy) == {"floor.classes.<b>OFFEN.f1"}
    assert "floor.classes.*.f1" in failed(world.rows, world.model(), policy)
    with pytest.raises(ValueError, match='names the class "MAYBE"'):
        recipe(floors={"classes.MAYBE.f1": 0.1})


@pytest.mark.parametrize("toxic", [True, False])
def test_the_report_quotes_mistakes_by_class_and_the_card_quotes_none(tmp_path, toxic):
    true, logits = drawn(600)
    rows = rows_of(true, toxic, texts=[f"<i>comment {row}!" for row in range(600)])
    found = assess(
        rows, model(logits, toxic=toxic), policy=recipe(toxic).gate, serving=model(logits, "old", toxic)
    )
    found.write(tmp_path)
    page, wrong = (
        (tmp_path / "report.html").read_text(),
        np.flatnonzero((true == 1) & (logits.argmax(1) == 0)),
    )
    surest = wrong[softmax(logits, axis=1)[wrong, 0].argmax()]
    after = page.partition(f"LIKELY, taken for NOT ({len(wrong)})")[2]
    assert after.split("<bdi>")[1].startswith(f"&lt;i&gt;comment {surest}!")
    assert "<b>OFFEN" not in page
    assert ("At the threshold" in page) == toxic
    assert (json.loads((tmp_path / "metrics.json").read_text())["auc"] is not None) == toxic
    card = found.model_card(Manifest(outputs=["offence"], encoder="e", window=64))
    assert f"| LIKELY | {(true == 1).sum()} | {len(wrong)} |" in card
    assert "comment " + str(surest) not in card
