import json

import numpy as np
import pytest
import tensorflow as tf
from safetensors.numpy import load_file, save_file

from evenhand.models.as_bert import FARTHEST, distance_biases
from evenhand.models.checkpoint import fetch
from evenhand.models.pretrained import load_encoder
from evenhand.models.tokenizer import load_tokenizer
from evenhand.spec.errors import InputError

POSITIONS = "embeddings.position_embeddings.weight"


def restated(bert, folder, kind, prefix, extra=None, **config):
    """Tiny BERT's weights and word pieces, laid out as another architecture's."""
    tensors = load_file(bert.folder / "model.safetensors")
    tensors = {name.removeprefix("bert."): value for name, value in tensors.items() if "pooler" not in name}
    if kind == "roberta":
        tensors[POSITIONS] = np.pad(tensors[POSITIONS], [[2, 0], [0, 0]])
    save_file(
        {prefix + name: value for name, value in tensors.items()} | (extra or {}),
        folder / "model.safetensors",
    )
    config |= {"model_type": kind, "max_position_embeddings": len(tensors[POSITIONS])}
    (folder / "config.json").write_text(json.dumps(bert.config | config))
    (folder / "vocab.txt").symlink_to(bert.folder / "vocab.txt")
    return fetch(str(folder))


@pytest.mark.parametrize(("kind", "prefix"), [("electra", "electra."), ("roberta", "")])
def test_the_same_weights_in_another_layout_give_the_same_vectors(tiny_bert, tmp_path, kind, prefix):
    other = restated(tiny_bert, tmp_path, kind, prefix)
    ids = load_tokenizer(other)(tf.constant(["an ordinary comment"])).to_tensor()
    ours, berts = (load_encoder(each, "mean")(ids, tf.constant([3])) for each in (other, tiny_bert))
    np.testing.assert_array_equal(ours, berts)


def test_an_electra_with_narrow_embeddings_is_refused(tiny_bert, tmp_path):
    with pytest.raises(InputError, match="narrower embeddings"):
        restated(tiny_bert, tmp_path, "electra", "", embedding_size=64)


def test_distances_fall_into_mpnets_buckets(tiny_bert, tmp_path):
    buckets = {"encoder.relative_attention_bias.weight": np.arange(32, dtype=np.float32)[:, None]}
    (found,) = distance_biases(restated(tiny_bert, tmp_path, "mpnet", "", buckets))
    expected = {0: 0, -7: 7, -11: 8, -12: 9, -16: 10, -90: 14, -91: 15, -128: 15, 1: 17, 64: 30, 128: 31}
    assert {after: found[FARTHEST + after] for after in expected} == expected
