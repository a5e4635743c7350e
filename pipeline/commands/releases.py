"""`evenhand releases`."""

from typing import Annotated

import typer


def releases(root: Annotated[str, typer.Argument(help="The folder that `run --root` wrote.")]) -> None:
    """List a root's releases, and where each came from."""
    from rich.table import Table

    from evenhand.fairness.glossary import figure
    from evenhand.pipeline.terminal import plain_console
    from evenhand.releases.ledger import Ledger
    from evenhand.releases.root import Root

    ledger = Ledger(Root.existing(root))
    console, rolled_back = plain_console(), ledger.rolled_back()
    if not ledger.releases:
        console.print("Nothing has been released.")
        return
    table = Table("version", "state", "time (UTC)", "origin", "run", "score", box=None, pad_edge=False)
    for entry in ledger.releases:
        state = "serving" if entry is ledger.serving else "rolled back" if entry.model in rolled_back else ""
        origin = f"rollback to {entry.restores}" if entry.restores else entry.action
        table.add_row(
            str(entry.version), state, f"{entry.time:%Y-%m-%d %H:%M}", origin, entry.run, figure(entry.score)
        )
    # A narrow window must not cut a run's id short.
    console.width = max(console.width, 100)
    console.print(table)
    for entry in ledger.releases:
        for check, reason in entry.waivers.items():
            console.print(f"Version {entry.version} waived {check}: {reason}")
    if ledger.held:
        console.print("Runs are held since the last rollback, until one is promoted.")
