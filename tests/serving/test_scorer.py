import shutil

import numpy as np
import pandas as pd
import pytest

from evenhand.serving import Scorer
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import MAX_TEXT_BYTES

COLUMNS = ["toxicity", "obscene", "identity_hate", "flagged", "too_long"]


@pytest.fixture(scope="module")
def exact(tiny_release):
    return Scorer(tiny_release, "float32")


@pytest.mark.parametrize(("texts", "rows"), [([], 0), ("one text", 1), (["a"], 1), (iter(["a", None, 7]), 3)])
def test_there_is_a_row_for_each_text_whatever_the_count(exact, texts, rows):
    scored = exact.score(texts)
    assert (list(scored.columns), len(scored)) == (COLUMNS, rows)


def test_a_large_call_keeps_the_order_and_the_index(exact):
    texts = pd.Series(
        [f"comment {n} " + "and so on " * (n * 7 % 60) for n in range(300)], index=range(900, 600, -1)
    )
    scored = exact.score(texts)
    assert scored.index.equals(texts.index)
    alone = [exact.score(text)["toxicity"].item() for text in texts[::10]]
    np.testing.assert_allclose(scored["toxicity"][::10], alone, atol=1e-6)


def test_both_precisions_agree(exact, tiny_release):
    texts = ["you are wrong", "", "thank you " * 200]
    np.testing.assert_allclose(
        Scorer(tiny_release, "bfloat16").score(texts)["toxicity"], exact.score(texts)["toxicity"], atol=0.005
    )


def test_no_text_raises_and_one_past_the_limit_is_flagged(exact):
    scored = exact.score(
        ["\0", "\ud800", b"\xff\xfe", "😀", " " * MAX_TEXT_BYTES, " " * MAX_TEXT_BYTES + "idiot"]
    )
    assert scored["toxicity"].between(0, 1).all()
    assert list(scored["too_long"]) == [False] * 5 + [True]
    assert scored["flagged"].iloc[-1]


@pytest.mark.parametrize(
    "file", ["saved_model.pb", "variables/variables.index", "assets.extra/evenhand.json"]
)
def test_a_damaged_release_is_named(tiny_release, tmp_path, file):
    copy = shutil.copytree(tiny_release, tmp_path / "copy")
    (copy / file).write_bytes(b"damaged")
    with pytest.raises(InputError, match="damaged"):
        Scorer(copy)
