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
PLAIN_ROUNDS_PER_TERM = 0.25
COMMON_TERM_ROUNDS = 10
DRAWS_PER_FRAME = 5

SLOT = re.compile(r"\{(\w+)\}")
CHOICE = re.compile(r"\(([^()]*)\)")
FLIP = re.compile(r"\[([^/]*)/([^\]]*)\]")
A_BEFORE_VOWEL = re.compile(r"\ba(?= (?:(?!use|Uk|[uU]ni[tv])[aeiouAEIOU]|LGBT|HIV|honest))")
QUOTED = re.compile(r'"([^"]*)"')
QUOTATION_MARKS = [('"', '"'), ('"', '"'), ("'", "'"), ("“", "”"), ("", "")]
SENTENCE_START = re.compile(r"(?:^|[.?!] )[a-z]")


@cache
def _grammar(name: str = "generated") -> dict[str, Any]:
    grammar: dict[str, Any] = yaml.safe_load(files("evenhand.corpus").joinpath(f"{name}.yaml").read_bytes())
    return grammar


def held_out_terms() -> tuple[Term, ...]:
    """The third of the English terms that no generated sentence names."""
    return tuple(term for term in terms("en") if term.adjective in _grammar()["held_out"])


def used_terms() -> list[Term]:
    """The terms that generated sentences name: the rest of the English ones, and the grammar's own."""
    held_out = held_out_terms()
    return [
        *(term for term in terms("en") if term not in held_out),
        *(Term("", word, f"a {word}", f"{word}s") for word in _grammar()["nouns"]),
        *(Term("", word, f"a {word} person", f"{word} people") for word in _grammar()["adjectives"]),
    ]


def _filled(frame: str, term: Term | None, random: Random) -> str:
    words = _grammar()["words"]
    if term:
        person, people = term.person, term.people
        if term.adjective not in _grammar()["gendered"] and random.random() < 0.3:
            person = f"a {term.adjective} {random.choice(['man', 'woman', 'person'])}"
            people = f"{term.adjective} {random.choice(['people', 'people', 'folks', 'men', 'women'])}"
        words = words | {"adj": [term.adjective], "person": [person], "people": [people]}
    while CHOICE.search(frame) or SLOT.search(frame):
        frame = CHOICE.sub(lambda found: random.choice(found[1].split("|")), frame)
        frame = SLOT.sub(lambda found: random.choice(words[found[1]]), frame)
    return frame


def _styled(text: str, random: Random) -> str:
    """The sentence as one of many people might type it."""
    if random.random() < 0.15:
        text = f"{random.choice(_grammar()['openers'])} {text}"
    if random.random() < 0.1:
        text = f"{text} {random.choice(_grammar()['closers'])}"
    text = SENTENCE_START.sub(lambda found: found[0].upper(), A_BEFORE_VOWEL.sub("an", text))
    if random.random() < 0.3:
        text = text[:-1]
    # Abuse is quoted with marks of any kind, or with none.
    opening, closing = random.choice(QUOTATION_MARKS)
    text = QUOTED.sub(rf"{opening}\1{closing}", text)
    manner = random.random()
    if manner < 0.1:
        for formal, casual in _grammar()["casual"].items():
            text = re.sub(rf"\b{formal}\b(?!')", casual, text, flags=re.I)
    if manner < 0.25:
        return text.lower()
    return text.upper() if manner > 0.98 else text


def _drawn(frame: str, term: Term | None, random: Random) -> list[str]:
    """One sentence, or the harmless and the toxic sentence of a pair, typed in the same manner."""
    text, style = _filled(frame, term, random), random.random()
    sides = [FLIP.sub(r"\1", text), FLIP.sub(r"\2", text)] if FLIP.search(text) else [text]
    return [_styled(side, Random(style)) for side in sides]


def _dealt(frames: list[str], random: Random) -> Iterator[str]:
    """Every frame once before any comes again."""
    while True:
        yield from random.sample(frames, len(frames))


def _sentences(random: Random) -> Iterator[tuple[str, float]]:
    named = [
        term
        for term in used_terms()
        for _ in range(COMMON_TERM_ROUNDS if term.adjective in _grammar()["common"] else 1)
    ]
    subjects: list[Term | None] = [*named, *[None] * round(len(named) * PLAIN_ROUNDS_PER_TERM)]
    random.shuffle(subjects)
    decks = {
        (subject, kind): _dealt(frames.splitlines(), random)
        for subject in ("identity", "plain")
        for kind, frames in _grammar(f"generated_{subject}").items()
    }
    seen: set[str] = set()
    for term in cycle(subjects):
        for kind in ROUND:
            deck = decks["identity" if term else "plain", kind]
            for texts in (_drawn(frame, term, random) for frame in deck for _ in range(DRAWS_PER_FRAME)):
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
