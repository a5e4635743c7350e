"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from evenhand.corpus import header, limits
from evenhand.corpus.source import Grid, Piece
from evenhand.spec.errors import InputError

LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([_text(cell) for cell in row] for row in sheet.iter_rows())


class Workbook(Grid):
    """The first sheet that has the wanted columns."""

    def __init__(self, path: Path, name: str, wanted: Sequence[str]) -> None:
        super().__init__(path, name)
        try:
            self._check_size()
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.height]
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{name}: not a readable workbook ({error}). Unpack an archive, or save it as xlsx."
            ) from error
        if not sheets:
            raise self.empty()
        heads = [(sheet, list(islice(_rows(sheet), 200))) for sheet in sheets]
        self.sheet, rows = max(heads, key=lambda head: header.find_header(head[1], wanted)[1][:2])
        self.take_header(rows, header.find_header(rows, wanted)[0])
        if others := [f'"{sheet.name}"' for sheet in sheets if sheet is not self.sheet]:
            self.remarks.append(f'read the sheet "{self.sheet.name}" and not {", ".join(others)}')

    def _check_size(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            cells = 0
            for member in archive.namelist():
                with archive.open(member) as file:
                    if last := LAST_CELL.search(file.read(4096)):
                        width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last[1])))
                        cells += width * int(last[2])
            size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_BYTES or cells > limits.SHEET_CELLS:
            raise InputError(
                f"{self.name}: {cells:,} cells in {size:,} bytes unpacked; the limits for a workbook are "
                f"{limits.SHEET_CELLS:,} and {limits.WORKBOOK_BYTES:,}. Save the sheet as CSV."
            )

    def read(self, columns: list[str]) -> Iterator[Piece]:
        rows, first = islice(_rows(self.sheet), self.header_row, None), self.header_row + 1
        while some := list(islice(rows, 2048)):
            for number, row in enumerate(some, first):
                if sum(map(len, row)) > limits.ROW_CHARACTERS:
                    raise self.too_long(number)
            yield self.piece(some, first, columns)
            first += len(some)
