"""The training loop."""

import itertools
import logging
import math
import time
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import tensorflow as tf

from evenhand.corpus.staging import flush
from evenhand.models.dataset import Dataset
from evenhand.models.optimizer import AdamW
from evenhand.models.schedule import Batch, Schedule
from evenhand.spec.errors import InputError
from evenhand.spec.runtime import Precision, cpu_precision

log = logging.getLogger("evenhand")

CURVE_POINTS = 60
CHECKPOINT_SECONDS = 120


def fastest_precision() -> Precision:
    if gpus := tf.config.list_physical_devices("GPU"):
        capability = tf.config.experimental.get_device_details(gpus[0]).get("compute_capability", (0, 0))
        return "bfloat16" if capability >= (8, 0) else "float32"
    return cpu_precision()


def finite(losses: np.ndarray) -> np.ndarray:
    if not np.isfinite(losses).all():
        raise InputError(
            "The loss is no longer a number: training diverged. Lower the recipe's learning_rate."
        )
    return losses


class Update(Protocol):
    """What the loop repeats: it trains on a batch, and returns each task's loss."""

    tasks: list[str]
    state: list[tf.Variable]
    optimizer: AdamW

    def __call__(self, dataset: Dataset, batch: Batch, rate: float) -> np.ndarray: ...


def train(step: Update, dataset: Dataset, schedule: Schedule, folder: Path) -> list[dict[str, Any]]:
    """Trains, from the checkpoint in `folder` if there is one, and returns the curves."""
    losses = np.full((schedule.steps, len(step.tasks)), np.nan, np.float32)
    done, saved_losses = tf.Variable(0, dtype=tf.int64), tf.Variable(losses)
    averaged = schedule.averaged_steps()
    weights = [variable for variable in step.state if variable.trainable and len(averaged) > 1]
    sums = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
    state = {"sums": sums, "weights": step.state, "done": done, "losses": saved_losses}
    checkpoints = tf.train.CheckpointManager(
        tf.train.Checkpoint(optimizer=step.optimizer, **state), str(folder), max_to_keep=1
    )
    if checkpoints.restore_or_initialize():
        losses = saved_losses.numpy()
        log.info("Resuming from step %d of %d.", int(done), schedule.steps)

    saved_at = time.monotonic()
    for number, batch in itertools.islice(enumerate(schedule), int(done), None):
        losses[number] = step(dataset, batch, schedule.learning_rate(number))
        if number + 1 in averaged:
            for total, weight in zip(sums, weights, strict=True):
                total.assign_add(weight)
        log.debug("%s", batch.phase, extra={"progress": (number + 1, schedule.steps)})
        if number + 1 == schedule.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            done.assign(number + 1)
            saved_losses.assign(losses)
            _save(checkpoints)
            saved_at = time.monotonic()
    for total, weight in zip(sums, weights, strict=True):
        weight.assign(total / len(averaged))
    return _curves(losses, step.tasks, schedule)


def _save(checkpoints: tf.train.CheckpointManager) -> None:
    """TensorFlow syncs nothing, so after a power cut its record could name files that are empty."""
    folder = Path(checkpoints.directory)
    # This callback comes before the manager's own, which records the new files and deletes the old.
    checkpoints.save(options=tf.train.CheckpointOptions(experimental_write_callbacks=[lambda: flush(folder)]))
    flush(folder)


def _curves(losses: np.ndarray, tasks: list[str], schedule: Schedule) -> list[dict[str, Any]]:
    points, start = [], 0
    stride = math.ceil(schedule.steps / CURVE_POINTS)
    for phase in schedule.phases:
        for begin in range(start, start + phase.steps, stride):
            end = min(begin + stride, start + phase.steps)
            columns = zip(tasks, losses[begin:end].T, strict=True)
            means = {
                task: float(np.nanmean(values)) for task, values in columns if not np.isnan(values).all()
            }
            points.append(
                {
                    "step": end,
                    "phase": phase.name,
                    "learning_rate": schedule.learning_rate(end - 1),
                    "losses": means,
                }
            )
        start += phase.steps
    return points
