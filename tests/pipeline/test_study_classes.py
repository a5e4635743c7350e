import json
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from scipy.special import softmax
from sklearn.metrics import f1_score, precision_recall_fscore_support
from typer.testing import CliRunner

from evenhand.corpus.classes import label_shares
from evenhand.corpus.examples import open_examples
from evenhand.pipeline import study, study_results
from evenhand.pipeline.cli import app
from evenhand.pipeline.study_plan import plan_study
from evenhand.releases.runs import Run
from evenhand.releases.scored import scored_table
from evenhand.spec.errors import InputError

CLASSES = {
    "offensiveness": ["NOT", "LIKELY", "OFFEN"],
    "abuse": ["NON", "ABS"],
    "sentiment": ["POS", "NEU", "NEG"],
}


class MadeUp(study.Runner):
    """Each task adds skill. The rate 3e-4 adds some on validation, and 5e-4 more, but only on test."""

    def check(self, recipe):
        pass

    def run(self, recipe):
        run = Run(self.root.runs / uuid.uuid4().hex)
        run.folder.mkdir(parents=True)
        examples = pa.Table.from_batches(open_examples(self.data, recipe).batches())
        for split, file, rate in ("test", run.predictions, 5e-4), ("validation", run.validation, 3e-4):
            rows, scores = examples.filter(pc.equal(examples["split"], split)), {}
            skill = 0.5 * len(recipe.tasks) + (recipe.train.learning_rate == rate)
            random = np.random.default_rng([recipe.seed, len(recipe.tasks)])
            for name, task in recipe.tasks.items():
                true = label_shares(rows, task.outputs(name))
                shares = softmax(skill * true + random.normal(size=true.shape), axis=1)
                scores |= zip(task.outputs(name), shares.T, strict=True)
                scores[name] = np.array(task.classes, object)[shares.argmax(1)]
                scores |= {"toxicity": 1 - shares[:, 0]} if task.toxic else {}
            pq.write_table(scored_table(rows, recipe, scores), file)
        (run.folder / "metrics.json").write_text(json.dumps({"threshold": 0.5, "probes": None}))
        (run.folder / "verdict.json").write_text(json.dumps({"blessed": False}))
        return run


@pytest.fixture
def go(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    columns = {name: random.choice(classes, 900) for name, classes in CLASSES.items()}
    rows = pd.DataFrame({"index": range(900), "sentences": [f"댓글 {n}" for n in range(900)], **columns})
    rows.to_csv(tmp_path / "comments.csv", index=False)
    monkeypatch.setattr(study_results, "resamples_for", lambda rows: 50)
    monkeypatch.setattr(study, "Runner", MadeUp)
    monkeypatch.setattr(study, "plot_variants", lambda *_: None)

    def call(*words):
        out = tmp_path / "out"
        command = ["study", "park-2023", "--data", str(tmp_path / "comments.csv"), "-o", str(out)]
        CliRunner().invoke(app, [*command, "--set", "data.identities=[]", *words], catch_exceptions=False)
        cells = pd.read_csv(out / "test-cells.csv")
        return (
            (out / "test.md").read_text(),
            rows,
            {name: [out / folder for folder in group.folder] for name, group in cells.groupby("variant")},
        )

    return call


def test_the_papers_tables_agree_with_scikit_learn_and_pandas(go, tmp_path):
    text, rows, cells = go("--no-grid", "--seeds", "2", "--only", "CNN", "--only", "KoELECTRA")
    assert len(cells) == 12
    assert all(f"## Table {number}" in text for number in [*range(1, 8), "for A.6"])

    likely = rows[rows.offensiveness == "LIKELY"]
    counts = [(likely[task] == name).sum() for task in ("abuse", "sentiment") for name in CLASSES[task]]
    assert f"| LIKELY | {' | '.join(map(str, counts))} | {len(likely)} |\n| in the paper | 2,461 |" in text

    def tables(name, file="predictions"):
        return [pd.read_parquet(folder / f"{file}.parquet") for folder in cells[name]]

    alone, joint = tables("CNN, OLI"), tables("CNN, OLI+ALD+SA")
    each = [
        precision_recall_fscore_support(t.label, t.offensiveness, labels=CLASSES["offensiveness"])
        for t in alone
    ]
    means = 100 * np.mean(each, axis=0)[:3]
    figures = " | ".join(f"{value:.2f}" for value in [*means.T.ravel(), *means.mean(1)])
    assert text.partition(f"| CNN, OLI | {figures} |")[2].splitlines()[1].startswith("| in the paper | 88.49")
    abuse = np.mean([f1_score(t.label, t.abuse, average="macro") for t in tables("CNN, ALD")])
    summary = pd.read_csv(tmp_path / "out/test.csv", index_col=0)
    assert summary.macro_f1["CNN, ALD"] == pytest.approx(abuse)
    assert summary.baseline.dropna().to_dict() == {
        f"{model}, OLI+{more}": f"{model}, OLI"
        for model in ("CNN", "KoELECTRA")
        for more in ("ALD", "SA", "ALD+SA")
    }
    assert (
        summary.macro_f1_difference_low["CNN, OLI+ALD+SA"]
        < summary.macro_f1_difference["CNN, OLI+ALD+SA"]
        > 0
    )

    righted = [
        ((a.label == "LIKELY") & (a.offensiveness != "LIKELY") & (b.offensiveness == "LIKELY")).sum()
        for a, b in zip(alone, joint, strict=True)
    ]
    assert f"| CNN, OLI+ALD+SA | {np.mean(righted):.0f} |" in text.partition("## Table 4")[2]
    quoted = next(line for line in text.splitlines() if line.startswith("| OFFEN | ✗") and "✓ | 댓글" in line)
    comment = quoted.split()[-2]
    assert [t[0].set_index("id").offensiveness[comment] == "OFFEN" for t in (alone, joint)] == [False, True]

    missed = pd.concat(tables("CNN, OLI+ALD+SA", "validation")).query(
        "label == 'LIKELY' & offensiveness == 'NOT'"
    )
    assert f"| NOT | {(missed['label.abuse'] == 'NON').sum() / 2:.0f} |" in text.partition("for A.6")[2]


def test_the_point_of_the_grid_is_chosen_on_validation(go):
    text, _, cells = go("--only", "BiLSTM", "--only", "OLI", "--set", "report.quote_comments=false")
    ((folder,),) = cells.values()
    assert json.loads((folder / "cell.json").read_text())["recipe"]["train"]["learning_rate"] == 3e-4
    assert text.count("| BiLSTM, OLI, train.learning_rate=") == 7
    assert text.count("| chosen |") == 1


def test_the_built_in_study_spells_out_the_papers_grids():
    plan = plan_study("park-2023")
    assert len(plan.variants) == (7 + 7 + 6 + 6 + 6) * (1 + 3 + 3 + 9 + 1 + 1)
    assert set(plan.study.class_tables.published) <= {variant.family for variant in plan.variants}
    (abuse, *_), (joint, *_) = (plan.chosen([f"KoELECTRA, {name}"])[-1].recipes for name in ("ALD", "OLI+SA"))
    assert (list(abuse.tasks), abuse.gate.floors) == (["abuse"], {"macro_f1": 0.625, "class_f1": 0.2})
    assert {name: task.weight for name, task in joint.tasks.items()} == {
        "offensiveness": 1,
        "sentiment": 0.25,
    }
    assert (joint.train.learning_rate, joint.seed, joint.thresholds.decision) == (4e-5, 48, "argmax")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variants: {a: {only_tasks: [nothing]}}", "a list of some of: offensiveness"),
        ("models: {a: {grid: {seed: 1}}}", "a list for each key"),
        ("models: {a: {seed: 1}}\nvariants: {b: {grid: {seed: [1]}}}", "both set seed"),
        ("class_tables: {scores: [{title: t, variants: [x]}]}", '"x", which is not a variant'),
        ("class_tables: {errors: {title: t, variant: base, of_class: x}}", 'no class "x"'),
    ],
)
def test_mistakes_in_a_study_are_named(tmp_path, text, message):
    (tmp_path / "study.yaml").write_text(f"recipe: park-2023\n{text}")
    with pytest.raises(InputError, match=message):
        plan_study(str(tmp_path / "study.yaml"))
