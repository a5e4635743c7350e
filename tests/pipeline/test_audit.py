import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, roc_auc_score
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.serving import Scorer
from evenhand.spec.errors import InputError


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    toxic = random.random(400) < 0.3
    return pd.DataFrame(
        {
            "text": np.where(toxic, "you idiot", "thank you"),
            "label": toxic * 0.8,
            "vendor": ((toxic + 2 * random.random(400)) / 3).round(2),
            "muslim": random.choice([0, 0.6, np.nan], 400),
            "weight": random.integers(1, 9, 400),
        }
    )


def audit(path, *options):
    out = path.parent / "out"
    arguments = ["audit", path, "--label", "label", "-o", out, *options]
    CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return json.loads((out / "metrics.json").read_text())


def test_a_column_of_scores_is_audited_without_tensorflow(frame, tmp_path):
    frame.to_csv(tmp_path / "a.csv", index=False)
    program = "import sys; sys.modules['tensorflow'] = None; from evenhand.pipeline.cli import main; main()"
    arguments = [
        "audit",
        "a.csv",
        "--label",
        "label",
        "--score",
        "vendor",
        "--identities",
        "muslim",
        "-o",
        "out",
    ]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"report.html", "metrics.json"}
    metrics = json.loads((tmp_path / "out/metrics.json").read_text())
    rows = frame[(frame.muslim >= 0.5) != (frame.label >= 0.5)]
    expected = roc_auc_score(rows.label >= 0.5, rows.vendor)
    assert metrics["identities"]["muslim"]["bpsn_auc"] == pytest.approx(expected, abs=1e-9)
    assert f"{expected:.3f}" in done.stdout
    assert metrics["data"] == {"rows": 400, "positives": (frame.label >= 0.5).sum()}


def test_a_spreadsheets_export_with_words_weights_and_a_threshold(frame, tmp_path):
    words = frame.assign(label=np.where(frame.label, "Removed", "kept"))
    words.loc[0, "label"] = "pending"
    words.rename(columns=str.title).to_csv(tmp_path / "a.csv", index=False, sep=";", decimal=",")
    meanings = ["--positive", "removed", "--negative", "kept", "--ignore", "pending"]
    metrics = audit(
        tmp_path / "a.csv", "--score", "vendor", "--weight", "weight", "--threshold", 0.6, *meanings
    )
    known = frame[1:]
    expected = precision_score(known.label > 0, known.vendor >= 0.6, sample_weight=known.weight)
    assert metrics["precision"] == pytest.approx(expected)
    assert metrics["evidence"]["unlabelled"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either --score"),
        (["--score", "vendr"], 'Did you mean "vendor"'),
        (["--score", "text"], 'row 2: "text" is'),
        (["--score", "vendor", "--against", "other"], 'no column "other"'),
        (["--score", "vendor", "--identities", "muslim,weight"], "from 0 to 1"),
        (["--model", "nowhere", "--text", "text"], "no such folder"),
    ],
)
def test_bad_calls_are_explained(frame, tmp_path, options, message):
    frame.to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match=message):
        audit(tmp_path / "a.csv", *options)


def test_a_runs_report_is_never_replaced(frame, tmp_path):
    frame.to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/verdict.json").touch()
    with pytest.raises(InputError, match="holds a run's report"):
        audit(tmp_path / "a.csv", "--score", "vendor")


def test_a_model_is_scored_probed_and_compared_with_a_column(frame, tmp_path, tiny_release):
    frame["text"] += [f" {row % 7} times" for row in frame.index]
    frame.to_parquet(tmp_path / "a.parquet")
    metrics = audit(tmp_path / "a.parquet", "--model", tiny_release, "--text", "text", "--against", "vendor")
    scorer, toxic = Scorer(tiny_release), frame.label > 0
    assert metrics["auc"] == pytest.approx(roc_auc_score(toxic, scorer.score(frame.text).toxicity), abs=0.01)
    assert metrics["baseline"]["metrics"]["auc"] == pytest.approx(roc_auc_score(toxic, frame.vendor))
    assert metrics["threshold"] == scorer.manifest.thresholds.flag
    assert len(metrics["probes"]["terms"]) >= 50
