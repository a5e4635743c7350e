"""Files and folders that appear whole or not at all."""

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
        if not staging.is_symlink():
            flush(staging)
        staging.replace(target)
        _flush(target.parent)
    finally:
        if staging.is_dir() and not staging.is_symlink():
            shutil.rmtree(staging)
        elif os.path.lexists(staging):
            staging.unlink()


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
