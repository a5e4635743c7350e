"""The folder that holds a model's releases, its runs and their working files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from evenhand.spec.errors import InputError


@dataclass(frozen=True)
class Root:
    path: Path

    @classmethod
    def existing(cls, path: Path) -> Self:
        root = cls(path.absolute())
        if not (root.serving.is_dir() or root.runs.is_dir()):
            raise InputError(
                f"{path} has no runs or releases. Give the folder that `evenhand run --root` wrote."
            )
        return root

    @property
    def serving(self) -> Path:
        return self.path / "serving"

    @property
    def runs(self) -> Path:
        return self.path / "runs"

    @property
    def ledger(self) -> Path:
        return self.path / "ledger.jsonl"

    @property
    def work(self) -> Path:
        """Checkpoints, by a digest of the data, settings and code: TFX gives each attempt a new folder."""
        return self.path / "work"

    @property
    def pipeline(self) -> Path:
        """TFX's artefacts and metadata."""
        return self.path / "pipeline"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def release(self, version: int) -> Path:
        return self.serving / str(version)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Held for a whole run. The system frees it when the process dies."""
        lock = FileLock(self.path / ".running.lock")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{self.path} is busy with another run. Wait for it, or use another root."
            ) from None
        except OSError as error:
            raise InputError(
                f"{self.path} cannot be written: {error.strerror}. Give --root a folder."
            ) from None
        try:
            _sweep(self.runs)
            yield
        finally:
            lock.release()

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Held only while `serving` changes, so that a rollback need not wait for a run."""
        with FileLock(self.path / ".publishing.lock"):
            _sweep(self.serving)
            yield


def _sweep(folder: Path) -> None:
    """Removes what a killed process left half-written."""
    for leftover in folder.glob(".staging-*"):
        shutil.rmtree(leftover, ignore_errors=True)
