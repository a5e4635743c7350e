"""From transformed rows to a trained classifier."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.models.checkpoint import Checkpoint
from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Dataset
from evenhand.models.pretrained import load_encoder
from evenhand.models.replicas import strategy
from evenhand.models.schedule import Schedule
from evenhand.models.step import Step
from evenhand.models.tokenizer import load_tokenizer
from evenhand.models.training import train
from evenhand.releases.adapting import restore
from evenhand.releases.runs import History
from evenhand.releases.warm_start import warm_start
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")


@dataclass(frozen=True)
class Start:
    """The weights from which training starts. Each that is given replaces the one before."""

    checkpoint: Checkpoint
    adapted: Path | None = None
    release: Path | None = None


def fit(recipe: Recipe, start: Start, dataset: Dataset, work: Path) -> tuple[Classifier, History]:
    """Trains the recipe's tasks, except those with nothing to learn from."""
    learnable = {
        task: targets
        for task, targets in dataset.targets.items()
        if task == recipe.main or targets.has_both_classes()
    }
    notes = [
        f'The task "{task}" is left out: its training rows hold only one class.'
        for task in dataset.targets
        if task not in learnable
    ]
    for note in notes:
        log.warning(note)
    dataset = replace(dataset, targets=learnable)
    identity_tasks = [name for name, task in recipe.tasks.items() if task.identity]
    schedule = Schedule(dataset, identity_tasks, recipe.train, recipe.seed)
    with strategy().scope():
        model = _classifier(recipe, start.checkpoint, learnable)
        if start.adapted:
            notes += restore(model.encoder, start.adapted)
        if start.release:
            vocabulary = load_tokenizer(start.checkpoint).vocabulary
            notes.append(warm_start(model, recipe.encoder, vocabulary, start.release))
            log.info(notes[-1])
        step = Step(model, {name: task.weight for name, task in recipe.tasks.items()}, recipe.train)
    history = History(curves=train(step, dataset, schedule, work), notes=notes)
    if strategy().num_replicas_in_sync > 1:
        # An export must not depend on the devices that trained it.
        weights, model = model.get_weights(), _classifier(recipe, start.checkpoint, learnable)
        model.set_weights(weights)
    return model, history


def _classifier(recipe: Recipe, checkpoint: Checkpoint, names: Iterable[str]) -> Classifier:
    encoder = load_encoder(checkpoint, recipe.pooling, recipe.train.dropout, recipe.seed)
    tasks = {name: recipe.tasks[name] for name in names}
    softmax = {name: task.toxic_places for name, task in tasks.items() if task.classes}
    return Classifier(encoder, {name: t.outputs(name) for name, t in tasks.items()}, recipe.seed, softmax)
