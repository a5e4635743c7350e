import re

import numpy as np

from evenhand.corpus.splits import text_hashes
from evenhand.models.pretrained import load_encoder
from evenhand.releases.adapting import SEEN, adapt, restore
from evenhand.spec.training import Training


def comments(first, last):
    return [f"Blue frogs vote {number}. Green frogs abstain." for number in range(first, last)]


def test_adaptation_learns_spares_held_out_text_and_is_reused_while_that_is_safe(tiny_bert, tmp_path):
    settings = Training(epochs=3, batch_size=8, learning_rate=5e-4)

    def adapted(texts, held_out):
        return adapt(tiny_bert, settings, 0.5, [texts], np.unique(text_hashes(held_out)), held_out, tmp_path)

    held_out = comments(100, 132)
    first = adapted(comments(0, 40) + held_out[:3], held_out)
    assert set(np.load(first / SEEN)) == set(text_hashes(comments(0, 40)))
    encoder = load_encoder(tiny_bert, "mean")
    pretrained = encoder.blocks[1].narrow.scale.numpy()
    before, after = map(float, re.findall(r"\d+\.\d+", restore(encoder, first)[-1]))
    assert after < before / 2
    assert 0 < np.abs(encoder.blocks[1].narrow.scale.numpy() - pretrained).max() < 0.02

    assert adapted(comments(0, 50), held_out) == first
    assert adapted(comments(1, 40), comments(0, 1)) != first
