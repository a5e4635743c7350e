import numpy as np
import pyarrow as pa
import pytest

from evenhand.corpus.cells import as_numbers, as_text
from evenhand.spec.errors import InputError


def numbers(cells, **more):
    return as_numbers(pa.array(cells), place="comments.csv", name="target", first_row=1203, **more)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0", "1", "0.25", None], [0, 1, 0.25, np.nan]),
        (["0,25", " 1 ", "80%", "", "NA"], [0.25, 1, 0.8, np.nan, np.nan]),
        (["TRUE", "false", "Yes", "nO"], [1, 0, 1, 0]),
        ([True, False, None], [1, 0, np.nan]),
        ([None, None], [np.nan, np.nan]),
    ],
)
def test_ways_of_typing_a_label(cells, expected):
    np.testing.assert_array_equal(numbers(cells), expected)


def test_values_ignore_case_and_spaces_and_come_first():
    values = {"Not Toxic": 0, "pending": None, "0": 1, "2": 0}
    np.testing.assert_array_equal(numbers(["not_toxic ", "PENDING", "0.0"], values=values), [0, np.nan, 1])
    np.testing.assert_array_equal(numbers([0, 2], values=values), [1, 0])


def test_an_error_names_the_place_the_cause_and_the_way_out():
    with pytest.raises(InputError) as raised:
        numbers(["1", "maybe", "worse"], hint="or map it under tasks.toxicity.values")
    assert str(raised.value) == (
        'comments.csv, row 1,204: "target" is "maybe"; expected a number from 0 to 1. '
        "Fix the cell, or map it under tasks.toxicity.values."
    )


@pytest.mark.parametrize("cells", [["0", "2"], [0, -1], [0.0, np.inf]])
def test_a_number_out_of_range_is_refused(cells):
    with pytest.raises(InputError, match="row 1,204"):
        numbers(cells)


def test_a_comma_that_may_mark_thousands_is_refused():
    assert numbers(["1,25"], high=np.inf) == [1.25]
    with pytest.raises(InputError, match="thousands"):
        numbers(["1,250"], high=np.inf)


def test_any_column_becomes_text():
    assert as_text(pa.array([7, None])).to_pylist() == ["7", ""]
    assert as_text(pa.array([["é"], None])).to_pylist() == ['["é"]', ""]
