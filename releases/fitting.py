"""From transformed rows to a trained classifier."""

import logging
from dataclasses import replace
from pathlib import Path

from evenhand.models.checkpoint import Checkpoint
from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Dataset
from evenhand.models.pretrained import load_encoder
from evenhand.models.schedule import Schedule
from evenhand.models.step import Step
from evenhand.models.training import train
from evenhand.releases.adapting import restore
from evenhand.releases.runs import History
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")


def fit(
    recipe: Recipe, checkpoint: Checkpoint, adapted: Path | None, dataset: Dataset, work: Path
) -> tuple[Classifier, History]:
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
    encoder = load_encoder(checkpoint, recipe.pooling, recipe.train.dropout, recipe.seed)
    if adapted:
        notes += restore(encoder, adapted)
    tasks = {name: recipe.tasks[name] for name in learnable}
    softmax = {name: task.toxic_places for name, task in tasks.items() if task.classes}
    model = Classifier(encoder, {name: t.outputs(name) for name, t in tasks.items()}, recipe.seed, softmax)
    identity_tasks = [name for name, task in recipe.tasks.items() if task.identity]
    schedule = Schedule(dataset, identity_tasks, recipe.train, recipe.seed)
    step = Step(model, {name: task.weight for name, task in recipe.tasks.items()}, recipe.train)
    return model, History(curves=train(step, dataset, schedule, work), notes=notes)
