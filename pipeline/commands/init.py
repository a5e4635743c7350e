"""`evenhand init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from evenhand.spec.errors import InputError


def init(
    file: Annotated[
        str, typer.Argument(help='Labelled comments: a file, a folder, or "-" for standard input.')
    ],
    text: Annotated[str | None, typer.Option(metavar="COL", help="The column of comments.")] = None,
    label: Annotated[str | None, typer.Option(metavar="COL", help="The column of labels.")] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUE", help="A label that means toxic, for a binary task. Repeat it for several."
        ),
    ] = None,
    toxic: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="A class that counts as toxicity, where the classes stay apart."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="A label that is no decision. Repeat it for several."),
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language, such as en or ko.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The recipe to write.")] = Path(
        "recipe.yaml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace a recipe that is already there.")] = False,
) -> None:
    """Write a recipe for a file of labelled comments."""
    from evenhand.corpus.writer import keep_input, whole_file
    from evenhand.pipeline.starter import starter

    keep_input(file, output)
    made = starter(file, text, label, positive or (), ignore or (), language, toxic or ())
    recipe = made.recipe.encode()
    if output.is_file() and not force and output.read_bytes() not in (recipe, b""):
        raise InputError(
            f"{output}: it exists, and differs. Pass --force to replace it, or -o with another name."
        )
    with whole_file(output) as written:
        written.write(recipe)
    for name, choice in made.choices.items():
        print(f"{name:<15}{choice}")
    for note in made.notes:
        print(f"{'note':<15}{note}")
    command = shlex.join(["evenhand", "run", str(output), "--data", file, "--root", "root"])
    print(f"\nWrote {output}. Next:\n  {command}")
