from datetime import date
from pathlib import Path

import pytest

from evenhand.corpus.examples import open_examples
from evenhand.corpus.spans import date_of, open_parts, select
from evenhand.spec.errors import InputError
from evenhand.spec.operations import Spans
from evenhand.spec.recipe import Recipe

DATA = Path("data")


def selected(files, **settings):
    return select(DATA, [DATA / file for file in files], Spans(**settings))


@pytest.mark.parametrize(
    "name", ["2025-01-06", "20250106", "date=2025-01-06", "2025_1_6", "2025-W02", "export 2025.01.06 (2)"]
)
def test_dates_are_read_however_they_are_spelt(name):
    assert date_of(name) == date(2025, 1, 6)


@pytest.mark.parametrize("name", ["base", "2025", "2025-13-01", "06-01-2025", "06.01.2025 10", "v120250106"])
def test_other_names_are_not_dates(name):
    assert date_of(name) is None


def test_the_window_holds_the_newest_spans_and_whatever_is_undated():
    files = [
        "2025-1-13/a.csv",
        "2025-1-6/a.csv",
        "2025-1-20/x/a.csv",
        "2025-1-27/.a.csv",
        "base/a.csv",
        "notes.txt",
    ]
    found = selected([*files, "feedback.jsonl"], window=2)
    assert [part.name for part in found.parts] == ["2025-1-13", "2025-1-20", "base", "feedback.jsonl"]


def test_a_span_waits_for_its_marker():
    files = ["2025-01/a.csv", "2025-01/_SUCCESS", "2025-02/a.csv"]
    assert selected(files, ready="_SUCCESS").parts == [DATA / "2025-01"]


def test_drift_is_measured_from_the_last_span_that_was_released():
    found = selected([f"2025-0{month}/a.csv" for month in range(1, 5)])
    assert [found.reference(served) for served in ("", "2025-02", "2025-04")] == [
        "2025-03",
        "2025-02",
        "2025-03",
    ]
    assert found.after("2025-02") == ["2025-03", "2025-04"]
    narrow = selected([f"2025-0{month}/a.csv" for month in range(1, 5)], window=2)
    assert narrow.read_with("2025-03") == ["2025-03", "2025-02"]
    assert selected(["2025-01/a.csv"]).reference("") == ""


@pytest.mark.parametrize(
    ("file", "message"), [("a.csv", "no folder in it has a date"), ("06-01-2025/a.csv", "could be first")]
)
def test_a_window_over_nothing_dated_is_refused(file, message):
    assert selected([file]).parts == [DATA]
    with pytest.raises(InputError, match=message):
        selected([file], window=2)


def test_a_span_outside_the_window_is_not_opened(tmp_path):
    contents = {
        "2025-01": b"\xff\0broken",
        "2025-02": b"text,toxic\na,0\nb,1\n",
        "2025-03": b"Toxic;Text\n1;c\n",
    }
    for span, content in contents.items():
        (tmp_path / span).mkdir()
        (tmp_path / span / "part.csv").write_bytes(content)
    recipe = Recipe(tasks={"toxicity": {"columns": ["toxic"]}})
    parts = select(tmp_path, tmp_path.glob("*/*"), Spans(window=2)).parts
    batches = open_examples(open_parts(tmp_path, parts, recipe), recipe).batches()
    assert [*next(batches)["text"].to_pylist(), *next(batches)["text"].to_pylist()] == ["a", "b", "c"]
