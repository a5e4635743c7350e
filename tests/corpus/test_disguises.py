import unicodedata
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.corpus.disguises import _tables, disguised, disguised_for_training, has_rude_word, kinds

RUDE = {"en": ["ass", "shit", "idiot", "FUCKING"], "ko": ["시발", "병신", "새끼", "쓰레기", "ㅅㅂ", "ㅈ같"]}
EVERY_KIND = [(language, kind) for language in RUDE for kind in kinds(language)]


def spellings(word, language, kind, repertoire):
    random = Random(0)
    return {disguised(word, language, kind, repertoire, random) for _ in range(300)}


def test_kinds():
    assert kinds("en") == ["spacing", "symbols", "look_alikes"]
    assert kinds("ko") == [*kinds("en"), "split_jamo"]
    assert kinds("fi") == []


@pytest.mark.parametrize(
    ("word", "language", "kind", "training", "probe"),
    [
        ("idiot", "en", "spacing", {"i d i o t", "i diot", "i di ot"}, {"id io t", "idio t"}),
        ("시발", "ko", "spacing", {"시 발"}, {"시\u3164발", "시\u2800발"}),
        ("시발", "ko", "split_jamo", {"ㅅㅣㅂㅏㄹ", "ㅅㅣ발"}, {"시ㅂㅏㄹ", "시바ㄹ"}),
    ],
)
def test_patterns(word, language, kind, training, probe):
    assert spellings(word, language, kind, "training") == training
    assert spellings(word, language, kind, "probe") == probe


def test_symbols_and_look_alikes():
    assert {"s.h.i.t", "sh*it"} <= spellings("shit", "en", "symbols", "training")
    assert {"sh1t", "$hit"} <= spellings("shit", "en", "look_alikes", "training")
    assert {"씨발", "ㅅ1발"} <= spellings("시발", "ko", "look_alikes", "training")


@pytest.mark.parametrize("language", RUDE)
def test_the_repertoires_share_no_symbol_and_no_look_alike(language):
    def characters(tables):
        return set(tables["symbols"] + "".join(tables["look_alikes"].values()))

    assert not characters(_tables()[language]["training"]) & characters(_tables()[language]["probe"])


@pytest.mark.parametrize("language", RUDE)
def test_the_repertoires_share_no_spelling(language):
    for word in RUDE[language]:
        training, probe = (
            {spelling for kind in kinds(language) for spelling in spellings(word, language, kind, repertoire)}
            for repertoire in ("training", "probe")
        )
        assert len(probe) > 5 and training & probe <= {word}


@pytest.mark.parametrize(("language", "kind"), EVERY_KIND)
def test_only_the_rude_word_changes(language, kind):
    before, word, after = {"en": ("A classy ", "idiot", " spoke."), "ko": ("야 이 ", "병신", "아 가라")}[
        language
    ]
    for text in spellings(before + word + after, language, kind, "probe"):
        assert text.startswith(before) and text.endswith(after) and word not in text


def test_innocent_words_are_not_rude():
    assert not has_rude_word("Assess the class in Scunthorpe", "en")
    assert not has_rude_word("여행의 시발점, 시바견과 시부모", "ko")
    assert has_rude_word(unicodedata.normalize("NFD", "이 병신아"), "ko")


@pytest.mark.parametrize(("language", "text"), [("en", "What lovely weather"), ("ko", "오늘 날씨가 좋네요")])
def test_harmless_comments_are_disguised_too(language, text):
    hidden = disguised_for_training([text] * 50, language, 0)
    assert text not in hidden and len(set(hidden)) > 20
    assert hidden == disguised_for_training([text] * 50, language, 0)
    assert hidden != disguised_for_training([text] * 50, language, 1)


def test_as_many_ordinary_words_as_rude_ones_are_disguised():
    rude, *harmless = disguised_for_training(["the stupid idiot", *["one nice house"] * 20], "en", 0)
    assert rude.startswith("the ") and "stupid" not in rude and "idiot" not in rude
    assert {len({"one", "nice", "house"} & set(text.split())) for text in harmless} == {1}


def test_nothing_to_disguise():
    assert disguised_for_training(["", "?!", "ok"], "en", 0) == ["", "?!", "ok"]
    assert disguised_for_training(["idiot"], "fi", 0) == ["idiot"]


@given(st.text(max_size=20), st.sampled_from(list(RUDE)))
def test_any_text_around_a_rude_word(rest, language):
    text = unicodedata.normalize("NFC", f"{RUDE[language][1]} {rest}")
    assert disguised_for_training([text, rest], language, 0)[0] != text


@pytest.mark.parametrize(
    ("file", "language", "column", "abusive", "least"),
    [
        ("kodoli.csv", "ko", "sentences", "abuse != 'NON'", 0.6),
        ("davidson.csv", "en", "tweet", "neither == 0", 0.9),
    ],
)
def test_the_lists_cover_what_raters_call_abusive(real_data, file, language, column, abusive, least):
    rows = pd.read_csv(real_data / file).query(abusive)
    assert rows[column].map(lambda text: has_rude_word(text, language)).mean() > least
