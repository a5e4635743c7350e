"""Shares each batch among the machine's GPUs, under tf.distribute."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import tensorflow as tf

Tensors = Mapping[str, tf.Tensor]


@cache
def strategy() -> tf.distribute.Strategy:
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy(devices) if len(devices) > 1 else tf.distribute.get_strategy()


def shared_out(forward: Callable[[Tensors], Tensors], inputs: Tensors) -> Tensors:
    """The whole batch's outputs, of which this replica computes, and gets gradients through, its own rows.

    Every replica then has the batch's exact loss, and their gradients add up to that loss's.
    """
    replica = tf.distribute.get_replica_context()
    if replica.num_replicas_in_sync == 1:
        return forward(inputs)
    size = tf.size(inputs["lengths"])
    rows = tf.range(tf.cast(replica.replica_id_in_sync_group, tf.int32), size, replica.num_replicas_in_sync)
    outputs = forward({name: tf.gather(values, rows) for name, values in inputs.items()})
    own = {name: tf.scatter_nd(rows[:, None], x, [size, x.shape[1]]) for name, x in outputs.items()}
    whole = replica.all_reduce("sum", {name: tf.stop_gradient(x) for name, x in own.items()})
    return {name: x + tf.stop_gradient(whole[name] - x) for name, x in own.items()}


def summed(gradients: list[Any]) -> list[Any]:
    """Over the replicas. An embedding's stays sparse."""
    replica = tf.distribute.get_replica_context()
    return gradients if replica.num_replicas_in_sync == 1 else list(replica.all_reduce("sum", gradients))
