"""A vocabulary of Mecab-ko's morphemes, and a tokenizer over it that needs no Mecab.

TF Serving cannot run Mecab. In its place, a word is split into the morphemes whose frequencies in the
training text make it likeliest. benchmarks/morphemes.py measures what that costs.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import tensorflow as tf
import tensorflow_text as text

from evenhand.models.sentence_pieces import Algorithm, Piece, by_word, model_proto, readable, segment

SPECIAL = {"<s>": Piece.CONTROL, "</s>": Piece.CONTROL, "<unk>": Piece.UNKNOWN}
# A release carries its vocabulary, so a word that few comments hold, such as a name, stays out of it.
FEWEST_COMMENTS = 3
MOST_MORPHEMES = 50_000


def mecab_morphemes(texts: Iterable[str]) -> Iterator[list[str]]:
    from mecab import MeCab  # Of the pipeline extra: only training needs it.

    tagger = MeCab()
    for comment in texts:
        words = unicodedata.normalize("NFC", comment).lower().replace("\0", "").split()
        yield tagger.morphs(" ".join(words))


def count_morphemes(texts: Iterable[str]) -> dict[str, int]:
    """In how many comments each occurs. Single characters are there to spell what is not."""
    morphemes: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    for found in mecab_morphemes(texts):
        morphemes.update(sorted(set(found)))
        characters.update(sorted(set("".join(found))))
    kept = {token: n for token, n in morphemes.most_common(MOST_MORPHEMES) if n >= FEWEST_COMMENTS}
    return {token: 1 for token, n in characters.items() if n >= FEWEST_COMMENTS} | kept


class MorphemeTokenizer:
    """It raises on no string."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        total = sum(counts.values())
        pieces = [(token, 0.0, kind) for token, kind in SPECIAL.items()]
        pieces += [(token, math.log(n / total), Piece.NORMAL) for token, n in counts.items()]
        self.vocabulary = [token for token, *_ in pieces]
        self.first, self.last, self.mask = range(len(SPECIAL))
        self._model = model_proto(pieces, Algorithm.UNIGRAM)

    def normalise(self, texts: tf.Tensor) -> tf.Tensor:
        texts = tf.strings.regex_replace(readable(texts), r"[\t-\r\p{Z}]", " ")
        texts = tf.strings.regex_replace(texts, r"[\p{Cc}\p{Cf}]", "")
        return tf.strings.lower(text.normalize_utf8(texts, "NFC"), encoding="utf-8")

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        return by_word(partial(segment, self._model), tf.strings.split(self.normalise(texts), " "))
