"""RoBERTa's tokenizer: byte-level BPE, as graph ops that stock TF Serving links.

SentencePiece's kernel does the merging. It joins any two neighbours that spell a token, where Hugging Face
joins only the pair in merges.txt. The two agree on every word if each token's own spelling merges into that
token, as BPE's training ensures: no merge has crossed the outer edges of two neighbours, so their spelling
alone passes through the same pair, and can only end as one token if that pair is the listed one.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from evenhand.models.sentence_pieces import Algorithm, Piece, by_word, model_proto, readable, segment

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


def _model(vocabulary: Sequence[str], merges: Sequence[Sequence[str]]) -> bytes:
    """With the vocabulary's ids, and a higher score for an earlier merge."""
    scores = dict.fromkeys(map(chr, _alphabet()), 0)
    scores |= {left + right: -rank for rank, (left, right) in enumerate(merges)}
    kinds = dict.fromkeys(scores, Piece.NORMAL) | {"<unk>": Piece.UNKNOWN}
    pieces = ((token, scores.get(token, 0), kinds.get(token, Piece.CONTROL)) for token in vocabulary)
    return model_proto(pieces, Algorithm.BYTE_PAIRS)


class BytePairTokenizer:
    """Gives Hugging Face's tokens of the normalised text, without <s> and </s>. It raises on no string."""

    def __init__(self, vocabulary: Sequence[str], merges: Sequence[Sequence[str]]) -> None:
        self.vocabulary = list(vocabulary)
        self.first, self.last, self.mask = map(self.vocabulary.index, ["<s>", "</s>", "<mask>"])
        # Built once, because Transform traces its function nine times.
        self._alphabet = np.array(_alphabet(), np.int32)
        self._model = _model(self.vocabulary, merges)

    def normalise(self, texts: tf.Tensor) -> tf.Tensor:
        """Drops what could hide a word: broken bytes, format characters and very long runs of blanks."""
        texts = tf.strings.regex_replace(
            readable(texts), rf"({_EMOJI}(?:\x{{200D}}{_EMOJI})+)|\p{{Cf}}", r"\1"
        )
        return tf.strings.regex_replace(texts, f"{_BLANK}{{{MAX_BLANKS + 1},}}", " ")

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        # GPT-2 cuts a run of blanks before its last one by looking ahead, which RE2 cannot do.
        texts = tf.strings.regex_replace(
            self.normalise(texts), f"({_BLANK})({_BLANK}[^{_BLANKS}])", rf"\1{_CUT}\2"
        )
        words = tf.strings.split(tf.strings.regex_replace(texts, _WORD, rf"\0{_CUT}"), _CUT)
        return by_word(self._merge, words)

    def _merge(self, words: tf.Tensor) -> tf.RaggedTensor:
        octets = tf.cast(tf.io.decode_raw(tf.strings.reduce_join(words), tf.uint8), tf.int32)
        spellings = tf.raw_ops.UnicodeEncode(
            input_values=tf.gather(self._alphabet, octets),
            input_splits=tf.pad(tf.cumsum(tf.strings.length(words)), [[1, 0]]),
            output_encoding="UTF-8",
        )
        return segment(self._model, spellings)
