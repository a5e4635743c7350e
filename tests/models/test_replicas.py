import json
import subprocess
import sys

import numpy as np

# Logical devices can be made only before TensorFlow starts, so this needs a process of its own.
SCRIPT = """
import json, sys, tempfile
from dataclasses import replace
from pathlib import Path
import numpy as np, tensorflow as tf

cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)

from evenhand.models.checkpoint import fetch
from evenhand.models.dataset import Dataset, Targets
from evenhand.releases import fitting
from evenhand.spec.recipe import Recipe
import evenhand.models.step

evenhand.models.step.fastest_precision = lambda: "float32"
random = np.random.default_rng(0)
bounds = np.append(0, random.integers(1, 9, 21).cumsum())
tokens = random.integers(1000, 1030, bounds[-1]).astype(np.int32)
labels = random.choice([0, 0.3, 1, np.nan], (21, 3)).astype(np.float32)
weights = random.uniform(0.5, 2, 21).astype(np.float32)
targets = {"toxicity": Targets(labels[:, :1], weights), "kinds": Targets(labels[:, 1:], weights)}
dataset = Dataset(tokens, bounds, 101, 102, targets)
dataset = replace(dataset, twins=replace(dataset, tokens=tokens + 1))
recipe = Recipe.model_validate({
    "tasks": {"toxicity": {"columns": ["a"]}, "kinds": {"columns": ["b", "c"]}},
    "train": {"epochs": 2, "batch_size": 7, "dropout": 0, "learning_rate": 1e-3, "pairing": 0.3},
})
found = {}
for chosen in tf.distribute.get_strategy(), fitting.strategy():
    fitting.strategy = lambda: chosen
    with tempfile.TemporaryDirectory() as work:
        model, history = fitting.fit(recipe, fitting.Start(fetch(sys.argv[1])), dataset, Path(work))
    assert not any(isinstance(w.value, tf.distribute.DistributedValues) for w in model.weights)
    logits = model(dataset.inputs(np.arange(21), 16))["toxicity"].numpy()[:, 0].tolist()
    found[chosen.num_replicas_in_sync] = [[list(p["losses"].values()) for p in history.curves], logits]
print(json.dumps(found))
"""


def test_two_logical_devices_train_as_one_does(tiny_bert):
    done = subprocess.run([sys.executable, "-c", SCRIPT, tiny_bert.name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout.splitlines()[-1])
    (losses, logits), (shared_losses, shared_logits) = found["1"], found["2"]
    assert len(losses) == 6
    np.testing.assert_allclose(shared_losses, losses, atol=1e-4)
    np.testing.assert_allclose(shared_logits, logits, atol=1e-3)
