import os
import sys
from pathlib import Path
from typing import Annotated

import typer


def score(
    model: Annotated[Path, typer.Argument(help="A root or a SavedModel folder.")],
    file: Annotated[str, typer.Argument(help='A table of comments, a folder of them, or "-".')],
    text: Annotated[str | None, typer.Option(metavar="COL", help="The column of comments.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .csv, .tsv, .jsonl or .parquet file. Otherwise CSV is printed."
        ),
    ] = None,
) -> None:
    """Write a file's rows again, with the model's scores added."""
    from evenhand.serving.bulk import score_file

    try:
        score_file(model, file, text, None if output == Path("-") else output)
    except BrokenPipeError:
        # The reader, such as head, has all that it wants. Python's last flush must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
