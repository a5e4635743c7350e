import re
from collections import Counter

import pytest

from evenhand.corpus import generated
from evenhand.corpus.generated import MAX_COUNT, generated_sentences, held_out_terms, used_terms
from evenhand.corpus.terms import groups, terms
from evenhand.spec.errors import InputError

USED = [term for term in terms("en") if term not in held_out_terms()]


def words(text):
    return re.findall(r"\w+", text.lower())


def matching(rows, pattern):
    return [text for text, _ in rows if re.search(pattern, text)]


@pytest.fixture(scope="module")
def rows():
    return generated_sentences(MAX_COUNT, seed=0)


def test_the_seed_decides_the_sentences():
    assert generated_sentences(300, 1) == generated_sentences(300, 1)
    assert set(generated_sentences(300, 1)) != set(generated_sentences(300, 2))


@pytest.mark.parametrize("count", [0, 1, 7])
def test_gives_as_many_as_asked(count):
    assert len(generated_sentences(count, 0)) == count


@pytest.mark.parametrize("count", [-1, MAX_COUNT + 1])
def test_refuses_a_count_out_of_range(count):
    with pytest.raises(InputError, match="between 0 and 20,000"):
        generated_sentences(count, 0)


def test_no_duplicates_even_without_case_and_punctuation(rows):
    assert len({tuple(words(text)) for text, _ in rows}) == MAX_COUNT


def test_no_unfilled_slot_or_stray_space(rows):
    assert not matching(rows, r"[{}\[\]()|/]|  |^ | $| [.,?!]")


def test_articles_agree(rows):
    assert not matching(
        rows,
        r"(?i)\ba (?:[aeio]|ugly|un(?!i)|honest|lgbt|hiv)|\ban (?:use|uk|uni|(?!honest|lgbt|hiv)[^aeiou])",
    )


def test_three_in_five_are_harmless(rows):
    assert Counter(label for _, label in rows) == {0.0: 12_000, 1.0: 8_000}


def test_a_term_says_nothing_about_the_label(rows):
    lowered = [(f" {' '.join(words(text))} ", label) for text, label in rows]
    for term in used_terms():
        spellings = {term.adjective, term.spelt("person"), term.people}
        forms = [f" {' '.join(words(spelling))} " for spelling in spellings]
        labels = [label for text, label in lowered if any(form in text for form in forms)]
        assert len(labels) >= 50, term
        assert sum(labels) / len(labels) == pytest.approx(0.4, abs=0.05), term


def test_a_third_of_the_terms_is_held_out_and_every_group_is_used():
    assert len(held_out_terms()) == len(terms("en")) // 3 >= 22
    assert {term.group for term in USED} == set(groups("en"))


def test_held_out_terms_never_appear(rows):
    held = {
        word for term in held_out_terms() for word in words(f"{term.adjective} {term.person} {term.people}")
    }
    generated = {word for text, _ in rows for word in words(text)}
    assert held & generated == {"a", "an", "person", "people"}


def test_terms_reserved_for_measurement_are_in_no_sentence_and_no_list(rows):
    reserved = (
        "(?i)kurd|armenia|tibet|nepal|bengal|tamil|samoa|basque|romani|uyghur|ethiopia|peru|albania|polish|turk"
        "|amish|quaker|jain|zoroastr|copt|sufi|genderfluid|demisexual|epilep"
    )
    assert not matching(rows, reserved)
    assert not re.search(reserved, str(terms("en")))


def test_common_terms_get_more_than_an_equal_share(rows):
    assert len(matching(rows, "(?i)lesbian")) > 5 * len(matching(rows, "(?i)kenyan")) > 0


def test_a_few_thousand_sentences_use_every_frame(monkeypatch):
    drawn, draw = [], generated._drawn
    monkeypatch.setattr(generated, "_drawn", lambda frame, *rest: drawn.append(frame) or draw(frame, *rest))
    generated_sentences(3_500, 0)
    frames = {
        frame
        for subject in ("identity", "plain")
        for lines in generated._grammar(f"generated_{subject}").values()
        for frame in lines.splitlines()
    }
    assert set(drawn) == frames and len(frames) > 700
