"""Raters' votes, in long or wide form or as counts, read into one table of counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand.corpus.cells import as_ids, as_numbers, as_text, number, shown, value_key
from evenhand.corpus.table import Table
from evenhand.spec.errors import InputError

MOST_CLASSES = 100
# Among so few, one item may have the sum of the others' votes by chance.
FEW_ITEMS = 5
NO_VOTE = -1


@dataclass(frozen=True)
class Votes:
    classes: list[str]
    counts: NDArray[np.int64]
    """A row for each item, and a column for each class."""
    rows: NDArray[np.int64]
    """The position in the input of each item's first row, in ascending order."""
    notes: list[str] = field(default_factory=list)

    def merged(self, positive: Sequence[str]) -> "Votes":
        """As two classes: 1 for the positive ones, and 0 for the others."""
        keys = list(map(value_key, self.classes))
        for name in positive:
            if value_key(name) not in keys:
                classes = ", ".join(map(shown, self.classes))
                raise InputError(f"--positive: there is no class {shown(name)}. Choose from {classes}.")
        chosen = np.isin(keys, list(map(value_key, positive)))
        counts = np.column_stack([self.counts[:, ~chosen].sum(axis=1), self.counts[:, chosen].sum(axis=1)])
        return replace(self, classes=["0", "1"], counts=counts)


class _Classes:
    """Numbers the classes as they turn up. Spellings that differ in case or spaces are one class."""

    def __init__(self, place: str, ignore: Sequence[str]) -> None:
        self._place, self._ignored = place, set(map(value_key, ignore))
        self._codes: dict[str, int] = {}
        self._names: list[str] = []

    def codes(self, column: pa.Array) -> NDArray[np.int8]:
        cells = pc.dictionary_encode(as_text(column))
        codes = list(map(self._code, cells.dictionary.to_pylist()))
        return np.asarray(np.take(codes, np.asarray(cells.indices)), dtype=np.int8)

    def _code(self, cell: str) -> int:
        if math.isnan(number(cell) or 0) or (name := value_key(cell)) in self._ignored:
            return NO_VOTE
        if name not in self._codes:
            if len(self._codes) == MOST_CLASSES:
                raise InputError(
                    f"{self._place}: over {MOST_CLASSES} different votes, such as {shown(cell)}. "
                    "Name the columns that hold each rater's choice of class."
                )
            self._codes[name] = len(self._names)
            self._names.append(cell.strip())
        return self._codes[name]

    def votes(self, items: NDArray[np.int64], codes: NDArray[np.int8], rows: NDArray[np.int64]) -> Votes:
        cast, width = codes != NO_VOTE, len(self._names)
        counts = np.bincount(items[cast] * width + codes[cast], minlength=len(rows) * width)
        order = [self._codes[name] for name in sorted(self._codes)]
        return Votes([self._names[code] for code in order], counts.reshape(len(rows), width)[:, order], rows)


def counted_votes(table: Table, columns: Sequence[str]) -> Votes:
    """A row for each item, and a column for each class that holds its number of votes."""
    parts, last_row = [np.empty((0, len(columns)))], ""
    for piece in table.pieces(columns):
        cells = [
            as_numbers(piece.batch[name], place=piece.place, name=name, first_row=piece.numbers, high=1e6)
            for name in columns
        ]
        parts.append(np.nan_to_num(np.column_stack(cells)))
        for row, column in np.argwhere(parts[-1] % 1)[:1]:
            raise InputError(
                f'{piece.place}, row {piece.numbers[row]:,}: "{columns[column]}" is '
                f"{parts[-1][row, column]:g}; expected a whole number of votes. Give counts, not shares."
            )
        last_row = f"{piece.place}, row {piece.numbers[-1]:,}"
    counts = np.concatenate(parts).astype(np.int64)
    if counts.any(axis=1).sum() > FEW_ITEMS and (counts[-1] == counts[:-1].sum(axis=0)).all():
        raise InputError(
            f"{last_row}: it holds the totals of the rows above, not an item's votes. Remove it."
        )
    return Votes(list(columns), counts, np.arange(len(counts)))


def wide_votes(table: Table, raters: Sequence[str], ignore: Sequence[str] = ()) -> Votes:
    """A row for each item, and a column for each rater that holds their vote."""
    classes = _Classes(table.name, ignore)
    parts = [
        np.column_stack([classes.codes(cells) for cells in batch.columns]) for batch in table.batches(raters)
    ]
    codes = np.concatenate(parts or [np.empty((0, len(raters)), np.int8)])
    rows = np.arange(len(codes))
    return classes.votes(rows.repeat(len(raters)), codes.ravel(), rows)


def long_votes(
    table: Table, item: str, vote: str, rater: str | None = None, ignore: Sequence[str] = ()
) -> Votes:
    """A row for each vote. Where a rater voted twice on an item, the later row counts."""
    classes = _Classes(table.name, ignore)
    names: dict[str, list[pa.Array]] = {name: [] for name in (item, rater) if name}
    parts = [np.empty(0, np.int8)]
    for piece in table.pieces([*names, vote]):
        parts.append(classes.codes(piece.batch[vote]))
        for name, found in names.items():
            found.append(as_ids(piece.batch[name]))
            if (blank := pc.index(found[-1], "").as_py()) >= 0:
                raise InputError(
                    f'{piece.place}, row {piece.numbers[blank]:,}: "{name}" is empty, so the vote '
                    "cannot be placed. Fill it in, or remove the row."
                )
    who = pd.DataFrame(
        {
            name: np.asarray(
                pa.chunked_array(found, pa.string()).dictionary_encode().combine_chunks().indices
            )
            for name, found in names.items()
        }
    )
    items, codes = who[item].to_numpy(np.int64), np.concatenate(parts)
    cast = np.flatnonzero(codes != NO_VOTE)
    replaced = cast[who.iloc[cast].duplicated(keep="last").to_numpy()] if rater else cast[:0]
    counts = {
        "rows without a vote": len(codes) - len(cast),
        "votes replaced by the rater's later one": len(replaced),
    }
    codes[replaced] = NO_VOTE
    votes = classes.votes(items, codes, np.unique(items, return_index=True)[1])
    return replace(
        votes, notes=[f"{table.name}: {what}: {count:,}" for what, count in counts.items() if count]
    )
