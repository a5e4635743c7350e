"""A root's upkeep, on a disk and in a bucket."""

import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from evenhand.corpus.splits import text_hashes
from evenhand.corpus.staging import write_whole
from evenhand.fairness.verdict import Check, Verdict
from evenhand.pipeline.running import explained
from evenhand.releases import artefacts, storage
from evenhand.releases.digests import model_digest
from evenhand.releases.ledger import Ledger
from evenhand.releases.lineage import Lineage, unseen_by_rivals
from evenhand.releases.pruning import prune
from evenhand.releases.publishing import push, rollback
from evenhand.releases.root import Root
from evenhand.releases.runs import Record, Run, all_runs
from evenhand.spec.errors import InputError, RunFailed
from evenhand.spec.operations import Retention
from evenhand.spec.policy import Policy

BLESSED = Verdict(checks=[Check(name="a", passed=True, sentence="Figures.")], policy=Policy())


@pytest.fixture(params=["disk", "bucket"])
def root(request, tmp_path, bucket):
    return Root(tmp_path / "root" if request.param == "disk" else storage.local("gs://team/root"))


def new_machine():
    shutil.rmtree(os.environ["EVENHAND_COPIES"], ignore_errors=True)


def judged(root, name):
    run = Run(root.runs / name)
    for file in ("model/saved_model.pb", "model/variables/data", "report.html"):
        write_whole(run.folder / file, name)
    record = Record(inputs=name, model=model_digest(run.model), baseline=Ledger(root).serving_model)
    write_whole(run.folder / "verdict.json", BLESSED.model_dump_json())
    write_whole(run.folder / "metrics.json", json.dumps({"final_score": 0.8, "auc": 0.8}))
    write_whole(run.folder / "run.json", record.model_dump_json())
    run.mark_latest()
    Lineage(np.sort(text_hashes([name]))).record(root, record.model, None)
    return run


def made(root, number):
    write_whole((folder := root.pipeline / f"ExampleGen/examples/{number}") / "Split-train/rows", "comments")
    artefacts.seal(folder)
    return folder


def test_pruning_keeps_releases_their_runs_and_the_newest(root):
    push(root, judged(root, "1"))
    runs = [judged(root, name) for name in "2345"]
    runs[0].mark_latest()
    folders = [made(root, number) for number in range(4)]
    artefacts.mark_used(folders[0])
    new_machine()
    prune(root, Retention(runs=1, artefacts=2))
    assert [run.id for run in all_runs(root)] == ["1", "2", "5"]
    assert len(storage.listing(root.trained)) == 3
    assert set(artefacts.sweep(root)) == {folders[0], folders[3]}
    assert (root.release(1) / "variables/data").read_text() == "1"


def test_what_is_long_unused_goes_unless_it_is_not_ours(tmp_path):
    root, long_ago, work = Root(tmp_path), time.time() - 31 * 86400, f"work/{'a' * 16}"
    gone = ["logs/20250106-030000.log", f"{work}/checkpoints/checkpoint", "work/tokens"]
    kept = [
        f"{work}/adapted/seen.npy",
        "logs/web.log",
        "work/a/notes",
        "pipeline/etl/2024/01/rows",
        "trained/a",
    ]
    for file in [*gone, *kept]:
        write_whole(tmp_path / file, "")
        os.utime(tmp_path / file, (long_ago, long_ago))
    write_whole(used := tmp_path / work / "adapted/used", "")
    seal = made(root, 1).with_suffix(".json")
    seal.write_text(json.dumps(json.loads(seal.read_text()) | {"used": long_ago}))
    prune(root, Retention())
    assert set(storage.listing(tmp_path)) == {used, *(tmp_path / file for file in kept)}


def test_an_artefact_that_is_not_whole_is_gone_before_the_cache_can_find_it(root):
    whole, unsealed, cut, emptied = (made(root, number) for number in range(4))
    storage.remove(unsealed.with_suffix(".json"))
    write_whole(cut / "Split-train/rows", "comm")
    storage.push(cut)
    storage.remove(emptied / "Split-train")
    assert list(artefacts.sweep(root)) == [whole]
    assert [folder for folder in whole.parent.iterdir() if folder.is_dir()] == [whole]


def test_a_clusters_run_holds_the_root_between_its_steps_until_it_fails_or_lapses(root, monkeypatch):
    with root.running("one") as keep_for_next_step:
        keep_for_next_step()
    for other in ("two", None):
        with pytest.raises(InputError, match=r"busy with another run \(one\)"), root.running(other):
            pass
    with pytest.raises(ZeroDivisionError), root.running("one"):
        _ = 1 / 0
    with root.running("two") as keep_for_next_step:
        keep_for_next_step()
    later = time.time() + 3700
    monkeypatch.setattr("evenhand.releases.leases.time.time", lambda: later)
    with root.running():
        pass


def test_a_rollback_works_from_another_machine(root):
    for name in "12":
        push(root, judged(root, name))
    new_machine()
    assert rollback(Root.existing(storage.shown(root.path))).restores == 1
    new_machine()
    assert Run.named(root, "latest").id == "2"
    assert (Ledger(root).serving.version, (root.release(3) / "saved_model.pb").read_text()) == (3, "1")


def test_an_upload_that_fails_leaves_no_version_behind(bucket):
    root = Root(storage.local("gs://team/root"))
    push(root, judged(root, "1"))
    bucket.refused.add("root/serving/2/saved_model.pb")
    with pytest.raises(InputError, match="gs://team/root/serving/2: 403"):
        push(root, run := judged(root, "2"))
    assert bucket.under("root/serving/") == ["1/saved_model.pb", "1/variables/data"]
    assert push(root, run).version == 3


def test_checkpoints_reach_the_bucket_while_training_runs(bucket, monkeypatch):
    monkeypatch.setattr("evenhand.releases.root.UPLOAD_SECONDS", 0.01)
    root = Root(storage.local("gs://team/root"))
    with pytest.raises(ZeroDivisionError), root.running(), root.working():
        for file in ("tokens", "key/ckpt-2_temp/part", "key/ckpt-1.index", "key/checkpoint"):
            write_whole(root.work / file, file)
        deadline = time.monotonic() + 30
        while "root/work/key/checkpoint" not in bucket.objects and time.monotonic() < deadline:
            time.sleep(0.01)
        _ = 1 / 0
    new_machine()
    with root.running(), root.working():
        assert sorted(file.name for file in root.work.glob("**/*") if file.is_file()) == [
            "checkpoint",
            "ckpt-1.index",
        ]


def test_a_missing_bucket_or_object_is_named(bucket):
    with pytest.raises(InputError, match="gs://other/root/serving: 404"):
        Root.existing("gs://other/root")
    with pytest.raises(InputError, match="gs://team/data: no such object"):
        storage.fingerprint(storage.local("gs://team/data"))


def test_the_gate_leaves_out_rows_that_a_release_or_its_ancestor_was_trained_on(root):
    push(root, first := judged(root, "1"))
    push(root, second := judged(root, "2"))
    Lineage(np.sort(text_hashes(["2", "twice"]))).record(root, second.record.model, first.record.model)
    new_machine()
    test = pa.table({"text": ["1", "2", "twice", "new"]})
    kept = unseen_by_rivals(test, Lineage(text_hashes(["twice"])), Ledger(root))
    assert kept["text"].to_pylist() == ["twice", "new"]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_is_named_whatever_the_clean_up_raises(tmp_path):
    with pytest.raises(RunFailed, match=r"No space left.*same command resumes"), explained(Root(tmp_path)):
        try:
            Path("/dev/full").write_bytes(b"x")
        finally:
            raise KeyError("during the clean-up")
