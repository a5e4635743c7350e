from pathlib import Path

import krippendorff
import pandas as pd
import pytest
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.spec.errors import InputError

FORMS = {
    "--counts bad,ok": "id,text,bad,ok\n1,a,3,0\n2,b,1,3\n3,c,1,1\n4,d,,\n",
    "--raters w,x,y,z": "id,text,w,x,y,z\n1,a,bad,Bad ,bad.,\n2,b,ok,bad,ok,ok\n3,c,,ok,,bad\n4,d,,,NA,\n",
    "--item id --vote vote --rater who": "id,text,who,vote\n1,a,w,bad\n2,b,w,bad\n1,a,x,bad\n2,b,x,bad\n"
    "3,c,x,ok\n1.0,a,y,BAD\n2,b,y,ok\n2,b,z,ok\n3,c,z,bad\n4,d,w,\n2,b,w,ok\n",
}


@pytest.fixture
def labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, flags):
        Path("votes.csv").write_text(content)
        result = CliRunner().invoke(app, ["labels", "votes.csv", *flags.split()], catch_exceptions=False)
        return result.output, pd.read_csv("labels.csv"), pd.read_csv("labels-held-out.csv")

    return run


@pytest.mark.parametrize("flags", FORMS)
def test_every_form_gives_the_same_labels(labels, flags):
    printed, kept, held_out = labels(FORMS[flags], flags)
    assert kept[["id", "text", "label", "agreement", "votes"]].to_numpy().tolist() == [
        [1, "a", "bad", 1, 3],
        [2, "b", "ok", 0.75, 4],
    ]
    assert held_out["id"].tolist() == [3, 4] and held_out["label"].isna().all()
    alpha = krippendorff.alpha(value_counts=[[3, 0], [1, 3], [1, 1]], level_of_measurement="nominal")
    assert printed.splitlines()[1].split() == ["overall", "9", "2", f"{5 / 9:.4f}", f"{alpha:.4f}"]


def test_fractions(labels):
    flags = "--counts bad,ok"
    assert labels(FORMS[flags], f"{flags} --fractions")[1]["share_bad"].tolist() == [1, 0.25]
    _, kept, _ = labels(FORMS[flags], f"{flags} --fractions --positive BAD --hold-out 0")
    assert kept["label"].tolist() == [1, 0.25, 0.5]


def test_a_tie_is_never_a_majority(labels):
    assert labels(FORMS["--counts bad,ok"], "--counts bad,ok --hold-out 0")[2]["id"].tolist() == [3, 4]


def test_an_input_column_is_never_overwritten(labels):
    printed, kept, _ = labels("text,label,x,y\na,mine,ok,ok\nb,mine,skip,bad\n", "--raters x,y --ignore skip")
    assert kept[["label", "label_voted"]].to_numpy().tolist() == [["mine", "ok"], ["mine", "bad"]]
    assert '"label_voted"' in printed


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("a,b\n1,2\n", "", "Pass --counts"),
        ("a,b\n1,2\n", "--item a", "Pass --counts"),
        ("a,b\n1,2\n", "--counts a,A", "two or more different columns"),
        ("a,b\n1,2\n", "--counts a,b -o votes.csv", "it is the input"),
        ("a,b\n1,2\n", "--counts a,b --positive c", 'no class "c"'),
        ("a,b\n1,2\n0.5,1\n", "--counts a,b", 'row 3: "a" is 0.5; expected a whole number'),
        ("a,b\n" + "1,2\n" * 5 + "5,10\n", "--counts a,b", "row 7: it holds the totals"),
        ("a,b\n1,-2\n", "--counts a,b", 'row 2: "b" is "-2"'),
        ("a,b\n1,ok\n,ok\n", "--item a --vote b", 'row 3: "a" is empty'),
        ("a,b\n", "--counts a,b", "no vote"),
        ("a,b\n", "--raters a,b", "no vote"),
        ("a,b\n", "--item a --vote b", "no vote"),
    ],
)
def test_bad_calls_are_explained(labels, content, flags, message):
    with pytest.raises(InputError, match=message):
        labels(content, flags)
