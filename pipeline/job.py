"""One run, checked before anything slow starts. On a cluster, its first step hands this to the others."""

import sys
import uuid
from collections import deque
from itertools import islice
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from evenhand.corpus.examples import open_examples
from evenhand.corpus.spans import open_parts, select
from evenhand.corpus.table import open_table, spooled
from evenhand.fairness.examples import read_examples
from evenhand.models.checkpoint import fetch
from evenhand.releases import storage
from evenhand.releases.digests import code_digest, content_digest, digest, model_digest
from evenhand.releases.ledger import Ledger
from evenhand.releases.lineage import Lineage
from evenhand.releases.root import Root
from evenhand.serving.locate import locate, read_manifest
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

BATCHES_AHEAD = 32


class Job(BaseModel, frozen=True):
    """With only its first three fields, it gives the graph's shape, and nothing has been opened."""

    recipe: Recipe
    data: Path
    root: Root
    hold: bool = False
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    cluster_run: str | None = None
    """Kubeflow's id for the run, under which its steps hold the root."""
    revisions: dict[str, str] = {}
    """Of each encoder: its commit on the hub, or a digest of its folder."""
    digests: dict[str, str] = {}
    """Of each file or model that the recipe names, by its path."""
    data_and_code: str = ""
    serving: str | None = None
    """The digest of the model that was serving when the run began."""
    reference: str = ""
    """The span that drift is measured from."""
    has_new_span: bool = False
    """Whether there is a span that the serving release has not read."""

    @classmethod
    def checked(cls, recipe: Recipe, data: Path, root: Path, hold: bool = False) -> Self:
        if str(data) == "-" or data.is_fifo():
            # Several stages read the data, and a pipe can be read once.
            with sys.stdin.buffer if str(data) == "-" else data.open("rb") as pipe:
                data = spooled(pipe)
        selection = select(data, storage.listing(data, follow=True), recipe.spans)
        if not storage.in_bucket(data):  # A run with nothing new should download nothing.
            open_examples(open_parts(data, selection.parts, recipe), recipe)
        recipe = _downloaded(recipe)
        digests = _named(recipe)
        contents = (f"{part.relative_to(data)} {storage.fingerprint(part)}" for part in selection.parts)
        ledger = Ledger(Root(root.absolute()))
        served = Lineage.of(ledger.root, ledger.serving_model).span if selection.spans else ""
        return cls(
            recipe=recipe,
            data=data.absolute(),
            root=ledger.root,
            hold=hold,
            revisions={each.encoder: _revision(each) for each in _trained(recipe)},
            digests=digests,
            data_and_code=digest(*contents, code_digest()),
            serving=ledger.serving_model,
            reference=selection.reference(served),
            has_new_span=selection.newest != served,
        )

    def read_ahead(self) -> None:
        """Finds a fault in the first rows without the wait for TFX. ExampleGen finds any later one."""
        if not storage.in_bucket(self.data):
            parts = select(self.data, storage.listing(self.data, follow=True), self.recipe.spans).parts
            batches = open_examples(open_parts(self.data, parts, self.recipe), self.recipe).batches()
            deque(islice(batches, BATCHES_AHEAD), maxlen=0)

    @property
    def inputs(self) -> str:
        """A digest of everything that the verdict depends on, except the serving release."""
        told = self.recipe.model_dump_json(exclude={"keep": True, "compute": True, "spans": {"drift"}})
        return digest(told, self.data_and_code, *self.revisions.values(), *self.digests.values())

    @property
    def warm(self) -> bool:
        """Whether training starts from the serving release."""
        return any(each.train.warm_start for each in _trained(self.recipe))


def _trained(recipe: Recipe) -> list[Recipe]:
    teachers = recipe.distil.teachers if recipe.distil else []
    return [recipe, *(recipe.for_teacher(teacher) for teacher in teachers if teacher.encoder)]


def _downloaded(recipe: Recipe) -> Recipe:
    """The recipe, naming copies of the gs:// files and folders that it named."""

    def copied(value: object) -> object:
        if isinstance(value, dict):
            return {key: copied(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(copied, value))
        if isinstance(value, str) and value.startswith(storage.SCHEME):
            storage.pull(path := storage.local(value))
            return str(path)
        return value

    return Recipe.model_validate(copied(recipe.model_dump(mode="json")))


def _named(recipe: Recipe) -> dict[str, str]:
    """Checks each model and file that the recipe names, and gives its digest."""
    teaching = {teacher.model for teacher in recipe.distil.teachers} if recipe.distil else set()
    models = {path: _model(path, recipe.main if path in teaching else None) for path in recipe.named_models}
    if recipe.gate.examples:
        read_examples(recipe.gate.examples)
    if unlabelled := recipe.unlabelled:
        open_table(unlabelled.path, [unlabelled.text or recipe.data.text])
    return models | {path: content_digest(Path(path)) for path in recipe.named_files}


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
