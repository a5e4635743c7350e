import hashlib

import numpy as np
import pytest

from evenhand.corpus.splits import TEST, VALIDATION, hashed_splits, normalise, text_hashes

# If one of these changes, users' rows move between splits. Change the code back, not this table.
GOLDEN = {
    "You're an IDIOT!!!": "youreanidiot",
    "RT @someone: Fish &amp; chips https://t.co/x1": "fishchips",
    "Ｃafé “Straße” №1": "cafestrasseno1",
    "한글 ㅋㅋ": "\u1112\u1161\u11ab\u1100\u1173\u11af\u110f\u110f",
    "😀 !": "😀!",
}


def test_the_normaliser_and_the_hash_are_frozen():
    assert [normalise(text).decode() for text in GOLDEN] == list(GOLDEN.values())
    digests = [hashlib.blake2b(text.encode(), digest_size=8).hexdigest() for text in GOLDEN.values()]
    assert text_hashes(GOLDEN).tolist() == [int(digest, 16) for digest in digests]
    edges = np.array([int(place * 2**64) for place in (0, 0.099, 0.101, 0.799, 0.801, 0.999)], np.uint64)
    assert hashed_splits(edges, validation_share=0.2, test_share=0.1).tolist() == [2, 2, 0, 0, 1, 1]


@pytest.mark.parametrize("text", ["you’re  an idiot", "@bob You're an idiot 😀", "YOU'RE AN\r\nIDIOT."])
def test_near_identical_texts_share_a_hash(text):
    assert text_hashes([text]) == text_hashes(["You're an idiot"])


def test_shares_are_met_and_neither_moves_the_other():
    hashes = text_hashes(f"comment {number}" for number in range(20_000))
    splits = hashed_splits(hashes, 0.1, 0.2)
    assert np.bincount(splits) / len(splits) == pytest.approx([0.7, 0.1, 0.2], abs=0.01)
    assert ((hashed_splits(hashes, 0.4, 0.2) == TEST) == (splits == TEST)).all()
    assert ((hashed_splits(hashes, 0.1, 0.4) == VALIDATION) == (splits == VALIDATION)).all()
