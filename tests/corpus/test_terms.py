import unicodedata

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.corpus.terms import groups, mentions, swaps, terms


def named(text, language="en"):
    return {group for group, mask in mentions(pa.array([text, None]), language).items() if mask.any()}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_form_of_every_term_is_found_as_its_group(language):
    listed = terms(language)
    assert {term.group for term in listed} == set(groups(language))
    for form in ("adjective", "person", "people"):
        found = mentions(pa.array([getattr(term, form) for term in listed]), language)
        assert [term for row, term in enumerate(listed) if not found[term.group][row]] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BLACK women and anti-Muslim laws", {"black", "women", "muslim"}),
        ("The White House fell into a black hole", set()),
        ("The White House ignores white voters", {"white"}),
        ("A black household", {"black"}),
        ("Many a human translates a manual", set()),
    ],
)
def test_mentions(text, expected):
    assert named(text) == expected


def test_korean_mentions():
    assert named(unicodedata.normalize("NFD", "게이는 사람이다"), "ko") == {"lgbtq"}
    assert named("게이머가 피아노인 줄", "ko") == set()


def test_a_language_without_a_list_has_nothing():
    assert (terms("fi"), groups("fi"), named("gay", "fi"), swaps("gay", "fi", 3)) == ((), [], set(), [])


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("I am a gay man", "Asian", "I am an Asian"),
        ("An Asian family", "gay", "A gay family"),
        ("I am a Muslim.", "deaf", "I am a deaf person."),
        ("Jews are kind. I like Jews", "black", "Black people are kind. I like black people"),
        ("I HATE GAYS", "Muslim", "I HATE MUSLIMS"),
        ("black women in the White House", "Sikh", "Sikh women in the White House"),
        ("a deaf friend", "LGBT", "an LGBT friend"),
    ],
)
def test_a_swap_keeps_the_grammar(text, term, expected):
    assert dict(swaps(text, "en", 100))[term] == expected


def test_a_korean_swap_mends_the_particle():
    assert dict(swaps("게이가 온다", "ko", 100))["흑인"] == "흑인이 온다"


def test_a_few_swaps_span_other_groups():
    group = {term.adjective: term.group for term in terms()}
    chosen = {group[term] for term, _ in swaps("Muslims live here", "en", 6)}
    assert len(chosen) == 6 and "muslim" not in chosen
    assert swaps("The White House is a black box", "en", 6) == []


@given(st.text(max_size=20))
def test_a_swap_leaves_the_rest_alone(rest):
    rest = unicodedata.normalize("NFC", f". {rest}")
    assert dict(swaps(f"Hasidic Jews{rest}", "en", 100))["Taoist"] == f"Taoists{rest}"


def test_mentions_agree_with_raters(real_data):
    rows = pd.read_csv(real_data / "civil_comments_sample.csv").query("split == 'validation'").dropna()
    found = mentions(pa.array(rows["comment_text"]))
    for column in ("muslim", "black", "white", "LGBTQ"):
        rated, listed = rows[column] >= 0.5, found[column.lower()]
        assert (rated & listed).sum() > 0.8 * max(rated.sum(), listed.sum()), column
