"""Our training step beside tuned PyTorch's, on the same batches."""

import json
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peers.timing import answer, passes
from speed_setup import call, civil, table

from evenhand.fairness.evidence import Rows
from evenhand.fairness.metrics import point_metrics
from evenhand.models.checkpoint import fetch
from evenhand.spec.training import Training

TASK = "toxicity"
IDENTITIES = ["muslim", "other_religions", "black", "white", "LGBTQ"]


class Encoder(NamedTuple):
    checkpoint: str
    learning_rate: float
    epochs: float
    timed_batches: int


ENCODERS = {
    "tiny": Encoder("google/bert_uncased_L-2_H-128_A-2", 3e-4, 3, 24),
    "minilm": Encoder("sentence-transformers/all-MiniLM-L6-v2", 1e-4, 1, 5),
}


def ours(checkpoint: str, settings: dict, plan: str, repeats: int, seed: int, data: str, batches: int | None):
    """Trains on some batches of the schedule, or on all and then validates. PyTorch gets them in `plan`."""
    import tensorflow as tf

    from evenhand.models.classifier import Classifier
    from evenhand.models.dataset import Dataset, Targets
    from evenhand.models.pretrained import load_encoder
    from evenhand.models.schedule import Schedule
    from evenhand.models.step import Step
    from evenhand.models.tokenizer import load_tokenizer
    from evenhand.models.training import fastest_precision

    source, settings = fetch(checkpoint), Training(**settings)
    tokenizer, size, limit = (
        load_tokenizer(source),
        settings.batch_size,
        settings.max_length,
    )

    def read(split: str) -> Dataset:
        rows = civil(data, split)
        tokens, labels = (
            tokenizer(tf.constant(list(rows["comment_text"]))),
            rows[["target"]].to_numpy(np.float32),
        )
        targets = {TASK: Targets(labels, np.ones(len(rows), np.float32))}
        return Dataset(
            tokens.flat_values.numpy(), tokens.row_splits.numpy(), tokenizer.first, tokenizer.last, targets
        )

    def unpadded(inputs: dict) -> list[list[int]]:
        return [
            row[:length].tolist() for row, length in zip(inputs["token_ids"], inputs["lengths"], strict=True)
        ]

    dataset = read("train")
    schedule, lengths = Schedule(dataset, (), settings, seed), dataset.lengths(limit)
    steps = [(dataset, batch, schedule.learning_rate(number)) for number, batch in enumerate(schedule)]
    validation, order = [], np.arange(0)
    if batches:
        # A mid-band batch each, since so few drawn at random would be longer or shorter than an epoch's.
        steps.sort(key=lambda step: lengths[step[1].rows].mean())
        steps = [steps[int((band + 0.5) * len(steps) / batches)] for band in range(batches)]
    else:
        held_out = read("validation")
        order = np.argsort(held_out.lengths(limit))
        validation = [held_out.inputs(rows, limit) for rows in np.split(order, range(size, len(order), size))]
    shared = {
        "precision": fastest_precision(),
        "train": unpadded(dataset.inputs(np.arange(len(lengths)), limit)),
        "labels": dataset.targets[TASK].labels[:, 0].tolist(),
        "steps": [(batch.rows.tolist(), rate) for _, batch, rate in steps],
        "validation": [unpadded(inputs) for inputs in validation],
    }
    Path(plan).write_text(json.dumps(shared))

    model = Classifier(load_encoder(source, "mean", settings.dropout, seed), {TASK: [TASK]}, seed)
    began = time.perf_counter()
    step = Step(model, {TASK: 1.0}, settings)
    tracing = time.perf_counter() - began
    first, *later = passes(step, steps, repeats)
    with model.encoder.computing(fastest_precision()):
        logits = [float(value) for inputs in validation for value in model(inputs)[TASK].numpy()[:, 0]]
    return {
        "seconds": [tracing + first, *later],
        "logits": logits,
        "order": order.tolist(),
        "examples": sum(len(rows) for rows, _ in shared["steps"]),
    }


def both(data: Path, encoder: Encoder, epochs: float, batches: int | None, seed: int) -> dict:
    settings = Training(
        epochs=epochs,
        learning_rate=encoder.learning_rate,
        batch_size=32,
        max_length=256,
        dropout=0.1,
        warmup=0.1,
        weight_decay=0.01,
        epsilon=1e-6,
    )
    with tempfile.TemporaryDirectory() as folder:
        job = {
            "checkpoint": fetch(encoder.checkpoint).folder,
            "settings": settings.model_dump(),
            "plan": Path(folder, "plan.json"),
            "repeats": 2 if batches else 1,
            "seed": seed,
        }
        own = call("speed_training.ours", data=data, batches=batches, **job)
        sides = {"PyTorch": call("peers.training.train", **job), "Evenhand": own}
    examples, order = own.pop("examples"), own.pop("order")
    for side in sides.values():
        side["rate"], logits = examples / side["seconds"][-1], side.pop("logits")
        if logits:
            rows = civil(data, "validation").iloc[order]
            labelled = Rows(rows["target"].to_numpy(), {name: rows[name].to_numpy() for name in IDENTITIES})
            side["final_score"] = point_metrics(labelled, 1 / (1 + np.exp(-np.array(logits))))["final_score"]
    return sides


def measure(data: Path, seed: int) -> dict:
    return {
        encoder.checkpoint: both(data, encoder, 1, encoder.timed_batches, seed)
        for encoder in ENCODERS.values()
    }


def report(results: dict) -> None:
    rows = [
        [
            checkpoint,
            way + (f", {side['attention']} attention" if "attention" in side else ""),
            f"{side['rate']:,.1f}",
            f"{side['rate'] / sides['PyTorch']['rate']:.2f}x",
            f"{side['seconds'][0] - side['seconds'][1]:.1f}",
        ]
        for checkpoint, sides in results.items()
        for way, side in sides.items()
    ]
    table(
        "Training",
        ["encoder", "way", "examples/s", "ratio", "one-off seconds"],
        rows,
        "The rate is of a second pass over the same batches, which span an epoch's lengths. The one-off "
        "seconds are what the first pass took more, for tracing and compiling. A whole run meets more "
        "shapes: `--converge` counts them all.",
    )


def converge(data: Path, name: str, epochs: float | None, seed: int) -> dict:
    encoder = ENCODERS[name]
    epochs = epochs or encoder.epochs
    sides = both(data, encoder, epochs, None, seed)
    peer = sides["PyTorch"]
    rows = [
        [
            way,
            f"{side['seconds'][0]:,.0f}",
            f"{side['rate']:,.1f}",
            f"{side['rate'] / peer['rate']:.2f}x",
            f"{side['final_score']:.4f}",
            f"{side['final_score'] - peer['final_score']:+.4f}",
        ]
        for way, side in sides.items()
    ]
    table(
        f"Training {encoder.checkpoint} in full (epochs: {epochs:g})",
        ["way", "seconds", "examples/s", "ratio", "validation final_score", "difference"],
        rows,
        "The seconds cover every step, with tracing and compiling, but not loading or tokenising.",
        f"One seed ({seed}). Both sides score validation comments truncated at 256 tokens.",
    )
    return sides


if __name__ == "__main__":
    answer(ours)
