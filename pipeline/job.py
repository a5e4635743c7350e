"""One call of `run`, checked before anything slow starts."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evenhand.corpus.examples import open_examples
from evenhand.corpus.table import open_table, spooled
from evenhand.fairness.examples import read_examples
from evenhand.models.checkpoint import fetch
from evenhand.releases.files import code_digest, content_digest, digest, model_digest
from evenhand.releases.root import Root
from evenhand.serving.locate import locate, read_manifest
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    data: Path
    root: Root
    hold: bool
    revisions: dict[str, str]
    """Of each encoder: its commit on the hub, or a digest of its folder."""
    digests: dict[str, str]
    """Of each file or model that the recipe names, by its path."""
    data_and_code: str

    @classmethod
    def checked(cls, recipe: Recipe, data: Path, root: Path, hold: bool = False) -> Self:
        if str(data) == "-" or data.is_fifo():
            # Several stages read the data, and a pipe can be read once.
            with sys.stdin.buffer if str(data) == "-" else data.open("rb") as pipe:
                data = spooled(pipe)
        open_examples(data, recipe)
        teachers = recipe.distil.teachers if recipe.distil else []
        trained = [recipe, *(recipe.for_teacher(teacher) for teacher in teachers if teacher.encoder)]
        digests = {teacher.model: _model(teacher.model, recipe.main) for teacher in teachers if teacher.model}
        if (incumbent := recipe.gate.incumbent) and incumbent.model:
            digests[incumbent.model] = _model(incumbent.model)
        if examples := recipe.gate.examples:
            read_examples(examples)
            digests[examples] = content_digest(Path(examples))
        if unlabelled := recipe.unlabelled:
            digests[unlabelled.path] = _table(unlabelled.path, unlabelled.text or recipe.data.text)
        revisions = {each.encoder: _revision(each) for each in trained}
        data_and_code = digest(content_digest(data), code_digest())
        return cls(recipe, data.absolute(), Root(root.absolute()), hold, revisions, digests, data_and_code)

    @property
    def inputs(self) -> str:
        """A digest of everything that the verdict depends on, except the serving release."""
        named = [*self.revisions.values(), *self.digests.values()]
        return digest(self.recipe.model_dump_json(), self.data_and_code, *named)


def _table(path: str, *columns: str) -> str:
    open_table(path, columns)
    return content_digest(Path(path))


def _model(path: str, output: str | None = None) -> str:
    release = locate(path).path
    outputs = read_manifest(release).outputs
    if output and output not in outputs:
        raise InputError(
            f'The teacher {path} has no "{output}" output. Name the main task after one of {outputs}.'
        )
    return model_digest(release)


def _revision(recipe: Recipe) -> str:
    checkpoint = fetch(recipe.encoder)
    checkpoint.check_length("window", recipe.window)
    checkpoint.check_length("train.max_length", recipe.train.max_length)
    if recipe.adapt:
        checkpoint.check_length("adapt.max_length", recipe.adapt.max_length)
    return checkpoint.revision or content_digest(checkpoint.folder)
