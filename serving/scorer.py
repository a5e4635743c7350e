"""Scores any number of texts with one release, on every core."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.serving.engine import Engine, Outputs
from evenhand.serving.locate import locate, read_manifest
from evenhand.spec.manifest import BFLOAT16_SIGNATURE, FLOAT32_SIGNATURE
from evenhand.spec.runtime import Precision, cores, cpu_precision

if TYPE_CHECKING:
    import pandas as pd

# Large enough to hide a call's fixed cost.
CALL_BYTES = 32_768
# Below this, the cores do better to share each matrix product than to take a part of the texts each.
SHARED_FROM_BYTES = 4096


class Scorer:
    """A release, loaded and ready. `model` is a root or a SavedModel folder."""

    def __init__(self, model: str | Path, precision: Precision | None = None) -> None:
        located = locate(model)
        self.path, self.version = located.path, located.version
        self.manifest = read_manifest(self.path)
        self.signature = (
            BFLOAT16_SIGNATURE if (precision or cpu_precision()) == "bfloat16" else FLOAT32_SIGNATURE
        )
        self._engine = Engine(self.path)
        self._pool = ThreadPoolExecutor(cores(), thread_name_prefix="scorer")
        self.signatures: dict[str, Any] = self._engine.signatures
        self.predict(["Warming up."])

    def predict(self, texts: Sequence[str | bytes], signature: str | None = None) -> Outputs:
        """Each output of a signature as an array, in the order of `texts`."""
        signature = signature or self.signature
        # The graph drops invalid UTF-8, so that is how a lone surrogate reaches it.
        encoded = [t if isinstance(t, bytes) else t.encode(errors="surrogatepass") for t in texts]
        sizes = np.fromiter((len(text) + 16 for text in encoded), np.int64, len(encoded))
        total = int(sizes.sum())
        if total <= SHARED_FROM_BYTES:
            return self._engine.run(signature, encoded)
        # Equal calls, in a multiple of the cores, so that they finish together.
        count = -(-total // (CALL_BYTES * cores())) * cores()
        order = np.argsort(-sizes, kind="stable")
        call = (sizes[order].cumsum() - 1) * count // total
        calls = np.split(order, np.flatnonzero(np.diff(call)) + 1)
        parts = list(
            self._pool.map(lambda rows: self._engine.run(signature, [encoded[i] for i in rows]), calls)
        )
        place = np.argsort(order)
        return {name: np.concatenate([part[name] for part in parts])[place] for name in parts[0]}

    def score(self, texts: str | Iterable[str | None]) -> pd.DataFrame:
        """A row for each text: scores, classes, `flagged` and `too_long`. A missing text is empty."""
        import pandas as pd

        rows = [texts] if isinstance(texts, str | bytes) else texts
        outputs = self.predict(
            [t if isinstance(t, str | bytes) else "" if pd.isna(t) else str(t) for t in rows]
        )
        columns = {name: outputs[name] for name in self.manifest.columns}
        return pd.DataFrame(columns, index=texts.index if isinstance(texts, pd.Series) else None)

    def close(self) -> None:
        """Frees the model's memory."""
        self._pool.shutdown()
        self._engine.close()
