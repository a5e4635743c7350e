"""The names of figures, and their places in metrics.json."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from evenhand.spec.policy import ONE_CLASS, ONE_IDENTITY


class Key(NamedTuple):
    """A metric, overall or of one identity or class, at the model's own threshold or at a fixed cut-off."""

    metric: str
    identity: str | None = None
    cutoff: float | None = None
    category: str | None = None

    def __str__(self) -> str:
        if self.category is not None:
            return f"{ONE_CLASS}{self.category}.{self.metric}"
        return self.metric if self.identity is None else f"{ONE_IDENTITY}{self.identity}.{self.metric}"


def plain(value: float) -> float | None:
    """A number as JSON can hold it."""
    return float(value) if np.isfinite(value) else None


def nest(values: Mapping[Key, Any]) -> dict[str, Any]:
    """The shape of metrics.json: overall metrics at the top, and an identity's or class's under its name."""
    tree: dict[str, Any] = {}
    identities: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        if key.category is not None:
            tree.setdefault("classes", {}).setdefault(key.category, {})[key.metric] = value
        elif key.cutoff is None:
            (tree if key.identity is None else identities.setdefault(key.identity, {}))[key.metric] = value
    return tree | {"identities": identities}
