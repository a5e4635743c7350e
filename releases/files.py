"""Files and folders that appear whole or not at all."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import resources
from pathlib import Path

COMPUTING_PACKAGES = ("spec", "corpus", "fairness", "models", "releases", "components")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A hidden path beside `target`, renamed to it once the block has filled it and it is on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.with_name(f".staging-{uuid.uuid4().hex}")
    try:
        yield staging
        if not staging.is_symlink():
            flush(staging)
        staging.replace(target)
        _flush(target.parent)
    finally:
        if staging.is_dir() and not staging.is_symlink():
            shutil.rmtree(staging)
        staging.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Returns once a file, or a folder with all that it holds, is on disk."""
    for each in [path, *path.rglob("*")]:
        _flush(each)


def _flush(path: Path) -> None:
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
    return digest(*model.glob("saved_model.pb"), *sorted(model.glob("variables/*")))


def content_digest(path: Path) -> str:
    """Of a file, or of every file under a folder with its name."""
    if not path.is_dir():
        return digest(path)
    files = sorted(file for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return digest(*(part for file in files for part in (str(file.relative_to(path)), file)))


@cache
def code_digest() -> str:
    """Of the packages that decide what a run computes, so that a change to them invalidates its caches."""
    folders = (resources.files(f"evenhand.{name}") for name in COMPUTING_PACKAGES)
    return digest(*(content_digest(Path(str(folder))) for folder in folders))
