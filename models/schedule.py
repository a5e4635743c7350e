"""Which rows and tasks each step trains. It follows from the seed alone, so a run can resume anywhere."""

import itertools
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.models.dataset import Dataset, Indices
from evenhand.spec.training import Training

# Rows are sorted by length within pools of this many batches: little padding, and still shuffled.
POOL_BATCHES = 50
AVERAGED_SNAPSHOTS = 16


@dataclass(frozen=True)
class Batch:
    phase: str
    rows: Indices
    tasks: tuple[str, ...]


@dataclass(frozen=True)
class Phase:
    name: str
    sources: dict[tuple[str, ...], Indices]
    """The rows that each set of tasks draws its batches from."""
    steps: int


class Schedule:
    """The anti-curriculum: identity tasks alone, then all. The dataset's first task is the main one."""

    def __init__(
        self, dataset: Dataset, identity_tasks: Collection[str], settings: Training, seed: int
    ) -> None:
        self._settings, self._seed = settings, seed
        self._lengths = dataset.lengths(settings.max_length)
        identity = self._sources(dataset, [task for task in dataset.targets if task in identity_tasks])
        everything = self._sources(dataset, list(dataset.targets))
        first, second = (
            self._steps(identity, settings.identity_epochs),
            self._steps(everything, settings.epochs),
        )
        if settings.max_steps is not None and first + second > settings.max_steps:
            first = settings.max_steps * first // (first + second)
            second = settings.max_steps - first
        self.phases = [Phase("identity", identity, first), Phase("joint", everything, second)]
        self.steps = first + second

    def __iter__(self) -> Iterator[Batch]:
        for number, phase in enumerate(self.phases):
            random = np.random.default_rng([self._seed, number])
            epochs = (self._epoch(current, rng) for current, rng in itertools.repeat((phase, random)))
            yield from itertools.islice(itertools.chain.from_iterable(epochs), phase.steps)

    def averaged_steps(self) -> range:
        """The steps after which the weights count towards their mean. The last is always one."""
        span = int(self._settings.averaging * self.phases[-1].steps)
        return range(self.steps, self.steps - max(span, 1), -max(span // AVERAGED_SNAPSHOTS, 1))

    def learning_rate(self, step: int) -> float:
        """Up in a line to the peak, then down in a line, and zero at no step."""
        warmup = int(self._settings.warmup * self.steps)
        share = (step + 1) / (warmup + 1) if step < warmup else (self.steps - step) / (self.steps - warmup)
        return self._settings.learning_rate * share

    def _sources(self, dataset: Dataset, tasks: list[str]) -> dict[tuple[str, ...], Indices]:
        groups = [tuple(tasks)] if self._settings.sampler == "joint" else [(task,) for task in tasks]
        return {
            group: np.flatnonzero(np.any([dataset.targets[task].weights > 0 for task in group], axis=0))
            for group in groups
            if group
        }

    def _steps(self, sources: dict[tuple[str, ...], Indices], epochs: float) -> int:
        return math.ceil(
            epochs * sum(math.ceil(len(rows) / self._settings.batch_size) for rows in sources.values())
        )

    def _epoch(self, phase: Phase, random: np.random.Generator) -> list[Batch]:
        size = self._settings.batch_size
        batches = []
        for tasks, rows in phase.sources.items():
            shuffled = random.permutation(rows)
            for pool in np.split(shuffled, range(size * POOL_BATCHES, len(rows), size * POOL_BATCHES)):
                by_length = pool[np.argsort(self._lengths[pool], kind="stable")]
                batches += [
                    Batch(phase.name, part, tasks)
                    for part in np.split(by_length, range(size, len(pool), size))
                ]
        batches = [batches[i] for i in random.permutation(len(batches))]
        # The first source leads, so that the main task is trained however few the steps.
        lead = next(i for i, batch in enumerate(batches) if batch.tasks == next(iter(phase.sources)))
        return batches[lead:] + batches[:lead]
