"""`evenhand promote`."""

from typing import Annotated

import typer

from evenhand.spec.errors import InputError


def promote(
    root: Annotated[str, typer.Argument(help="The folder that `run --root` wrote.")],
    run: Annotated[str, typer.Argument(help="A run's id, or `latest`.")],
    waive: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="A failed check to override.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Why, for the ledger and the model card.")] = "",
) -> None:
    """Release a run that was held, if it was judged against the release that is still serving."""
    from evenhand.releases import publishing
    from evenhand.releases.root import Root
    from evenhand.releases.runs import Run

    if bool(waive) != bool(reason.strip()):
        raise InputError("--waive and --reason go together. Give both, or neither.")
    folder = Root.existing(root)
    outcome = publishing.promote(folder, Run.named(folder, run), waive or (), reason)
    typer.echo(outcome.sentence, err=bool(outcome.exit_status))
    raise typer.Exit(outcome.exit_status)
