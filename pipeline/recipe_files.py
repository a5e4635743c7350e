"""Reads a recipe from a file or by its built-in name, and applies --set."""

import difflib
from collections.abc import Hashable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

BUILT_IN = Path(__file__).with_name("recipes")
MAX_BYTES = 256 * 1024
MAX_DEPTH = 20


class _Loader(yaml.SafeLoader):
    """Every scalar but null stays text, for pydantic to read as its key's type.

    YAML itself would turn a column named `no` into false, and a label `01` into 1.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f'"{key.value}" is given twice', problem_mark=key.start_mark
                )
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_size(root: yaml.Node, place: str) -> None:
    """Measures the document as it would be with its aliases written out, and stops at the first limit."""
    pending, size = [(root, 1)], 0
    while pending:
        node, depth = pending.pop()
        size += len(node.value)
        if size > MAX_BYTES:
            raise InputError(
                f"{place}: with its aliases written out, it passes the limit of {MAX_BYTES // 1024} KB. "
                "Use fewer of them."
            )
        if isinstance(node, yaml.CollectionNode):
            if depth > MAX_DEPTH:
                raise RecursionError
            children = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
            pending += [(child, depth + 1) for child in children]


def _parse(text: str | bytes, place: str) -> Any:
    try:
        loader = _Loader(text)
        if (root := loader.get_single_node()) is None:
            return None
        _check_size(root, place)
        return loader.construct_document(root)
    except RecursionError:
        raise InputError(
            f"{place}: it nests deeper than the limit of {MAX_DEPTH} levels. Flatten it."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{place}{line}: {error.problem}. Mend the YAML there.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{place}: it is not YAML text. Save it as UTF-8.") from error


def file_or_built_in(source: str, folder: Path) -> tuple[Path, list[str]]:
    """The file that a name means, and the built-in names."""
    names = sorted(file.stem for file in folder.glob("*.yaml"))
    return folder / f"{source}.yaml" if source in names and not Path(source).is_file() else Path(
        source
    ), names


def read_yaml(source: str) -> Any:
    path, names = file_or_built_in(source, BUILT_IN)
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{source}: {error.strerror}. Give a recipe file, or one of: {', '.join(names)}."
        ) from error
    if len(text) > MAX_BYTES:
        raise InputError(f"{source}: longer than the limit of {MAX_BYTES // 1024} KB. Is this the data file?")
    return _parse(text, source)


def _apply(tree: dict[str, Any], setting: str) -> None:
    """Replaces one key's value. Its siblings stay, the defaults among them included."""
    key, equals, value = setting.partition("=")
    if not (key and equals):
        raise InputError(f'--set "{setting}": expected KEY=VALUE, such as train.epochs=3.')
    *parents, leaf = parts = key.strip().split(".")
    node = tree
    for depth, part in enumerate(parents):
        # A limit on one identity or class has dots in its own name.
        if part in ("identities", "classes") and parts[0] == "gate":
            leaf = ".".join(parts[depth:])
            break
        if node.get(part) is None:
            node[part] = {}
        node = node[part]
        if not isinstance(node, dict):
            raise InputError(
                f"--set {key}: {'.'.join(parts[: depth + 1])} has no keys inside it. Set it whole."
            )
    node[leaf] = _parse(value, f"--set {key}")


def validated(tree: Any, place: str) -> Recipe:
    try:
        return Recipe.model_validate(tree)
    except ValidationError as error:
        raise InputError(
            "\n".join(f"{place}: {explain(problem)}" for problem in error.errors()[:10])
        ) from error


def explain(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        schema = Recipe.model_json_schema()
        known = {
            name for model in [schema, *schema["$defs"].values()] for name in model.get("properties", ())
        }
        near = difflib.get_close_matches(str(problem["loc"][-1]), known - {problem["loc"][-1]}, 1)
        way_out = f'Did you mean "{near[0]}"?' if near else "Remove it; docs/recipes.md lists the keys."
        return f'"{key}" is not a recipe key. {way_out}'
    if problem["type"] == "missing":
        return f'"{key}" is missing. Add it; docs/recipes.md lists the keys.'
    given = f' is "{problem["input"]}"' if isinstance(problem["input"], str) else ""
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"{key}{given}: {cause}." if key else f"{cause}."


def load_recipe(source: str, settings: Sequence[str] = ()) -> Recipe:
    tree = read_yaml(source)
    if not isinstance(tree, dict):
        raise InputError(
            f"{source}: expected keys such as `data:` and `tasks:`. `evenhand init` writes a recipe."
        )
    recipe = validated(tree, source)
    if not settings:
        return recipe
    tree = recipe.model_dump(mode="json")
    for setting in settings:
        _apply(tree, setting)
    return validated(tree, "--set")
