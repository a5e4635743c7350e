"""The training rows, as the loop reads them."""

from collections.abc import Mapping
from dataclasses import dataclass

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

    def lengths(self, max_length: int) -> Indices:
        return np.minimum(np.diff(self.bounds) + 2, max_length)

    def inputs(self, rows: Indices, max_length: int) -> dict[str, NDArray[np.int32]]:
        """The model's inputs for some rows, truncated and padded."""
        starts = self.bounds[rows]
        lengths = np.minimum(self.bounds[rows + 1] - starts + 2, max_length)
        token_ids = np.full((len(rows), lengths.max()), self.last, np.int32)
        token_ids[:, 0] = self.first
        for slots, start, length in zip(token_ids, starts, lengths, strict=True):
            slots[1 : length - 1] = self.tokens[start : start + length - 2]
        return {"token_ids": token_ids, "lengths": lengths.astype(np.int32)}
