import hashlib
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from pydantic import ValidationError

from evenhand.corpus.examples import open_examples
from evenhand.corpus.splits import TRAIN, VALIDATION, refolded
from evenhand.spec.data import Fold
from evenhand.spec.recipe import Recipe

ROWS = 6000


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("folds") / "comments.csv"
    names = ["train", "train", "train", "validation", "test"]
    lines = [f"comment {n},{n % 2},{names[n % 5]}\n" for n in range(ROWS)]
    path.write_text("text,target,split\n" + "".join(lines) + "COMMENT 0!,0,validation\n")
    return path


def splits(file, **data):
    examples = open_examples(file, Recipe(data=data, tasks={"toxicity": {"columns": ["target"]}}))
    return np.array(pa.Table.from_batches(examples.batches())["split"].to_pylist())


@pytest.mark.parametrize("column", [None, "split"])
def test_k_folds_partition_what_is_not_test(file, column):
    test = splits(file, split=column) == "test"
    folds = np.array([splits(file, split=column, fold={"number": n, "of": 4}) for n in (1, 2, 3, 4)])
    assert ((folds == "test") == test).all()
    assert ((folds == "validation").sum(axis=0) == ~test).all()
    assert (folds[:, ~test] == "validation").mean(axis=1) == pytest.approx([0.25] * 4, abs=0.02)
    assert (folds[:, 0] == folds[:, -1]).all(), "two spellings of one comment stay together"


@pytest.mark.parametrize("column", [None, "split"])
def test_repeated_splits_are_independent_and_leave_test_alone(file, column):
    test = splits(file, split=column) == "test"
    folds = np.array(
        [splits(file, split=column, fold={"number": n, "validation_share": 0.1}) for n in (1, 2, 3)]
    )
    assert ((folds == "test") == test).all()
    held_out = folds[:, ~test] == "validation"
    assert held_out.mean(axis=1) == pytest.approx([0.1] * 3, abs=0.015)
    assert [(a & b).mean() for a, b in combinations(held_out, 2)] == pytest.approx([0.01] * 3, abs=0.005)


def test_the_draw_is_frozen():
    digests = [hashlib.blake2b(bytes([0] * 7 + [n]), digest_size=8).hexdigest() for n in range(50)]
    chosen = refolded(np.arange(50, dtype=np.uint64), np.zeros(50, np.int8), Fold(number=2, of=3))
    assert chosen.tolist() == [VALIDATION if int(digest, 16) % 3 == 1 else TRAIN for digest in digests]


@pytest.mark.parametrize("keys", [{}, {"of": 2}, {"of": 5, "validation_share": 0.1}])
def test_an_impossible_fold_is_refused(keys):
    with pytest.raises(ValidationError):
        Fold(number=3, **keys)
