"""Restates a relative of BERT in BERT's own terms, so that one reader and one forward pass serve them all."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from evenhand.models.checkpoint import CONFIG, WEIGHTS, Checkpoint

POSITIONS, SEGMENTS = "embeddings.position_embeddings.weight", "embeddings.token_type_embeddings.weight"
MPNET_NAMES = {
    ".attn.q.": ".self.query.",
    ".attn.k.": ".self.key.",
    ".attn.v.": ".self.value.",
    ".attn.o.": ".output.dense.",
    ".attention.LayerNorm.": ".attention.output.LayerNorm.",
}
# From this distance on, MPNet's attention bias no longer changes.
FARTHEST = 128


@contextmanager
def as_bert(checkpoint: Checkpoint) -> Iterator[Path]:
    """A folder that KerasHub reads as a BERT. Its RoBERTa would drop the segment embedding and the pooler."""
    if checkpoint.kind == "bert":
        yield checkpoint.folder
        return
    tensors = {}
    for name, tensor in load_file(checkpoint.folder / WEIGHTS).items():
        name = name.removeprefix(checkpoint.prefix)
        for theirs, berts in MPNET_NAMES.items():
            name = name.replace(theirs, berts)
        tensors[name] = tensor
    width = checkpoint.config["hidden_size"]
    tensors[POSITIONS] = tensors[POSITIONS][-checkpoint.positions :]
    tensors[SEGMENTS] = np.resize(tensors.get(SEGMENTS, np.float32(0)), (2, width))
    for part, neutral in ("weight", np.eye(width)), ("bias", np.zeros(width)):
        pooler = f"pooler.dense.{part}"
        tensors[pooler] = tensors.get(f"classifier.dense.{part}", tensors.get(pooler, neutral))
    config = checkpoint.config | {"model_type": "bert", "max_position_embeddings": checkpoint.positions}
    with TemporaryDirectory() as folder:
        save_file(tensors, Path(folder, WEIGHTS))
        Path(folder, CONFIG).write_text(json.dumps(config))
        del tensors
        yield Path(folder)


def distance_biases(checkpoint: Checkpoint) -> NDArray[np.float32] | None:
    """What MPNet adds to each head's attention, by how far the key lies after the query."""
    buckets = checkpoint.tensor("encoder.relative_attention_bias.weight")
    if buckets is None:
        return None
    after = np.arange(-FARTHEST, FARTHEST + 1)
    side, distance = len(buckets) // 2, np.abs(after)
    # Each near distance has its own bucket, and the far ones share buckets on a logarithmic scale.
    near = side // 2
    far = near + (np.log2(distance.clip(1) / near) / np.log2(FARTHEST / near) * near).astype(int)
    bucket = side * (after > 0) + np.where(distance < near, distance, far.clip(max=side - 1))
    return np.asarray(buckets[bucket].T)
