"""The command, on the root that the demo leaves. The tests that change that root run in this order."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from evenhand.pipeline.demo import DATA, RECIPE
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.pipeline.running import run_recipe
from evenhand.releases.root import Root
from evenhand.releases.runs import all_runs
from evenhand.serving.locate import versions

TINY = "google/bert_uncased_L-2_H-128_A-2"
MITIGATED = ["train.balance_identities=true", "train.pairing=0.15"]


def evenhand(*words):
    command = [Path(sys.executable).with_name("evenhand"), *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def command(root, *settings):
    return evenhand(
        "run", RECIPE, "--data", root / DATA, "--root", root, *(f"--set={each}" for each in settings)
    )


def latest(root, name):
    return json.loads((root / "runs/latest" / name).read_text())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    return root, evenhand("demo", "--root", root)


@pytest.fixture
def root(demo):
    assert demo[1].returncode == 0, demo[1].stderr
    return demo[0]


def test_the_demo_refuses_the_naive_model_and_releases_the_other(root, demo):
    naive, mitigated = all_runs(Root(root))
    assert {check.name.rpartition(".")[2] for check in naive.verdict.failed} == {"bpsn_auc"}
    assert mitigated.verdict.blessed
    assert versions(root / "serving") == [1]
    assert "synthetic" in demo[1].stdout
    assert re.search(r"I am a gay man\. +[\d.]+ flagged +[\d.]+ *\n", demo[1].stdout)
    assert demo[1].stderr == ""
    assert {"report.html", "metrics.json", "verdict.json"} <= {file.name for file in naive.folder.iterdir()}


def test_scikit_learn_and_tfma_agree_with_the_metrics(root, tmp_path):
    import tensorflow_model_analysis as tfma

    from evenhand.corpus.examples import open_examples

    rows = pd.concat(
        batch.to_pandas() for batch in open_examples(root / DATA, load_recipe(str(RECIPE))).batches()
    )
    rows[rows["split"] == "test"].to_csv(tmp_path / "test.csv", index=False)
    assert evenhand("score", root, tmp_path / "test.csv", "-o", tmp_path / "scored.csv").returncode == 0
    scored, metrics = pd.read_csv(tmp_path / "scored.csv"), latest(root, "metrics.json")
    toxic, bpsn = scored["label.toxicity"], scored["label.toxicity"] != scored["identity.gay"]
    expected = {
        "auc": roc_auc_score(toxic, scored["toxicity"]),
        "f1": f1_score(toxic, scored["flagged"]),
        "identities.gay.bpsn_auc": roc_auc_score(toxic[bpsn], scored["toxicity"][bpsn]),
    }
    ours = {**metrics, "identities.gay.bpsn_auc": metrics["identities"]["gay"]["bpsn_auc"]}
    newest = max((root / "pipeline/Evaluator/evaluation").glob("*/"), key=lambda folder: int(folder.name))
    analysed = tfma.load_eval_result(str(newest)).get_metrics_for_slice()
    for key, value in expected.items():
        assert ours[key] == pytest.approx(value, abs=1e-3)
        assert analysed[key]["doubleValue"] == pytest.approx(ours[key])
    assert (metrics["data"]["rows"], metrics["data"]["positives"]) == (
        len(rows),
        rows["label.toxicity"].sum(),
    )


def test_the_same_command_repeats_its_status_and_pushes_nothing(root):
    metrics = latest(root, "metrics.json")
    assert command(root, *MITIGATED).returncode == 0
    assert latest(root, "metrics.json") == metrics
    assert versions(root / "serving") == [1]


def test_an_untrained_model_is_refused_for_being_worse_even_without_floors(root):
    for _ in range(2):
        refused = command(root, "train.max_steps=1", "gate.floors={}")
        assert refused.returncode == 3
        assert "regression.auc" in refused.stdout
    assert not latest(root, "verdict.json")["blessed"]
    assert [folder.name for folder in (root / "serving").iterdir()] == ["1"]


def test_a_model_that_is_better_overall_but_worse_for_an_identity_is_refused(root):
    run, outcome = run_recipe(load_recipe(str(RECIPE), ["gate.floors={}"]), root / DATA, root)
    assert run.metrics["baseline"]["differences"]["auc"] > 0.02
    assert outcome.state == "refused"
    assert any(reason.startswith("regression.identities.muslim.bpsn_auc") for reason in run.verdict.reasons)


def test_hold_promote_and_rollback(root):
    settings = [*MITIGATED, "seed=1", "gate.margins={auc: 0.05}"]
    run, outcome = run_recipe(load_recipe(str(RECIPE), settings), root / DATA, root, hold=True)
    assert (outcome.state, versions(root / "serving")) == ("held", [1])
    assert evenhand("promote", root, run.id).returncode == 0
    assert evenhand("rollback", root).returncode == 0
    again = command(root, *settings)
    assert (again.returncode, versions(root / "serving")) == (0, [1, 2, 3])
    assert "rolled back" in again.stdout
    assert re.search(r"2 +rolled back.*\n3 +serving.*rollback to 1", evenhand("releases", root).stdout)


def test_a_student_learns_from_teachers_that_are_never_released(root, tmp_path):
    comments = pd.read_csv(root / DATA)
    comments[:900].to_csv(tmp_path / "few.csv", index=False)
    comments[["text"]][:1200].to_csv(tmp_path / "unlabelled.csv", index=False)
    teachers = f"[{{model: {root}}}, {{encoder: {TINY}, train: {{learning_rate: 3e-4}}}}]"
    settings = [
        f"distil={{label_votes: 0, splices: 1, teachers: {teachers}}}",
        f"unlabelled.path={tmp_path / 'unlabelled.csv'}",
        "adapt.epochs=0.1",
        "generated=0.1",
        "gate.floors={auc: 0.75}",
    ]
    run, outcome = run_recipe(load_recipe(str(RECIPE), settings), tmp_path / "few.csv", tmp_path / "root")
    assert outcome.state == "released"
    assert run.record.baseline is None
    assert versions(tmp_path / "root/serving") == [1]
    assert "masked-word loss" in run.report.read_text()


def test_kaggles_99_rows_train_and_are_refused_for_too_little_evidence(real_data, tmp_path):
    data = real_data / "kaggle_layout_head.csv"
    done = evenhand("run", "civil-comments", "--data", data, "--root", tmp_path, "--set", f"encoder={TINY}")
    assert done.returncode == 3, done.stderr
    assert re.search(r'The task "\w+" is left out', done.stdout)
    assert "Too little evidence" in latest(tmp_path, "verdict.json")["reasons"][0]


@pytest.mark.parametrize(
    ("content", "setting", "message"),
    [
        (None, "seed=0", "comments.csv"),
        ("", "seed=0", "empty"),
        ("text,gay,muslim,black\na,0,0,0\n", "seed=0", '"toxic"'),
        ("text,toxic,gay,muslim,black\na,0,0,0,0\nb,7,0,0,0\n", "seed=0", 'row 3: "toxic" is "7"'),
        ("text,toxic,gay,muslim,black\na,0,0,0,0\nb,0,0,0,0\n", "seed=0", "one class"),
        ("text,toxic,gay,muslim,black\na,0,0,0,0\nb,1,0,0,0\n", "sed=0", 'Did you mean "seed"'),
        (
            "text,toxic,gay,muslim,black\na,0,0,0,0\nb,1,0,0,0\n",
            "encoder=not a/real/name",
            "could not be fetched",
        ),
    ],
)
def test_bad_input_exits_2_before_training(tmp_path, content, setting, message):
    data = tmp_path / "comments.csv"
    if content is not None:
        data.write_text(content)
    done = evenhand("run", RECIPE, "--data", data, "--root", tmp_path / "root", "--set", setting)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr + done.stdout
    assert not (tmp_path / "root/work").exists()


def test_help_imports_nothing_heavy():
    check = "import sys, evenhand.pipeline.cli; print({'numpy', 'pydantic', 'tensorflow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
