import json
import re
import unicodedata
from pathlib import Path

import pandas as pd
import pytest
import tensorflow as tf
import tokenizers
from huggingface_hub import hf_hub_download

from evenhand.models.sentence_pieces import UnigramTokenizer

MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(scope="module", params=["FacebookAI/xlm-roberta-base", MULTILINGUAL_MINILM])
def both(request):
    described = json.loads(Path(hf_hub_download(request.param, "tokenizer.json")).read_bytes())
    ours = UnigramTokenizer(described)
    theirs = tokenizers.Tokenizer.from_str(json.dumps(described | {"truncation": None, "padding": None}))
    theirs = theirs.compile()
    return (
        lambda texts: ours(tf.constant(texts, tf.string)).to_list(),
        lambda texts: [list(row.ids) for row in theirs.encode_batch(texts, add_special_tokens=False)],
    )


def test_awkward_text_matches_hugging_face(both):
    ours, theirs = both
    texts = ["", " ", "Well.... 16,000 of\tthem\n", "ｆｕｌｌ ﬁ 😀𐀀", "나는 게이다 ㅋㅋㅋ", "a\u00a0b"]
    assert ours(texts) == theirs(texts)
    assert ours([unicodedata.normalize("NFD", "나는 게이다"), b"bro\xffken"]) == theirs(
        ["나는 게이다", "broken"]
    )


@pytest.mark.parametrize(
    ("file", "column"), [("civil_comments_sample.csv", "comment_text"), ("kodoli.csv", "sentences")]
)
def test_real_rows_match_hugging_face(both, real_data, file, column):
    rows = pd.read_csv(real_data / file, keep_default_na=False, nrows=2000)[column]
    # SentencePiece, as in XLM-R's pretraining, joins a loose consonant and vowel. Hugging Face does not.
    rows = [row for row in rows if not re.search("[ㄱ-ㅎ][ㅏ-ㅣ]", row)]
    ours, theirs = both
    assert len(rows) > 1900
    assert ours(rows) == theirs(rows)
