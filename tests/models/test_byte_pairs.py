import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
import tensorflow as tf
import tokenizers
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st

from evenhand.models.byte_pairs import MAX_BLANKS, BytePairTokenizer
from evenhand.spec.manifest import MAX_TEXT_BYTES

TEXTS = tf.TensorSpec([None], tf.string)


def download(name):
    return Path(hf_hub_download("FacebookAI/roberta-base", name)).read_text("utf-8")


@pytest.fixture(scope="module")
def expected():
    """Hugging Face's tokens, with "<s>" and its like read as ordinary text."""
    reference = tokenizers.Tokenizer.from_str(download("tokenizer.json")).compile()
    options = {"add_special_tokens": False, "encode_special_tokens": True}
    return lambda texts: [list(row.ids) for row in reference.encode_batch(texts, **options)]


@pytest.fixture(scope="module")
def tokenizer():
    ids = json.loads(download("vocab.json"))
    merges = [tuple(line.split()) for line in download("merges.txt").splitlines()[1:]]
    return BytePairTokenizer(sorted(ids, key=ids.get), merges)


@pytest.fixture(scope="module")
def tokens(tokenizer):
    traced = tf.function(tokenizer.__call__, input_signature=[TEXTS], autograph=False)
    return lambda texts: traced(tf.constant(texts, tf.string)).to_list()


def test_special_ids(tokenizer):
    assert (tokenizer.first, tokenizer.last, tokenizer.mask) == (0, 2, 50264)


@pytest.mark.parametrize(
    ("file", "column"),
    [("civil_comments_sample.csv", "comment_text"), ("davidson.csv", "tweet"), ("kodoli.csv", "sentences")],
)
def test_real_rows_match_hugging_face(tokenizer, tokens, expected, real_data, file, column):
    rows = pd.read_csv(real_data / file, keep_default_na=False, nrows=2000)[column].tolist()
    normalised = [row.decode() for row in tokenizer.normalise(tf.constant(rows)).numpy()]
    assert sum(a != b for a, b in zip(rows, normalised, strict=True)) < len(rows) / 100
    assert tokens(rows) == expected(normalised)


def test_every_token_merges_into_itself():
    """The condition under which SentencePiece's merging is Hugging Face's, on any word."""
    merges = [tuple(line.split()) for line in download("merges.txt").splitlines()[1:]]
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    for left, right in merges:
        parts = list(left + right)
        while len(parts) > 2:
            at = min(range(len(parts) - 1), key=lambda i: ranks.get((parts[i], parts[i + 1]), len(ranks)))
            assert (parts[at], parts[at + 1]) in ranks
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        assert parts == [left, right]


AWKWARD = [*" \t\n\r\v\f\0\x1c\x85\xa0\u2028\u3000'sStdm1²é한.!▁\ufffd\uffff", "  ", "'ll", "'re", "the"]
VISIBLE = st.characters(exclude_categories=["Cf", "Cs", "Cn"])


@given(st.lists(st.lists(st.sampled_from(AWKWARD) | VISIBLE, max_size=8).map("".join), min_size=20))
def test_any_text_matches_hugging_face(tokens, expected, texts):
    assert tokens(texts) == expected(texts)


def test_every_pair_of_awkward_neighbours(tokens, expected):
    texts = [f"{a}{b}{end}" for a in AWKWARD for b in AWKWARD for end in ["", "s", " x", "  1"]]
    assert tokens(texts) == expected(texts)


@given(st.lists(st.binary(), min_size=1))
def test_any_bytes_are_read_as_their_valid_part(tokens, texts):
    assert tokens(texts) == tokens([text.decode(errors="ignore") for text in texts])


def test_nothing_gives_no_tokens(tokens):
    assert tokens([]) == []
    assert tokens(["", b"\xff", "\u200b"]) == [[], [], []]


def test_special_spellings_are_ordinary_text(tokenizer, tokens):
    [ids] = tokens(["<s></s><pad><unk><mask><|endoftext|>"])
    assert [tokenizer.vocabulary[i] for i in ids[:2]] == ["<", "s"]
    assert not {0, 1, 2, 3, 50260, 50264} & set(ids)


@pytest.mark.parametrize("unit", ["a", "!", "ab", "한", "7"])
def test_one_huge_word_is_read_up_to_the_limit(tokens, expected, unit):
    word = unit * (MAX_TEXT_BYTES + 1)
    assert tokens([word]) == expected([word.encode()[:MAX_TEXT_BYTES].decode(errors="ignore")])


def test_format_characters_hide_nothing(tokens, expected):
    marks = [chr(code) for code in range(0xE0080) if unicodedata.category(chr(code)) == "Cf"]
    assert tokens([f"you id{mark}iot" for mark in marks]) == expected(["you idiot"]) * len(marks)


def test_joined_emoji_stay_joined(tokens, expected):
    emoji = ["👨\u200d👩\u200d👧", "🏳\ufe0f\u200d🌈", "🤷🏽\u200d♀\ufe0f"]
    assert tokens(emoji) == expected(emoji)
    assert tokens(["🌈\u200didiot\u200d🌈"]) == expected(["🌈idiot🌈"])


def test_only_long_runs_of_blanks_are_shortened(tokens, expected):
    runs = [" " * (MAX_BLANKS + 1), "\n\u3000\t" * 999, " \u200b" * 999]
    assert tokens([f"you{run}idiot" for run in runs]) == expected(["you idiot"]) * len(runs)
    kept = ["you" + " " * MAX_BLANKS + "idiot"]
    assert tokens(kept) == expected(kept)


def test_a_saved_model_serves_from_many_threads(tokenizer, expected, tmp_path):
    @tf.function(input_signature=[TEXTS], autograph=False)
    def serve(texts):
        return {"ids": tokenizer(texts).values}

    tf.saved_model.save(tf.Module(), str(tmp_path), signatures=serve)
    texts = [f"They're  comment {number}, 한국어 too." for number in range(32)]
    with tf.compat.v1.Session(graph=tf.Graph()) as session, ThreadPoolExecutor(4) as pool:
        loaded = tf.compat.v1.saved_model.load(session, ["serve"], str(tmp_path))
        signature = loaded.signature_def["serving_default"]
        call = session.make_callable(signature.outputs["ids"].name, [signature.inputs["texts"].name])
        assert list(pool.map(lambda text: call([text]).tolist(), texts)) == expected(texts)
