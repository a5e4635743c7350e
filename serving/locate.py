"""Finds the SavedModel that a MODEL argument means, without loading TensorFlow."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from evenhand.spec.errors import InputError
from evenhand.spec.manifest import MANIFEST, Manifest


@dataclass(frozen=True)
class Located:
    path: Path
    version: int
    base: Path | None
    """The folder of numbered versions, where newer ones will appear."""


def versions(base: Path) -> list[int]:
    """The numbered folders under a base path, as TF Serving sees them, lowest first."""
    folders = base.iterdir() if base.is_dir() else ()
    return sorted(int(f.name) for f in folders if f.name.isascii() and f.name.isdigit() and f.is_dir())


def locate(model: str | Path) -> Located:
    """MODEL is a SavedModel folder, a root, or a root's `serving` folder."""
    path = Path(model).expanduser().absolute()
    if (path / "saved_model.pb").is_file():
        return Located(path, int(path.name) if path.name.isascii() and path.name.isdigit() else 1, None)
    for base in (path / "serving", path):
        if numbers := versions(base):
            return Located(base / str(numbers[-1]), numbers[-1], base)
    cause = "it holds no release" if path.is_dir() else "there is no such folder"
    raise InputError(
        f"{model}: {cause}. Give a root in which `evenhand run` has released a model, or a SavedModel folder."
    )


def read_manifest(release: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((release / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{release}: {MANIFEST} is missing, damaged or from a newer Evenhand. "
            "Give a folder written by `evenhand run` or `evenhand import`."
        ) from error
