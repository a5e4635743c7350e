"""Reads a study, and spells out the recipe of each of its cells."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import TypeAdapter, ValidationError

from evenhand.pipeline import recipe_files
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe
from evenhand.spec.study import (
    GRID,
    IDENTITY_TASKS,
    MAX_CELLS,
    ONLY_TASKS,
    ClassTables,
    Folds,
    Settings,
    Study,
    Values,
)

BUILT_IN = Path(__file__).with_name("studies")


def _family(model: str, variant: str) -> str:
    return f"{model}, {variant}" if model else variant


@dataclass(frozen=True)
class Variant:
    name: str
    model: str
    """Empty in a study without models."""
    declared: str
    """Its name in the study file, without the model and the point of the grid."""
    recipes: list[Recipe]
    """One for each cell. Cells at the same place in two variants share a seed and a fold."""

    @property
    def family(self) -> str:
        """Its name without the point of the grid."""
        return _family(self.model, self.declared)


@dataclass(frozen=True)
class _Entry:
    """A model with a variant, before its grid is spelt out."""

    model: str
    variant: str
    settings: Settings
    grid: Values

    @classmethod
    def of(cls, study: Study, model: str, variant: str, source: str, grids: bool) -> Self:
        settings: Settings = {}
        grid, name = dict(study.grid), _family(model, variant)
        for own in (dict(study.models.get(model) or {}), dict(study.variants[variant] or {})):
            try:
                grid |= TypeAdapter(Values).validate_python(own.pop(GRID, {}))
            except ValidationError:
                raise InputError(f'{source}: the grid of "{name}" should give a list for each key.') from None
            settings |= own
        if both := grid.keys() & settings:
            raise InputError(f'{source}: the grid and "{name}" both set {min(both)}. Keep one of them.')
        return cls(model, variant, settings, grid if grids else {})

    @property
    def name(self) -> str:
        return _family(self.model, self.variant)


@dataclass(frozen=True)
class Plan:
    name: str
    study: Study
    base: Recipe
    variants: list[Variant]

    def chosen(self, names: Sequence[str]) -> list[Variant]:
        """Those of the models named, and of the variants named. Naming none of a kind means all."""
        for name in names:
            if not any(name in (v.name, v.family, v.declared, v.model) for v in self.variants):
                known = "; ".join([*self.study.models, *self.study.variants])
                raise InputError(f'--only: there is no variant "{name}". Choose from: {known}.')
        models = set(names) & set(self.study.models)
        others = set(names) - models
        return [
            v
            for v in self.variants
            if (not models or v.model in models) and (not others or others & {v.name, v.family, v.declared})
        ]


def parse_folds(text: str) -> Folds | None:
    if text.strip().lower() == "none":
        return None
    count, *share = re.split("[x×]", text.lower().replace(" ", ""), maxsplit=1)
    try:
        return Folds.model_validate({"count": count, "validation_share": share[0] if share else None})
    except ValidationError:
        raise InputError(
            f'--folds "{text}": expected 5 for 5-fold, 6x0.1 for six splits that each hold out 10%, or none. '
            "The count is at least 2, and the share at most 0.5."
        ) from None


def _read(source: str) -> tuple[Study, Path]:
    path, names = recipe_files.file_or_built_in(source, BUILT_IN)
    if not path.is_file():
        raise InputError(
            f"{source}: there is no such file. Give a study file, or one of: {', '.join(names)}."
        )
    tree = recipe_files.read_yaml(str(path))
    if not isinstance(tree, dict):
        raise InputError(f"{source}: expected keys such as `recipe:` and `variants:`. See docs/studies.md.")
    try:
        return Study.model_validate(tree), path
    except ValidationError as error:
        raise InputError("\n".join(f"{source}: {_explain(p)}" for p in error.errors()[:10])) from error


def _explain(problem: Any) -> str:
    if problem["type"] in ("extra_forbidden", "missing"):
        cause = "is missing" if problem["type"] == "missing" else "is not a study key"
        return f'"{".".join(map(str, problem["loc"]))}" {cause}. docs/studies.md lists the keys.'
    return recipe_files.explain(problem)


def _as_set(settings: Settings) -> list[str]:
    def written(value: Any) -> str:
        return yaml.safe_dump(value, default_flow_style=True, sort_keys=False, allow_unicode=True)

    return [
        f"{key}={written(value)}"
        for key, value in settings.items()
        if key not in (IDENTITY_TASKS, ONLY_TASKS)
    ]


def _point_name(point: Settings) -> str:
    def shown(value: Any) -> str:
        text = yaml.dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**6)
        return text.strip()[1:-1].replace("'", "")

    return "".join(f", {key}={shown(value)}" for key, value in point.items())


def _recipe(source: str, shared: Sequence[str], own: Settings, place: str) -> Recipe:
    try:
        keep = TypeAdapter(bool).validate_python(own.get(IDENTITY_TASKS, True))
        recipe = load_recipe(source, [*shared, *_as_set(own)])
    except ValidationError:
        raise InputError(f"{place}: {IDENTITY_TASKS} should be true or false.") from None
    except InputError as error:
        raise InputError(re.sub("^--set:?", lambda _: f"{place}:", str(error), flags=re.M)) from error
    names = own.get(ONLY_TASKS, list(recipe.tasks))
    if not (isinstance(names, list) and all(isinstance(n, str) and n in recipe.tasks for n in names)):
        raise InputError(f"{place}: {ONLY_TASKS} should be a list of some of: {', '.join(recipe.tasks)}.")
    names = [name for name in names if keep or not recipe.tasks[name].identity]
    return recipe if keep and ONLY_TASKS not in own else _with_tasks(recipe, names, place)


def _with_tasks(recipe: Recipe, names: list[str], place: str) -> Recipe:
    tree = recipe.model_dump(mode="json")
    tasks = tree["tasks"] = {name: tree["tasks"][name] for name in names}
    if not any(task["identity"] for task in tasks.values()):
        tree["train"]["identity_epochs"] = 0
    if next((name for name in names if not tasks[name]["identity"]), None) != recipe.main:
        # These describe the task that is no longer the main one.
        del tree["gate"]
        tasks.get(recipe.main, {})["toxic"] = []
    return recipe_files.validated(tree, place)


def _check_classes(tables: ClassTables, recipe: Recipe, place: str) -> None:
    classes = recipe.main_task.classes
    if not classes:
        raise InputError(f"{place}: the main task has no classes. Give tasks.{recipe.main}.classes.")
    named = [
        *(tables.corrected.classes if tables.corrected else ()),
        tables.errors and tables.errors.of_class,
    ]
    if unknown := [name for name in named if name and name not in classes]:
        raise InputError(f'{place}: there is no class "{unknown[0]}". Choose from {", ".join(classes)}.')


def _replicates(recipe: Recipe, study: Study) -> list[Recipe]:
    """Each has a seed of its own, so that the spread over folds counts the luck of the seed too."""
    folds = study.folds.each() if study.folds else [recipe.data.fold]
    return [
        recipe.model_copy(
            update={"seed": (recipe.seed + n) % 2**31, "data": recipe.data.model_copy(update={"fold": fold})}
        )
        for n, fold in enumerate(folds * study.seeds)
    ]


def _shared_settings(study: Study, source: str, place: str) -> list[str]:
    tree = load_recipe(source).model_dump()

    def is_on(key: str) -> bool:
        found: Any = tree
        return bool(reduce(lambda at, part: isinstance(at, dict) and at.get(part), key.split("."), found))

    if misplaced := {IDENTITY_TASKS, ONLY_TASKS} & {*study.switch_on, *study.set}:
        raise InputError(f"{place}: {min(misplaced)} belongs to a variant or to the grid. Move it there.")
    shared = _as_set({key: value for key, value in study.switch_on.items() if not is_on(key)} | study.set)
    _recipe(source, shared, {}, place)
    return shared


def plan_study(
    source: str,
    recipe: str | None = None,
    settings: Sequence[str] = (),
    overrides: Mapping[str, Any] | None = None,
    grids: bool = True,
) -> Plan:
    """`recipe` and `overrides` replace the study's own keys. A variant's keys win over `settings`.

    Without `grids`, each variant runs at one point: that of the base recipe and `settings`.
    """
    study, path = _read(source)
    study = study.model_copy(update=overrides)
    if recipe is None:
        if study.recipe is None:
            raise InputError(f"{source}: it names no recipe. Add `recipe:`, or pass --recipe.")
        beside = path.parent / study.recipe
        built_in = recipe_files.BUILT_IN / f"{study.recipe}.yaml"
        use_built_in = built_in.is_file() and (path.parent == BUILT_IN or not beside.is_file())
        recipe = str(built_in if use_built_in else beside)
    entries = [
        _Entry.of(study, *names, source, grids) for names in product(study.models or [""], study.variants)
    ]
    points = sum(math.prod(map(len, entry.grid.values())) for entry in entries)
    if (cells := points * study.seeds * (study.folds.count if study.folds else 1)) > MAX_CELLS:
        raise InputError(f"{source}: it has {cells:,} cells; the limit is {MAX_CELLS:,}. Shrink the grid.")

    shared = [*_shared_settings(study, recipe, source), *settings]
    base = load_recipe(recipe, shared)
    if study.group_tables and not any(task.identity for task in base.tasks.values()):
        raise InputError(
            f"{recipe}: it has no identity task, and those are the groups of {source}. "
            "Add a task with `identity: true`."
        )
    if study.class_tables:
        _check_classes(study.class_tables, base, f"{recipe}, for the tables of {source}")
    variants: dict[str, Variant] = {}
    for entry in entries:
        for values in product(*entry.grid.values()):
            point = dict(zip(entry.grid, values, strict=True))
            if (name := entry.name + _point_name(point)) in variants:
                raise InputError(
                    f'{source}: "{name}" would run twice. Remove the repeated value from the grid.'
                )
            varied = _recipe(recipe, shared, point | entry.settings, f'{source}, variant "{name}"')
            variants[name] = Variant(name, entry.model, entry.variant, _replicates(varied, study))
    return Plan(path.stem, study, base, list(variants.values()))
