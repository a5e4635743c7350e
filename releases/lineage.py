"""What each model was trained on, so that the gate never tests a release on its own training rows."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand.corpus.splits import Hashes, among, text_hashes
from evenhand.corpus.staging import staged
from evenhand.releases import storage
from evenhand.releases.ledger import Ledger
from evenhand.releases.root import Root


@dataclass(frozen=True)
class Lineage:
    texts: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))
    """The sorted hashes of the training split's texts."""
    span: str = ""
    """The newest span that was read."""

    @classmethod
    def read(cls, file: Path) -> Self:
        with np.load(file) as stored:
            return cls(stored["texts"], str(stored["span"]))

    def write(self, file: Path) -> None:
        with staged(file) as staging, staging.open("wb") as stream:
            np.savez(stream, texts=self.texts, span=self.span)

    @classmethod
    def of(cls, root: Root, model: str | None) -> Self:
        """Empty for no model, and for a release that was copied in."""
        if model is None:
            return cls()
        storage.pull(file := root.trained / f"{model}.npz")
        return cls.read(file) if file.exists() else cls()

    def record(self, root: Root, model: str, started_from: str | None) -> None:
        """A model that starts from another has been trained on that one's rows too."""
        inherited = Lineage.of(root, started_from).texts
        Lineage(np.union1d(self.texts, inherited), self.span).write(file := root.trained / f"{model}.npz")
        storage.push(file)


def unseen_by_rivals(test: pa.Table, own: Lineage, ledger: Ledger) -> pa.Table:
    """The test rows, less those that a change of the splits took from a rival's training rows.

    A text that this run trains on too is a duplicate across a split column, and favours neither model.
    """
    hashes = np.concatenate([text_hashes([]), *(text_hashes(c.to_pylist()) for c in test["text"].chunks)])
    seen = np.zeros(len(test), bool)
    for model in {entry.model for entry in (ledger.serving, ledger.best()) if entry}:
        seen |= among(hashes, Lineage.of(ledger.root, model).texts)
    return test.filter(~seen | among(hashes, own.texts))
