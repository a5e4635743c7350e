import krippendorff
import numpy as np
import pandas as pd
import pytest

from evenhand.corpus.agreement import agreement, class_agreement
from evenhand.corpus.table import open_table
from evenhand.corpus.votes import counted_votes, wide_votes


def alpha(**data):
    return pytest.approx(krippendorff.alpha(**data, level_of_measurement="nominal"), abs=1e-12)


def test_alpha_with_missing_votes_equals_the_krippendorff_package_s(tmp_path):
    rng = np.random.default_rng(0)
    votes = np.where(rng.random((5, 200)) < 0.6, rng.integers(3, size=200), rng.integers(3, size=(5, 200)))
    votes = np.where(rng.random(votes.shape) < 0.5, np.nan, votes)
    pd.DataFrame(votes.T, columns=list("abcde")).to_csv(tmp_path / "votes.csv")
    counts = wide_votes(open_table(tmp_path / "votes.csv"), list("abcde")).counts
    assert {0, 1} < set(counts.sum(axis=1))
    assert agreement(counts).alpha == alpha(reliability_data=votes)
    for index in range(3):
        against_the_rest = np.where(np.isnan(votes), np.nan, votes == index)
        assert class_agreement(counts, index).alpha == alpha(reliability_data=against_the_rest)


def test_alpha_on_davidson_equals_the_krippendorff_package_s(real_data):
    classes = ["hate_speech", "offensive_language", "neither"]
    counts = counted_votes(open_table(real_data / "davidson.csv"), classes).counts
    expected = pd.read_csv(real_data / "davidson.csv")[classes].to_numpy()
    assert agreement(counts).alpha == alpha(value_counts=expected)


def test_raw_agreement_by_hand():
    # The first item's three votes all meet their like. In the second, two do half the time and one never.
    counts = np.array([[3, 0], [2, 1], [0, 1]])
    assert agreement(counts).raw == pytest.approx(4 / 6)
    assert [class_agreement(counts, index).raw for index in (0, 1)] == pytest.approx([4 / 5, 0])


def test_alpha_is_undefined_without_pairs_or_variety():
    assert np.isnan([agreement(np.array(counts)).alpha for counts in ([[1, 0], [0, 1]], [[3, 0]])]).all()
