"""CSV and TSV, parsed by the standard library in strict mode.

Arrow's parser is faster, but folds the rows after an unclosed quotation mark into one cell. The sniffers of
DuckDB and CleverCSV go by the rows, where one stray comma or a column of `a|b|c` misleads them. So the
separator is the one under which there is a header.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from evenhand.corpus import header, limits
from evenhand.corpus.source import BLOCK_CHARACTERS, SAMPLE_ROWS, Grid, open_text
from evenhand.spec.errors import InputError

SEPARATORS = ",\t;|"
# In a file of one column a comma is part of the comment.
NO_SEPARATOR = "\x1f"


def _sample(head: str, **dialect: Any) -> header.Rows:
    return list(islice(csv.reader(io.StringIO(head, newline=""), **dialect), SAMPLE_ROWS)) or [[]]


def _fit(rows: header.Rows, wanted: Sequence[str]) -> tuple[int, ...]:
    index, evidence = header.find_header(rows, wanted)
    width = len(rows[index])
    even = sum(len(row) == width for row in rows[index:]) if width > 1 else 0
    # A separator that turns up in only a few rows is punctuation in a file of one column.
    fits = 2 * even > sum(map(bool, rows[index:]))
    return *evidence, fits, even if fits else -index, width


def _misquoted(head: str, **dialect: Any) -> bool:
    """Whether text follows a closing quotation mark. The end of the sample may fall inside a cell."""
    try:
        for _ in csv.reader(io.StringIO(head, newline=""), strict=True, **dialect):
            pass
    except csv.Error as error:
        return "expected after" in str(error)
    return False


class Delimited(Grid):
    def __init__(self, path: Path, name: str, wanted: Sequence[str]) -> None:
        super().__init__(path, name)
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))
        with open_text(path) as file:
            head = file.read(BLOCK_CHARACTERS)
        if not head.strip():
            raise self.empty()
        samples = {separator: _sample(head, delimiter=separator) for separator in SEPARATORS}
        separator = max(samples, key=lambda separator: _fit(samples[separator], wanted))
        index, _ = header.find_header(samples[separator], wanted)
        names = samples[separator][index]
        if "\0" in "".join(names):
            raise InputError(f"{name}: not a table. Save it as CSV, TSV, JSON Lines, Parquet or xlsx.")
        if len(names) < 2:
            separator = NO_SEPARATOR
        spaced = len(names) > 1 and all(cell.startswith(" ") for cell in names[1:])
        self._dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced}
        # Many programs write tab-separated text and plain lines with no quoting at all.
        if separator in ("\t", NO_SEPARATOR) and _misquoted(head, **self._dialect):
            self._dialect["quoting"] = csv.QUOTE_NONE
            self.remarks.append("quotation marks do not enclose cells here, so they are read as text")
        # The sample may cut a row short, so the header is read in full.
        top = list(islice(self.rows(), index + 1))
        self.take_header([*top, *_sample(head, **self._dialect)[index + 1 :]], index)

    def rows(self) -> Iterator[list[str]]:
        number, size = 1, 0

        def lines() -> Iterator[str]:
            nonlocal size
            with open_text(self.path) as file:
                while line := file.readline(limits.ROW_CHARACTERS + 3):
                    size += len(line)
                    if size > limits.ROW_CHARACTERS + len("\r\n"):
                        raise self.too_long(number)
                    yield line

        try:
            for row in csv.reader(lines(), strict=True, **self._dialect):
                yield row
                number, size = number + 1, 0
        except csv.Error as error:
            raise InputError(
                f"{self.name}, row {number:,}: a cell opens with a quotation mark and does not end with "
                'one. Enclose the whole cell in quotation marks, and double ("") those inside it.'
            ) from error
