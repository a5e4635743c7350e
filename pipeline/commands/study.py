"""`evenhand study`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def study(
    study: Annotated[str, typer.Argument(help="A study file, or a built-in name such as faal-2021.")],
    data: Annotated[Path, typer.Option(help="The labelled comments: a file, or a folder of files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results and the runs.")],
    recipe: Annotated[str | None, typer.Option(help="Replaces the study's base recipe.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Overrides a key of the base recipe."),
    ] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Runs of each variant on each fold.")] = None,
    folds: Annotated[
        str | None, typer.Option(help="5 for 5-fold, 6x0.1 for six splits that each hold out 10%, or none.")
    ] = None,
    split: Annotated[
        Literal["validation", "test"] | None,
        typer.Option(case_sensitive=False, help="The split that the tables describe. Choose on validation."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Runs no variant, or no model, but these.")
    ] = None,
    no_grid: Annotated[
        bool, typer.Option("--no-grid", help="Runs one point: that of the base recipe and --set.")
    ] = False,
    keep_models: Annotated[bool, typer.Option("--keep-models", help="Keeps each new cell's model.")] = False,
) -> None:
    """Compare variants of a recipe over seeds or folds. The same command resumes it."""
    from evenhand.pipeline.study_plan import parse_folds, plan_study

    overrides: dict[str, Any] = {key: value for key, value in [("seeds", seeds), ("split", split)] if value}
    if folds is not None:
        overrides["folds"] = parse_folds(folds)
    plan = plan_study(study, recipe, settings or (), overrides, grids=not no_grid)

    from evenhand.pipeline.study import run_study

    run_study(plan, data, output, only or (), keep_models)
