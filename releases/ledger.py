"""Where each numbered release came from."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from evenhand.corpus.staging import staged, write_whole
from evenhand.releases import storage
from evenhand.releases.digests import model_digest
from evenhand.releases.root import Root
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import MODEL_CARD


class Entry(BaseModel):
    """A line of ledger.jsonl."""

    format: Literal[1] = 1
    version: int
    time: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    action: Literal["push", "promote", "rollback", "copied in"]
    model: str
    """The model's digest, which a rollback keeps."""
    run: str | None = None
    score: float | None = None
    """The final score, or the AUC without identities, that the gate saw."""
    restores: int | None = None
    """The version that a rollback republished."""
    waivers: dict[str, str] = {}


class Ledger:
    """A snapshot of the releases. Folders in `serving` decide what exists, and the ledger explains them."""

    def __init__(self, root: Root) -> None:
        self.root = root
        numbers = root.versions()
        storage.pull(root.ledger)
        try:
            lines = root.ledger.read_bytes().splitlines() if root.ledger.exists() else []
            self._recorded = {entry.version: entry for entry in map(Entry.model_validate_json, lines)}
        except ValidationError as error:
            raise InputError(
                f"{root.ledger} is damaged or from a newer Evenhand. Restore it, or upgrade."
            ) from error
        self.releases = [self._recorded.get(number) or self._copied_in(number) for number in numbers]

    def _copied_in(self, version: int) -> Entry:
        folder = self.root.release(version)
        time = datetime.fromtimestamp(int(folder.stat().st_mtime), UTC)
        return Entry(version=version, time=time, action="copied in", model=model_digest(folder))

    @property
    def serving(self) -> Entry | None:
        return self.releases[-1] if self.releases else None

    @property
    def serving_model(self) -> str | None:
        return self.serving.model if self.serving else None

    @property
    def held(self) -> bool:
        """After a rollback, only a person may release."""
        return self.serving is not None and self.serving.action == "rollback"

    def rolled_back(self) -> set[str]:
        """The models that a rollback took out of service, and that no one has put back."""
        models: set[str] = set()
        for before, entry in zip(self.releases, self.releases[1:], strict=False):
            if entry.action == "rollback":
                models.add(before.model)
            models.discard(entry.model)
        return models

    def in_good_standing(self) -> list[Entry]:
        rolled_back = self.rolled_back()
        return [entry for entry in self.releases if entry.model not in rolled_back]

    def best(self) -> Entry | None:
        scored = [entry for entry in self.in_good_standing() if entry.score is not None]
        return max(reversed(scored), key=lambda entry: entry.score or 0, default=None)

    @property
    def next_version(self) -> int:
        return max([0, *self._recorded, *(entry.version for entry in self.releases)]) + 1

    def publish(self, model: Path, entry: Entry) -> Entry:
        """Copies a model into service. Call it under `root.publishing()`."""
        storage.pull(model)
        folder = self.root.serving / str(entry.version)
        storage.remove(folder)  # The number is new, but an upload that failed may have left its copy.
        with staged(folder) as staging:
            shutil.copytree(model, staging)
            if model_digest(staging) != entry.model:
                raise InputError(
                    f"{model} has changed since it was judged, so it was not released. Choose another."
                )
            for check, reason in entry.waivers.items():
                with (staging / MODEL_CARD).open("a", encoding="utf-8") as card:
                    card.write(f"\nReleased with the failed check `{check}` waived: {reason}\n")
            # Before the rename: an entry without its folder is ignored, and only uses up its number.
            entries = [*self._recorded.values(), entry]
            write_whole(self.root.ledger, "".join(f"{each.model_dump_json()}\n" for each in entries))
            storage.push(self.root.ledger)
        try:
            storage.push(folder)
        finally:
            Ledger(self.root).remove_unfinished()
        return entry

    def remove_unfinished(self) -> None:
        """TF Serving would try to load an upload that was cut short. Call it under `root.publishing()`."""
        if storage.in_bucket(self.root.path):
            for version in self._recorded.keys() - {entry.version for entry in self.releases}:
                storage.remove(self.root.serving / str(version))
