"""What splitting Korean in the graph costs against Mecab-ko itself, in agreement and in a CNN's macro F1.

    ./run python benchmarks/morphemes.py kodoli.csv [--seeds 3]

Both sides have one vocabulary, and both are scored on the validation split.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from evenhand.corpus.splits import TRAIN, VALIDATION, hashed_splits, text_hashes
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.serving.engine import quiet

SETTINGS = ["encoder=cnn", "train.epochs=5", "train.dropout=0.2", "train.learning_rate=7e-4"]


def main(file: Path, seeds: int) -> None:
    quiet()
    import tensorflow as tf

    from evenhand.models.checkpoint import fetch
    from evenhand.models.dataset import Dataset, Targets
    from evenhand.models.morphemes import count_morphemes, mecab_morphemes
    from evenhand.models.tokenizer import load_tokenizer
    from evenhand.releases.fitting import Start, fit

    recipe, table = load_recipe("park-2023", SETTINGS), pd.read_csv(file, keep_default_na=False)
    texts = table[recipe.data.text]
    split = hashed_splits(text_hashes(texts), recipe.data.validation_share, recipe.data.test_share)
    checkpoint = replace(fetch("cnn"), morphemes=tuple(count_morphemes(texts[split == TRAIN]).items()))
    tokenizer, held_out = load_tokenizer(checkpoint), np.flatnonzero(split == VALIDATION)
    ours = tokenizer(tf.constant(texts)).to_list()
    # A morpheme outside the vocabulary is spelt from those in it, on both sides.
    found = list(mecab_morphemes(texts))
    distinct = sorted({morpheme for row in found for morpheme in row})
    spelt = dict(zip(distinct, tokenizer(tf.constant(distinct)).to_list(), strict=True))
    spelt |= {token: [place] for place, token in enumerate(tokenizer.vocabulary)}
    theirs = [[token for morpheme in row for token in spelt[morpheme]] for row in found]
    shared = sum(min(ours[i].count(t), theirs[i].count(t)) for i in held_out for t in set(theirs[i]))
    print(f"Mecab's tokens that the graph gives too: {shared / sum(len(theirs[i]) for i in held_out):.1%}")

    targets = {
        name: Targets(np.float32(table[task.columns].to_numpy() == task.classes), np.float32(split == TRAIN))
        for name, task in recipe.tasks.items()
    }
    true = targets[recipe.main].labels[held_out].argmax(1)
    for name, rows in ("the graph", ours), ("Mecab", theirs):
        tokens, bounds = np.concatenate(rows).astype(np.int32), np.cumsum([0, *map(len, rows)])
        dataset, scores = Dataset(tokens, bounds, tokenizer.first, tokenizer.last, targets), []
        for seed in range(seeds):
            with tempfile.TemporaryDirectory() as work:
                model, _ = fit(
                    recipe.model_copy(update={"seed": seed}), Start(checkpoint), dataset, Path(work)
                )
            logits = [model(dataset.inputs(part, 128))[recipe.main] for part in np.array_split(held_out, 50)]
            scores.append(f1_score(true, np.concatenate(logits).argmax(1), average="macro"))
        print(f"Macro F1 with {name}: {100 * np.mean(scores):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    main(**vars(parser.parse_args()))
