"""Starts training from a release's weights."""

from pathlib import Path

import tensorflow as tf
import yaml

from evenhand.models.classifier import Classifier
from evenhand.serving.locate import read_manifest
from evenhand.spec.manifest import EXTRAS, RECIPE
from evenhand.spec.recipe import Recipe


def warm_start(model: Classifier, encoder: str, vocabulary: list[str], release: Path) -> str:
    """Copies what fits, and returns what to tell the report. Another encoder's release changes nothing."""
    manifest, name = read_manifest(release), f"version {release.name}"
    reader = tf.train.load_checkpoint(str(release / "variables" / "variables"))
    keys = {id(weight): f"weights/{i}/.ATTRIBUTES/VARIABLE_VALUE" for i, weight in enumerate(model.weights)}
    shapes = reader.get_variable_to_shape_map()
    table, stored = model.encoder.tokens, sum(key.startswith("weights/") for key in shapes)
    others = [weight for weight in model.weights if weight is not table]
    body = [weight for weight in model.encoder.weights if weight is not table]
    if manifest.encoder != encoder or any(shapes.get(keys[id(w)]) != list(w.shape) for w in body):
        return f"Training did not start from {name}, whose encoder or pooling is another."

    # A vocabulary of morphemes is counted afresh from each run's text, so its rows are found by token.
    known = (release / EXTRAS / "vocab.txt").read_bytes().decode().split("\n")[:-1]
    places = {token: place for place, token in enumerate(known)}
    rows, before = table.numpy(), reader.get_tensor(keys[id(table)])
    shared = [row for row, token in enumerate(vocabulary) if token in places]
    rows[shared] = before[[places[vocabulary[row]] for row in shared]]
    table.assign(rows)

    recipe = release / RECIPE  # An imported release has none.
    tasks = Recipe.model_validate(yaml.safe_load(recipe.read_bytes())).tasks if recipe.exists() else {}
    same_tasks = (
        all(task in tasks and tasks[task].outputs(task) == names for task, names in model.tasks.items())
        and set(model.output_columns) <= {*manifest.outputs, *manifest.identity_outputs}
        and stored == len(keys)
    )
    for weight in others if same_tasks else body:
        weight.assign(reader.get_tensor(keys[id(weight)]))
    return f"Training started from {name}" + ("." if same_tasks else ", with fresh heads for the new tasks.")
