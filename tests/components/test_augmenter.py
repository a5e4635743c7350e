import pyarrow as pa

from evenhand.components import augmenter
from evenhand.spec.recipe import Recipe


def test_disguised_copies_keep_their_labels():
    recipe = Recipe.model_validate({"tasks": {"toxicity": {"columns": ["toxic"]}}, "disguised": 0.5})
    batch = pa.record_batch(
        {
            "text": ["you idiot", "lovely weather"] * 200,
            "label.toxicity": pa.array([1, 0] * 200, pa.float32()),
        }
    )
    added = augmenter.disguised(batch, recipe, seed=0).to_pylist()
    assert 160 < len(added) < 240
    assert not {row["text"] for row in added} & {"you idiot", "lovely weather"}
    assert all(row["label.toxicity"] == row["text"].startswith("you ") for row in added)
