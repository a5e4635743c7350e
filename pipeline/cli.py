"""The `evenhand` command."""

import importlib
import pkgutil
import sys

import typer

from evenhand.pipeline import commands
from evenhand.spec.errors import InputError, RunFailed

app = typer.Typer(
    help="Train, audit and serve toxicity classifiers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    app.command(found.name.rstrip("_"))(getattr(module, found.name))


def main() -> None:
    try:
        app()
    except (InputError, RunFailed) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
