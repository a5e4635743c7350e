"""`evenhand import`."""

from pathlib import Path
from typing import Annotated

import typer


def import_(
    checkpoint: Annotated[str, typer.Argument(help="A name on the Hugging Face hub, or a folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The SavedModel folder to write.")],
    label: Annotated[
        str | None, typer.Option(help="The label that means toxic, if it has another name.")
    ] = None,
    window: Annotated[int | None, typer.Option(min=16, help="Tokens in a scoring window (256).")] = None,
    language: Annotated[str, typer.Option(help="The model's language, as an ISO 639 code.")] = "en",
) -> None:
    """Turn a Hugging Face classifier, such as unitary/toxic-bert, into a release."""
    from evenhand.releases.importing import import_classifier
    from evenhand.spec.manifest import DEFAULT_WINDOW

    manifest = import_classifier(checkpoint, output, window or DEFAULT_WINDOW, label, language)
    typer.echo(f"Wrote {output}, with the outputs {', '.join(manifest.outputs)}.")
