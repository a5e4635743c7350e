import itertools
from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from evenhand.models import training
from evenhand.models.balance import independence_weights
from evenhand.models.dataset import Targets
from evenhand.models.losses import cross_entropy
from evenhand.models.optimizer import AdamW
from evenhand.models.schedule import Batch, Schedule
from evenhand.models.step import Step
from evenhand.models.training import train
from evenhand.spec.errors import InputError
from evenhand.spec.training import Training

WEIGHTS = {"toxicity": 1.0, "religion": 0.5}
BOTH = tuple(WEIGHTS)


@pytest.fixture(autouse=True)
def exact_arithmetic(monkeypatch):
    monkeypatch.setattr("evenhand.models.step.fastest_precision", lambda: "float32")


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_each_heads_loss_equals_a_hand_computation(make_model, dataset):
    model, rows = make_model(), np.array([0, 1, 2, 17, 20])
    logits = model(dataset.inputs(rows, 16))
    expected = []
    for task, targets in dataset.targets.items():
        p, y = 1 / (1 + np.exp(-logits[task].numpy())), targets.labels[rows]
        expected.append(np.nanmean(-targets.weights[rows, None] * (y * np.log(p) + (1 - y) * np.log(1 - p))))
    losses = Step(model, WEIGHTS, Training(batch_size=8))(dataset, Batch("joint", rows, BOTH), 1e-3)
    assert losses == pytest.approx(expected, rel=1e-5)


def test_masked_rows_and_unknown_labels_give_no_gradient():
    logits = tf.Variable([[0.5, -1.0], [2.0, 1.0], [0.1, 0.2]])
    with tf.GradientTape() as tape:
        loss = cross_entropy(
            tf.constant([[1, np.nan], [0, 1], [0.3, 0]], tf.float32), logits, tf.constant([1.0, 0, 2])
        )
    assert (tape.gradient(loss, logits).numpy() != 0).tolist() == [
        [True, False],
        [False, False],
        [True, True],
    ]


def test_a_masked_rows_label_does_not_reach_the_weights(make_model, dataset):
    def trained(label):
        main = dataset.targets["toxicity"]
        labels, weights = main.labels.copy(), main.weights.copy()
        labels[3], weights[3] = label, 0
        model, changed = make_model(), {**dataset.targets, "toxicity": Targets(labels, weights)}
        Step(model, WEIGHTS, Training(batch_size=8))(
            replace(dataset, targets=changed), Batch("", np.arange(8), BOTH), 0.1
        )
        return model.get_weights()

    assert same(trained(0), trained(1))


@pytest.mark.parametrize("sampler", ["joint", "task"])
def test_phase_one_leaves_the_toxicity_head_untouched(make_model, dataset, sampler):
    model, settings = (
        make_model(),
        Training(identity_epochs=2, batch_size=8, sampler=sampler, weight_decay=0.5),
    )
    schedule, step = Schedule(dataset, ["religion"], settings, 0), Step(model, WEIGHTS, settings)
    parts = [model.head("toxicity"), model.head("religion"), model.encoder]
    before, batches = [part.get_weights() for part in parts], iter(schedule)
    for batch in itertools.islice(batches, schedule.phases[0].steps):
        step(dataset, batch, 0.01)
    assert [same(old, part.get_weights()) for old, part in zip(before, parts, strict=True)] == [
        True,
        False,
        False,
    ]
    step(dataset, next(batches), 0.01)
    assert not same(before[0], parts[0].get_weights())


@pytest.mark.parametrize(("sampler", "tasks"), [("joint", {BOTH}), ("task", {("toxicity",), ("religion",)})])
def test_an_epoch_gives_each_task_each_of_its_rows_once(dataset, sampler, tasks):
    batches = list(Schedule(dataset, ["religion"], Training(epochs=1, batch_size=5, sampler=sampler), 0))
    assert {batch.tasks for batch in batches} == tasks
    for group in tasks:
        rows = np.concatenate([batch.rows for batch in batches if batch.tasks == group])
        assert sorted(rows) == list(range(24 if "toxicity" in group else 16))


@pytest.mark.parametrize("steps", [1, 2, 7])
def test_a_cap_on_steps_always_trains_the_main_task(dataset, steps):
    settings = Training(identity_epochs=50, epochs=1, batch_size=2, sampler="task", max_steps=steps)
    for seed in range(5):
        schedule = Schedule(dataset, ["religion"], settings, seed)
        assert len(list(schedule)) == steps
        assert any("toxicity" in batch.tasks for batch in schedule)
        assert all(schedule.learning_rate(step) > 0 for step in range(steps))


def test_the_learning_rate_warms_up_and_decays(dataset):
    schedule = Schedule(dataset, (), Training(epochs=2, batch_size=5, learning_rate=1, warmup=0.2), 0)
    assert list(map(schedule.learning_rate, range(10))) == pytest.approx(
        [1 / 3, 2 / 3, *np.arange(8, 0, -1) / 8]
    )


def test_training_learns_and_resumes_exactly(make_model, dataset, tmp_path, monkeypatch):
    settings = Training(epochs=12, batch_size=8, learning_rate=0.02, averaging=0.5)
    schedule = Schedule(dataset, ["religion"], settings, 0)

    def run(folder):
        model = make_model(dropout=0.1)
        return model, train(Step(model, WEIGHTS, settings), dataset, schedule, tmp_path / folder)

    whole, curves = run("whole")
    scores = whole(dataset.inputs(np.arange(24), 16))["toxicity"].numpy()[:, 0]
    assert scores[::2].min() > scores[1::2].max()

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        rate = schedule.learning_rate
        patch.setattr(schedule, "learning_rate", lambda step: 1 / 0 if step == 25 else rate(step))
        run("broken")
    resumed, resumed_curves = run("broken")
    assert same(whole.get_weights(), resumed.get_weights())
    assert resumed_curves == curves


def test_a_checkpoint_is_on_disk_before_it_replaces_the_last(make_model, dataset, tmp_path, monkeypatch):
    def synced(folder):
        recorded = (tf.train.latest_checkpoint(str(folder)) or "")[-6:]
        seen.append((recorded, sorted(file.stem for file in folder.glob("*.index"))))

    settings, seen = Training(max_steps=2, batch_size=8), []
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "flush", synced)
    train(Step(make_model(), WEIGHTS, settings), dataset, Schedule(dataset, (), settings, 0), tmp_path)
    assert seen[2:] == [("ckpt-1", ["ckpt-1", "ckpt-2"]), ("ckpt-2", ["ckpt-2"])]


def test_the_model_is_the_mean_of_its_last_weights(make_model, dataset, tmp_path):
    settings = Training(epochs=2, batch_size=8, learning_rate=0.02, averaging=0.5)
    schedule, by_hand, averaged, seen = Schedule(dataset, (), settings, 0), make_model(), make_model(), []
    step = Step(by_hand, WEIGHTS, settings)
    for number, batch in enumerate(schedule):
        step(dataset, batch, schedule.learning_rate(number))
        seen.append(by_hand.encoder.tokens.numpy())
    train(Step(averaged, WEIGHTS, settings), dataset, schedule, tmp_path)
    np.testing.assert_allclose(averaged.encoder.tokens.numpy(), np.mean(seen[3:], 0), atol=1e-6)


def test_pairing_pulls_a_comment_and_its_twin_together(make_model, dataset, tmp_path):
    twins = replace(dataset, tokens=np.where(dataset.tokens == 3, 35, dataset.tokens).astype(np.int32))

    def gap(pairing):
        model, settings = make_model(), Training(epochs=20, batch_size=8, learning_rate=0.02, pairing=pairing)
        paired = replace(dataset, twins=twins)
        train(
            Step(model, WEIGHTS, settings), paired, Schedule(paired, (), settings, 0), tmp_path / str(pairing)
        )
        own, twin = (model(each.inputs(np.arange(0, 24, 2), 16))["toxicity"] for each in (dataset, twins))
        return np.abs(own - twin).mean()

    assert gap(1) < gap(0) / 3


def test_lower_layers_learn_more_slowly(make_model, dataset):
    model = make_model()
    weights = [model.encoder.positions, model.encoder.blocks[0].widen.scale]
    before = [weight.numpy() for weight in weights]
    settings = Training(batch_size=8, lowest_rate=0.25, weight_decay=0)
    Step(model, WEIGHTS, settings)(dataset, Batch("", np.arange(8), BOTH), 0.01)
    # Adam's first step moves a weight by its rate.
    moves = [np.abs(weight.numpy() - old).max() for weight, old in zip(weights, before, strict=True)]
    assert moves == pytest.approx([0.0025, 0.01], rel=0.01)


def test_divergence_is_reported(make_model, dataset, tmp_path):
    settings = Training(batch_size=8, learning_rate=1e30)
    with pytest.raises(InputError, match="learning_rate"):
        train(Step(make_model(), WEIGHTS, settings), dataset, Schedule(dataset, (), settings, 0), tmp_path)


def test_the_optimiser_follows_keras_adamw_and_a_rare_row_ends_where_it_would_there():
    start = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    matrix, table = tf.Variable(start), tf.Variable(start)
    references = [tf.Variable(start), tf.Variable(start)]
    ours, theirs = (
        AdamW([matrix], 1e-8, 0.01, table),
        keras.optimizers.AdamW(1e-3, 0.01, epsilon=1e-8, global_clipnorm=1),
    )

    def loss(matrix, table, step):
        return tf.reduce_sum(matrix**2) + tf.reduce_sum(tf.gather(table, [0, 2] if step == 100 else [0]))

    for step in range(150):
        with tf.GradientTape(persistent=True) as tape:
            own, reference = loss(matrix, table, step), loss(*references, step)
        ours.minimise(own, tape, tf.constant([1e-3]), tf.constant(1e-3))
        theirs.apply(list(map(tf.convert_to_tensor, tape.gradient(reference, references))), references)
    np.testing.assert_allclose(matrix, references[0], atol=1e-4)
    undecayed = references[1].numpy()[2] / (1 - 1e-5) ** 49
    np.testing.assert_allclose(table.numpy()[2] - start[2], undecayed - start[2], rtol=0.1)
    np.testing.assert_array_equal(table.numpy()[3], start[3])


def test_balanced_weights_make_an_identity_independent_of_the_label():
    random = np.random.default_rng(0)
    mentions = random.random(20_000) < 0.3
    toxic = random.random(20_000) < np.where(mentions, 0.6, 0.1)
    weights = independence_weights(toxic.astype(np.float32), np.where(mentions, 1, np.nan)[:, None])
    for group in (mentions, ~mentions):
        assert np.average(toxic[group], weights=weights[group]) == pytest.approx(toxic.mean(), abs=0.002)
