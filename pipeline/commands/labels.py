"""`evenhand labels`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.spec.errors import InputError


def labels(
    file: Annotated[str, typer.Argument(help='Votes: a file, a folder, or "-" for standard input.')],
    counts: Annotated[
        str | None, typer.Option(metavar="A,B", help="Columns that each count the votes for one class.")
    ] = None,
    raters: Annotated[
        str | None, typer.Option(metavar="A,B", help="Columns that each hold one rater's vote.")
    ] = None,
    item: Annotated[
        str | None, typer.Option(metavar="COL", help="With a row for each vote: what was rated.")
    ] = None,
    vote: Annotated[
        str | None, typer.Option(metavar="COL", help="With a row for each vote: the vote.")
    ] = None,
    rater: Annotated[
        str | None, typer.Option(metavar="COL", help="With a row for each vote: who cast it.")
    ] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(metavar="CLASS", help="Merge these classes into 1, and the others into 0."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="A value that is no vote.")
    ] = None,
    fractions: Annotated[
        bool, typer.Option("--fractions", help="Write shares of the votes, not majorities.")
    ] = False,
    hold_out: Annotated[
        float, typer.Option(min=0, max=1, help="Hold out items with this agreement or less.")
    ] = 0.5,
    output: Annotated[Path, typer.Option("--output", "-o", help="The labelled file to write.")] = Path(
        "labels.csv"
    ),
) -> None:
    """Turn raters' votes into labels, and report how far the raters agree."""
    from evenhand.corpus.labelling import Labelling
    from evenhand.corpus.table import open_table
    from evenhand.corpus.votes import counted_votes, long_votes, wide_votes
    from evenhand.corpus.writer import keep_input, write_table

    if sum(map(bool, [counts, raters, item or vote or rater])) != 1 or not (
        counts or raters or (item and vote)
    ):
        raise InputError(
            f"{file}: say how the votes are laid out. Pass --counts A,B (a column for each class), "
            "--raters A,B (a column for each rater), or --item COL --vote COL (a row for each vote)."
        )
    stem, dot, extensions = output.name.partition(".")
    held_out = output.parent / f"{stem}-held-out{dot}{extensions}"
    keep_input(file, output)
    keep_input(file, held_out)

    names = (
        (counts or raters or "").split(",") if not item else [name for name in (item, vote, rater) if name]
    )
    table = open_table(file, names)
    names = list(map(table.find, names))
    if len(set(names)) < max(len(names), 2):
        raise InputError(f"{table.name}: the votes need two or more different columns. Name each once.")
    if counts:
        ignored = set(map(table.find, ignore or ()))
        votes = counted_votes(table, [name for name in names if name not in ignored] or names)
    elif raters:
        votes = wide_votes(table, names, ignore or ())
    else:
        votes = long_votes(table, names[0], names[1], names[2] if rater else None, ignore or ())
    labelling = Labelling(
        table,
        votes.merged(positive) if positive else votes,
        fractions=fractions,
        hold_out=hold_out,
        without=names[1:] if item else (),
    )
    kept = write_table(output, labelling.batches(held_out=False), labelling.schema)
    held = write_table(held_out, labelling.batches(held_out=True), labelling.schema)
    print(*labelling.report(), "", *table.notes, *labelling.notes, sep="\n")
    print(f"Labelled: {kept:,}, in {output}")
    print(f"Held out for a tie, no vote, or agreement of {hold_out:g} or less: {held:,}, in {held_out}")
