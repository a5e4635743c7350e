"""Three weeks of a root in a bucket, in order: the first on Kubeflow, and the others on one machine."""

import json
from pathlib import Path

import pandas as pd
import pytest
import tensorflow as tf
from tfx.types.standard_artifacts import Examples

from evenhand.components import trainer
from evenhand.components.records import parse_split, read_split
from evenhand.corpus.synthetic import synthetic_comments
from evenhand.pipeline.demo import RECIPE
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.pipeline.running import run_recipe
from evenhand.releases import storage
from evenhand.releases.ledger import Ledger
from evenhand.releases.publishing import rollback
from evenhand.releases.root import Root
from evenhand.spec.errors import InputError, RunFailed

from .cluster import STEPS, Cluster, new_machine

DATA, ROOT = "gs://team/comments", "gs://team/root"
SETTINGS = [
    "spans.window=2",
    "gate.floors={}",
    "gate.margins={auc: 1}",
    "train.max_steps=8",
    "name=a $(B) {{$}}",
]


def deliver(bucket, day, seed, **columns):
    comments = synthetic_comments(300, seed).to_pandas().assign(**columns)
    bucket.put(f"comments/{day}/part.csv", comments.to_csv(index=False).encode())


def on_cluster(folder, *settings):
    return Cluster(folder, DATA, ROOT, [*SETTINGS, *settings])


def run_here(*settings):
    recipe = load_recipe(str(RECIPE), [*SETTINGS, "train.warm_start=true", *settings])
    return run_recipe(recipe, storage.local(DATA), storage.local(ROOT))


def versions():
    return [entry.version for entry in Ledger(Root(storage.local(ROOT))).releases]


def artefact(output, age=-1):
    seals = storage.listing(storage.local(f"{ROOT}/pipeline/{output}"))
    folder = sorted(
        (file.with_suffix("") for file in seals if file.stem.isdigit()), key=lambda f: int(f.name)
    )[age]
    storage.pull(folder)
    examples = Examples()
    examples.uri, examples.split_names = str(folder), '["train", "validation", "test"]'
    return examples


def test_the_first_week_is_released_by_the_containers_commands(lasting_bucket, tmp_path):
    deliver(lasting_bucket, "2025-01-06", 1)
    cluster = on_cluster(tmp_path)
    assert cluster.run(fresh={"prepare", "evaluator"}) == dict.fromkeys(STEPS, 0)
    release = [name for name in lasting_bucket.written if name.startswith("root/serving/1/")]
    assert release[-1] == "root/serving/1/saved_model.pb"
    assert "root/serving/1/variables/variables.index" in release
    metrics = json.loads(lasting_bucket.objects["root/runs/latest/metrics.json"])
    assert cluster.artefacts["evaluator", "metrics"]["metadata"]["auc"] == metrics["auc"]
    assert cluster.artefacts["pusher", "pushed_model"]["metadata"]["version"] == 1
    report = cluster.staged(cluster.artefacts["evaluator", "report"]["uri"]).read_text()
    assert "a $(B) {{$}}" in report
    assert lasting_bucket.under("root/work") == lasting_bucket.under("root/.") == []


def test_a_refusal_fails_the_run_and_leaves_its_report_without_training_again(lasting_bucket, tmp_path):
    lasting_bucket.written.clear()
    cluster = on_cluster(tmp_path, "gate.floors={auc: 0.999}")
    assert cluster.run() == dict.fromkeys(STEPS, 0) | {"Pusher": 3}
    verdict = cluster.artefacts["evaluator", "verdict"]["metadata"]
    assert (verdict["blessed"], "auc" in verdict["reasons"], versions()) == (0, True, [1])
    assert not [name for name in lasting_bucket.written if "Format-Serving" in name]


@pytest.mark.parametrize(("floors", "status"), [("{auc: 0.999}", 3), ("{}", 0)])
def test_with_nothing_new_the_first_step_repeats_the_status(lasting_bucket, tmp_path, floors, status):
    lasting_bucket.read.clear()
    assert on_cluster(tmp_path, f"gate.floors={floors}").run() == {"Prepare": status}
    assert not [name for name in lasting_bucket.read if "comments/" in name or "variables" in name]


def test_the_second_week_starts_from_the_release_and_no_row_moves(lasting_bucket):
    new_machine()
    deliver(lasting_bucket, "2025-01-13", 2)
    run, outcome = run_here("compute.beam=[--direct_num_workers=2, --direct_running_mode=multi_threading]")
    assert (outcome.state, versions()) == ("released", [1, 2])
    report = run.report.read_text()
    assert "From 2025-01-06 to 2025-01-13: label rate" in report
    assert "Training started from" in report

    recipe = load_recipe(str(RECIPE))
    weeks = [artefact("ExampleGen/examples", age) for age in (-2, -1)]
    for split in ("train", "validation", "test"):
        first, both = (read_split(week, split, recipe)["text"].to_pylist() for week in weeks)
        assert both[: len(first)] == first
        assert len(both) > len(first)

    transformed = artefact("Transform/transformed_examples")
    assert len(list(Path(transformed.uri, "Split-train").iterdir())) == 2
    batches = parse_split(transformed, "train", {"text": tf.io.FixedLenFeature([], tf.string)})
    texts = [text.decode() for batch in batches for text in batch["text"].numpy()]
    assert texts == read_split(weeks[1], "train", recipe)["text"].to_pylist()


def test_a_warm_start_with_nothing_new_pushes_nothing(lasting_bucket):
    assert (run_here()[1].state, versions()) == ("already serving", [1, 2])


def test_the_cache_holds_no_warm_start_from_another_release(lasting_bucket, monkeypatch):
    def reached(*_):
        raise RunFailed("The Trainer ran.")

    monkeypatch.setattr(trainer, "read_dataset", reached)
    with pytest.raises(RunFailed, match="The Trainer ran"):
        run_here(
            "compute.beam=[--direct_num_workers=2, --direct_running_mode=multi_threading]", "gate.creep=3"
        )


def test_the_third_week_stops_for_drift(lasting_bucket):
    deliver(
        lasting_bucket, "2025-01-20", 3, toxic=lambda comments: pd.Series(comments.index % 10 > 0, dtype=int)
    )
    with pytest.raises(InputError, match=r"2025-01-13 to 2025-01-20: label rate [\d.]+% to 90.0% \(drift\)"):
        run_here()
    assert versions() == [1, 2]
    summary = json.loads(Path(artefact("ExampleGen/examples").uri, "summary.json").read_text())
    assert summary["rows"] == 600, "The first week has left the window."


def test_a_rollback_during_a_warm_start_discards_that_model(lasting_bucket, monkeypatch):
    def fit_then_roll_back(*arguments, fit=trainer.fit):
        fitted = fit(*arguments)
        rollback(Root(storage.local(ROOT)))
        return fitted

    monkeypatch.setattr(trainer, "fit", fit_then_roll_back)
    lasting_bucket.written.clear()
    with pytest.raises(RunFailed, match="has been replaced"):
        run_here("spans.drift.stop=false")
    first, _, restored = Ledger(Root(storage.local(ROOT))).releases
    assert restored.model == first.model
    assert not [name for name in lasting_bucket.written if "Format-Serving" in name]
