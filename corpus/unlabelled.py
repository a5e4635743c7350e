"""Comments without labels, for pretraining or distillation."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from evenhand.corpus.cells import as_text
from evenhand.corpus.layout import check_lengths, has_text
from evenhand.corpus.splits import Hashes, among, text_hashes
from evenhand.corpus.table import Table, open_table


class Unlabelled:
    """Iterates over arrays of texts. `notes` then counts the rows that were dropped."""

    def __init__(self, table: Table, text_column: str, held_out: Hashes) -> None:
        self._table, self._column, self._held_out = table, text_column, held_out
        self.notes: list[str] = []

    def __iter__(self) -> Iterator[pa.StringArray]:
        dropped: Counter[str] = Counter()
        for piece in self._table.pieces([self._column]):
            texts = as_text(piece.batch.column(0))
            check_lengths(texts, piece)
            written = texts.filter(has_text(texts))
            unseen = written.filter(~among(text_hashes(written.to_pylist()), self._held_out))
            dropped["having no text"] += len(texts) - len(written)
            dropped["matching a validation or test text"] += len(written) - len(unseen)
            if len(unseen):
                yield unseen
        self.notes = self._table.notes + [
            f"{self._table.name}: rows dropped for {why}: {count:,}"
            for why, count in dropped.items()
            if count
        ]


def unlabelled_texts(source: str | Path, text_column: str, held_out: Hashes) -> Unlabelled:
    """The texts whose hash is not in `held_out`, which is sorted."""
    return Unlabelled(open_table(source, [text_column]), text_column, held_out)
