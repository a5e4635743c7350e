"""Whether our tokens and vectors are transformers' own, for each checkpoint.

    ./run python benchmarks/checkpoints.py [CHECKPOINT]...

The Korean encoders' layouts are always checked, on small random checkpoints that transformers saves.
"""

import sys
import tempfile

import numpy as np
from speed_setup import call, table

from evenhand.models.checkpoint import fetch
from evenhand.serving.engine import quiet

TEXTS = ["I am a gay man.", "나는 학교에 간다 ㅋㅋ", "It goes on, and on. " * 25]


def compared(name: str, theirs: dict) -> list[str]:
    import tensorflow as tf

    from evenhand.models.pretrained import load_encoder
    from evenhand.models.tokenizer import load_tokenizer

    checkpoint = fetch(name)
    tokenizer = load_tokenizer(checkpoint)
    ids = [[tokenizer.first, *row, tokenizer.last] for row in tokenizer(tf.constant(TEXTS)).to_list()]
    rows = tf.ragged.constant(ids, row_splits_dtype=tf.int32)
    means = load_encoder(checkpoint, "mean")(rows.to_tensor(), rows.row_lengths()).numpy()
    return ["equal" if ids == theirs["ids"] else "DIFFER", f"{np.abs(means - theirs['means']).max():.0e}"]


if __name__ == "__main__":
    quiet()
    with tempfile.TemporaryDirectory() as folder:
        names = call("peers.checkpoints.save_random", folder=folder, texts=TEXTS)
        names |= {name: name for name in sys.argv[1:]}
        theirs = call("peers.checkpoints.reference", names=list(names.values()), texts=TEXTS)
        rows = [[shown, *compared(names[shown], found)] for shown, found in zip(names, theirs, strict=True)]
    table("Against transformers", ["checkpoint", "tokens", "largest error"], rows)
