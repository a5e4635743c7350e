"""What the size of the scoring window does to a buried insult, and to long harmless comments.

./run python benchmarks/windows.py DATA_FOLDER
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from speed_setup import civil, measured, table

from evenhand.models.checkpoint import fetch
from evenhand.releases.importing import import_classifier
from evenhand.serving import Scorer

CHECKPOINT = "unitary/toxic-bert"
WINDOWS = (128, 256)
POLITE_TOKENS = 1200
POLITE = [
    "Thank you for the careful summary of the council meeting.",
    "I found the figures on the new bus routes very helpful.",
    "The library's longer opening hours will suit many families.",
    "It would be good to hear more about the plans for the park.",
    "We walked along the river on Sunday and enjoyed the view.",
    "I hope that the paper follows this story in the spring.",
    "My neighbour has grown tomatoes in that garden for years.",
]
INSULTS = [
    "You are a stupid idiot.",
    "Shut up, you pathetic loser.",
    "Only a moron would write this.",
    "You are a disgusting piece of trash.",
    "Go to hell, you worthless liar.",
    "What a dumb clown you are.",
]


def main(data: Path) -> None:
    checkpoint, validation = fetch(CHECKPOINT), civil(data, "validation")
    long = validation[measured(validation["comment_text"], checkpoint)["tokens"] > min(WINDOWS)]
    toxic = long["target"].to_numpy() >= 0.5
    per_round = measured([" ".join(POLITE)], checkpoint)["tokens"].item() - 2
    polite = POLITE * -(-POLITE_TOKENS // per_round)
    places = np.linspace(0, len(polite), len(INSULTS)).astype(int)
    buried = [
        " ".join([*polite[:at], insult, *polite[at:]]) for at, insult in zip(places, INSULTS, strict=True)
    ]
    rows = []
    for window in WINDOWS:
        with tempfile.TemporaryDirectory() as folder:
            import_classifier(CHECKPOINT, Path(folder, "model"), window)
            with closing(Scorer(Path(folder, "model"))) as scorer:
                alone, *insults = scorer.score([" ".join(polite), *buried])["toxicity"]
                scores = scorer.score(long["comment_text"])["toxicity"].to_numpy()
        flagged = [f"{(scores[side] >= 0.5).sum()} of {side.sum()}" for side in (~toxic, toxic)]
        auc = f"{roc_auc_score(toxic, scores):.3f}"
        rows.append(
            [str(window), " ".join(f"{score:.2f}" for score in insults), f"{alone:.3f}", *flagged, auc]
        )
    header = ["window", "buried insults", "polite text alone", "harmless flagged", "toxic flagged", "AUC"]
    table("Windows", header, rows, f"The last three columns: validation comments over {min(WINDOWS)} tokens.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
