"""A comment with its rude words disguised as an evader would: spaced out, broken by symbols or misspelt."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, Literal

import yaml

Repertoire = Literal["training", "probe"]
Words = list[re.Match[str]]

# Which letters of a word have something put before them, or which syllables fall apart.
PLACES = {
    "all": slice(None),
    "first": slice(1),
    "second": slice(1, 2),
    "last": slice(-1, None),
    "every": slice(1, None),
    "odd": slice(1, None, 2),
    "even": slice(2, None, 2),
}
SYLLABLES = re.compile("[가-힣]{2,}")


@cache
def _tables() -> dict[str, Any]:
    tables: dict[str, Any] = yaml.safe_load(files("evenhand.corpus").joinpath("disguises.yaml").read_bytes())
    return tables


def kinds(language: str) -> list[str]:
    """The kinds of disguise that a language has: none, if it has no list of rude words."""
    return list(_tables().get(language, {}).get("probe", {}))


@cache
def _rude(language: str) -> re.Pattern[str]:
    either = "|".join(_tables()[language]["rude"])
    return re.compile(either if language == "ko" else rf"\b(?=[a-z]{{3}})(?:{either})\b", re.I)


def has_rude_word(text: str, language: str) -> bool:
    return bool(kinds(language) and _rude(language).search(unicodedata.normalize("NFC", text)))


@cache
def _letters(character: str) -> str:
    """A Hangul syllable as separate letters: ㅂㅏㄹ for 발. Any other character is itself."""
    if not "가" <= character <= "힣":
        return character
    names = (unicodedata.name(jamo).split()[-1] for jamo in unicodedata.normalize("NFD", character))
    return "".join(unicodedata.lookup(f"HANGUL LETTER {name}") for name in names)


@cache
def _syllables() -> dict[str, str]:
    return {_letters(syllable): syllable for syllable in map(chr, range(ord("가"), ord("힣") + 1))}


def _joined(letters: str) -> str:
    return _syllables().get(letters, letters)


def _inserted(word: str, filler: str, places: Sequence[int]) -> str:
    return "".join(filler + letter if place in places else letter for place, letter in enumerate(word))


def _spaced(word: str, table: dict[str, list[str]], random: Random) -> str:
    patterns = [places for name in table["places"] if (places := range(len(word))[PLACES[name]])]
    return _inserted(word, random.choice(table["gaps"]), random.choice(patterns))


def _with_symbols(word: str, symbols: str, random: Random) -> str:
    places = range(1, len(word))
    return _inserted(
        word, random.choice(symbols), places if random.random() < 0.3 else [random.choice(places)]
    )


def _with_look_alikes(word: str, table: dict[str, str], random: Random) -> str:
    spelt = [list(_letters(character)) for character in word]
    places = [
        (letters, at) for letters in spelt for at, letter in enumerate(letters) if letter.lower() in table
    ]
    # An evader wants to be understood, so most of the word stays.
    for letters, at in random.sample(places, min(len(places), 1 if len(word) < 4 else random.randint(1, 2))):
        letters[at] = random.choice(table[letters[at].lower()])
    return "".join(_joined("".join(letters)) for letters in spelt)


def _split(word: str, patterns: list[str], random: Random) -> str:
    if not SYLLABLES.fullmatch(word):
        return word

    def split(pattern: str) -> str:
        if pattern == "finals":
            return "".join(_joined(letters[:2]) + letters[2:] for letters in map(_letters, word))
        places = range(len(word))[PLACES[pattern]]
        return "".join(_letters(syllable) if at in places else syllable for at, syllable in enumerate(word))

    return random.choice([apart for apart in map(split, patterns) if apart != word])


DISGUISES: dict[str, Callable[[str, Any, Random], str]] = {
    "spacing": _spaced,
    "symbols": _with_symbols,
    "look_alikes": _with_look_alikes,
    "split_jamo": _split,
}


def _hidden(text: str, words: Words, kind: str, tables: dict[str, Any], random: Random) -> str:
    pieces, end = [], 0
    for word in words:
        pieces += [text[end : word.start()], DISGUISES[kind](word[0], tables[kind], random)]
        end = word.end()
    return "".join([*pieces, text[end:]])


def disguised(text: str, language: str, kind: str, repertoire: Repertoire, random: Random) -> str:
    """The comment, composed (NFC), with one kind of disguise on each rude word that can take it."""
    text = unicodedata.normalize("NFC", text)
    return _hidden(text, list(_rude(language).finditer(text)), kind, _tables()[language][repertoire], random)


def disguised_for_training(texts: Sequence[str], language: str, seed: int) -> list[str]:
    """Each comment with its rude words disguised or, if it has none, other words: a disguise is no evidence.

    A comment with no word to disguise, or in a language without `kinds`, keeps its words.
    """
    if not (known := kinds(language)):
        return list(texts)
    random, tables = Random(seed), _tables()[language]
    ordinary = re.compile(tables["ordinary"], re.I)
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    rude = [list(_rude(language).finditer(text)) for text in composed]
    # As many ordinary words as rude ones, or the number of disguises would give the label away.
    counts = [len(words) for words in rude if words] or [1]

    def hide(text: str, words: Words) -> str:
        if not words:
            words = list(ordinary.finditer(text))
            chosen = random.sample(range(len(words)), min(len(words), random.choice(counts)))
            words = [words[index] for index in sorted(chosen)]
        tries = (
            _hidden(text, words, kind, tables["training"], random)
            for kind in random.sample(known, len(known))
        )
        return next((hidden for hidden in tries if hidden != text), text)

    return list(map(hide, composed, rude))
