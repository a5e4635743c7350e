"""Counts of votes become labels, beside the columns of the file that they came from."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand.corpus.agreement import agreement, class_agreement
from evenhand.corpus.header import key
from evenhand.corpus.table import Table
from evenhand.corpus.votes import Votes
from evenhand.spec.errors import InputError


class Labelling:
    """An item's agreement is the share of its votes that its commonest class has."""

    def __init__(
        self, table: Table, votes: Votes, *, fractions: bool, hold_out: float, without: Sequence[str] = ()
    ) -> None:
        counts = votes.counts
        if not counts.any():
            raise InputError(
                f"{table.name}: there is no vote in those columns. Name the columns that hold them."
            )
        self._table, self._votes = table, votes
        self._carried = [column for column in table.columns if column not in without]
        totals, most = counts.sum(axis=1), counts.max(axis=1)
        shares = counts / np.maximum(totals, 1)[:, None]
        undecided = (totals == 0) if fractions else (counts == most[:, None]).sum(axis=1) > 1
        self.held_out: NDArray[np.bool_] = (shares.max(axis=1) <= hold_out) | undecided

        if not fractions:
            added = {
                "label": pa.array(votes.classes).take(pa.array(counts.argmax(axis=1), mask=self.held_out))
            }
        elif votes.classes == ["0", "1"]:
            added = {"label": pa.array(shares[:, 1], mask=totals == 0)}
        else:
            added = {
                f"share_{c}": pa.array(shares[:, i], mask=totals == 0) for i, c in enumerate(votes.classes)
            }
        added |= {"agreement": pa.array(shares.max(axis=1), mask=totals == 0), "votes": pa.array(totals)}
        self.notes = list(votes.notes)
        self._added = pa.record_batch({self._unused(name): cells for name, cells in added.items()})
        self.schema = pa.schema([*map(table.schema.field, self._carried), *self._added.schema])

    def _unused(self, name: str) -> str:
        free = name
        while key(free) in map(key, self._carried):
            free += "_voted"
        if free != name:
            self.notes.append(f'{self._table.name} has a column "{name}" already, so the new one is "{free}"')
        return free

    def batches(self, *, held_out: bool) -> Iterator[pa.RecordBatch]:
        """The items that are held out, or the others, in the input's order."""
        items = np.flatnonzero(self.held_out == held_out)
        rows, start = self._votes.rows[items], 0
        for batch in self._table.batches(self._carried):
            here = slice(*np.searchsorted(rows, [start, start + len(batch)]))
            columns = [*batch.take(rows[here] - start).columns, *self._added.take(items[here]).columns]
            yield pa.record_batch(columns, schema=self.schema)
            start += len(batch)

    def report(self) -> list[str]:
        """A table of the agreement over all items, those held out included."""
        counts, classes = self._votes.counts, self._votes.classes
        majorities = np.bincount(counts.argmax(axis=1)[~self.held_out], minlength=len(classes))
        rows = [("overall", counts.sum(), majorities.sum(), agreement(counts))]
        rows += [
            (c, counts[:, i].sum(), majorities[i], class_agreement(counts, i)) for i, c in enumerate(classes)
        ]
        width = max(len(name) for name, *_ in rows)
        lines = [f"{'':<{width}}  {'votes':>10}  {'items':>10}  raw agreement  Krippendorff's alpha"]
        for name, votes, items, found in rows:
            raw, alpha = ("undefined" if np.isnan(x) else f"{x:.4f}" for x in (found.raw, found.alpha))
            lines.append(f"{name:<{width}}  {votes:>10,}  {items:>10,}  {raw:>13}  {alpha:>20}")
        return lines
