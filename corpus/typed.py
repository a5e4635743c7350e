"""The formats whose cells have types: JSON Lines, a JSON array and Parquet."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic_core import from_json, to_json

from evenhand.corpus import header, limits
from evenhand.corpus.source import BLOCK_CHARACTERS, Piece, Source, common_type, open_bytes, open_text
from evenhand.spec.errors import InputError

BATCH_ROWS = 2048


def _type(cells: list[Any]) -> pa.DataType:
    try:
        return pa.array(cells, from_pandas=True).type
    except (pa.ArrowException, OverflowError):
        return pa.string()


def _array(cells: list[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(cells, kind, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        # A column of mixed types is text. NaN, the one value that differs from itself, is empty.
        texts = [c if c is None or c != c or isinstance(c, str) else to_json(c).decode() for c in cells]
        return pa.array(texts, pa.string(), from_pandas=True)


class JsonLines(Source):
    def __init__(self, path: Path, name: str) -> None:
        super().__init__(path, name)
        # A key may first appear on the last line, so the columns take a pass of their own.
        types: dict[str, pa.DataType] = {}
        self._lines: int | None = None
        last = 0
        for numbers, records in self._blocks():
            last = max(numbers, default=last)
            keys = dict.fromkeys(key for record in records for key in record)
            header.check_width(len(types.keys() | keys.keys()), name)
            for key in keys:
                kind = _type([record.get(key) for record in records])
                types[key] = common_type([types.get(key, kind), kind])
        if not types:
            raise self.empty()
        self.schema = pa.schema(types.items())
        # A server may be appending to the file, and every pass must see the same rows.
        self._lines = last

    def _blocks(self) -> Iterator[tuple[list[int], list[dict[str, Any]]]]:
        numbers: list[int] = []
        records: list[dict[str, Any]] = []
        size = 0
        with open_text(self.path) as file:
            lines = iter(lambda: file.readline(limits.ROW_CHARACTERS + 2), "")
            for number, line in enumerate(islice(lines, self._lines), 1):
                if len(line) > limits.ROW_CHARACTERS + 1:
                    raise self.too_long(number)
                if line.isspace():
                    self.counts["empty lines skipped"] += 1
                    continue
                numbers.append(number)
                records.append(self._record(line, number))
                size += len(line)
                if size > BLOCK_CHARACTERS:
                    yield numbers, records
                    numbers, records, size = [], [], 0
        yield numbers, records

    def _record(self, line: str, number: int) -> dict[str, Any]:
        try:
            record = from_json(line)
            if not isinstance(record, dict):
                raise ValueError("it holds another kind of value")
        except ValueError as error:
            raise InputError(
                f"{self.name}, line {number:,}: not a JSON object ({str(error).split(' at line')[0]}). "
                'JSON Lines has one whole object on each line, such as {"text": "Hello"}.'
            ) from error
        return record

    def read(self, columns: list[str]) -> Iterator[Piece]:
        for numbers, records in self._blocks():
            cells = [
                _array([record.get(name) for record in records], self.schema.field(name).type)
                for name in columns
            ]
            yield Piece(self.name, np.array(numbers, np.int64), pa.record_batch(cells, names=columns))


class JsonArray(JsonLines):
    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        with open_text(self.path) as file:
            text = file.read(limits.JSON_ARRAY_CHARACTERS + 1)
        if len(text) > limits.JSON_ARRAY_CHARACTERS:
            raise InputError(
                f"{self.name}: longer than the limit of {limits.JSON_ARRAY_CHARACTERS:,} characters for a "
                "JSON array. Save it as JSON Lines, with one object on each line."
            )
        try:
            records: list[dict[str, Any]] = from_json(text)
        except ValueError as error:
            raise InputError(f"{self.name}: not valid JSON ({error}). Mend it there.") from error
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise InputError(f'{self.name}, row {number:,}: not an object such as {{"text": "Hello"}}.')
        return records

    def _blocks(self) -> Iterator[tuple[list[int], list[dict[str, Any]]]]:
        for start in range(0, len(self._records), BATCH_ROWS):
            records = self._records[start : start + BATCH_ROWS]
            yield list(range(start + 1, start + 1 + len(records))), records


class Parquet(Source):
    def __init__(self, path: Path, name: str) -> None:
        import pyarrow.parquet

        super().__init__(path, name)
        with open_bytes(path) as file:
            self.schema = pyarrow.parquet.read_schema(file).remove_metadata()
        header.check_width(len(self.schema), name)
        if len(set(self.schema.names)) < len(self.schema):
            raise InputError(f"{name}: two columns have the same name. Rename one.")

    def read(self, columns: list[str]) -> Iterator[Piece]:
        import pyarrow.parquet

        first = 1
        with open_bytes(self.path) as file:
            # With a buffer, a row group is read a page at a time and never whole.
            reader = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
            for batch in reader.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
                yield Piece(self.name, first + np.arange(len(batch)), batch.select(columns))
                first += len(batch)
