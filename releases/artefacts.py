"""The stages' cached results, in ROOT/pipeline/<stage>/<output>/<execution>/.

TFX's cache asks only whether such a folder exists. So each whole one has a seal beside it, written last and
removed first, and a run starts by removing every folder that does not match its seal.
"""

import re
import shutil
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from evenhand.corpus.staging import flush, write_whole
from evenhand.releases import storage
from evenhand.releases.root import Root

DEPTH = 3
# A root may be a folder that also holds other things, and only what has these names is ours to delete.
NAME = re.compile(r"[A-Z][A-Za-z]+(-\w+)?/[a-z_]+/\d+")


class Seal(BaseModel):
    used: datetime = Field(default_factory=lambda: datetime.now(UTC))
    sizes: dict[str, int]


def _seal_file(folder: Path) -> Path:
    return folder.with_suffix(".json")


def _write(folder: Path, sizes: dict[str, int]) -> None:
    write_whole(_seal_file(folder), Seal(sizes=sizes).model_dump_json())
    storage.push(_seal_file(folder))


def seal(folder: Path) -> None:
    flush(folder)
    storage.push(folder)
    _write(folder, {str(file.relative_to(folder)): f.size for file, f in storage.listing(folder).items()})


def mark_used(folder: Path) -> None:
    _write(folder, Seal.model_validate_json(_seal_file(folder).read_bytes()).sizes)


def is_sealed(folder: Path) -> bool:
    return _seal_file(folder).exists()


def discard(folder: Path) -> None:
    storage.remove(_seal_file(folder))
    storage.remove(folder)


def sweep(root: Root) -> dict[Path, datetime]:
    """Leaves only whole artefacts, and says when each was last used. A bucket's get an empty folder."""
    top = root.pipeline
    storage.pull(top, lambda file: len(file.relative_to(top).parts) <= DEPTH)
    for scratch in [*top.glob("[A-Z]*/.system"), *top.glob("*/*/.staging-*")]:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.unlink(missing_ok=True)
    sizes: dict[Path, dict[str, int]] = defaultdict(dict)
    for file, found in storage.listing(top).items():
        if len(parts := file.relative_to(top).parts) > DEPTH:
            sizes[top.joinpath(*parts[:DEPTH])]["/".join(parts[DEPTH:])] = found.size
    used = {}
    for folder in {*sizes, *(path.with_suffix("") for path in top.glob("*/*/[0-9]*"))}:
        if not NAME.fullmatch(str(folder.relative_to(top))):
            continue
        try:
            sealed = Seal.model_validate_json(_seal_file(folder).read_bytes())
        except (FileNotFoundError, ValidationError):
            sealed = None
        if sealed and sealed.sizes == sizes[folder]:
            folder.mkdir(exist_ok=True)
            used[folder] = sealed.used
        else:
            discard(folder)
    return used
