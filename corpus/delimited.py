"""CSV and TSV.

Arrow parses the cells. It forgives a quotation mark that is never closed, by folding the rows that follow
into one cell, so it is only handed blocks of rows whose quoting has been checked.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from evenhand.corpus import header, limits
from evenhand.corpus.source import BLOCK_CHARACTERS, EMPTY_ROWS, Grid, Piece, open_text
from evenhand.spec.errors import InputError

SEPARATORS = ",\t;|"
# In a file of one column a comma is part of the comment.
NO_SEPARATOR = "\x1f"
SAMPLE_ROWS = 200
QUOTED = r'"[^"]*+(?>(?:""[^"]*+)*)'


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False
    """Typed by hand, with a space after each separator."""

    def rows(self, text: str) -> Iterator[list[str]]:
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))
        return csv.reader(
            io.StringIO(text, newline=""),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
        )

    def whole_rows(self, text: str) -> tuple[int, bool]:
        """Where the last whole row ends, and whether a misplaced quotation mark follows it."""
        edge = rf"{re.escape(self.separator)}\r\n"
        plain = r'[^"\r\n]++' if self.quoted else r"[^\r\n]++"
        inside_cell = rf'(?<=[^{edge}])(?<![{edge}] )"' if self.spaced else rf'(?<=[^{edge}])"'
        row = rf'(?>(?:{plain}|{inside_cell}|{QUOTED}"(?=[{edge}]))*)'
        found = re.match(rf"((?:{row}(?:\r\n|\n|\r(?!\Z)))*){row}", text)
        assert found
        return found.end(1), bool(re.compile(rf'{QUOTED}".').match(text, found.end()))


class Delimited(Grid):
    def __init__(self, path: Path, name: str, wanted: Sequence[str]) -> None:
        super().__init__(path, name)
        with open_text(path) as file:
            head = file.read(BLOCK_CHARACTERS)
        readings = [self._reading(Dialect(separator), head, wanted) for separator in SEPARATORS]
        _, dialect, rows, index = max(readings, key=lambda reading: reading[0])
        if not any(map(header.filled, rows)):
            raise self.empty()
        if "\0" in "".join(rows[index]):
            raise InputError(f"{name}: not a table. Save it as CSV, TSV, JSON Lines, Parquet or xlsx.")
        if len(rows[index]) == 1:
            dialect = Dialect(NO_SEPARATOR)
        elif all(cell.startswith(" ") for cell in rows[index][1:]):
            dialect = replace(dialect, spaced=True)
        # Many programs write tab-separated text and plain lines with no quoting at all.
        if dialect.separator in ("\t", NO_SEPARATOR) and dialect.whole_rows(head)[1]:
            dialect = replace(dialect, quoted=False)
            self.remarks.append("quotation marks do not enclose cells here, so they are read as text")
        self.dialect = dialect
        self.take_header(list(islice(dialect.rows(head), SAMPLE_ROWS)), index)

    @staticmethod
    def _reading(
        dialect: Dialect, head: str, wanted: Sequence[str]
    ) -> tuple[tuple[float, ...], Dialect, list[list[str]], int]:
        """The first rows under one separator, led by how well it fits."""
        rows = list(islice(dialect.rows(head), SAMPLE_ROWS)) or [[]]
        index, evidence = header.find_header(rows, wanted)
        width = len(rows[index])
        even = sum(len(row) == width for row in rows[index:]) if width > 1 else 0
        # A separator that turns up in only a few rows is punctuation in a file of one column.
        fits = 2 * even > sum(map(bool, rows[index:]))
        return (*evidence, fits, even if fits else -index, width), dialect, rows, index

    def read(self, columns: list[str]) -> Iterator[Piece]:
        rest, row = "", 1
        with open_text(self.path) as file:
            while True:
                # Never more than the limit at once, so that a row past it cannot be seen whole.
                more = file.read(min(BLOCK_CHARACTERS, limits.ROW_CHARACTERS + 2 - len(rest)))
                text = rest + (more or "\n" * bool(rest))
                end, misquoted = self.dialect.whole_rows(text)
                block, rest = text[:end], text[end:]
                if row <= self.header_row:
                    length, count = self._above_data(block, self.header_row - row + 1)
                    block, row = block[length:], row + count
                if block:
                    piece, count = self._parse(block, row, columns)
                    yield piece
                    row += count
                if len(rest) > limits.ROW_CHARACTERS + 1:
                    raise self.too_long(row)
                if misquoted or (rest and not more):
                    raise InputError(
                        f"{self.name}, row {row:,}: a cell opens with a quotation mark and does not end with "
                        'one. Enclose the whole cell in quotation marks, and double ("") those inside it.'
                    )
                if not more:
                    return

    def _above_data(self, block: str, most: int) -> tuple[int, int]:
        """The characters and the rows that the block's first `most` rows take up."""
        reader = self.dialect.rows(block)
        count = sum(1 for _ in islice(reader, most))
        lines = islice(io.StringIO(block, newline=""), reader.line_num)  # type: ignore[attr-defined]
        return sum(map(len, lines)), count

    def _parse(self, block: str, first: int, columns: list[str]) -> tuple[Piece, int]:
        if not self.dialect.spaced:
            with suppress(pa.ArrowInvalid):  # Rows of uneven length are looked at one by one, below.
                return self._parse_even(block.encode(), first, columns)
        rows = list(self.dialect.rows(block))
        return self.piece(rows, first, columns), len(rows)

    def _parse_even(self, block: bytes, first: int, columns: list[str]) -> tuple[Piece, int]:
        def parse(names: list[str]) -> pa.RecordBatch:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(
                    column_names=self.schema.names, use_threads=False, block_size=len(block) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.dialect.separator,
                    quote_char='"' if self.dialect.quoted else False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=self.schema,
                    include_columns=names,
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
            return table.combine_chunks().to_batches()[0]

        def has_cells(batch: pa.RecordBatch) -> np.ndarray:
            if any(column.null_count == 0 for column in batch.columns):
                return np.ones(len(batch), bool)
            return np.asarray(np.any([np.asarray(column.is_valid()) for column in batch.columns], axis=0))

        batch = parse(columns)
        count, kept = len(batch), has_cells(batch)
        if not kept.all():
            kept = has_cells(parse(self.schema.names))
            batch = batch.filter(kept)
            self.counts[EMPTY_ROWS] += count - len(batch)
        return Piece(self.name, first + np.flatnonzero(kept), batch), count
