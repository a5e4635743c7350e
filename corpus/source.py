"""What the readers of every format share."""

import gzip
import io
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand.corpus import header, limits
from evenhand.spec.errors import InputError

BLOCK_CHARACTERS = 1 << 20
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Piece:
    """Rows of one file, with the numbers that a spreadsheet or an editor shows beside them."""

    place: str
    numbers: NDArray[np.int64]
    batch: pa.RecordBatch


class Source(ABC):
    """One file. Opening it finds its columns, and `read` can be called any number of times."""

    schema: pa.Schema

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.remarks: list[str] = []
        self.counts: Counter[str] = Counter()

    @abstractmethod
    def read(self, columns: list[str]) -> Iterator[Piece]: ...

    def empty(self) -> InputError:
        return InputError(f"{self.name}: the file is empty. It needs a header and a row for each comment.")

    def too_long(self, row: int) -> InputError:
        return InputError(
            f"{self.name}, row {row:,}: longer than the limit of {limits.ROW_CHARACTERS:,} characters. "
            "Shorten the row, or close a quotation mark that was left open."
        )


class Grid(Source):
    """Rows of text cells under a header, which may have a title above it."""

    @abstractmethod
    def rows(self) -> Iterator[list[str]]:
        """Every row, from the file's first."""

    def take_header(self, rows: header.Rows, index: int) -> None:
        self.header_row = index + 1
        names = header.distinct(header.column_names(rows[index:], self.name))
        if not names:
            raise self.empty()
        self.schema = pa.schema([(name, pa.string()) for name in names])
        if titles := sum(bool(header.filled(row)) for row in rows[:index]):
            self.remarks.append(f"rows above the header (row {self.header_row}) skipped: {titles}")

    def read(self, columns: list[str]) -> Iterator[Piece]:
        width, size = len(self.schema), 0
        places = list(map(self.schema.get_field_index, columns))
        pick = itemgetter(*places) if len(places) > 1 else itemgetter(slice(places[0], places[0] + 1))
        # One flat list of the wanted cells is twice as quick as a list of rows.
        cells: list[str] = []
        numbers: list[int] = []
        for number, row in islice(enumerate(self.rows(), 1), self.header_row, None):
            text = "".join(row)
            if len(text) > limits.ROW_CHARACTERS:
                raise self.too_long(number)
            if not text or text.isspace():
                self.counts["empty rows skipped"] += 1
                continue
            cells += pick(row if len(row) == width else self._evened(row, number))
            numbers.append(number)
            size += len(text) + width
            if size > BLOCK_CHARACTERS:
                yield self._piece(cells, numbers, columns)
                cells, numbers, size = [], [], 0
        yield self._piece(cells, numbers, columns)

    def _evened(self, row: list[str], number: int) -> list[str]:
        width = len(self.schema)
        if "".join(row[width:]).strip():
            raise InputError(
                f"{self.name}, row {number:,}: {len(row):,} cells under a header of {width}. "
                "Put quotation marks round a cell that holds the separator, or name the extra column."
            )
        self.counts["short rows whose last cells were read as empty"] += len(row) < width
        return row[:width] + [""] * (width - len(row))

    def _piece(self, cells: list[str], numbers: list[int], columns: list[str]) -> Piece:
        flat = pa.array(cells, pa.string())
        flat = pc.if_else(pc.equal(flat, ""), None, flat)
        arrays = [flat.take(np.arange(first, len(flat), len(columns))) for first in range(len(columns))]
        return Piece(self.name, np.array(numbers, np.int64), pa.record_batch(arrays, names=columns))


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if zipped else path.open("rb")


def first_bytes(path: Path, count: int) -> bytes:
    with open_bytes(path) as file:
        return file.read(count)


def open_text(path: Path) -> IO[str]:
    """UTF-8, or the UTF-16 of a spreadsheet's "Unicode text"."""
    return io.TextIOWrapper(open_bytes(path), json.detect_encoding(first_bytes(path, 4)), newline="")


def common_type(types: Sequence[pa.DataType]) -> pa.DataType:
    """The type that holds all of these, which is text where they have nothing else in common."""
    try:
        schemas = [pa.schema([("cell", kind)]) for kind in types]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return pa.string()
