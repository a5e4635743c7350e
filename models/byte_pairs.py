"""RoBERTa's tokenizer: byte-level BPE, as graph ops that stock TF Serving links.

SentencePiece's kernel does the merging. It joins any two neighbours that spell a token, where Hugging Face
joins only the pair in merges.txt. The two agree on every word if each token's own spelling merges into that
token, as BPE's training ensures: no merge has crossed the outer edges of two neighbours, so their spelling
alone passes through the same pair, and can only end as one token if that pair is the listed one.
"""

import hashlib
import struct
from collections.abc import Sequence

import numpy as np
import tensorflow as tf
from tensorflow_text.python.ops.sentencepiece_tokenizer import gen_sentencepiece_tokenizer as sentencepiece

from evenhand.spec.manifest import MAX_TEXT_BYTES

# Nearly every blank is a token, so a longer run than this would push its neighbours into different windows.
MAX_BLANKS = 16

_BLANKS = r"\t-\r\x{85}\p{Z}"
_BLANK = f"[{_BLANKS}]"
_EMOJI = r"[\x{2194}\x{2195}\x{2600}-\x{27BF}\x{2B1B}\x{1F300}-\x{1FAFF}]\x{FE0F}?"
# Marks where a word ends. It is a format character, so no normalised text holds one.
_CUT = "\N{SOFT HYPHEN}"
_WORD = rf"'(?:s|t|re|ve|m|ll|d)| ?\pL+| ?\pN+| ?[^{_BLANKS}\pL\pN{_CUT}]+|{_BLANK}+"


def _alphabet() -> list[int]:
    """The code point that spells each byte: itself if it is visible, or else the next free one from 256."""
    spare = iter(range(256, 512))
    return [byte if chr(byte).isprintable() and byte != ord(" ") else next(spare) for byte in range(256)]


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protobuf field."""
    header, size = [number << 3 | 2], len(content)
    while size > 127:
        header.append(size & 127 | 128)
        size >>= 7
    return bytes([*header, size]) + content


def _model(vocabulary: Sequence[str], merges: Sequence[tuple[str, str]]) -> bytes:
    """SentencePiece's ModelProto, with the vocabulary's ids and a higher score for an earlier merge."""
    normal, unknown, control = 1, 2, 3
    scores = dict.fromkeys(map(chr, _alphabet()), 0)
    scores |= {left + right: -rank for rank, (left, right) in enumerate(merges)}
    pieces = []
    for token in vocabulary:
        kind = normal if token in scores else unknown if token == "<unk>" else control
        score_and_kind = struct.pack("<BfBB", 2 << 3 | 5, scores.get(token, 0), 3 << 3, kind)
        pieces.append(_field(1, _field(1, token.encode()) + score_and_kind))
    trainer = _field(2, bytes([3 << 3, 2]))  # model_type: BPE
    normalizer = _field(3, bytes([3 << 3, 0]))  # add_dummy_prefix: false
    return b"".join([*pieces, trainer, normalizer])


class BytePairTokenizer:
    """Gives Hugging Face's tokens of the normalised text, without <s> and </s>. It raises on no string."""

    def __init__(self, vocabulary: Sequence[str], merges: Sequence[tuple[str, str]]) -> None:
        self.vocabulary = list(vocabulary)
        self.first, self.last, self.mask = map(self.vocabulary.index, ["<s>", "</s>", "<mask>"])
        # Built once, because Transform traces its function nine times.
        self._alphabet = np.array(_alphabet(), np.int32)
        self._model = _model(self.vocabulary, merges)
        self._name = f"byte_pairs_{hashlib.sha256(self._model).hexdigest()}"

    def normalise(self, texts: tf.Tensor) -> tf.Tensor:
        """Drops what could hide a word: broken bytes, format characters and very long runs of blanks."""
        texts = tf.strings.substr(texts, 0, MAX_TEXT_BYTES)
        texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="ignore")
        texts = tf.strings.regex_replace(texts, rf"({_EMOJI}(?:\x{{200D}}{_EMOJI})+)|\p{{Cf}}", r"\1")
        return tf.strings.regex_replace(texts, f"{_BLANK}{{{MAX_BLANKS + 1},}}", " ")

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        # GPT-2 cuts a run of blanks before its last one by looking ahead, which RE2 cannot do.
        texts = tf.strings.regex_replace(
            self.normalise(texts), f"({_BLANK})({_BLANK}[^{_BLANKS}])", rf"\1{_CUT}\2"
        )
        words = tf.strings.split(tf.strings.regex_replace(texts, _WORD, rf"\0{_CUT}"), _CUT)
        distinct, places = tf.unique(words.values)
        tokens = tf.gather(self._merge(distinct), places)
        starts = tf.gather(tokens.row_splits, words.row_splits)
        return tf.RaggedTensor.from_row_splits(tokens.values, starts, validate=False)

    def _merge(self, words: tf.Tensor) -> tf.RaggedTensor:
        octets = tf.cast(tf.io.decode_raw(tf.strings.reduce_join(words), tf.uint8), tf.int32)
        spellings = tf.raw_ops.UnicodeEncode(
            input_values=tf.gather(self._alphabet, octets),
            input_splits=tf.pad(tf.cumsum(tf.strings.length(words)), [[1, 0]]),
            output_encoding="UTF-8",
        )
        # The op loads its model on first use and finds it by name afterwards: nothing to track or initialise.
        model = sentencepiece.sentencepiece_op(model=self._model, shared_name=self._name)
        ids, starts = sentencepiece.sentencepiece_tokenize_op(
            model, spellings, nbest_size=0, alpha=1.0, add_bos=False, add_eos=False, reverse=False
        )
        return tf.RaggedTensor.from_row_splits(ids, starts, validate=False)
