from dataclasses import dataclass

import numpy as np
import pytest

from evenhand.fairness import Contender, Rows


@dataclass
class World:
    """Generated rows, and models whose errors on them are mostly shared, as those of retrains are."""

    size: int = 3000

    def __post_init__(self):
        random = np.random.default_rng(0)
        self.toxic = random.random(self.size) < 0.25
        self.mentions = {name: random.random(self.size) < 0.2 for name in ("muslim", "black")}
        self.difficulty = random.normal(size=self.size)
        self.rows = Rows(self.toxic, self.mentions)

    def model(self, name="new", skill=1.6, seed=1, punish=0.0, shift=0.0, **more):
        logits = skill * self.toxic + self.difficulty - 1.5 + shift
        logits += 0.2 * np.random.default_rng(seed).normal(size=self.size)
        logits += punish * (self.mentions["muslim"] & ~self.toxic)
        return Contender(name, 1 / (1 + np.exp(-logits)), **more)


@pytest.fixture
def world():
    return World()
