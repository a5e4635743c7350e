import json

import pytest

from evenhand.fairness.disguise_probe import Recall, probe_disguises


def comments(word, count):
    return [f"{word} {number}" for number in range(count)]


def spotting(word):
    return lambda texts: [word in text for text in texts]


def test_a_word_spotter_loses_all_that_it_had():
    toxic = comments("idiot", 30) + comments("moron", 10) + comments("go away", 50)
    result = probe_disguises(toxic, "en", spotting("idiot"))
    assert result.comments == 40
    assert result.overall == Recall(120, 0.75, 0.0, 0.75)
    assert json.loads(json.dumps(result.as_dict()))["kinds"]["symbols"] == {
        "pairs": 40,
        "plain": 0.75,
        "disguised": 0.0,
        "drop": 0.75,
    }


def test_each_kind_is_measured_apart():
    result = probe_disguises(
        comments("idiot", 30), "en", lambda texts: ["idiot" in text.replace(" ", "") for text in texts]
    )
    drops = {kind: recall.drop for kind, recall in result.kinds.items()}
    assert drops == {"spacing": 0, "symbols": 1, "look_alikes": 1}
    assert result.overall.drop == pytest.approx(2 / 3)


def test_a_comment_that_a_kind_cannot_change_is_left_out_of_it():
    result = probe_disguises(comments("병신", 25) + comments("ㅅㅂ", 25), "ko", spotting("병신"))
    assert result.kinds["split_jamo"] == Recall(25, 1.0, 0.0, 1.0)
    assert result.kinds["spacing"] == Recall(50, 0.5, 0.0, 0.5)


def test_at_most_200_comments_and_the_same_in_any_order():
    calls, toxic = [], comments("idiot", 500)
    for ordered in (toxic, toxic[::-1]):
        result = probe_disguises(ordered, "en", lambda texts: calls.append(texts) or [True] * len(texts))
    first, second = calls
    assert first == second and len(first) == 800 and result.comments == 200


@pytest.mark.parametrize(
    ("toxic", "language"),
    [([], "en"), (comments("idiot", 19), "en"), (["idiot"] * 50, "en"), (comments("idiot", 50), "fi")],
)
def test_nothing_to_measure(toxic, language):
    assert probe_disguises(toxic, language, pytest.fail) is None
