"""The `evenhand` command."""

import sys

import typer

from evenhand.pipeline.commands.audit import audit
from evenhand.pipeline.commands.demo import demo
from evenhand.pipeline.commands.import_ import import_
from evenhand.pipeline.commands.init import init
from evenhand.pipeline.commands.labels import labels
from evenhand.pipeline.commands.promote import promote
from evenhand.pipeline.commands.releases import releases
from evenhand.pipeline.commands.rollback import rollback
from evenhand.pipeline.commands.run import run
from evenhand.pipeline.commands.score import score
from evenhand.pipeline.commands.serve import serve
from evenhand.pipeline.commands.study import study
from evenhand.spec.errors import InputError, RunFailed

app = typer.Typer(
    help="Train, audit and serve toxicity classifiers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (demo, init, labels, run, study, audit, import_, score, serve, releases, promote, rollback):
    app.command(command.__name__.rstrip("_"))(command)


def main() -> None:
    try:
        app()
    except (InputError, RunFailed, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
