"""A judged run, as ROOT/runs/<id>/ holds it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from evenhand.corpus.staging import staged, write_whole
from evenhand.fairness.verdict import Verdict
from evenhand.releases import storage
from evenhand.releases.root import Root
from evenhand.spec.errors import InputError

LATEST = "latest"
RECORD = "run.json"
RESULTS = ("report.html", "metrics.json", "verdict.json")


class History(BaseModel):
    """What training has to tell the report."""

    curves: list[dict[str, Any]]
    notes: list[str]


class Record(BaseModel):
    """What a verdict was about."""

    format: Literal[1] = 1
    inputs: str
    """A digest of the recipe, the data and the code."""
    model: str
    """The digest of the model judged."""
    baseline: str | None
    """The digest of the model that was serving."""


@dataclass(frozen=True)
class Run:
    folder: Path

    @classmethod
    def named(cls, root: Root, name: str) -> Self:
        folder = root.runs / (Path(latest_id(root) if name == LATEST else name).name or LATEST)
        storage.pull(folder, lambda file: file.parent == folder)
        if not (folder / RECORD).is_file():
            known = ", ".join([LATEST, *(run.id for run in all_runs(root)[-5:])])
            raise InputError(f'{root.runs} has no run "{name}". Choose from {known}.')
        return cls(folder.resolve())

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @property
    def predictions(self) -> Path:
        return self.folder / "predictions.parquet"

    @property
    def validation(self) -> Path:
        """The validation split's scores, on which to choose between recipes."""
        return self.folder / "validation.parquet"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def record(self) -> Record:
        return Record.model_validate_json((self.folder / RECORD).read_bytes())

    @property
    def verdict(self) -> Verdict:
        return Verdict.model_validate_json((self.folder / "verdict.json").read_bytes())

    @property
    def metrics(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "metrics.json").read_bytes()))

    def mark_latest(self) -> None:
        latest = self.folder.with_name(LATEST)
        if storage.in_bucket(latest):  # It has no links.
            storage.push(self.folder)
            write_whole(latest / "id", self.id)
            for name in RESULTS:
                shutil.copy(self.folder / name, latest)
            storage.push(latest)
            return
        if latest.is_dir() and not latest.is_symlink():
            shutil.rmtree(latest)  # A copy of a root may have turned the link into a duplicate of its run.
        with staged(latest) as link:
            link.symlink_to(self.id, target_is_directory=True)


def latest_id(root: Root) -> str:
    latest = root.runs / LATEST
    storage.pull(latest / "id")
    return (latest / "id").read_text() if (latest / "id").exists() else latest.resolve().name


def all_runs(root: Root) -> list[Run]:
    """Oldest first. From a bucket only their records are downloaded, and `Run.named` brings the rest."""
    storage.pull(root.runs, lambda file: file.name == RECORD)
    return [Run(record.parent) for record in sorted(root.runs.glob(f"[0-9]*/{RECORD}"))]


def still_valid(root: Root, inputs: str, serving: str | None) -> Run | None:
    """The run that another with these inputs would only repeat: it judged, or became, what is serving."""
    records = ((run, run.record) for run in reversed(all_runs(root)))
    valid = (run for run, r in records if r.inputs == inputs and serving in (r.baseline, r.model))
    return next((Run.named(root, run.id) for run in valid), None)
