"""`evenhand rollback`."""

from typing import Annotated

import typer


def rollback(
    root: Annotated[str, typer.Argument(help="The folder that `run --root` wrote.")],
    version: Annotated[
        int | None, typer.Argument(help="The release to serve again; by default, the last.")
    ] = None,
) -> None:
    """Serve an earlier release again, and hold later runs until one is promoted."""
    from evenhand.releases import publishing
    from evenhand.releases.root import Root

    entry = publishing.rollback(Root.existing(root), version)
    typer.echo(
        f"Version {entry.restores} is serving again, as version {entry.version}. "
        "Later runs are held until you release one with `evenhand promote`."
    )
