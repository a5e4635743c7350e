"""Digests of files, models and our own code."""

import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

COMPUTING_PACKAGES = ("spec", "corpus", "fairness", "models", "releases", "components")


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
