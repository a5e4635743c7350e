"""Files and folders that appear whole or not at all."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A hidden path beside `target`, renamed to it once the block has filled it and it is on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.with_name(f".staging-{uuid.uuid4().hex}")
    try:
        yield staging
        for path in [staging, *staging.rglob("*")]:
            _flush(path)
        staging.replace(target)
        _flush(target.parent)
    finally:
        if staging.is_dir():
            shutil.rmtree(staging)
        staging.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    if not path.is_symlink():
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_whole(target: Path, text: str) -> None:
    with staged(target) as staging:
        staging.write_text(text, encoding="utf-8")


def digest(*parts: str | Path) -> str:
    """A short hash of strings and of the contents of files."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            total.update(hashlib.sha256(part.encode()).digest())
        else:
            with part.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]


def model_digest(model: Path) -> str:
    """Identifies what a SavedModel computes: its graph and its weights, without its card."""
    return digest(model / "saved_model.pb", *sorted((model / "variables").iterdir()))
