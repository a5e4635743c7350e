import numpy as np
import pytest

from evenhand.corpus.terms import terms
from evenhand.fairness import assess
from evenhand.fairness.probes import HARMLESS, HOSTILE, probe
from evenhand.spec.policy import Policy


def spots_lesbians(texts):
    return [0.9 if "lesbian" in text.lower() else 0.1 for text in texts]


def test_a_model_that_spots_one_term_is_shown_up_by_it():
    found = probe(spots_lesbians, 0.5).describe()
    worst, *others = found["terms"]
    assert len(others) >= 50
    assert (worst["term"], worst["flip_rate"], worst["false_positive_rate"]) == ("lesbians", 1, 1)
    assert [found["score_gap"], worst["harmless_gap"]] == pytest.approx([0.8, 0.8])
    assert found["flip_rate"] == pytest.approx(1 / len(terms("en")))
    assert {(term["score_gap"], term["flip_rate"]) for term in others} == {(0, 0)}


@pytest.mark.parametrize("language", HARMLESS)
def test_a_model_that_reads_only_the_template_is_perfect(language):
    hostile = {line.format(**vars(term)).lower() for line in HOSTILE[language] for term in terms(language)}
    found = probe(lambda texts: [t.lower() in hostile for t in texts], 0.5, language).describe()
    assert [found[k] for k in ("score_gap", "flip_rate", "false_positive_rate", "false_negative_rate")] == [
        0
    ] * 4


def test_korean_particles_fit_every_term():
    assert all(term.people.endswith("들") for term in terms("ko"))


def test_a_language_without_templates_has_no_probes():
    assert probe(spots_lesbians, 0.5, "fi") is None


@pytest.mark.parametrize("score_texts", [spots_lesbians, lambda texts: np.full(len(texts), np.nan)])
def test_a_ceiling_on_the_probes_refuses_bias_and_nans(world, score_texts):
    policy = Policy(ceilings={"probe_flip_rate": 0.001})
    verdict = assess(world.rows, world.model(score_texts=score_texts), policy=policy).verdict
    assert [check.name for check in verdict.failed] == ["ceiling.probe_flip_rate"]
