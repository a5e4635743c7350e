"""One recipe and one file: on Kubeflow with a volume, and on one machine with two Beam processes."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from evenhand.corpus.synthetic import synthetic_comments
from evenhand.pipeline.demo import RECIPE
from evenhand.releases.root import Root
from evenhand.releases.runs import LATEST, Run

from .cluster import STEPS, Cluster

SETTINGS = ["gate.floors={}", "gate.evidence.identity=3", "train.max_steps=8"]


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    volume = tmp_path_factory.mktemp("volume")
    synthetic_comments(600).to_pandas().to_csv(volume / "comments.csv", index=False)
    settings = [*SETTINGS, f"compute.volumes={{shared: {volume}}}"]
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), volume / "comments.csv", volume / "root", settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVENHAND_COPIES", str(cluster.folder / "copies"))
        assert cluster.run() == dict.fromkeys(STEPS, 0)
    return volume


def run_here(volume, root, *settings):
    words = [Path(sys.executable).with_name("evenhand"), "run", RECIPE, "--data", volume / "comments.csv"]
    words += ["--root", root, *(f"--set={setting}" for setting in [*SETTINGS, *settings])]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_machine_takes_over_the_clusters_root(volume):
    assert "already serving, as version 1" in run_here(volume, volume / "root")


def test_two_beam_processes_give_the_scores_of_one(volume, tmp_path):
    run_here(
        volume, tmp_path, "compute.beam=[--direct_running_mode=multi_processing, --direct_num_workers=2]"
    )
    assert len(list(tmp_path.glob("pipeline/Transform/transformed_examples/*/Split-train/*"))) == 2
    one, two = (Run.named(Root(root), LATEST) for root in (volume / "root", tmp_path))
    pd.testing.assert_frame_equal(
        *(pd.read_parquet(run.folder / "predictions.parquet") for run in (one, two))
    )
    assert two.metrics["final_score"] == one.metrics["final_score"] is not None
