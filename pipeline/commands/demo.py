"""`evenhand demo`."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    root: Annotated[Path, typer.Option(help="The folder for its data and models.")] = Path("evenhand-demo"),
) -> None:
    """Watch the gate refuse a biased model and release a fairer one, on synthetic comments."""
    from evenhand.pipeline.demo import run_demo

    raise typer.Exit(run_demo(root).exit_status)
