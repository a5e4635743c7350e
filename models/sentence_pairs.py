"""Makes pretraining batches: a comment cut in two, the second part sometimes another's, with words masked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.models.tokenizer import Tokenizer, sentence_stops

Tokens = NDArray[np.int32]
MASKED_SHARE = 0.15


class SentencePairs:
    def __init__(self, tokenizer: Tokenizer, max_length: int) -> None:
        self._tokenizer, self._room = tokenizer, max_length - 3
        self._stops = sentence_stops(tokenizer)

    def batch(self, comments: Sequence[Tokens], seed: int) -> dict[str, np.ndarray]:
        """A comment of one sentence has no second part, and `is_random` is NaN for it."""
        random, tokenizer = np.random.default_rng(seed), self._tokenizer
        halves = [self._cut(comment[: self._room], random) for comment in comments]
        whole = [index for index, (_, second) in enumerate(halves) if len(second)]
        sequences, is_random = [], np.full(len(halves), np.nan, np.float32)
        for index, (first, second) in enumerate(halves):
            if len(second) and len(whole) > 1:
                is_random[index] = random.random() < 0.5
                if is_random[index]:
                    second = halves[random.choice([i for i in whole if i != index])][1][
                        : self._room - len(first)
                    ]
            closing = [*second, tokenizer.last] if len(second) else []
            sequences.append([tokenizer.first, *first, tokenizer.last, *closing])

        token_ids = np.full((len(sequences), max(map(len, sequences))), tokenizer.last, np.int32)
        for slots, sequence in zip(token_ids, sequences, strict=True):
            slots[: len(sequence)] = sequence
        words = np.argwhere(~np.isin(token_ids, [tokenizer.first, tokenizer.last]))
        masked = random.permutation(words)[: int(np.ceil(MASKED_SHARE * len(words)))]
        places = tuple(masked.T)
        answers, luck = token_ids[places], random.random(len(masked))
        anything = random.integers(len(tokenizer.vocabulary), size=len(masked))
        token_ids[places] = np.select([luck < 0.8, luck < 0.9], [tokenizer.mask, anything], answers)
        return {
            "token_ids": token_ids,
            "lengths": np.array([len(sequence) for sequence in sequences], np.int32),
            "second_from": np.array([len(first) + 2 for first, _ in halves], np.int32),
            "masked": masked.astype(np.int32),
            "answers": answers,
            "is_random": is_random,
        }

    def _cut(self, comment: Tokens, random: np.random.Generator) -> tuple[Tokens, Tokens]:
        stop = np.isin(comment, self._stops)
        starts = np.flatnonzero(stop[:-1] & ~stop[1:]) + 1
        cut = random.choice(starts) if len(starts) else len(comment)
        return comment[:cut], comment[cut:]
