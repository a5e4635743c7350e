import json
import shutil

import pytest

from evenhand.fairness.verdict import Check, Verdict
from evenhand.releases import ledger as ledger_module
from evenhand.releases.digests import model_digest
from evenhand.releases.ledger import Ledger
from evenhand.releases.publishing import promote, push, rollback
from evenhand.releases.root import Root
from evenhand.releases.runs import Record, Run, all_runs, still_valid
from evenhand.serving.locate import locate, versions
from evenhand.spec.errors import InputError
from evenhand.spec.policy import Policy


@pytest.fixture
def root(tmp_path):
    return Root(tmp_path)


def judged(root, graph, score=0.8, failed=()):
    """A run whose model is the word `graph`, judged against what is serving."""
    run = Run(root.runs / f"{len(all_runs(root)):03}")
    (run.model / "assets.extra").mkdir(parents=True)
    (run.model / "saved_model.pb").write_text(graph)
    checks = [Check(name=name, passed=name not in failed, sentence="Figures.") for name in ("a", "b")]
    record = Record(inputs=graph, model=model_digest(run.model), baseline=Ledger(root).serving_model)
    (run.folder / "verdict.json").write_text(Verdict(checks=checks, policy=Policy()).model_dump_json())
    (run.folder / "metrics.json").write_text(json.dumps({"final_score": score, "auc": score}))
    (run.folder / "run.json").write_text(record.model_dump_json())
    return run


def serving(root):
    found = locate(root.path)
    return found.version, (found.path / "saved_model.pb").read_text()


def test_a_model_is_pushed_once_and_a_refused_one_never(root):
    first = judged(root, "one")
    assert [push(root, first).state for _ in range(2)] == ["released", "already serving"]
    assert push(root, judged(root, "two", failed="a")).exit_status == 3
    assert [folder.name for folder in root.serving.iterdir()] == ["1"]


def test_a_blessing_is_not_used_once_its_baseline_has_gone(root):
    early, late = judged(root, "one"), judged(root, "two")
    assert push(root, early, hold=True).state == "held"
    assert push(root, late).state == "released"
    assert (push(root, early).exit_status, promote(root, early).exit_status) == (1, 3)
    assert serving(root) == (1, "two")
    assert still_valid(root, "one", Ledger(root).serving_model) is None


def test_a_rollback_republishes_and_holds_runs_until_a_promotion(root):
    push(root, judged(root, "one"))
    bad = judged(root, "two")
    push(root, bad)
    rollback(root)
    assert (serving(root), versions(root.serving)) == ((3, "one"), [1, 2, 3])
    mended = judged(root, "three")
    assert [push(root, run).state for run in (bad, mended)] == ["held", "held"]
    assert promote(root, mended).version == 4
    assert push(root, judged(root, "two")).state == "held"
    assert push(root, judged(root, "four")).version == 5


def test_rollbacks_walk_back_and_never_return_to_what_they_removed(root):
    for graph in ("one", "two", "three"):
        push(root, judged(root, graph))
    assert [rollback(root).restores for _ in range(2)] == [2, 1]
    with pytest.raises(InputError, match="no earlier release"):
        rollback(root)
    with pytest.raises(InputError, match="no version 9"):
        rollback(root, 9)
    rollback(root, 3)
    assert serving(root) == (6, "three")


def test_the_best_release_is_not_one_that_was_rolled_back(root):
    for graph, score in ("one", 0.85), ("two", 0.84), ("three", 0.9):
        push(root, judged(root, graph, score))
    assert Ledger(root).best().version == 3
    rollback(root)
    assert Ledger(root).best().version == 1


def test_a_waiver_covers_one_check_once_and_goes_on_the_record(root):
    run = judged(root, "one", failed="ab")
    assert "b: Figures." in promote(root, run, ["a"], "known").sentence
    with pytest.raises(InputError, match="not a check"):
        promote(root, run, ["c"], "known")
    assert promote(root, run, ["a", "b"], "known").state == "released"
    assert Ledger(root).serving.waivers == {"a": "known", "b": "known"}
    assert "`a` waived: known" in (root.release(1) / "assets.extra/model_card.md").read_text()
    assert not run.verdict.blessed


def test_a_number_is_not_reused_after_its_folder_is_deleted(root):
    push(root, judged(root, "one"))
    shutil.rmtree(root.release(1))
    assert push(root, judged(root, "two")).version == 2


def test_a_failed_or_tampered_push_leaves_serving_as_it_was(root, monkeypatch):
    push(root, judged(root, "one"))
    run = judged(root, "two")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ledger_module, "write_whole", lambda *_: 1 / 0)
        push(root, run)
    (run.model / "saved_model.pb").write_text("other")
    with pytest.raises(InputError, match="changed since it was judged"):
        push(root, run)
    assert [folder.name for folder in root.serving.iterdir()] == ["1"]


def test_a_root_copied_without_its_links_still_works(root, tmp_path_factory):
    judged(root, "one").mark_latest()
    copy = Root(shutil.copytree(root.path, tmp_path_factory.mktemp("copy") / "root"))
    judged(copy, "two").mark_latest()
    assert Run.named(copy, "latest").id == "001"


def test_a_second_run_on_a_busy_root_is_refused(root):
    with root.running(), pytest.raises(InputError, match="busy"), Root(root.path).running():
        pass
