import numpy as np
import pyarrow as pa
import pytest

from evenhand.corpus.classes import label_shares, toxic_labels, true_classes
from evenhand.corpus.examples import open_examples
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe

CLASSES = ["NOT", "LIKELY", "Very bad"]


def read(tmp_path, lines, header="text,c", **task):
    task = {"columns": header.split(",")[1:], "classes": CLASSES, **task}
    recipe = Recipe(tasks={"offence": task}, data={"validation_share": 1e-9, "test_share": 1e-9})
    rows = [f"comment {number},{line}" for number, line in enumerate(lines)]
    (tmp_path / "c.csv").write_text("\n".join([header, *rows]) + "\n")
    examples = open_examples(tmp_path / "c.csv", recipe)
    table = pa.Table.from_batches(examples.batches())
    return label_shares(table, recipe.main_task.outputs("offence")), toxic_labels(table, recipe), examples


def test_case_and_spaces_do_not_matter_and_values_map_or_ignore(tmp_path):
    cells = [" not", "Likely ", "VERY_BAD", "", "pending", "awful", "n/a"]
    values = {"Pending": None, "AWFUL": "very bad"}
    shares, toxic, examples = read(tmp_path, cells, values=values, toxic=["likely", "Very bad"])
    assert shares.tolist() == np.eye(3)[[0, 1, 2, 2]].tolist()
    assert toxic.tolist() == [0, 1, 1, 1]
    assert examples.summary.positives == 3
    assert "label.offence_very_bad" in examples.schema.names
    assert any(note.endswith("no label: 3") for note in examples.summary.notes)


@pytest.mark.parametrize("cell", ["maybe", "1", "yes"])
def test_an_unlisted_value_is_an_error(tmp_path, cell):
    with pytest.raises(InputError, match=f'row 3: "c" is "{cell}"; expected one of NOT, LIKELY, Very bad'):
        read(tmp_path, ["NOT", cell])


def test_classes_may_be_numbers(tmp_path):
    shares, _, _ = read(tmp_path, ["2", "0", "1.0", "7"], classes=["0", "1", "2"], values={"7": "1"})
    assert true_classes(shares).tolist() == [2, 0, 1, 1]


def test_a_column_for_each_class_holds_votes_or_shares(tmp_path):
    lines = ["3,1,0", "0.2,0.8,0", ",,1", "0,0,0", ",0.3,", "1,1,0"]
    shares, toxic, _ = read(tmp_path, lines, "text,a,b,c", toxic=CLASSES[1:])
    np.testing.assert_allclose(shares, [[0.75, 0.25, 0], [0.2, 0.8, 0], [0, 0, 1], [0.5, 0.5, 0]])
    assert true_classes(shares).tolist() == [0, 1, 2, -1]
    np.testing.assert_allclose(toxic, [0.25, 0.8, 1, 0.5])


def test_a_class_without_rows_is_named(tmp_path):
    with pytest.raises(InputError, match='has the class "LIKELY"'):
        read(tmp_path, ["NOT", "very bad"])


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"classes": ["a"]}, "two or more"),
        ({"classes": ["a", " A"]}, "each once"),
        ({"classes": ["a!", "a?"]}, "two outputs"),
        ({"classes": ["a", "b"], "toxic": ["c"]}, '"c" is not one of the classes'),
        ({"classes": ["a", "b"], "toxic": ["a", "b"]}, "every class is toxic"),
        ({"classes": ["a", "b"], "values": {"x": "c"}}, '"c" is not one of the classes'),
        ({"toxic": ["a"]}, "needs classes"),
        ({"values": {"x": "2"}}, "from 0 to 1"),
    ],
)
def test_a_task_that_makes_no_sense_is_refused(task, message):
    with pytest.raises(ValueError, match=message):
        Recipe(tasks={"offence": {"columns": ["c"], **task}})
