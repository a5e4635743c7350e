"""Writes batches of rows as CSV, TSV, JSON Lines or Parquet."""

import gzip
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

import pyarrow as pa
import pyarrow.compute as pc

from evenhand.corpus.cells import as_text
from evenhand.corpus.staging import staged
from evenhand.corpus.table import TABLE_NAME
from evenhand.spec.errors import InputError

Batches = Iterable[pa.RecordBatch]
FORMULA = r"^[=+\-@\t\r]"
PLAIN_NUMBER = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"


def _cells(column: pa.Array) -> pa.Array:
    text = as_text(column)
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return text
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    formula = pc.match_substring_regex(text, FORMULA)
    if formula.true_count:
        formula = pc.and_not(formula, pc.match_substring_regex(text, PLAIN_NUMBER))
        text = pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)
    # Every usual separator is quoted, since a spreadsheet may split on another than ours.
    special = pc.match_substring_regex(text, r'[",;\t\r\n]')
    if special.true_count:
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        text = pc.if_else(special, quoted, text)
    return text


def _delimited(file: IO[bytes], batches: Batches, schema: pa.Schema, separator: str) -> None:
    def write(columns: list[pa.Array]) -> None:
        lines = pc.binary_join_element_wise(*map(_cells, columns), separator)
        # A row of one empty cell would be a blank line, which readers skip.
        lines = pc.if_else(pc.equal(lines, ""), '""', lines)
        file.write(b"\n".join([*lines.cast(pa.binary()).to_pylist(), b""]))

    write([pa.array([name]) for name in schema.names])
    for batch in batches:
        write(batch.columns)


def _json_lines(file: IO[bytes], batches: Batches, schema: pa.Schema) -> None:
    import orjson

    for batch in batches:
        # By way of text, a float32 0.1 is written as 0.1 and not as 0.10000000149011612.
        columns = [
            c.cast(pa.string()).cast(pa.float64()) if c.type == pa.float32() else c for c in batch.columns
        ]
        rows = pa.record_batch(columns, names=schema.names).to_pylist()
        file.write(b"".join(orjson.dumps(row, default=str, option=orjson.OPT_APPEND_NEWLINE) for row in rows))


def _parquet(file: IO[bytes], batches: Batches, schema: pa.Schema) -> None:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(pa.record_batch(batch.columns, schema=schema))


FORMATS: dict[str, Callable[[IO[bytes], Batches, pa.Schema], None]] = {
    ".csv": partial(_delimited, separator=","),
    ".tsv": partial(_delimited, separator="\t"),
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".parquet": _parquet,
}


def keep_input(source: str | Path, output: Path | None) -> None:
    """Refuses an output that would replace the input, or become part of it."""
    if output is None:
        return
    given = Path("/dev/stdin" if source == "-" else source)
    if output.exists() and given.exists() and output.samefile(given):
        raise InputError(f"{output}: it is the input, which would be lost. Write to another name.")
    if given.is_dir() and TABLE_NAME.search(output.name) and given.resolve() in output.resolve().parents:
        raise InputError(f"{output}: it is inside the input folder. Give -o a path outside it.")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path`, and its permissions, only once it is complete."""
    target = path.resolve()
    with ExitStack() as stack:
        try:
            if target.exists() and not target.is_file():
                raise OSError(0, "it is not a regular file")
            draft = stack.enter_context(staged(target))
            file = stack.enter_context(draft.open("wb"))
        except OSError as error:
            raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another path.") from error
        if target.exists():
            draft.chmod(target.stat().st_mode)
        yield file


def write_table(path: Path | None, batches: Batches, schema: pa.Schema) -> int:
    """Writes in the format of the extension, or CSV to standard output for None, and counts the rows."""
    rows = 0

    def counted() -> Iterator[pa.RecordBatch]:
        nonlocal rows
        for batch in batches:
            rows += len(batch)
            yield batch

    if path is None:
        sys.stdout.flush()
        FORMATS[".csv"](sys.stdout.buffer, counted(), schema)
        sys.stdout.buffer.flush()
        return rows
    name = path.name.lower()
    write = FORMATS.get(Path(name.removesuffix(".gz")).suffix)
    if write is None:
        raise InputError(f"{path}: the extension names no format to write. Use one of {', '.join(FORMATS)}.")
    with whole_file(path) as file:
        if name.endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, file) as zipped:
                write(cast(IO[bytes], zipped), counted(), schema)
        else:
            write(file, counted(), schema)
    return rows
