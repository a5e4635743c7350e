"""BERT's tokenizer: WordPiece, as graph ops that stock TF Serving links."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf
import tensorflow_text as text
from tensorflow_text.core.pybinds.pywrap_fast_wordpiece_tokenizer_model_builder import (
    build_fast_wordpiece_model,
)

from evenhand.models.sentence_pieces import readable

# Hugging Face gives up on a word past 100 characters, and a Korean one takes three bytes.
MAX_WORD_BYTES = 300


class WordPieceTokenizer:
    """Gives Hugging Face's tokens, without [CLS] and [SEP]. It raises on no string."""

    def __init__(self, vocabulary: Sequence[str], lowercase: bool) -> None:
        self.vocabulary = list(vocabulary)
        self.lowercase = lowercase
        # MPNet's vocabulary holds both sets, and it uses the first.
        special = ["<s>", "</s>", "<mask>"] if self.vocabulary[0] == "<s>" else ["[CLS]", "[SEP]", "[MASK]"]
        self.first, self.last, self.mask = map(self.vocabulary.index, special)
        # Built once, because Transform traces its function nine times.
        trie = build_fast_wordpiece_model(self.vocabulary, MAX_WORD_BYTES, "##", "[UNK]", False, False)
        self._trie = np.frombuffer(trie, np.uint8)

    def normalise(self, texts: tf.Tensor) -> tf.Tensor:
        texts = tf.strings.regex_replace(readable(texts), r"[\t\n\r]|[^\P{Zs} ]", " ")
        invisible = r"\p{Cc}\p{Cf}\p{Co}\x{FFFD}"
        if not self.lowercase:
            return text.normalize_utf8(tf.strings.regex_replace(texts, f"[{invisible}]", ""), "NFC")
        texts = tf.strings.regex_replace(text.normalize_utf8(texts, "NFD"), rf"[{invisible}\p{{Mn}}]", "")
        return tf.strings.lower(texts, encoding="utf-8")

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        pieces = text.FastWordpieceTokenizer(model_buffer=tf.constant(self._trie), token_out_type=tf.int32)
        return pieces.tokenize(self.normalise(texts))
