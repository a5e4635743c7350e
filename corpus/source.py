"""What the readers of every format share."""

import gzip
import io
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand.corpus import header, limits
from evenhand.spec.errors import InputError

BLOCK_CHARACTERS = 1 << 20
EMPTY_ROWS = "empty rows skipped"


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

    def take_header(self, rows: header.Rows, index: int) -> None:
        self.header_row = index + 1
        names = header.distinct(header.column_names(rows[index:], self.name))
        self.schema = pa.schema([(name, pa.string()) for name in names])
        if titles := sum(bool(header.filled(row)) for row in rows[:index]):
            self.remarks.append(f"rows above the header (row {self.header_row}) skipped: {titles}")

    def piece(self, rows: header.Rows, first: int, columns: list[str]) -> Piece:
        width = len(self.schema)
        kept, numbers = [], []
        for number, row in enumerate(rows, first):
            if not "".join(row).strip():
                self.counts[EMPTY_ROWS] += 1
                continue
            if "".join(row[width:]).strip():
                raise InputError(
                    f"{self.name}, row {number:,}: {len(row):,} cells under a header of {width}. "
                    "Put quotation marks round a cell that holds the separator, or name the extra column."
                )
            if len(row) < width:
                self.counts["short rows whose last cells were read as empty"] += 1
                row = [*row, *[""] * (width - len(row))]
            kept.append(row)
            numbers.append(number)
        places = map(self.schema.get_field_index, columns)
        cells = [pa.array([row[place] or None for row in kept], pa.string()) for place in places]
        return Piece(self.name, np.array(numbers, np.int64), pa.record_batch(cells, names=columns))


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
