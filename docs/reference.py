"""Writes the recipe reference and its JSON Schema from the models: ./run python docs/reference.py"""

import json
import typing
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from evenhand.spec.recipe import Recipe

DOCS = Path(__file__).parent
MARKER = "<!-- docs/reference.py writes the rest of this page. -->\n"


def section_of(annotation: object) -> tuple[type[BaseModel], str] | None:
    """The section that a key holds, and how its own keys are reached."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation, ""
    step = {dict: ".NAME", list: "[]"}.get(typing.get_origin(annotation), "")
    inner = next(filter(None, map(section_of, typing.get_args(annotation))), None)
    return inner and (inner[0], step + inner[1])


def rows(model: type[BaseModel], prefix: str, shown: dict[type, str]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        key, section = prefix + name, section_of(field.annotation)
        default = field.get_default(call_default_factory=True)
        value = (
            "required"
            if field.is_required()
            else ""
            if isinstance(default, BaseModel)
            else f"`{json.dumps(default)}`"
        )
        meaning = " ".join((field.description or (section and section[0].__doc__) or "").split())
        if section and section[0] in shown:
            yield f"| `{key}` | {value} | {meaning} It has the keys of `{shown[section[0]]}`. |"
            continue
        yield f"| `{key}` | {value} | {meaning} |"
        if section:
            shown[section[0]] = key
            yield from rows(section[0], f"{key}{section[1]}.", shown)


def files() -> dict[Path, str]:
    page = DOCS / "recipes.md"
    introduction = page.read_text(encoding="utf-8").partition(MARKER)[0]
    table = ["| key | default | meaning |", "|---|---|---|", *rows(Recipe, "", {})]
    return {
        page: introduction + MARKER + "\n" + "\n".join(table) + "\n",
        DOCS / "recipe.schema.json": json.dumps(Recipe.model_json_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
