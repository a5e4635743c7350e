"""`evenhand compile`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from evenhand.spec.errors import InputError


def compile_(
    recipe: Annotated[str, typer.Argument(help="A recipe file, or a built-in name such as civil-comments.")],
    data: Annotated[str, typer.Option(help="The labelled comments, as the steps see them: a path or gs://.")],
    root: Annotated[str, typer.Option(help="The root, as the steps see it: a path or gs://.")],
    image: Annotated[str, typer.Option(help="An image built from the Dockerfile.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The spec.")] = Path("pipeline.yaml"),
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Overrides a recipe key.")
    ] = None,
    hold: Annotated[bool, typer.Option("--hold", help="Leave each push to `promote`.")] = False,
) -> None:
    """Write the pipeline as a spec for Kubeflow Pipelines or Vertex AI."""
    from evenhand.corpus.staging import write_whole
    from evenhand.pipeline.recipe_files import load_recipe
    from evenhand.pipeline.running import require_tfx
    from evenhand.pipeline.step import Call
    from evenhand.pipeline.terminal import logging_to
    from evenhand.releases import storage

    require_tfx()
    for option, value in {"--data": data, "--root": root, "--image": image}.items():
        if not value.strip():
            raise InputError(f"{option} is empty. Give it a value.")
    if output.is_dir() or output.resolve() == Path(recipe).resolve():
        raise InputError(f"{output} is a folder, or the recipe itself. Give -o the name of a new file.")
    data, root = (storage.shown(storage.local(place).absolute()) for place in (data, root))
    call = Call(recipe=load_recipe(recipe, settings or ()), data=data, root=root, hold=hold)
    os.environ.setdefault("NO_GCE_CHECK", "true")
    with logging_to(Path(os.devnull)):
        from evenhand.pipeline.kubeflow import compiled, unmounted
    write_whole(output, compiled(call, image))
    for place in unmounted(call):
        typer.echo(
            f"No volume is mounted at {place}. Unless the cluster adds one, "
            "give --set 'compute.volumes={CLAIM: FOLDER}'.",
            err=True,
        )
    typer.echo(f"Wrote {output}")
