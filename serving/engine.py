"""Runs a SavedModel's signatures through a TensorFlow session, as TF Serving does."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.spec.errors import InputError
from evenhand.spec.manifest import INPUT

Outputs = dict[str, NDArray[Any]]


def quiet() -> None:
    """Imports TensorFlow and its text ops without their start-up notices, which no setting turns off."""
    if "tensorflow_text" in sys.modules:
        return
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import tensorflow_text  # noqa: F401
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


class Engine:
    """A loaded SavedModel. Calls from several threads run side by side."""

    def __init__(self, path: Path) -> None:
        quiet()
        import tensorflow as tf

        # A call's ops form a chain, so handing them to a pool would only add a wake-up to each.
        config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=-1, allow_soft_placement=True)
        self._session = tf.compat.v1.Session(graph=tf.Graph(), config=config)
        try:
            with self._session.graph.as_default():
                loaded = tf.compat.v1.saved_model.loader.load.__wrapped__(self._session, ["serve"], str(path))
        except (OSError, RuntimeError, ValueError, tf.errors.OpError) as error:
            raise InputError(f"{path}: the SavedModel is damaged ({error}). Copy it again.") from error
        self.signatures: dict[str, Any] = {
            name: type(signature).FromString(signature.SerializeToString())
            for name, signature in loaded.signature_def.items()
            if INPUT in signature.inputs
        }
        self._calls: dict[str, Callable[..., list[NDArray[Any]]]] = {}
        self._lock = threading.Lock()

    def run(self, signature: str, texts: Sequence[bytes]) -> Outputs:
        definition = self.signatures[signature]
        names = sorted(definition.outputs)
        with self._lock:
            if signature not in self._calls:
                self._calls[signature] = self._session.make_callable(
                    [definition.outputs[name].name for name in names], [definition.inputs[INPUT].name]
                )
        return dict(zip(names, self._calls[signature](np.array(texts, dtype=object)), strict=True))

    def close(self) -> None:
        self._session.close()
