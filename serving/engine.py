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
Call = Callable[[NDArray[np.object_]], list[NDArray[Any]]]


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


def decoded(values: NDArray[Any]) -> NDArray[Any]:
    """TensorFlow's strings are bytes."""
    return np.array([value.decode() for value in values], object) if values.dtype == object else values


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
        self._calls: dict[str, Call] = {}
        self._lock = threading.Lock()

    def run(self, signature: str, texts: Sequence[bytes]) -> Outputs:
        with self._lock:
            if signature not in self._calls:
                self._calls[signature] = self._prepare(self.signatures[signature])
        values = self._calls[signature](np.array(texts, dtype=object))
        return dict(zip(sorted(self.signatures[signature].outputs), map(decoded, values), strict=True))

    def _prepare(self, signature: Any) -> Call:
        """A signature whose weights oneDNN lays out once, instead of on every call.

        It does that only for weights that it knows to be constant, but constants in the file would take
        ten times as long to load, and its switch for variables holds for the whole process, where it would
        corrupt any training. So this takes the graph as the session optimised it, and marks that one.
        """
        import tensorflow as tf

        feed = signature.inputs[INPUT].name
        fetches = [signature.outputs[name].name for name in sorted(signature.outputs)]
        options, traced = tf.compat.v1.RunOptions(output_partition_graphs=True), tf.compat.v1.RunMetadata()
        self._session.run(fetches, {feed: np.array([], object)}, options, traced)
        graph = traced.partition_graphs[0]
        products = [node for node in graph.node if node.op == "_MklNativeFusedMatMul"]
        if products and len(traced.partition_graphs) == 1:
            for node in products:
                node.attr["is_filter_const"].b = True
            marked = tf.compat.v1.GraphDef(versions=graph.versions)
            marked.node.extend(node for node in graph.node if node.op not in ("_Arg", "_Retval"))
            (argument,) = (node.name for node in graph.node if node.op == "_Arg")
            for node in marked.node:
                node.input[:] = [name.replace(argument, INPUT) for name in node.input]
            marked.node.add(name=INPUT, op="Placeholder").attr["dtype"].type = tf.string.as_datatype_enum
            with self._session.graph.as_default():
                feed, *fetches = tf.import_graph_def(marked, return_elements=[f"{INPUT}:0", *fetches])
        call: Call = self._session.make_callable(fetches, [feed])
        return call

    def close(self) -> None:
        self._session.close()
