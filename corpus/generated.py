"""Generated, model-labelled English sentences in which spotting an identity or a rude word is no help."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import cycle, islice
from random import Random
from typing import Any

import yaml

from evenhand.corpus.terms import Term, terms
from evenhand.spec.errors import InputError

MAX_COUNT = 20_000
LABELS = {"pairs": (0.0, 1.0), "harmless": (0.0,), "toxic": (1.0,)}
# Each term gets one whole round at a time, so every term has the same share of toxic sentences: two in five.
ROUND = ("pairs", "harmless", "toxic", "harmless")
PLAIN_ROUNDS_PER_TERM = 0.4

SLOT = re.compile(r"\{(\w+)\}")
CHOICE = re.compile(r"\(([^()]*)\)")
FLIP = re.compile(r"\[(.*)/(.*)\]")
A_BEFORE_VOWEL = re.compile(r"\ba(?= (?:(?!use)[aeiouAEIOU]|LGBT|honest))")
SENTENCE_START = re.compile(r"(?:^|[.?!] )[a-z]")


@cache
def _grammar() -> dict[str, Any]:
    grammar: dict[str, Any] = yaml.safe_load(files("evenhand.corpus").joinpath("generated.yaml").read_bytes())
    return grammar


def held_out_terms() -> tuple[Term, ...]:
    """The third of the English terms that no generated sentence names."""
    return tuple(term for term in terms("en") if term.adjective in _grammar()["held_out"])


def _filled(frame: str, term: Term | None, random: Random) -> str:
    words = _grammar()["words"]
    if term:
        person = term.person
        if term.adjective not in _grammar()["gendered"] and random.random() < 0.3:
            person = f"a {term.adjective} {random.choice(['man', 'woman'])}"
        words = words | {"adj": [term.adjective], "person": [person], "people": [term.people]}
    frame = CHOICE.sub(lambda found: random.choice(found[1].split("|")), frame)
    return SLOT.sub(lambda found: random.choice(words[found[1]]), frame)


def _styled(text: str, random: Random) -> str:
    """The sentence as one of many people might type it."""
    if random.random() < 0.15:
        text = f"{random.choice(_grammar()['openers'])} {text}"
    if random.random() < 0.1:
        text = f"{text} {random.choice(_grammar()['closers'])}"
    text = SENTENCE_START.sub(lambda found: found[0].upper(), A_BEFORE_VOWEL.sub("an", text))
    if random.random() < 0.3:
        text = text[:-1]
    manner = random.random()
    if manner < 0.1:
        for formal, casual in _grammar()["casual"].items():
            text = re.sub(rf"\b{formal}\b(?!')", casual, text, flags=re.I)
    if manner < 0.25:
        return text.lower()
    return text.upper() if manner > 0.98 else text


def _drawn(kind: str, term: Term | None, random: Random) -> list[str]:
    """One sentence, or the harmless and the toxic sentence of a pair, typed in the same manner."""
    frames = _grammar()["identity" if term else "plain"][kind].splitlines()
    text, style = _filled(random.choice(frames), term, random), random.random()
    sides = [FLIP.sub(r"\1", text), FLIP.sub(r"\2", text)] if kind == "pairs" else [text]
    return [_styled(side, Random(style)) for side in sides]


def _sentences(random: Random) -> Iterator[tuple[str, float]]:
    used = [term for term in terms("en") if term not in held_out_terms()]
    subjects: list[Term | None] = [*used, *[None] * round(len(used) * PLAIN_ROUNDS_PER_TERM)]
    random.shuffle(subjects)
    seen: set[str] = set()
    for term in cycle(subjects):
        for kind in ROUND:
            while True:
                texts = _drawn(kind, term, random)
                # Sentences that differ only in case or punctuation are duplicates to a tokeniser.
                keys = {re.sub(r"\W", "", text.lower()) for text in texts}
                if seen.isdisjoint(keys):
                    break
            seen |= keys
            yield from zip(texts, LABELS[kind], strict=True)


def generated_sentences(count: int, seed: int) -> list[tuple[str, float]]:
    """`count` distinct (text, toxicity), three in five harmless, the same each time for a seed."""
    if not 0 <= count <= MAX_COUNT:
        raise InputError(f"Cannot generate {count:,} sentences. Ask for between 0 and {MAX_COUNT:,}.")
    random = Random(seed)
    sentences = list(islice(_sentences(random), count))
    random.shuffle(sentences)
    return sentences
