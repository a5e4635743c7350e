import numpy as np
import pytest
import tensorflow as tf

from evenhand.components.preprocessing import preprocessing_fn
from evenhand.spec.recipe import Recipe


@pytest.mark.parametrize(("rows", "mask"), [("annotated", [1, 1, 0]), ("mentioning", [1, 0, 0])])
def test_a_row_keeps_its_tokens_and_fractions_and_an_unknown_label_is_masked(tiny_bert, rows, mask):
    tasks = {
        "toxicity": {"columns": ["t"]},
        "religion": {"columns": ["a", "b"], "identity": True, "rows": rows},
    }
    recipe = Recipe(tasks=tasks, encoder=tiny_bert.name)
    texts = tf.constant(["Hello", "the " * 600, ""])
    inputs = {"id": texts, "text": texts, "weight": tf.ones([3])}
    for name, cells in {
        "toxicity": [[0.25], [], [0.0]],
        "a": [[0.5], [0.0], []],
        "b": [[], [0.25], []],
    }.items():
        inputs[f"label.{name}"] = tf.ragged.constant(cells).to_sparse()
    row = preprocessing_fn(inputs, {"recipe": recipe.model_dump_json(), "revision": tiny_bert.revision})
    assert row["tokens"].to_list() == [[7592], [1996] * 600, []]
    np.testing.assert_array_equal(row["labels.religion"], [[0.5, np.nan], [0, 0.25], [np.nan, np.nan]])
    np.testing.assert_array_equal(row["mask.toxicity"], [1, 0, 1])
    np.testing.assert_array_equal(row["mask.religion"], mask)
