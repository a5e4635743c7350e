import numpy as np
import pytest

from evenhand.components.teacher import taught_outputs, vote
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import Manifest
from evenhand.spec.recipe import Recipe
from evenhand.spec.thresholds import Choice


def test_a_label_becomes_the_mean_of_its_own_votes_and_the_teachers():
    state = np.array([1, np.nan]), np.full(2, np.nan)
    for scores in ([0.2, 0.2], [0.6, 0.6]):
        state = vote(*state, np.array(scores), label_votes=2)
    assert state[0] == pytest.approx([(1 + 1 + 0.2 + 0.6) / 4, (0.2 + 0.6) / 2])


def test_only_a_teacher_with_the_same_classes_teaches_a_distribution():
    choices = {task: Choice(classes=list("abc"), biases=[0] * 3) for task in "tu"}
    outputs = ["t", "t_a", "t_b", "t_c", "u", "u_a", "u_b", "u_c"]
    teacher = Manifest(outputs=outputs, choices=choices, encoder="e", window=16)

    def student(*classes):
        return Recipe(
            tasks={t: {"columns": [t], "classes": list(c)} for t, c in zip("tu", classes, strict=True)}
        )

    assert taught_outputs(student("CAB", "ab"), teacher) == ["t_c", "t_a", "t_b"]
    for classes in ("ab", ""):
        with pytest.raises(InputError, match="other classes"):
            taught_outputs(student(classes, "abc"), teacher)
