"""The training rows, as the loop reads them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.spec.data import TRUE_FROM

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Targets:
    """One task's labels."""

    labels: Floats
    """[rows, outputs], fractional; NaN is unknown."""
    weights: Floats
    """[rows]; zero masks a row."""

    def has_both_classes(self) -> bool:
        labels = self.labels[self.weights > 0]
        return bool(((labels >= TRUE_FROM).any(0) & (labels < TRUE_FROM).any(0)).any())


@dataclass(frozen=True)
class Dataset:
    tokens: NDArray[np.int32]
    """Every row's untruncated tokens, end to end. A memory map keeps a large corpus on disk."""
    bounds: Indices
    """Row i's tokens are tokens[bounds[i]:bounds[i + 1]]."""
    first: int
    last: int
    """The ids of [CLS] and [SEP]."""
    targets: Mapping[str, Targets]
    twins: "Dataset | None" = None
    """Row for row, the comment about another identity; empty where it names none."""

    def lengths(self, max_length: int) -> Indices:
        return (np.diff(self.bounds) + 2).clip(max=max_length)

    def row(self, index: int) -> NDArray[np.int32]:
        return self.tokens[self.bounds[index] : self.bounds[index + 1]]

    def digest(self) -> str:
        total = hashlib.sha256()
        for values in (
            self.tokens,
            self.bounds,
            *(v for t in self.targets.values() for v in (t.labels, t.weights)),
        ):
            total.update(np.ascontiguousarray(values).data)
        return total.hexdigest()

    def inputs(self, rows: Indices, max_length: int) -> dict[str, NDArray[np.int32]]:
        return self.padded([self.row(row) for row in rows.tolist()], max_length)

    def padded(self, sequences: Sequence[NDArray[np.int32]], max_length: int) -> dict[str, NDArray[np.int32]]:
        """The model's inputs: each sequence truncated, between [CLS] and [SEP]."""
        lengths = np.array([min(len(tokens) + 2, max_length) for tokens in sequences], np.int32)
        token_ids = np.full((len(sequences), lengths.max()), self.last, np.int32)
        token_ids[:, 0] = self.first
        for slots, tokens, length in zip(token_ids, sequences, lengths, strict=True):
            slots[1 : length - 1] = tokens[: length - 2]
        return {"token_ids": token_ids, "lengths": lengths}


def spool_tokens(batches: Iterable[Any], spool: Path) -> tuple[NDArray[np.int32], Indices]:
    """A dataset's `tokens` and `bounds` from ragged tensors, by way of a file: memory holds no text."""
    lengths = [np.zeros(1, np.int64)]
    with spool.open("wb") as file:
        for tokens in batches:
            file.write(tokens.flat_values.numpy().astype(np.int32).tobytes())
            lengths.append(tokens.row_lengths().numpy())
        file.write(bytes(4))  # An empty file cannot be mapped.
    mapped = np.memmap(spool, np.int32, "r")
    spool.unlink()  # The map keeps it for as long as it is needed.
    return mapped, np.concatenate(lengths).cumsum()
