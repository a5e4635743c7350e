"""The `evenhand` command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from evenhand.pipeline.commands.audit import audit
from evenhand.pipeline.commands.compile_ import compile_
from evenhand.pipeline.commands.demo import demo
from evenhand.pipeline.commands.import_ import import_
from evenhand.pipeline.commands.init import init
from evenhand.pipeline.commands.labels import labels
from evenhand.pipeline.commands.promote import promote
from evenhand.pipeline.commands.releases import releases
from evenhand.pipeline.commands.rollback import rollback
from evenhand.pipeline.commands.run import run
from evenhand.pipeline.commands.schedule import schedule
from evenhand.pipeline.commands.score import score
from evenhand.pipeline.commands.serve import serve
from evenhand.pipeline.commands.study import study
from evenhand.releases.storage import shown
from evenhand.spec.errors import InputError, RunFailed

app = typer.Typer(
    help="Train, audit and serve toxicity classifiers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(demo, init, labels, run, study, audit, import_, score, serve),
    *(releases, promote, rollback, compile_, schedule),
):
    app.command(command.__name__.rstrip("_"))(command)


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except (InputError, RunFailed, OSError) as error:
        print(shown(error), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def main() -> None:
    with reported():
        app()
