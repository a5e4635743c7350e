import csv

import pandas as pd
import pyarrow as pa
import pytest

from evenhand.corpus.writer import keep_input, write_table
from evenhand.spec.errors import InputError

BATCH = pa.record_batch({"text": ['a "b", c\n\td', "é"], "score": pa.array([0.5, None], pa.float32())})
READERS = {
    "out.csv": pd.read_csv,
    "out.CSV.gz": pd.read_csv,
    "out.tsv": pd.read_table,
    "out.jsonl": lambda path: pd.read_json(path, lines=True),
    "out.parquet": pd.read_parquet,
}


@pytest.mark.parametrize("name", READERS)
def test_pandas_reads_back_what_was_written(tmp_path, name):
    assert write_table(tmp_path / name, [BATCH, BATCH.slice(0, 0), BATCH], BATCH.schema) == 4
    expected = pa.Table.from_batches([BATCH, BATCH]).to_pandas()
    pd.testing.assert_frame_equal(READERS[name](tmp_path / name), expected, check_dtype=False)


def test_formulas_stay_text_and_numbers_stay_numbers(capfd):
    batch = pa.record_batch({"=A1": ["=1+1", "@you", "-2+3", "\tx", "-1", "+0.5", "a=b", None]})
    write_table(None, [batch], batch.schema)
    cells = [cell for (cell,) in csv.reader(capfd.readouterr().out.splitlines())]
    assert cells == ["'=A1", "'=1+1", "'@you", "'-2+3", "'\tx", "-1", "+0.5", "a=b", ""]


def test_a_failure_leaves_the_earlier_file_alone(tmp_path):
    def failing():
        yield BATCH
        raise InputError("row 3")

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(InputError, match="row 3"):
        write_table(tmp_path / "out.csv", failing(), BATCH.schema)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_path_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name, cause in [("out.doc", "extension"), ("folder.csv", "not a regular file")]:
        with pytest.raises(InputError, match=cause):
            write_table(tmp_path / name, [BATCH], BATCH.schema)


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    write_table(tmp_path / "out.csv", [BATCH], BATCH.schema)
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600


def test_a_table_is_not_written_into_the_input_folder(tmp_path):
    with pytest.raises(InputError, match="inside the input folder"):
        keep_input(tmp_path, tmp_path / "monday.csv")
    keep_input(tmp_path, tmp_path / "recipe.yaml")
