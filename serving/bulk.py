"""Scores a file of any size, a bounded window of rows at a time."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import yaml
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from evenhand.corpus.cells import as_text
from evenhand.corpus.header import key
from evenhand.corpus.table import Table, open_table
from evenhand.corpus.writer import keep_input, write_table
from evenhand.serving.locate import locate, read_manifest
from evenhand.serving.scorer import Scorer
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import FLAGGED, RECIPE, TOO_LONG

USUAL_COLUMNS = ("text", "comment_text", "comment")
SUFFIX = "_predicted"
FIRST_WINDOW = 256
WINDOW_SECONDS = 3.0


def trained_column(release: Path) -> list[str]:
    recipe = release / RECIPE
    try:
        return [str(yaml.safe_load(recipe.read_bytes())["data"]["text"])]
    except (OSError, yaml.YAMLError, KeyError, TypeError):  # An imported release has no recipe.
        return []


def text_column(table: Table, likely: Sequence[str]) -> str:
    for name in likely:
        if found := table.get(name):
            return found
    if len(table.columns) == 1:
        return table.columns[0]
    listed = ", ".join(f'"{column[:40]}"' for column in table.columns[:12])
    raise InputError(f"{table.name}: which column holds the comments? Name it with --text. It has {listed}.")


def free_names(outputs: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """A column for each output. Names that differ only in case clash too, since readers confuse them."""
    inputs = {key(column) for column in columns}
    taken = inputs | {key(output) for output in outputs}
    names = {}
    for output in outputs:
        name, attempt = output, 0
        while key(name) in (taken if attempt else inputs):
            attempt += 1
            name = f"{output}{SUFFIX}" + (f"_{attempt}" if attempt > 1 else "")
        names[output] = name
        taken.add(key(name))
    return names


def scored(
    scorer: Scorer, table: Table, column: str, names: dict[str, str], advance: Callable[[int], None]
) -> Iterator[pa.RecordBatch]:
    """The table's rows and their scores. Windows grow as far as lets the progress bar keep moving."""
    window = FIRST_WINDOW
    for batch in table.batches():
        while len(batch):
            rows, batch = batch.slice(0, window), batch.slice(min(window, len(batch)))
            texts = as_text(rows.column(column)).cast(pa.binary()).to_numpy(zero_copy_only=False)
            began = time.perf_counter()
            outputs = scorer.predict(list(texts))
            window = max(FIRST_WINDOW, int(len(rows) * WINDOW_SECONDS / (time.perf_counter() - began)))
            advance(len(rows))
            yield pa.record_batch(
                [*rows.columns, *(pa.array(outputs[output]) for output in names)],
                names=[*table.columns, *names.values()],
            )


def score_file(model: str | Path, source: str, text: str | None, output: Path | None) -> None:
    """Everything that can be wrong with the call or the file is found before the model is loaded."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    release = locate(model).path
    manifest = read_manifest(release)
    keep_input(source, output)
    likely = [text] if text else [*trained_column(release), *USUAL_COLUMNS]
    table = open_table(source, [text] if text else [], likely=likely)
    column = text_column(table, likely)
    for file in table.files:
        file.find(column)
    total = sum(len(batch) for batch in table.batches([column]))

    names = free_names(manifest.columns, table.columns)
    for name, renamed in names.items():
        if renamed != name:
            console.print(f'The input has a column "{name}", which is kept. The model\'s is "{renamed}".')
    counts = {output: 0 for output in (FLAGGED, TOO_LONG) if output in names}
    types = dict.fromkeys(counts, pa.bool_()) | dict.fromkeys(manifest.choices, pa.string())
    added = [(name, types.get(of, pa.float32())) for of, name in names.items()]

    def batches() -> Generator[pa.RecordBatch, None, None]:
        # A bar and rows on one terminal would overwrite each other.
        hidden = not console.is_terminal or (output is None and Console().is_terminal)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with (
            closing(Scorer(release)) as scorer,
            Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as bar,
        ):
            task = bar.add_task("Scoring", total=total)
            for batch in scored(scorer, table, column, names, lambda rows: bar.advance(task, rows)):
                for name in counts:
                    counts[name] += batch.column(names[name]).true_count
                yield batch

    with closing(rows := batches()):
        written = write_table(output, rows, pa.schema([*table.schema, *added]))
    for note in table.notes:
        console.print(note)
    if counts[TOO_LONG]:
        console.print(
            f"Comments over {manifest.max_text_bytes:,} bytes, read only that far"
            f"{' and flagged' * manifest.flags}: {counts[TOO_LONG]:,}."
        )
    place = f" Wrote {output}." if output else ""
    flagged = f", {counts[FLAGGED]:,} flagged" if manifest.flags else ""
    console.print(f'Scored column "{column}": {written:,} rows{flagged}.{place}')
