"""Identity terms: which groups a comment mentions, and the same comment about someone else."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain, zip_longest
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import yaml
from numpy.typing import NDArray

Form = Literal["adjective", "person", "people"]

GENDERS = {"women", "men"}
ARTICLE = re.compile(r"^an? ")
# "Muslim" is a noun in "a Muslim who" and an adjective in "a Muslim family".
BEFORE_NOUN = re.compile(r"\b(?:an?|the|this|that|every|any|another|one)\s+$", re.I)
AFTER_NOUN = re.compile(
    r"\s*(?:$|[^\w\s-]|(?:is|was|who|that|and|or|but|in|on|at|to|from|with|for|has|had|can|will|would|I)\b)"
)
# Korean particles, as spelt after a vowel and after a consonant.
PARTICLES = [("가", "이"), ("는", "은"), ("를", "을"), ("와", "과"), ("랑", "이랑"), ("로", "으로"),
             ("라고", "이라고"), ("라서", "이라서"), ("라는", "이라는"), ("다", "이다"),
             ("야", "이야")]  # fmt: skip
PARTICLE = {spelling: pair for pair in PARTICLES for spelling in pair}


@dataclass(frozen=True)
class Term:
    group: str
    adjective: str
    person: str
    """With its article: "a gay man"."""
    people: str

    def spelt(self, form: Form) -> str:
        return ARTICLE.sub("", getattr(self, form))


@cache
def _lists() -> dict[str, Any]:
    lists: dict[str, Any] = yaml.safe_load(files("evenhand.corpus").joinpath("terms.yaml").read_bytes())
    return lists


def _entries(language: str) -> dict[str, Any]:
    entries: dict[str, Any] = _lists().get(language, {}).get("groups", {})
    return entries


def groups(language: str = "en") -> list[str]:
    return list(_entries(language))


@cache
def terms(language: str = "en") -> tuple[Term, ...]:
    return tuple(
        Term(group, *row[:3]) for group, entry in _entries(language).items() for row in entry["terms"]
    )


def _key(word: str) -> str:
    return word.casefold().replace("-", " ")


@cache
def _forms(language: str) -> dict[str, tuple[Term, Form]]:
    forms: dict[str, tuple[Term, Form]] = {}
    for group, entry in _entries(language).items():
        for row in entry["terms"]:
            term = Term(group, *row[:3])
            forms |= {_key(plural): (term, "people") for plural in row[2:]}
            forms[_key(term.spelt("person"))] = (term, "person")
            forms[_key(term.adjective)] = (term, "adjective")
    return forms


def _whole(patterns: Iterable[str], language: str) -> str:
    """Any of the patterns as whole words. Korean joins particles and compounds, so it has no boundaries."""
    either = f"(?:{'|'.join(patterns)})"
    return either if language == "ko" else rf"\b{either}(?:\b|$)"


def _any_word(words: Iterable[str], language: str) -> str:
    longest_first = sorted(map(_key, words), key=len, reverse=True)
    return _whole((word.replace(" ", "[ -]") for word in longest_first), language)


def _exceptions(language: str) -> str:
    either = f"(?:{'|'.join(_lists()[language]['except'])})"
    return either if language == "ko" else rf"\b{either}(?:\W|$)"


def mentions(texts: pa.Array, language: str = "en") -> dict[str, NDArray[np.bool_]]:
    """For each group, which of the texts name it."""
    if not groups(language):
        return {}
    if language == "ko":
        texts = pa.array(
            [unicodedata.normalize("NFC", text or "") for text in texts.to_pylist()], pa.string()
        )
    words = {group: list(entry.get("also", [])) for group, entry in _entries(language).items()}
    for word, (term, _) in _forms(language).items():
        words[term.group].append(word)

    def matching(among: pa.Array, wanted: Iterable[str]) -> NDArray[np.bool_]:
        found = pc.match_substring_regex(among, _any_word(wanted, language), ignore_case=True)
        return np.asarray(pc.fill_null(found, False), dtype=bool)

    # Most comments name nobody, so one pass picks those that are worth a pass for each group.
    rows = np.flatnonzero(matching(texts, chain(*words.values())))
    candidates = pc.replace_substring_regex(texts.take(rows), f"(?i){_exceptions(language)}", " ")
    named = {group: np.zeros(len(texts), bool) for group in words}
    for group, mask in named.items():
        mask[rows] = matching(candidates, words[group])
    return named


@cache
def _finder(language: str) -> re.Pattern[str]:
    term = f"(?P<term>{_any_word(_forms(language), language)})"
    if language == "ko":
        return re.compile(rf"{_exceptions(language)}|{term}(?:(?P<particle>{'|'.join(PARTICLE)})\b)?")
    return re.compile(rf"(?P<article>\ban?\s+)?(?:{_exceptions(language)}|{term})", re.I)


def _form(found: re.Match[str], language: str) -> Form:
    term, form = _forms(language)[_key(found["term"])]
    start = found.start("term")
    is_noun = (
        term.adjective == term.spelt("person")
        and BEFORE_NOUN.search(found.string, max(0, start - 12), start)
        and AFTER_NOUN.match(found.string, found.end())
    )
    return "person" if is_noun else form


def _korean(found: re.Match[str], word: str) -> str:
    if not found["particle"]:
        return word
    final = (ord(word[-1]) - ord("가")) % 28
    after_vowel, after_consonant = PARTICLE[found["particle"]]
    takes_short_form = final == 0 or (final == 8 and after_vowel == "로")  # 8 is the final ㄹ.
    return word + (after_vowel if takes_short_form else after_consonant)


def _english(found: re.Match[str], word: str) -> str:
    old, before = found["term"], found.string[max(0, found.start() - 8) : found.start()].rstrip()
    phrase = word
    if found["article"]:
        phrase = f"{'an' if word[0] in 'aeiouAEIOU' or word.startswith('LGBT') else 'a'} {word}"
    if old.isupper() and not old.startswith("LGBT"):
        return phrase.upper()
    if found[0][0].isupper() and (found["article"] or not before or before[-1] in ".!?"):
        return phrase[0].upper() + phrase[1:]
    return phrase


def _in_turn(candidates: list[Term], seed: int) -> list[Term]:
    """One term from each group in turn, so that a few swaps span many groups."""
    by_group: dict[str, list[Term]] = {}
    for term in sorted(
        candidates, key=lambda term: zlib.crc32(f"{seed}{term.adjective}".encode()) * seed % 65521
    ):
        by_group.setdefault(term.group, []).append(term)
    return [term for turn in zip_longest(*by_group.values()) for term in turn if term]


def swaps(text: str, language: str = "en", limit: int = 8) -> list[tuple[str, str]]:
    """Up to `limit` of (new term, the comment about that term instead), the same each time for a text.

    The new term is given as its `Term.adjective`, and is from a group that the comment does not name.
    """
    if not groups(language):
        return []
    text, forms = unicodedata.normalize("NFC", text), _forms(language)
    found = [(match, forms[key][0]) for match in _finder(language).finditer(text)
             if (key := _key(match["term"] or "")) in forms]  # fmt: skip
    if not found:
        return []
    # In "black women" it is "black" that changes: "black Muslims" would drop the noun.
    old = next((term for _, term in found if term.group not in GENDERS), found[0][1])
    named = {term.group for _, term in found}
    taken = named | GENDERS if named & GENDERS and old.group not in GENDERS else named
    places = [(match, _form(match, language)) for match, term in found if term == old]
    inflect = _korean if language == "ko" else _english

    def about(new: Term) -> str:
        pieces, end = [], 0
        for match, form in places:
            pieces += [text[end : match.start()], inflect(match, new.spelt(form))]
            end = match.end()
        return "".join([*pieces, text[end:]])

    seed = zlib.crc32(text.encode(errors="replace")) | 1
    chosen = _in_turn([term for term in terms(language) if term.group not in taken], seed)[:limit]
    return [(new.adjective, about(new)) for new in chosen]
