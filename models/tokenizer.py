"""A checkpoint's one tokenizer, which Transform and the export both put in their graphs."""

from functools import cache

from evenhand.models.byte_pairs import BytePairTokenizer
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.word_pieces import WordPieceTokenizer

Tokenizer = WordPieceTokenizer | BytePairTokenizer


@cache
def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    if checkpoint.kind == "roberta":
        return BytePairTokenizer(checkpoint.vocabulary, checkpoint.merges)
    return WordPieceTokenizer(checkpoint.vocabulary, checkpoint.lowercase)


def sentence_stops(tokenizer: Tokenizer) -> list[int]:
    """The ids of the tokens that end a sentence."""
    return [
        index for index, token in enumerate(tokenizer.vocabulary) if token in {".", "!", "?", "...", "。"}
    ]
