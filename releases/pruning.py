"""Keeps a root from growing, and from holding comments for ever. It never touches `serving`."""

import re
import shutil
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from evenhand.releases import artefacts, storage
from evenhand.releases.ledger import Ledger
from evenhand.releases.root import SPOOL, Root
from evenhand.releases.runs import RECORD, all_runs, latest_id
from evenhand.spec.operations import Retention

# A root may be a folder that also holds other things, and only what has these names is ours to delete.
DIGEST, TIME = "[0-9a-f]{16}", r"\d{8}-\d{6}"


def _ours(folder: Path, pattern: str) -> dict[Path, storage.File]:
    files = storage.listing(folder).items()
    return {file: found for file, found in files if re.fullmatch(pattern, str(file.relative_to(folder)))}


def prune(root: Root, keep: Retention) -> None:
    """Call it under `root.running()`."""
    oldest = datetime.now(UTC) - timedelta(days=min(keep.days, 36_500))
    _artefacts(root, keep.artefacts, oldest)
    _work(root, oldest.timestamp())
    _runs(root, keep.runs)
    for file, found in _ours(root.logs, rf"{TIME}\.log").items():
        if found.time < oldest.timestamp():
            storage.remove(file)


def _artefacts(root: Root, count: int, oldest: datetime) -> None:
    newer: Counter[Path] = Counter()
    for folder, used in sorted(artefacts.sweep(root).items(), key=lambda pair: pair[1], reverse=True):
        if used < oldest or newer[folder.parent] >= count:
            artefacts.discard(folder)
        newer[folder.parent] += 1


def _work(root: Root, oldest: float) -> None:
    """A folder's files go together. A spool of tokens is there only if its Trainer was killed."""
    files = _ours(root.work, f"{DIGEST}/.+|{SPOOL}")
    in_use = {file.parent for file, found in files.items() if found.time >= oldest}
    for file in sorted(files, key=lambda file: file.name not in storage.MARKERS):
        if file.parent not in in_use or file.name == SPOOL:
            storage.remove(file)
    for leftover in root.work.glob("*/.staging-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    for folder in sorted({above for file in files for above in file.parents if root.work in above.parents})[
        ::-1
    ]:
        with suppress(OSError):  # It is not empty.
            folder.rmdir()


def _runs(root: Root, count: int) -> None:
    releases, runs = Ledger(root).releases, all_runs(root)
    names = {*(run.id for run in runs[-count:]), *(entry.run for entry in releases), latest_id(root)}
    judged = {run: run.record.model for run in runs}
    unwanted = {run.folder for run in runs if run.id not in names}
    if storage.in_bucket(root.path):
        files = _ours(root.runs, f"{TIME}-.+/.+")
        folders = {root.runs / file.relative_to(root.runs).parts[0] for file in files}
        unwanted |= {folder for folder in folders if folder / RECORD not in files}
    for folder in unwanted:
        if not storage.in_bucket(folder):
            folder = folder.rename(folder.with_name(f".staging-{folder.name}"))  # Swept, if this is killed.
        storage.remove(folder)
    models = {judged[run] for run in runs if run.id in names} | {entry.model for entry in releases}
    for file in _ours(root.trained, rf"{DIGEST}\.npz"):
        if file.stem not in models:
            storage.remove(file)
