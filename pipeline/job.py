"""One call of `run`, checked before anything slow starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evenhand.corpus.examples import open_examples
from evenhand.corpus.table import open_table
from evenhand.models.checkpoint import fetch
from evenhand.releases.files import code_digest, content_digest, digest, model_digest
from evenhand.releases.root import Root
from evenhand.serving.locate import locate
from evenhand.spec.recipe import Recipe


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    data: Path
    root: Root
    hold: bool
    revision: str
    """Of the encoder: its commit on the hub, or a digest of its folder."""
    data_and_code: str
    inputs: str
    """A digest of everything that the verdict depends on, except the serving release."""

    @classmethod
    def checked(cls, recipe: Recipe, data: Path, root: Path, hold: bool = False) -> Self:
        open_examples(data, recipe)
        gate, gate_files = recipe.gate, []
        if gate.examples:
            open_table(gate.examples, ["text", "flag"])
            gate_files.append(content_digest(Path(gate.examples)))
        if gate.incumbent and gate.incumbent.model:
            gate_files.append(model_digest(locate(gate.incumbent.model).path))
        checkpoint = fetch(recipe.encoder)
        checkpoint.check_length("window", recipe.window)
        checkpoint.check_length("train.max_length", recipe.train.max_length)
        revision = checkpoint.revision or content_digest(checkpoint.folder)
        data_and_code = digest(content_digest(data), code_digest())
        inputs = digest(recipe.model_dump_json(), data_and_code, revision, *gate_files)
        return cls(recipe, data.absolute(), Root(root.absolute()), hold, revision, data_and_code, inputs)
