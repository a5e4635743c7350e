import numpy as np
import pytest
import tensorflow as tf
from safetensors.numpy import load_file, save_file

from evenhand.models.checkpoint import fetch
from evenhand.models.pretrained import load_encoder
from evenhand.models.pretraining import Pretraining
from evenhand.models.sentence_pairs import SentencePairs
from evenhand.models.tokenizer import load_tokenizer

BATCH = {
    "token_ids": [
        [101, 1996, 103, 2938, 2006, 1996, 13523, 1012, 102, 2009, 2001, 103, 1012, 102],
        [101, 4067, 103, 999, 102, 2129, 2003, 1996, 4633, 1029, 102, 0, 0, 0],
    ],
    "lengths": [14, 11],
    "second_from": [9, 5],
    "masked": [[0, 2], [0, 11], [1, 2]],
    "answers": [4937, 5458, 2017],
    "is_random": [0.0, 1.0],
}
# The cross-entropies of transformers 5.27's BertForPreTraining on BATCH, under PyTorch 2.13.
PYTORCH_LOSSES = [6.449012, 1.083717]


def test_the_losses_at_step_0_match_pytorchs(tiny_bert):
    model = Pretraining(load_encoder(tiny_bert, "cls"), tiny_bert)
    losses = model.both_losses({name: tf.constant(value) for name, value in BATCH.items()}, training=False)
    assert losses.numpy() == pytest.approx(PYTORCH_LOSSES, abs=1e-4)
    assert model.fresh_heads == ()


def test_a_missing_head_is_named(tiny_bert, tmp_path):
    for name in ("config.json", "vocab.txt"):
        (tmp_path / name).symlink_to(tiny_bert.folder / name)
    weights = load_file(tiny_bert.folder / "model.safetensors")
    save_file(
        {k: v for k, v in weights.items() if "seq_relationship" not in k}, tmp_path / "model.safetensors"
    )
    checkpoint = fetch(str(tmp_path))
    assert Pretraining(load_encoder(checkpoint, "cls"), checkpoint).fresh_heads == ("next-sentence",)


def test_pairs_are_cut_at_a_sentence_and_half_get_anothers_ending(tiny_bert):
    stop = 1012
    comments = [np.array([2000 + i] * 9 + [stop] + [5000 + i] * 10) for i in range(600)] + [
        np.array([2000, stop])
    ]
    batch = SentencePairs(load_tokenizer(tiny_bert), 64).batch(comments, seed=0)
    ids, places = batch["token_ids"], tuple(batch["masked"].T)
    assert len(batch["answers"]) / 12_002 == pytest.approx(0.15, abs=0.001)
    assert (ids[places] == 103).mean() == pytest.approx(0.8, abs=0.03)
    assert (ids[places] == batch["answers"]).mean() == pytest.approx(0.1, abs=0.03)
    ids[places] = batch["answers"]
    assert (batch["second_from"][:600] == 12).all()
    np.testing.assert_array_equal(batch["is_random"][:600], ids[:600, 12] != 5000 + np.arange(600))
    assert batch["is_random"][:600].mean() == pytest.approx(0.5, abs=0.06)
    assert np.isnan(batch["is_random"][600])
