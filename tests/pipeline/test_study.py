import json
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score
from typer.testing import CliRunner

from evenhand.corpus.examples import open_examples
from evenhand.fairness.intervals import Estimate
from evenhand.pipeline import study, study_results
from evenhand.pipeline.cli import app
from evenhand.pipeline.study_plan import parse_folds, plan_study
from evenhand.pipeline.study_results import paired_difference
from evenhand.releases.runs import Run
from evenhand.spec.errors import InputError, RunFailed

RECIPE = """
data: {id: id, test_share: 0.3, validation_share: 0.3, identities: [black, white, muslim]}
tasks:
  toxicity: {columns: [target]}
  race: {identity: true, columns: [black, white]}
  religion: {identity: true, columns: [muslim]}
train: {identity_epochs: 1}
"""
TWO = "seeds: 2\nvariants:\n  short: {train.epochs: 1}\n  long: {train.epochs: 3}\n"
THRESHOLD = 0.6


class MadeUp(study.Runner):
    """Scores are the label times the epochs, plus noise that depends on the seed."""

    def __init__(self, folder):
        super().__init__(folder / "comments.csv", folder / "out" / "root")
        self.ran, self.fails = [], lambda recipe: False

    def check(self, recipe):
        open_examples(self.data, recipe)

    def run(self, recipe):
        if self.fails(recipe):
            raise RunFailed("The run failed: out of memory")
        self.ran.append(recipe)
        run = Run(self.root.runs / uuid.uuid4().hex)
        run.model.mkdir(parents=True)
        rows = pa.Table.from_batches(open_examples(self.data, recipe).batches()).to_pandas()
        noise = np.random.default_rng(recipe.seed).normal(size=len(rows))
        rows["toxicity"] = stats.norm.cdf(noise + (rows["label.toxicity"] - 0.5) * recipe.train.epochs / 2)
        for split, name in ("test", "predictions"), ("validation", "validation"):
            table = pa.Table.from_pandas(rows[rows.split == split].drop(columns="text"))
            pq.write_table(table, run.folder / f"{name}.parquet")
        probes = {"score_gap": 0.1 * recipe.train.epochs, "flip_rate": None}
        (run.folder / "metrics.json").write_text(json.dumps({"threshold": THRESHOLD, "probes": probes}))
        (run.folder / "verdict.json").write_text(json.dumps({"blessed": False}))
        return run


@pytest.fixture
def runner(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    columns = {name: random.choice([0, 0, 0.2, 1], 900) for name in ("target", "black", "white", "muslim")}
    rows = pd.DataFrame({"id": range(900), "text": [f"comment {n}" for n in range(900)], **columns})
    rows.to_csv(tmp_path / "comments.csv", index=False)
    (tmp_path / "base.yaml").write_text(RECIPE)
    monkeypatch.setattr(study_results, "resamples_for", lambda rows: 200)
    return MadeUp(tmp_path)


@pytest.fixture
def plan(tmp_path, runner):
    def planned(text, settings=(), **overrides):
        (tmp_path / "study.yaml").write_text(f"recipe: base.yaml\n{text}")
        return plan_study(str(tmp_path / "study.yaml"), None, settings, overrides)

    return planned


@pytest.fixture
def go(tmp_path, runner, plan, monkeypatch):
    monkeypatch.setattr(study, "plot_variants", lambda *_: None)
    return lambda text, **options: study.run_study(
        plan(text), runner.data, tmp_path / "out", runner=runner, **options
    )


@pytest.mark.parametrize(("split", "file"), [("validation", "validation"), ("test", "predictions")])
def test_the_table_agrees_with_scikit_learn(go, tmp_path, split, file):
    go(f"{TWO}split: {split}\nfolds: {{count: 2}}")
    out = tmp_path / "out"
    cells, table = pd.read_csv(out / f"{split}-cells.csv"), pd.read_csv(out / f"{split}.csv", index_col=0)
    scored = [pd.read_parquet(out / folder / f"{file}.parquet") for folder in cells.folder]
    aucs = np.reshape([roc_auc_score(t["label.toxicity"] >= 0.5, t.toxicity) for t in scored], (2, 4))
    f1s = [f1_score(t["label.toxicity"] >= 0.5, t.toxicity >= THRESHOLD) for t in scored]
    assert cells.f1.tolist() == pytest.approx(f1s)
    assert table.auc.tolist() == pytest.approx(aucs.mean(axis=1))
    assert table.auc_sd.tolist() == pytest.approx(aucs.std(axis=1, ddof=1))
    long = table.loc["long"]
    assert long.auc_difference == pytest.approx((aucs[1] - aucs[0]).mean())
    assert 0 < long.auc_difference_low < long.auc_difference < long.auc_difference_high
    assert long.probe_score_gap_difference == pytest.approx(0.2)
    assert f"{long.final_score:.3f} ±{long.final_score_sd:.3f}" in (out / f"{split}.md").read_text()
    assert not cells.blessed.any()
    assert not list(out.rglob("model"))


def test_equal_scores_differ_by_exactly_nothing(go):
    _, same = go("folds: {count: 2, validation_share: 0.4}\nseeds: 1\ngrid: {train.dropout: [0.1, 0.2]}")
    assert same.name == "base, train.dropout=0.2"
    assert same.differences["final_score"] == study_results.Difference(0, 0, 0)


def test_more_seeds_do_not_shrink_the_share_of_the_rows(go):
    """Four seeds with the same scores know no more about the rows than one does."""
    (result,) = go("seeds: 1")
    cell = result.cells[0].cell
    (repeated,) = study_results.compare({"same": [cell] * 4}, "validation")
    one, four = (paired_difference([m.estimates["auc"] for m in r.cells]) for r in (result, repeated))
    assert (four.low, four.high) == pytest.approx((one.low, one.high))


def test_without_noise_from_rows_the_interval_is_a_paired_t_interval():
    values = [0.01, 0.03, 0.08]
    found = paired_difference([Estimate(value, np.full(9, value)) for value in values])
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_the_interval_covers_the_truth_when_rows_and_seeds_both_vary():
    random, covered = np.random.default_rng(0), 0
    for _ in range(600):
        values, draws = random.normal() + random.normal(0, 2, 3), random.normal(size=200)
        found = paired_difference([Estimate(value, value + draws) for value in values])
        covered += found.low < 0 < found.high
    assert 0.92 < covered / 600 < 0.98


def test_only_what_changed_runs_again(go, runner):
    def runs(text, **options):
        runner.ran.clear()
        results = go(text, **options)
        return [(recipe.train.epochs, recipe.seed) for recipe in runner.ran], [r.name for r in results]

    assert runs(TWO, only=["long"]) == ([(3, 0), (3, 1)], ["long"])
    assert runs(TWO) == ([(1, 0), (1, 1)], ["short", "long"])
    assert runs(TWO.replace("long", "renamed") + "  twin: {train.epochs: 1}\nsplit: test")[0] == []
    assert runs(TWO.replace("epochs: 3", "epochs: 4"))[0] == [(4, 0), (4, 1)]
    assert runs(TWO.replace("seeds: 2", "seeds: 3"))[0] == [(1, 2), (3, 2)]
    runner.data.write_text(runner.data.read_text() + "900,new,1,0,0,0\n")
    assert len(runs(TWO)[0]) == 4


def test_a_change_to_a_file_that_the_recipe_names_runs_again(go, runner, tmp_path):
    extra = tmp_path / "extra.csv"
    for text, runs in ("one", 1), ("one", 1), ("two", 2):
        extra.write_text(f"text\n{text}\n")
        go(f"seeds: 1\nset: {{unlabelled.path: {extra}}}")
        assert len(runner.ran) == runs


def test_a_failure_spares_the_other_variants(go, runner, tmp_path):
    runner.fails = lambda recipe: (recipe.train.epochs, recipe.seed) == (1, 1)
    with pytest.raises(RunFailed, match="short, seed 1: The run failed: out of memory"):
        go(TWO, keep_models=True)
    assert pd.read_csv(tmp_path / "out/validation.csv").variant.tolist() == ["long"]
    assert len(list(tmp_path.glob("out/cells/*/model"))) == 3
    runner.fails = lambda recipe: False
    go(TWO)
    assert len(runner.ran) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO + "  bad: {train.epoch: 1}", 'variant "bad": "train.epoch" is not a recipe key'),
        (TWO + "  bad: {data.weight: nowhere}", 'Variant "bad": .*nowhere'),
        (TWO + "  bad: {identity_tasks: maybe}", "should be true or false"),
        (TWO + "  =cmd: {}", "starts with a letter or digit"),
        (TWO + "grid: {train.epochs: [1, 2]}", "both set train.epochs"),
        ("grid: {seed: [1, 1]}", "would run twice"),
        ("seed: 3", '"seed" is not a study key'),
        ("seeds: 999\nfolds: {count: 2}", "the limit is 1,000"),
    ],
)
def test_a_mistake_is_found_before_the_first_run(go, runner, text, message):
    with pytest.raises(InputError, match=message):
        go(text)
    assert not runner.ran


def test_a_variant_wins_over_set_which_wins_over_the_study(plan):
    text = """
switch_on: {train.identity_epochs: 5, train.max_steps: 7}
set: {train.epochs: 4, window: 64}
variants: {all: , alone: {identity_tasks: false, window: 32}}
"""
    found = plan(text, ["window=48"], seeds=2, folds=parse_folds("2 x 0.1"))
    every, alone = (variant.recipes[0] for variant in found.variants)
    assert (every.window, every.train.epochs, every.train.identity_epochs, every.train.max_steps) == (
        48,
        4,
        1,
        7,
    )
    assert (alone.window, list(alone.tasks), alone.train.identity_epochs) == (32, ["toxicity"], 0)
    assert alone.data.identities == every.data.identities
    assert [(r.seed, r.data.fold.number) for r in found.variants[0].recipes] == [
        (0, 1),
        (1, 2),
        (2, 1),
        (3, 2),
    ]


@pytest.mark.parametrize("text", ["1", "six", "6x", "6x0.9"])
def test_bad_folds_are_refused(text):
    with pytest.raises(InputError, match="for six splits"):
        parse_folds(text)


def test_the_built_in_study_spells_out_the_papers_models():
    recipes = [variant.recipes[0] for variant in plan_study("faal-2021").variants]
    found = [(bool(recipe.adapt), len(recipe.tasks), recipe.train.identity_epochs) for recipe in recipes]
    assert found == [(False, 1, 0), (True, 1, 0), (True, 6, 2), (True, 6, 0)]
    plan = plan_study("faal-2021")
    published = plan.study.group_tables.published
    assert set(published.identities) == set(plan.base.data.identities)
    assert set(published.groups) == set(plan.base.tasks) - {plan.base.main}


def test_the_built_in_study_prints_its_tables_for_other_data(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(study, "Runner", lambda data, root: runner)
    out = tmp_path / "out"
    call = ["study", "faal-2021", "--recipe", tmp_path / "base.yaml", "--data", runner.data, "-o", out]
    result = CliRunner().invoke(app, [*map(str, call), "--seeds", "1"], catch_exceptions=False)
    assert [bool(recipe.adapt) for recipe in runner.ran] == [False, True, True, True]
    assert all(f"Table {number}:" in result.output for number in range(1, 6))
    assert "not comparable" in result.output and "0.9567" in result.output

    rows, text = pd.read_csv(runner.data), (out / "test.md").read_text()
    toxic, race = rows.target >= 0.5, (rows.black > 0) | (rows.white > 0)
    assert f"| race | 2 | {(race & ~toxic).sum()} | {(race & toxic).sum()} | 51,555 | 13,199 |" in text
    scored = pd.read_parquet(out / pd.read_csv(out / "test-cells.csv").folder[0] / "predictions.parquet")
    about = [scored[scored[f"identity.{name}"] >= 0.5] for name in ("black", "white", "muslim")]
    aucs = [roc_auc_score(part["label.toxicity"] >= 0.5, part.toxicity) for part in about]
    assert f"| plain | {np.mean(aucs[:2]):.3f} | {aucs[2]:.3f} |\n| in the paper | 0.924 | 0.939 |" in text
    for name in ("test", "test-figure-2", "test-figure-3"):
        assert (out / f"{name}.png").read_bytes().startswith(b"\x89PNG")
