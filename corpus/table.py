"""The one reader of users' files: a file, a folder of files or standard input, as batches of rows."""

import atexit
import difflib
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa

from evenhand.corpus.cells import as_text
from evenhand.corpus.delimited import Delimited
from evenhand.corpus.header import key
from evenhand.corpus.source import Piece, Source, common_type, first_bytes
from evenhand.corpus.typed import JsonArray, JsonLines, Parquet
from evenhand.spec.errors import InputError

TABLE_NAME = re.compile(r"\.(csv|tsv|tab|jsonl|ndjson|json|parquet|pq|xlsx)(\.gz)?$", re.I)
REPEATED = re.compile(r" \(column \d+\)$")
# JSON under a comment or a code fence is refused as JSON, since as CSV each line would pass for a comment.
JSON_START = re.compile(rb'[\s\xef\xbb\xbf\xff\xfe]*(?:(?://|```).*\n\s*)*(?:(\[)\s*[]["{]|\{\s*["}])')


class Table:
    """The rows of one or more files. A column that some file lacks is empty in that file's rows."""

    def __init__(self, name: str, sources: Sequence[Source], remarks: Sequence[str] = ()) -> None:
        self.name, self.sources, self._remarks = name, sources, remarks
        fields: dict[str, list[pa.DataType]] = {}
        self._spellings: list[dict[str, str]] = []
        for source in sources:
            names = set(source.schema.names)
            known = {key(name): name for name in fields if name not in names}
            spellings = {known.pop(key(name), name): name for name in source.schema.names}
            for column, spelling in spellings.items():
                fields.setdefault(column, []).append(source.schema.field(spelling).type)
            self._spellings.append(spellings)
        self.schema = pa.schema([(column, common_type(types)) for column, types in fields.items()])
        self.columns: list[str] = self.schema.names
        self._by_key: dict[str, list[str]] = {}
        for column in self.columns:
            for name in {column, REPEATED.sub("", column)}:
                self._by_key.setdefault(key(name), []).append(column)

    @property
    def files(self) -> list["Table"]:
        return [Table(source.name, [source]) for source in self.sources]

    @property
    def notes(self) -> list[str]:
        """What was skipped. The counts are those of the latest pass over the rows."""
        notes = list(self._remarks)
        for source in self.sources:
            counted = [f"{what}: {count:,}" for what, count in source.counts.items() if count]
            notes += [f"{source.name}: {note}" for note in [*source.remarks, *counted]]
        return notes

    def get(self, name: str) -> str | None:
        """The file's spelling of a column's name, whatever its case and spaces, if it has the column."""
        same = self._by_key.get(key(name), [])
        same = [column for column in same if name in (column, REPEATED.sub("", column))] or same
        if len(same) > 1:
            raise InputError(f'{self.name}: {len(same)} columns are named "{name}". Rename all but one.')
        return same[0] if same else None

    def find(self, name: str) -> str:
        """As `get`, for a column that must be there."""
        if (found := self.get(name)) is not None:
            return found
        keys = {key(column): column for column in self.columns}
        near = [*difflib.get_close_matches(key(name), keys), *(k for k in keys if key(name) in k)]
        guess = " or ".join(f'"{keys[k]}"' for k in list(dict.fromkeys(near))[:3])
        listed = ", ".join(f'"{column[:40]}"' for column in self.columns[:12])
        more = f" and {len(self.columns) - 12} more" if len(self.columns) > 12 else ""
        way_out = f"Did you mean {guess}?" if guess else "Name one of them, or add it to the header."
        raise InputError(f'{self.name}: no column "{name}". It has {listed}{more}. {way_out}')

    def pieces(self, columns: Sequence[str] | None = None) -> Iterator[Piece]:
        """The rows in file order, with the file and the row numbers that messages should quote."""
        exact = set(self.columns)
        asked = self.columns if columns is None else columns
        names = list(dict.fromkeys(name if name in exact else self.find(name) for name in asked))
        for source, spellings in zip(self.sources, self._spellings, strict=True):
            source.counts.clear()
            present = [spellings[name] for name in names if name in spellings] or source.schema.names[:1]
            with _explained(source.name):
                for piece in source.read(present):
                    if len(piece.batch):
                        cells = [self._conformed(piece.batch, name, spellings.get(name)) for name in names]
                        yield Piece(piece.place, piece.numbers, pa.record_batch(cells, names=names))

    def batches(self, columns: Sequence[str] | None = None, rows: int = 8192) -> Iterator[pa.RecordBatch]:
        """The rows in file order, at most `rows` at a time, under the file's spelling of the columns."""
        for piece in self.pieces(columns):
            for start in range(0, len(piece.batch), rows):
                yield piece.batch.slice(start, rows)

    def _conformed(self, batch: pa.RecordBatch, name: str, spelling: str | None) -> pa.Array:
        kind = self.schema.field(name).type
        if spelling is None:
            return pa.nulls(len(batch), kind)
        cells = batch.column(spelling)
        if cells.type == kind:
            return cells
        return as_text(cells, empty=None) if kind == pa.string() else cells.cast(kind)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f'{name}: the encoding is not UTF-8. Save the file again as UTF-8 (in Excel, "CSV UTF-8").'
        ) from error
    except PermissionError as error:
        raise InputError(
            f"{name}: no permission to read it. Change its permissions, or use a copy."
        ) from error
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        raise InputError(f"{name}: damaged or cut short ({error}). Export or copy it again.") from error


def _open_file(path: Path, name: str, wanted: Sequence[str]) -> Source:
    """The content tells the format, since standard input has no extension and exports have wrong ones."""
    with _explained(name):
        start = first_bytes(path, 256)
        if start.startswith(b"PK\x03\x04"):
            from evenhand.corpus.workbook import Workbook

            return Workbook(path, name, wanted)
        if start.startswith(b"PAR1\x15"):
            return Parquet(path, name)
        if json := JSON_START.match(start.replace(b"\0", b"")):
            return JsonArray(path, name) if json[1] else JsonLines(path, name)
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{name}: an old or password-protected workbook. Save it as plain xlsx or CSV.")
        return Delimited(path, name, wanted)


def spooled(stream: IO[bytes]) -> Path:
    """A private copy, until the process ends, of a stream that can be read only once."""
    with tempfile.NamedTemporaryFile(prefix="evenhand-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(stream, copy)
    return Path(copy.name)


def is_hidden(parts: Sequence[str]) -> bool:
    """Dot files, Spark's _SUCCESS and Excel's ~$ locks are not data, nor is anything under such a folder."""
    return any(part.startswith((".", "_", "~$")) for part in parts)


def _open_folder(folder: Path, wanted: Sequence[str]) -> Table:
    sources, remarks = [], []
    for path in sorted(folder.rglob("*")):
        if path.is_dir() or is_hidden(path.relative_to(folder).parts):
            continue
        if not TABLE_NAME.search(path.name):
            remarks.append(f"{path}: skipped, since its extension is not that of a table")
        elif path.is_file() and not path.stat().st_size:
            remarks.append(f"{path}: skipped, since it is empty")
        else:
            sources.append(_open_file(path, str(path), wanted))
    if not sources:
        raise InputError(
            f"{folder}: no CSV, TSV, JSON Lines, Parquet or xlsx file with rows in it. Name another."
        )
    return Table(str(folder), sources, remarks)


def open_table(source: str | Path, columns: Sequence[str] = (), *, likely: Sequence[str] = ()) -> Table:
    """Opens a file, a folder or "-". Each file must have `columns`. They and `likely` mark its header."""
    path, name, wanted = Path(source), str(source), [*columns, *likely]
    if name == "-":
        table = Table("standard input", [_open_file(spooled(sys.stdin.buffer), "standard input", wanted)])
    elif not name or not path.exists():
        raise InputError(f"{name}: no such file or folder. Check the path.")
    elif path.is_dir():
        table = _open_folder(path, wanted)
    else:
        if not path.is_file():
            with _explained(name), path.open("rb") as pipe:
                path = spooled(pipe)
        table = Table(name, [_open_file(path, name, wanted)])
    for file in table.files:
        for column in columns:
            file.find(column)
    return table
