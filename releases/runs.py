"""A judged run, as ROOT/runs/<id>/ holds it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from evenhand.fairness.verdict import Verdict
from evenhand.releases.files import staged
from evenhand.releases.root import Root
from evenhand.spec.errors import InputError

LATEST = "latest"
RECORD = "run.json"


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
        folder = root.runs / Path(name).name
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
        if latest.is_dir() and not latest.is_symlink():
            shutil.rmtree(latest)  # A copy of a root may have turned the link into a duplicate of its run.
        with staged(latest) as link:
            link.symlink_to(self.id, target_is_directory=True)


def all_runs(root: Root) -> list[Run]:
    """Oldest first."""
    return [Run(record.parent) for record in sorted(root.runs.glob(f"[0-9]*/{RECORD}"))]


def still_valid(root: Root, inputs: str, serving: str | None) -> Run | None:
    """The run that another with these inputs would only repeat: it judged, or became, what is serving."""
    records = ((run, run.record) for run in reversed(all_runs(root)))
    return next((run for run, r in records if r.inputs == inputs and serving in (r.baseline, r.model)), None)
