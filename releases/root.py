"""The folder that holds a model's releases, its runs and their working files."""

import re
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from evenhand.releases import storage
from evenhand.releases.leases import HOLD_SECONDS, Lease, repeating
from evenhand.serving.locate import versions
from evenhand.spec.errors import InputError

UPLOAD_SECONDS = 60
SPOOL = "tokens"
# Marks checkpoints that can go once the model made from them is sealed.
FINISHED = "finished"
UNFINISHED = re.compile(rf"{SPOOL}$|\.staging-|_temp|\.tmp")


@dataclass(frozen=True)
class Root:
    path: Path

    @classmethod
    def existing(cls, place: str | Path) -> Self:
        root = cls(storage.local(place).absolute())
        if not any(folder.is_dir() or storage.listing(folder) for folder in (root.serving, root.runs)):
            raise InputError(
                f"{place} has no runs or releases. Give the folder that `evenhand run --root` wrote."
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
    def trained(self) -> Path:
        """What each model has been trained on."""
        return self.path / "trained"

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
        """From a bucket, it is downloaded."""
        folder = self.serving / str(version)
        storage.pull(folder)
        return folder

    def versions(self) -> list[int]:
        """In a bucket, a release exists once its saved_model.pb does."""
        if not storage.in_bucket(self.path):
            return versions(self.serving)
        whole = {file.parent for file in storage.listing(self.serving) if file.name == "saved_model.pb"}
        names = (folder.name for folder in whole if folder.parent == self.serving)
        return sorted(int(name) for name in names if name.isascii() and name.isdigit())

    @contextmanager
    def running(self, cluster_run: str | None = None) -> Iterator[Callable[[], None]]:
        """Held for a whole run.

        On one machine, the system frees the lock when the process dies. A run on a cluster is many processes,
        and a bucket has no locks, so those take a lease too. What this yields keeps that for the next step.
        """
        lock = FileLock(self.path / ".running.lock")
        lease = Lease(self.path / ".running.lease", cluster_run or socket.gethostname())
        leased = bool(cluster_run) or storage.in_bucket(self.path)
        try:
            storage.private(self.path)
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{self.path} is busy with another run. Wait for it, or use another root."
            ) from None
        except OSError as error:
            raise InputError(
                f"{self.path} cannot be written: {error.strerror}. Give --root a folder."
            ) from error
        try:
            if other := lease.hold(HOLD_SECONDS * leased):
                raise InputError(
                    f"{self.path} is busy with another run ({other}). Wait for it, or, if it was stopped, "
                    f"delete {lease.file}."
                )
            with lease.renewed() if leased else nullcontext(lambda: None) as keep_for_next_step:
                for folder in (self.runs, self.trained):
                    _sweep(folder)
                yield keep_for_next_step
        finally:
            lock.release()

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Held only while `serving` changes, so that a rollback need not wait for a run."""
        lease = Lease(self.path / ".publishing.lease", socket.gethostname())
        leased = storage.in_bucket(self.path)
        storage.private(self.path)
        with FileLock(self.path / ".publishing.lock"):
            while leased and lease.hold(HOLD_SECONDS):
                time.sleep(2)
            with lease.renewed() if leased else nullcontext():
                _sweep(self.serving)
                yield

    @contextmanager
    def working(self) -> Iterator[None]:
        """While a stage trains, a bucket follows `work`, so that another machine can resume from it."""

        def finished(file: Path) -> bool:
            return not UNFINISHED.search(str(file.relative_to(self.work)))

        def upload() -> None:
            storage.push(self.work, exactly=True, wanted=finished)

        storage.pull(self.work)
        self.work.mkdir(exist_ok=True)
        with repeating(UPLOAD_SECONDS, upload):
            yield
        upload()


def _sweep(folder: Path) -> None:
    """Removes what a killed process left half-written."""
    for leftover in folder.glob(".staging-*"):
        shutil.rmtree(leftover, ignore_errors=True)
        leftover.unlink(missing_ok=True)
