"""A checkpoint's one tokenizer, which Transform and the export both put in their graphs."""

from functools import cache

from evenhand.models.byte_pairs import BytePairTokenizer
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.morphemes import MorphemeTokenizer
from evenhand.models.sentence_pieces import UnigramTokenizer
from evenhand.models.word_pieces import WordPieceTokenizer

Tokenizer = WordPieceTokenizer | BytePairTokenizer | UnigramTokenizer | MorphemeTokenizer


@cache
def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    """The architecture does not say which: KLUE-RoBERTa has BERT's, and multilingual MiniLM has XLM-R's."""
    if not checkpoint.pretrained:
        return MorphemeTokenizer(dict(checkpoint.morphemes))
    model = checkpoint.tokenizer["model"]
    if "unk_id" in model:
        return UnigramTokenizer(checkpoint.tokenizer)
    if "merges" in model:
        merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
        return BytePairTokenizer(checkpoint.vocabulary, merges)
    return WordPieceTokenizer(checkpoint.vocabulary, checkpoint.lowercase)


def sentence_stops(tokenizer: Tokenizer) -> list[int]:
    """The ids of the tokens that end a sentence."""
    return [
        index for index, token in enumerate(tokenizer.vocabulary) if token in {".", "!", "?", "...", "。"}
    ]
