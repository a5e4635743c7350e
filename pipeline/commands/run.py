"""`evenhand run`."""

from typing import Annotated

import typer


def run(
    recipe: Annotated[str, typer.Argument(help="A recipe file, or a built-in name such as civil-comments.")],
    data: Annotated[str, typer.Option(help="The labelled comments: a file or a folder, here or at gs://.")],
    root: Annotated[
        str, typer.Option(help="The folder for releases, runs and working files, here or at gs://.")
    ],
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Overrides a recipe key.")
    ] = None,
    hold: Annotated[
        bool, typer.Option("--hold", help="Stop before the push, which `promote` then makes.")
    ] = False,
) -> None:
    """Train a model, judge it, and release it if the gate agrees. A refusal exits 3."""
    from evenhand.pipeline.recipe_files import load_recipe
    from evenhand.pipeline.running import run_recipe
    from evenhand.releases.storage import local

    _, outcome = run_recipe(load_recipe(recipe, settings or ()), local(data), local(root), hold)
    raise typer.Exit(outcome.exit_status)
