"""What a study keeps of each run, in DIR/cells/<digest>/."""

import json
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from evenhand.corpus.staging import staged
from evenhand.releases.digests import code_digest, content_digest, digest
from evenhand.releases.runs import Run
from evenhand.serving.locate import locate
from evenhand.spec.recipe import Recipe
from evenhand.spec.study import Split

RECORD = "cell.json"
TABLES = {"validation": "validation.parquet", "test": "predictions.parquet"}


class Record(BaseModel):
    recipe: Recipe
    files: str
    """A digest of the data, and of the other files that the recipe names."""
    code: str
    seconds: float


@dataclass(frozen=True)
class Cell:
    """A finished run of one variant, with one seed, on one fold."""

    folder: Path
    record: Record

    @property
    def recipe(self) -> Recipe:
        return self.record.recipe

    @property
    def metrics(self) -> dict[str, Any]:
        return Run(self.folder).metrics

    @property
    def blessed(self) -> bool:
        return bool(json.loads((self.folder / "verdict.json").read_bytes())["blessed"])

    def table(self, split: Split) -> Path:
        return self.folder / TABLES[split]


class Cells:
    """The finished cells, found by what they ran and never by a variant's name."""

    def __init__(self, folder: Path, data: Path) -> None:
        self._folder, self._data = folder, data
        self._content = cache(content_digest)
        self._finished: dict[str, Cell] = {}
        for file in sorted(folder.glob(f"[!.]*/{RECORD}")):
            try:
                record = Record.model_validate_json(file.read_bytes())
            except ValidationError:
                continue  # No recipe of today can equal one that is no longer valid.
            if all((file.parent / name).is_file() for name in [*TABLES.values(), "metrics.json"]):
                self._finished[_key(record.recipe, record.files)] = Cell(file.parent, record)

    def _files(self, recipe: Recipe) -> str:
        files = [path for path in map(Path, [*recipe.encoders, *recipe.named_files]) if path.exists()]
        models = [locate(model).path for model in recipe.named_models]
        return digest(*map(self._content, [self._data, *files, *models]))

    def find(self, recipe: Recipe) -> Cell | None:
        return self._finished.get(_key(recipe, self._files(recipe)))

    def keep(self, recipe: Recipe, run: Run, seconds: float, with_model: bool) -> None:
        record = Record(recipe=recipe, files=self._files(recipe), code=code_digest(), seconds=seconds)
        key = _key(recipe, record.files)
        cell = Cell(self._folder / key, record)
        shutil.rmtree(cell.folder, ignore_errors=True)
        with staged(cell.folder) as draft:
            shutil.copytree(run.folder, draft, ignore=None if with_model else shutil.ignore_patterns("model"))
            (draft / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
        self._finished[key] = cell


def _key(recipe: Recipe, files: str) -> str:
    # A study releases nothing, so without an incumbent there is no baseline for margins to apply to.
    idle = None if recipe.gate.incumbent else {"gate": {"margins"}}
    return digest(recipe.model_dump_json(exclude=idle), files)
