"""Text from outside the training split, and the hashes that keep held-out text away from training."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np

from evenhand.components.records import split_batches
from evenhand.corpus.splits import Hashes, text_hashes
from evenhand.corpus.unlabelled import unlabelled_texts
from evenhand.spec.recipe import Recipe

log = logging.getLogger("evenhand")


def split_texts(examples: Any, split: str, recipe: Recipe) -> Iterator[list[str]]:
    return (batch["text"].to_pylist() for batch in split_batches(examples, split, recipe))


def held_out_hashes(examples: Any, recipe: Recipe) -> Hashes:
    batches = (texts for split in ("validation", "test") for texts in split_texts(examples, split, recipe))
    return np.unique(np.concatenate([np.empty(0, np.uint64), *map(text_hashes, batches)]))


def unlabelled(recipe: Recipe, held_out: Hashes) -> Iterator[list[str]]:
    if recipe.unlabelled:
        source = unlabelled_texts(
            recipe.unlabelled.path, recipe.unlabelled.text or recipe.data.text, held_out
        )
        yield from (texts.to_pylist() for texts in source)
        for note in source.notes:
            log.warning(note)
