"""Reads a study, and spells out the recipe of each of its cells."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from evenhand.pipeline import recipe_files
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe
from evenhand.spec.study import IDENTITY_TASKS, MAX_CELLS, Folds, Settings, Study

BUILT_IN = Path(__file__).with_name("studies")


@dataclass(frozen=True)
class Variant:
    name: str
    declared: str
    """Its name in the study file, without the point of the grid."""
    recipes: list[Recipe]
    """One for each cell. Cells at the same place in two variants share a seed and a fold."""


@dataclass(frozen=True)
class Plan:
    name: str
    study: Study
    base: Recipe
    variants: list[Variant]

    def chosen(self, names: Sequence[str]) -> list[Variant]:
        """The variants of these names, or all if there is none."""
        for name in names:
            if not any(name in (variant.name, variant.declared) for variant in self.variants):
                known = "; ".join(variant.name for variant in self.variants)
                raise InputError(f'--only: there is no variant "{name}". Choose from: {known}.')
        return [v for v in self.variants if not names or v.name in names or v.declared in names]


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
    names = sorted(file.stem for file in BUILT_IN.glob("*.yaml"))
    path = BUILT_IN / f"{source}.yaml" if source in names and not Path(source).is_file() else Path(source)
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

    return [f"{key}={written(value)}" for key, value in settings.items() if key != IDENTITY_TASKS]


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
    if keep:
        return recipe
    tree = recipe.model_dump(mode="json")
    tree["tasks"] = {name: task for name, task in tree["tasks"].items() if not task["identity"]}
    tree["train"]["identity_epochs"] = 0
    return recipe_files.validated(tree, place)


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

    if IDENTITY_TASKS in study.switch_on | study.set:
        raise InputError(f"{place}: {IDENTITY_TASKS} belongs to a variant or to the grid. Move it there.")
    shared = _as_set({key: value for key, value in study.switch_on.items() if not is_on(key)} | study.set)
    _recipe(source, shared, {}, place)
    return shared


def plan_study(
    source: str,
    recipe: str | None = None,
    settings: Sequence[str] = (),
    overrides: Mapping[str, Any] | None = None,
) -> Plan:
    """`recipe` and `overrides` replace the study's own keys. A variant's keys win over `settings`."""
    study, path = _read(source)
    study = study.model_copy(update=overrides)
    if recipe is None:
        if study.recipe is None:
            raise InputError(f"{source}: it names no recipe. Add `recipe:`, or pass --recipe.")
        beside = path.parent / study.recipe
        built_in = recipe_files.BUILT_IN / f"{study.recipe}.yaml"
        use_built_in = built_in.is_file() and (path.parent == BUILT_IN or not beside.is_file())
        recipe = str(built_in if use_built_in else beside)
    sizes = [len(study.variants), study.seeds, study.folds.count if study.folds else 1]
    if (cells := math.prod([*sizes, *map(len, study.grid.values())])) > MAX_CELLS:
        raise InputError(f"{source}: it has {cells:,} cells; the limit is {MAX_CELLS:,}. Shrink the grid.")

    shared = [*_shared_settings(study, recipe, source), *settings]
    base = load_recipe(recipe, shared)
    if study.group_tables and not any(task.identity for task in base.tasks.values()):
        raise InputError(
            f"{recipe}: it has no identity task, and those are the groups of {source}. "
            "Add a task with `identity: true`."
        )
    variants: list[Variant] = []
    for (declared, own), values in product(study.variants.items(), product(*study.grid.values())):
        point = dict(zip(study.grid, values, strict=True))
        if both := point.keys() & (own or {}):
            raise InputError(f'{source}: the grid and "{declared}" both set {min(both)}. Keep one of them.')
        name = declared + _point_name(point)
        if any(name == variant.name for variant in variants):
            raise InputError(f'{source}: "{name}" would run twice. Remove the repeated value from the grid.')
        varied = _recipe(recipe, shared, point | (own or {}), f'{source}, variant "{name}"')
        variants.append(Variant(name, declared, _replicates(varied, study)))
    return Plan(path.stem, study, base, variants)
