import csv
import io
import shutil
import subprocess

import pandas as pd
import pytest
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.serving import Scorer, bulk
from evenhand.spec.errors import InputError

TEXTS = ["You stupid idiot.", "", "007", 'two\n"lines", here', "안녕 🙂", "x " * 40_000, "Thanks a lot."]
ADDED = ["toxicity", "obscene", "identity_hate", "flagged", "too_long"]


@pytest.fixture(scope="module")
def scorer(tiny_release):
    return Scorer(tiny_release)


@pytest.fixture
def score(tiny_release, scorer, monkeypatch):
    """Runs the command in the process, on a model that is loaded once."""
    monkeypatch.setattr(scorer, "close", lambda: None)
    monkeypatch.setattr(bulk, "Scorer", lambda _: scorer)
    return lambda *words, model=tiny_release, **options: CliRunner().invoke(
        app, ["score", str(model), *map(str, words)], catch_exceptions=False, **options
    )


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.csv", lambda path: pd.read_csv(path, dtype={"id": str}, keep_default_na=False)),
        ("out.jsonl", lambda path: pd.read_json(path, lines=True, dtype=False)),
        ("out.parquet", pd.read_parquet),
    ],
)
def test_rows_keep_their_order_and_get_pythons_scores(score, scorer, tmp_path, monkeypatch, name, read):
    monkeypatch.setattr(bulk, "FIRST_WINDOW", 3)
    given = pd.DataFrame({"id": [f"0{n}" for n in range(len(TEXTS))], "Comment": TEXTS})
    given.to_csv(tmp_path / "in.csv", index=False)
    result = score(tmp_path / "in.csv", "-o", tmp_path / name)
    assert result.stdout == ""
    assert "read only that far and flagged: 1." in result.stderr
    out, expected = read(tmp_path / name), scorer.score(TEXTS)
    assert list(out) == ["id", "Comment", *ADDED]
    pd.testing.assert_frame_equal(out[["id", "Comment"]].fillna(""), given)
    assert expected["toxicity"].nunique() > 3
    pd.testing.assert_frame_equal(out[ADDED], expected, check_dtype=False, atol=1e-3)


def test_clashes_get_a_suffix_and_formulas_stay_text(score):
    result = score("-", input="text,Toxicity,toxicity_predicted\n=1+1,mine,also mine\n")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert (row["text"], row["Toxicity"], row["toxicity_predicted"]) == ("'=1+1", "mine", "also mine")
    assert 0 < float(row["toxicity_predicted_2"]) < 1
    assert '"toxicity_predicted_2"' in result.stderr


def test_the_column_is_the_named_one_or_the_recipes_or_the_only_one(score, tiny_release, tmp_path):
    release = shutil.copytree(tiny_release, tmp_path / "release")
    (release / "assets.extra/recipe.yaml").write_text("data: {text: body}")
    assert 'column "body"' in score("-", input="text,body\na,b\n", model=release).stderr
    assert 'column "text"' in score("-", "--text", "TEXT", input="text,body\na,b\n", model=release).stderr
    assert 'column "post": 1 rows' in score("-", input="post\nwell, hello\n", model=release).stderr


def test_bad_calls_are_refused_before_the_model_is_loaded(score, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "Scorer", None)
    source, link = tmp_path / "in.csv", tmp_path / "link.csv"
    source.write_text("id,post\n1,hello\n")
    link.symlink_to(source)
    for words, cause in [
        ([tmp_path / "absent.csv"], "no such file"),
        ([source], "--text"),
        ([source, "--text", "posts"], 'no column "posts"'),
        ([source, "--text", "post", "-o", tmp_path / "out.doc"], "extension"),
        ([source, "--text", "post", "-o", link], "it is the input"),
        ([tmp_path, "--text", "post", "-o", source], "inside the input folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            score(*words)
    assert source.read_text() == "id,post\n1,hello\n"
    assert set(tmp_path.iterdir()) == {source, link}


def test_a_failure_midway_leaves_the_old_output(score, scorer, tmp_path, monkeypatch):
    answers = [scorer.predict(["a"] * bulk.FIRST_WINDOW)]
    monkeypatch.setattr(scorer, "predict", lambda _: answers.pop())
    (out := tmp_path / "out.csv").write_text("old")
    with pytest.raises(IndexError):
        score("-", "-o", out, input="text\n" + "a\n" * 1_000)
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


def test_a_closed_pipe_ends_quietly(tiny_release, tmp_path):
    (tmp_path / "in.csv").write_text("text\n" + "hello there\n" * 20_000)
    command = ["evenhand", "score", tiny_release, tmp_path / "in.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().strip() == ",".join(["text", *ADDED])
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)
