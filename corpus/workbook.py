"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from evenhand.corpus import header, limits
from evenhand.corpus.source import SAMPLE_ROWS, Grid
from evenhand.spec.errors import InputError

# A cell with a formula, inline text or a value. A sheet's declared size counts formats too, or is absent.
FILLED = rb"[^>]*>\s*<(?:\w+:)?[fiv]"
COLUMN = re.compile(rb' r="([A-Z]+)' + FILLED)
LAST_ROW = re.compile(rb'.* r="[A-Z]+(\d+)' + FILLED, re.S)


def _cells(xml: bytes) -> int:
    """The cells up to the last row and column with a value, all of which take memory."""
    if not (last := LAST_ROW.match(xml)):
        return 0
    columns = set(COLUMN.findall(xml))
    width = max(sum((letter - 64) * 26**i for i, letter in enumerate(reversed(c))) for c in columns)
    return int(width * int(last[1]))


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
        heads = [(sheet, list(islice(_rows(sheet), SAMPLE_ROWS))) for sheet in sheets]
        self.sheet, rows = max(heads, key=lambda head: header.find_header(head[1], wanted)[1][:2])
        self.take_header(rows, header.find_header(rows, wanted)[0])
        if others := [f'"{sheet.name}"' for sheet in sheets if sheet is not self.sheet]:
            self.remarks.append(f'read the sheet "{self.sheet.name}" and not {", ".join(others)}')

    def _check_size(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > limits.WORKBOOK_BYTES:
                raise InputError(
                    f"{self.name}: {size:,} bytes unpacked; the limit for a workbook is "
                    f"{limits.WORKBOOK_BYTES:,}. Save the sheet as CSV."
                )
            cells = sum(_cells(archive.read(name)) for name in archive.namelist() if "worksheets/" in name)
        if cells > limits.SHEET_CELLS:
            raise InputError(
                f"{self.name}: its values span {cells:,} cells; the limit for a workbook is "
                f"{limits.SHEET_CELLS:,}. Clear any stray cell far from the table, or save the sheet as CSV."
            )

    def rows(self) -> Iterator[list[str]]:
        return _rows(self.sheet)
