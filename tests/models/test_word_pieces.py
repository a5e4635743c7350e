import unicodedata
from pathlib import Path

import pandas as pd
import pytest
import tensorflow as tf
import tokenizers
from huggingface_hub import hf_hub_download

from evenhand.models.checkpoint import Checkpoint
from evenhand.models.tokenizer import load_tokenizer

NAMES = ["google-bert/bert-base-uncased", "google-bert/bert-base-multilingual-cased"]
AWKWARD = [
    "",
    "Don't GO, naïve café-goers!!",
    "tabs\tand\u00a0no-break\nspaces",
    "id\u200biot and NUL\x00s",
    "中文字 😀 שלום",
    "왜 기분이 나쁠까? ㅋㅋㅋ",
]


@pytest.fixture(scope="module", params=NAMES)
def both(request):
    """Our tokens and Hugging Face's."""
    files = ("config.json", "vocab.txt", "tokenizer_config.json", "tokenizer.json")
    *_, definition = (Path(hf_hub_download(request.param, file)) for file in files)
    ours = load_tokenizer(Checkpoint(request.param, definition.parent, None))
    theirs = tokenizers.Tokenizer.from_file(str(definition)).compile()
    return (
        lambda texts: ours(tf.constant(texts)).to_list(),
        lambda texts: [list(row.ids) for row in theirs.encode_batch(texts, add_special_tokens=False)],
    )


def test_awkward_text_gets_hugging_faces_tokens(both):
    ours, theirs = both
    assert ours(AWKWARD) == theirs(AWKWARD)


@pytest.mark.parametrize(
    ("file", "column"), [("civil_comments_sample.csv", "comment_text"), ("kodoli.csv", "sentences")]
)
def test_real_rows_get_hugging_faces_tokens(both, real_data, file, column):
    ours, theirs = both
    texts = list(pd.read_csv(real_data / file, keep_default_na=False)[column])
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    assert [text for text, a, b in zip(texts, ours(texts), theirs(composed), strict=True) if a != b] == []


def test_disguises_change_no_token(both):
    ours, _ = both
    assert ours(["you  \n  id\u200bi\u00adot", b"you id\xffiot"]) == ours(["you idiot"] * 2)
    assert ours([unicodedata.normalize("NFD", "나쁜 말")]) == ours(["나쁜 말"])
