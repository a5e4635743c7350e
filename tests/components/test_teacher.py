import numpy as np
import pytest

from evenhand.components.teacher import vote


def test_a_label_becomes_the_mean_of_its_own_votes_and_the_teachers():
    state = np.array([1, np.nan]), np.full(2, np.nan)
    for scores in ([0.2, 0.2], [0.6, 0.6]):
        state = vote(*state, np.array(scores), label_votes=2)
    assert state[0] == pytest.approx([(1 + 1 + 0.2 + 0.6) / 4, (0.2 + 0.6) / 2])
