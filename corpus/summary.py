"""What a pass over the examples saw."""

import hashlib
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import BaseModel

from evenhand.corpus.classes import UNKNOWN, label_shares, true_classes
from evenhand.corpus.splits import TRAIN, Hashes, among
from evenhand.spec.data import SPLITS, TRUE_FROM, label_column


class Summary(BaseModel):
    rows: int
    """Rows of the input, those that were dropped included."""
    positives: int
    """Rows of the input whose main label is true, or one of the toxic classes."""
    splits: dict[str, int]
    """Examples in each split."""
    classes: dict[str, tuple[int, int]]
    """Each output's negatives and positives in the training split."""
    digest: str
    """Of the examples' content and order, whatever the file's format."""
    notes: list[str]


class Tally:
    """Keeps 10 bytes for each example, and no text."""

    def __init__(self, schema: pa.Schema, outputs: list[str], main: list[str]) -> None:
        self.main = main
        self.rows = self.positives = 0
        self.dropped: Counter[str] = Counter()
        self._classes = {output: np.zeros(2, int) for output in outputs}
        # Lengths and contents go to hashes of their own, so that where batches end makes no difference.
        self._digests = {name: (hashlib.sha256(name.encode()), hashlib.sha256()) for name in schema.names}
        self._hashes = [np.empty(0, np.uint64)]
        self._splits = [np.empty(0, np.int8)]
        self._verdicts = [np.empty(0, np.int8)]

    def add(self, batch: pa.RecordBatch, hashes: Hashes, splits: NDArray[np.int8]) -> None:
        for output, counts in self._classes.items():
            labels = batch[label_column(output)].to_numpy(zero_copy_only=False)
            true, false = labels >= TRUE_FROM, labels < TRUE_FROM
            counts += (false[splits == TRAIN].sum(), true[splits == TRAIN].sum())
        self._verdicts.append(true_classes(label_shares(batch, self.main)).astype(np.int8))
        self._hashes.append(hashes)
        self._splits.append(splits)
        for name, (content, lengths) in self._digests.items():
            if batch[name].type == pa.string():
                lengths.update(np.asarray(pc.binary_length(batch[name])).tobytes())
                content.update(b"".join(batch[name].cast(pa.binary()).to_pylist()))
            else:
                content.update(batch[name].fill_null(np.inf).to_numpy().tobytes())

    def summary(self, place: str, notes: list[str]) -> Summary:
        hashes, splits = np.concatenate(self._hashes), np.concatenate(self._splits)
        verdicts = np.concatenate(self._verdicts)
        by_class = [np.unique(hashes[verdicts == each]) for each in np.unique(verdicts[verdicts != UNKNOWN])]
        _, labels_given = np.unique(np.concatenate([hashes[:0], *by_class]), return_counts=True)
        counts = {
            **self.dropped,
            "comments that appear with conflicting labels, all kept": int((labels_given > 1).sum()),
            "training rows whose text the split column also puts in validation or test": int(
                among(hashes[splits == TRAIN], np.unique(hashes[splits != TRAIN])).sum()
            ),
        }
        parts = [part.digest() for pair in self._digests.values() for part in pair]
        return Summary(
            rows=self.rows,
            positives=self.positives,
            splits=dict(zip(SPLITS, np.bincount(splits, minlength=len(SPLITS)).tolist(), strict=True)),
            classes={output: tuple(pair.tolist()) for output, pair in self._classes.items()},
            digest=hashlib.sha256(b"".join(parts)).hexdigest(),
            notes=notes + [f"{place}: {what}: {count:,}" for what, count in counts.items() if count],
        )
