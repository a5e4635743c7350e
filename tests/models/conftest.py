import numpy as np
import pytest

from evenhand.models.classifier import Classifier
from evenhand.models.dataset import Dataset, Targets
from evenhand.models.transformer import Shape, Transformer

TASKS = {"toxicity": ["toxicity"], "religion": ["muslim", "jewish"]}


@pytest.fixture
def make_model():
    """A random BERT of one narrow layer, under two heads."""

    def make(pooling="mean", dropout=0.0):
        encoder, random = Transformer(Shape(40, 64, 1, 2, 16, 32), pooling, dropout), np.random.default_rng(0)
        for weight in encoder.trainable_weights:
            is_gain = weight.ndim == 1 and weight.name == "scale"
            weight.assign(random.normal(is_gain, 0.2, weight.shape))
        return Classifier(encoder, TASKS)

    return make


@pytest.fixture
def dataset():
    """24 rows. A comment is toxic if it starts with token 3; the last 8 have no identity labels."""
    random = np.random.default_rng(1)
    lengths = random.integers(1, 8, 24)
    bounds = np.append(0, lengths.cumsum())
    tokens = random.integers(4, 30, bounds[-1]).astype(np.int32)
    toxic = np.arange(24) % 2 == 0
    tokens[bounds[:-1][toxic]] = 3
    religion = random.choice([0, 0.3, 1], (24, 2)).astype(np.float32)
    religion[16:], religion[0, 1] = np.nan, np.nan
    targets = {
        "toxicity": Targets(toxic[:, None].astype(np.float32), np.linspace(0.5, 2, 24, dtype=np.float32)),
        "religion": Targets(religion, (np.arange(24) < 16).astype(np.float32)),
    }
    return Dataset(tokens, bounds, first=1, last=2, targets=targets)
