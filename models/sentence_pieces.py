"""SentencePiece's kernel, which stock TF Serving links, and XLM-R's tokenizer on it."""

import base64
import hashlib
import struct
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from functools import partial
from typing import Any

import tensorflow as tf
import tensorflow_text as text
from tensorflow_text.python.ops.sentencepiece_tokenizer import gen_sentencepiece_tokenizer as sentencepiece

from evenhand.spec.manifest import MAX_TEXT_BYTES

# The kernel adds scores in float32. On this grid its sums are exact, so ties break as Hugging Face's do.
SCORE_STEP = 2**-15


class Algorithm(IntEnum):
    UNIGRAM = 1
    BYTE_PAIRS = 2


class Piece(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3


def model_proto(
    pieces: Iterable[tuple[str, float, Piece]], algorithm: Algorithm, character_map: bytes = b""
) -> bytes:
    """A ModelProto. SentencePiece's own classes for it need a newer protobuf than TFX allows."""
    fields = [
        _field(1, _field(1, token.encode()) + struct.pack("<BfBB", 2 << 3 | 5, score, 3 << 3, kind))
        for token, score, kind in pieces
    ]
    trainer = _field(2, bytes([3 << 3, algorithm]))
    # Only a model that normalises marks the start of a text as it does that of a word.
    normalizer = _field(3, _field(2, character_map) + bytes([3 << 3, bool(character_map)]))
    return b"".join([*fields, trainer, normalizer])


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protobuf field."""
    header, size = [number << 3 | 2], len(content)
    while size > 127:
        header.append(size & 127 | 128)
        size >>= 7
    return bytes([*header, size]) + content


def segment(model: bytes, texts: tf.Tensor) -> tf.RaggedTensor:
    # The op loads its model on first use and finds it by name afterwards: nothing to track or initialise.
    loaded = sentencepiece.sentencepiece_op(model=model, shared_name=hashlib.sha256(model).hexdigest())
    ids, starts = sentencepiece.sentencepiece_tokenize_op(
        loaded, texts, nbest_size=0, alpha=1.0, add_bos=False, add_eos=False, reverse=False
    )
    return tf.RaggedTensor.from_row_splits(ids, starts, validate=False)


def by_word(split: Callable[[tf.Tensor], tf.RaggedTensor], words: tf.RaggedTensor) -> tf.RaggedTensor:
    """Each text's tokens. A word is split once, however often it occurs."""
    distinct, places = tf.unique(words.values)
    tokens = tf.gather(split(distinct), places)
    starts = tf.gather(tokens.row_splits, words.row_splits)
    return tf.RaggedTensor.from_row_splits(tokens.values, starts, validate=False)


def readable(texts: tf.Tensor) -> tf.Tensor:
    """As far as a release reads, without broken bytes."""
    texts = tf.strings.substr(texts, 0, MAX_TEXT_BYTES)
    return tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="ignore")


class UnigramTokenizer:
    """Gives Hugging Face's tokens of the composed text, without <s> and </s>. It raises on no string."""

    def __init__(self, described: Mapping[str, Any]) -> None:
        """`described` is the content of tokenizer.json."""
        scored, normalizer = described["model"]["vocab"], described["normalizer"]
        self.vocabulary: list[str] = [token for token, _ in scored]
        self.first, self.last, self.mask = map(self.vocabulary.index, ["<s>", "</s>", "<mask>"])
        kinds = dict.fromkeys(["<s>", "<pad>", "</s>", "<mask>"], Piece.CONTROL) | {"<unk>": Piece.UNKNOWN}
        pieces = (
            (token, round(score / SCORE_STEP) * SCORE_STEP, kinds.get(token, Piece.NORMAL))
            for token, score in scored
        )
        steps = normalizer.get("normalizers", [normalizer])
        character_map = base64.b64decode("".join(step.get("precompiled_charsmap", "") for step in steps))
        self._model = model_proto(pieces, Algorithm.UNIGRAM, character_map)

    def normalise(self, texts: tf.Tensor) -> tf.Tensor:
        return text.normalize_utf8(readable(texts), "NFC")

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        return by_word(partial(segment, self._model), tf.strings.split(self.normalise(texts), " "))
