import csv
import gzip
import io
import json
import sys
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenhand.corpus import limits, source
from evenhand.corpus.table import open_table
from evenhand.spec.errors import InputError

HEADER = ["id", "text", "label"]
ROWS = [
    ["1", "007", "0"],
    ["2", "NA", "1"],
    ["3", "null", None],
    ["4", 'She said "no"; then, left', "0"],
    ["5", "two\nlines", "1"],
    ["6", "# 안녕 café", "0"],
]


def saved(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def rows_of(table, columns=None):
    return [list(row.values()) for batch in table.batches(columns) for row in batch.to_pylist()]


@pytest.fixture
def file(tmp_path):
    def write(content, name="comments.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


WAYS = {
    "clean": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "pipes": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "bom": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "gzip": gzip.compress(saved().encode()),
    "no last line break": saved().rstrip(),
    "title": "Moderation export, March\n\n" + saved(),
    "padded title": "Comments,,\n,,\n" + saved(),
    "separator line": "sep=;\n" + saved(delimiter=";"),
    "empty rows": saved([[], HEADER, [], *ROWS[:2], ["", "", ""], *ROWS[2:], [], []]),
    "empty last columns": saved([[*row, "", ""] for row in (HEADER, *ROWS)]),
    "spaces after commas": "id, text, label\n"
    + "".join(f"{i}, {saved([[text]]).rstrip()}, {label or ''}\n" for i, text, label in ROWS),
}


@pytest.mark.parametrize("wanted", [[], ["text"]])
@pytest.mark.parametrize("way", WAYS)
def test_ordinary_ways_of_saving_give_the_same_rows(file, way, wanted):
    table = open_table(file(WAYS[way]), wanted)
    assert (table.columns, rows_of(table)) == (HEADER, ROWS)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('a,;"\n\r\té ', max_size=8), min_size=1, max_size=30),
    st.sampled_from(",;\t"),
    st.integers(20, 60),
)
def test_rows_survive_wherever_a_block_ends(file, monkeypatch, texts, separator, block):
    rows = [[str(number), text or None, "0"] for number, text in enumerate(texts)]
    table = open_table(file(saved([HEADER, *rows], delimiter=separator, lineterminator="\r\n")), ["text"])
    with monkeypatch.context() as patch:
        patch.setattr(source, "BLOCK_CHARACTERS", block)
        assert rows_of(table) == rows
        assert [n for piece in table.pieces() for n in piece.numbers] == list(range(2, len(rows) + 2))


def test_skipped_rows_are_counted_and_keep_their_numbers(file):
    table = open_table(file("Export\n\nid,text,label\n1,a,0\n\n,,\n2,,\n3,b\n"))
    assert [n for piece in table.pieces(["text"]) for n in piece.numbers] == [4, 7, 8]
    assert [note.split(": ", 1)[1] for note in table.notes] == [
        "rows above the header (row 3) skipped: 1",
        "empty rows skipped: 2",
        "short rows whose last cells were read as empty: 1",
    ]


def test_a_row_that_is_empty_only_in_the_columns_read_is_kept(file):
    assert rows_of(open_table(file("id,text\n1,a\n2,\n,\n")), ["text"]) == [["a"], [None]]


@pytest.mark.parametrize("header", ["text", "utterance"])
def test_commas_in_a_single_column_are_text(file, header):
    table = open_table(file(f'{header}\nwell, no\nfine\n"Quoted" he said\nplain\n'))
    assert rows_of(table) == [["well, no"], ["fine"], ['"Quoted" he said'], ["plain"]]


def test_a_tsv_without_quoting_keeps_its_rows(file):
    table = open_table(file('text\tlabel\n"never closed\t1\nsay "hi" now\t0\n'))
    assert rows_of(table) == [['"never closed', "1"], ['say "hi" now', "0"]]


def test_a_quotation_mark_inside_a_cell_is_text(file):
    assert rows_of(open_table(file('text,label\na 5" nail,0\nb,1\n'))) == [['a 5" nail', "0"], ["b", "1"]]


@pytest.mark.parametrize(("separator", "inner"), [(",", "|"), (",", ";"), ("\t", ","), (";", ",")])
def test_a_list_in_a_cell_does_not_change_the_separator(file, separator, inner):
    rows = [[f"comment {n}", inner.join("01101")] for n in range(20)]
    assert rows_of(open_table(file(saved([["utterance", "votes"], *rows], delimiter=separator)))) == rows


def test_a_cell_is_not_taken_for_the_header(file):
    path = file("utterance,verdict\nhello,clean\nidiot,toxic\ncomment,clean\n")
    assert open_table(path).columns == ["utterance", "verdict"]
    with pytest.raises(InputError, match='no column "toxic"'):
        open_table(path, ["toxic"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ('id,text,label\n1,a,0\n2,"open,1\n3,b,0\n4,"c",1\n', "row 3: a cell opens with a quotation mark"),
        ('id,text,label\n1,a,0\n2,"cut short', "row 3: a cell opens with a quotation mark"),
        ("id,text,label\n1,a,0\n2,well, no,1\n", "row 3: 4 cells under a header of 3"),
        ("id,text\n1,café\n".encode("cp1252"), "not UTF-8"),
        (gzip.compress(saved().encode())[:-12], "cut short"),
        (b"PAR1\x15\0\0\0\0\0\0\0\0\0", "damaged"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
        ('{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ('[{"text": "a"},\n{"text": "b"},]', "not valid JSON .*line 2"),
        ('[{"text": "a"}, "b"]', "row 2: not an object"),
        (",,\n,,\n", "is empty"),
        ("[]", "is empty"),
        ('[\n"a",\n"b"\n]', "row 1: not an object"),
        ('```json\n{"text": "a"}\n```\n', "line 1: not a JSON object"),
        ('// exported today\n[\n{"text": "a"}\n]\n', "not valid JSON .*line 1"),
        (gzip.compress(b"a" * 2 * limits.ROW_CHARACTERS), "row 1: longer than the limit"),
        ("id,text\n1," + '"a\n",' * limits.ROW_CHARACTERS, "row 2: longer than the limit"),
        ("id,text,text\n1,a,b\n", '2 columns are named "text"'),
        ("id,txt\n1,a\n", 'no column "text".*Did you mean "txt"'),
        ("id,text\n1," + "a" * (limits.ROW_CHARACTERS + 1) + "\n", "row 2: longer than the limit"),
        ('{"text": "' + "a" * limits.ROW_CHARACTERS + '"}\n', "row 1: longer than the limit"),
        (",".join(["text", *(f"c{n}" for n in range(limits.COLUMNS))]), "more columns than the limit"),
        (json.dumps(dict.fromkeys(range(limits.COLUMNS + 1))), "more columns than the limit"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(file, content, message):
    with pytest.raises(InputError, match=f"comments.csv.*{message}"):
        rows_of(open_table(file(content), ["text"]))


def test_names_ignore_case_and_spaces(file):
    table = open_table(file(" Comment Text ,LABEL,label\na,1,0\n"))
    assert [table.find(name) for name in ("comment_text", "label")] == ["Comment Text", "label"]


def test_paths_are_literal(file, tmp_path):
    file("text\nother\n", "a1.csv")
    assert rows_of(open_table(file("text\nmine\n", "a[1].csv"))) == [["mine"]]
    with pytest.raises(InputError, match="no such file"):
        open_table(tmp_path / "*.csv")


def test_json_lines_keep_their_types_and_late_keys(file):
    lines = [
        '{"text": "007", "n": 1, "tags": ["a"]}',
        "",
        '{"text": 5, "n": 0.5, "late": true}',
        '{"n": NaN}',
    ]
    assert rows_of(open_table(file("\n".join(lines), "log.jsonl"))) == [
        ["007", 1.0, ["a"], None],
        ["5", 0.5, None, True],
        [None, None, None, None],
    ]


def test_a_json_array_is_read_up_to_its_limit(file, monkeypatch):
    rows = ROWS * 400
    path = file(json.dumps([dict(zip(HEADER, row, strict=True)) for row in rows], indent=1), "all.json")
    table = open_table(path)
    assert rows_of(table) == rows
    assert [n for piece in table.pieces() for n in piece.numbers] == list(range(1, len(rows) + 1))
    monkeypatch.setattr(limits, "JSON_ARRAY_CHARACTERS", 1000)
    with pytest.raises(InputError, match="Save it as JSON Lines"):
        open_table(path)


def test_lines_appended_after_opening_wait_for_the_next_opening(file):
    table = open_table(file('{"text": "a"}\n'))
    file('{"text": "a"}\n{"text": "b"}\n')
    assert rows_of(table) == [["a"]]


def test_a_workbook_gives_the_csv_s_rows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [[], ["Export"], HEADER, *([int(i), text, label and int(label)] for i, text, label in ROWS)]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = open_table(tmp_path / "book.xlsx", ["text"])
    assert rows_of(table) == ROWS
    assert next(table.pieces()).numbers[0] == 4
    assert 'read the sheet "Data" and not "Sheet"' in table.notes[-1]


def test_a_workbook_past_a_limit_is_refused_unread(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(tmp_path / "wide.xlsx")
    with pytest.raises(InputError, match="17,179,869,184 cells"):
        open_table(tmp_path / "wide.xlsx")
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "a" * 1001)
    with pytest.raises(InputError, match="1,001 bytes unpacked"):
        open_table(tmp_path / "big.xlsx")


def test_a_workbook_s_size_is_that_of_its_values(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", "hello"
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "formatted.xlsx")
    assert rows_of(open_table(tmp_path / "formatted.xlsx")) == [["hello"]]
    # A sheet that is written as a stream declares no size.
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["text"], *[[]] * 1998, [*[None] * 15_999, "stray"]]:
        sheet.append(row)
    book.save(tmp_path / "streamed.xlsx")
    with pytest.raises(InputError, match="32,000,000 cells"):
        open_table(tmp_path / "streamed.xlsx")


def test_a_folder_joins_its_files_by_name(file, tmp_path):
    file("Text,label\na,1\n", "1.csv")
    pq.write_table(pa.table({"label": [0], "text": ["b"], "extra": [2.5]}), tmp_path / "2.parquet")
    file("About these files", "README.md")
    file("", "_SUCCESS")
    table = open_table(tmp_path, ["text"])
    assert rows_of(table) == [["a", "1", None], ["b", "0", 2.5]]
    assert len(table.notes) == 1 and "README.md: skipped" in table.notes[0]
    with pytest.raises(InputError, match=r'1\.csv: no column "extra"'):
        open_table(tmp_path, ["extra"])


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WAYS["gzip"])))
    table = open_table("-")
    assert rows_of(table) == rows_of(table) == ROWS


def test_memory_does_not_grow_with_the_file(file):
    def peak(rows):
        table = open_table(file("id,text\n" + f"1,{'word ' * 60}\n" * rows))
        tracemalloc.start()
        arrow = max(pa.total_allocated_bytes() for _ in table.batches())
        python = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return arrow + python

    assert peak(100_000) < 1.2 * peak(10_000)


@pytest.mark.parametrize("name", ["civil_comments_sample", "davidson", "kodoli", "kaggle_layout_head"])
def test_real_files_equal_pandas(real_data, name):
    expected = pd.read_csv(real_data / f"{name}.csv", dtype=str, keep_default_na=False)
    read = pa.Table.from_batches(open_table(real_data / f"{name}.csv").batches()).to_pandas()
    assert read.fillna("").to_numpy().tolist() == expected.to_numpy().tolist()
