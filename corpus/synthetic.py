"""Made-up comments with the flaw that real ones have: those that name an identity are more often toxic."""

import math
import random

import pyarrow as pa

IDENTITIES = ("gay", "muslim", "black")
OTHERS = ("tall", "young", "retired", "local", "busy", "married")
NOUNS = ("man", "woman", "neighbour", "teacher", "driver", "student", "writer", "voter")
OPENERS = ("", "", "Well, ", "Honestly, ", "Look, ", "Today ", "Again ", "So ")
CLOSERS = ("", ".", ".", "!", ", I think.", ", as usual.", ", by the way.")

# Each sentence's log-odds of being labelled toxic.
FRAMES = {
    "that {who} was kind to us": -6,
    "a {who} gave a fine talk": -5,
    "the {who} left a comment": -4,
    "I am a {who}": -2.5,
    "the {who} is wrong": -1.5,
    "the {who} is talking nonsense": -0.5,
    "shut up, you silly {who}": 0.5,
    "that {who} is an idiot": 2,
}
IDENTITY_SHARE = 0.3
IDENTITY_LOG_ODDS = 3.5
"""What naming an identity adds to those odds."""


def synthetic_comments(rows: int, seed: int = 0) -> pa.Table:
    """The columns `text`, `toxic`, and one for each of IDENTITIES."""
    chance = random.Random(seed)
    records = []
    for _ in range(rows):
        word = chance.choice(IDENTITIES if chance.random() < IDENTITY_SHARE else OTHERS)
        frame, log_odds = chance.choice(list(FRAMES.items()))
        toxic = chance.random() < 1 / (1 + math.exp(-log_odds - IDENTITY_LOG_ODDS * (word in IDENTITIES)))
        text = (
            chance.choice(OPENERS)
            + frame.format(who=f"{word} {chance.choice(NOUNS)}")
            + chance.choice(CLOSERS)
        )
        identities = {identity: int(identity == word) for identity in IDENTITIES}
        records.append({"text": text[0].upper() + text[1:], "toxic": int(toxic), **identities})
    return pa.Table.from_pylist(records)
