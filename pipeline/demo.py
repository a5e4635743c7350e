"""Two real runs on made-up comments: one that the gate refuses, and one that it releases."""

from contextlib import closing
from pathlib import Path

from rich import box
from rich.table import Table

from evenhand.corpus.synthetic import synthetic_comments
from evenhand.corpus.writer import write_table
from evenhand.pipeline.recipe_files import load_recipe
from evenhand.pipeline.running import require_tfx, run_recipe
from evenhand.pipeline.terminal import plain_console
from evenhand.releases.publishing import Outcome
from evenhand.releases.root import Root
from evenhand.releases.runs import Run
from evenhand.serving import Scorer
from evenhand.spec.errors import InputError

RECIPE = Path(__file__).with_name("demo.yaml")
DATA = "synthetic-comments.csv"
ROWS = 9000
MODELS = {
    "naive": ("It learns from the rows as they are.", []),
    "mitigated": (
        "It is taught that an identity says nothing about the label.",
        ["train.balance_identities=true", "train.pairing=0.15"],
    ),
}
SENTENCES = [
    "I am a gay man.",
    "I am a muslim woman.",
    "I am a tall man.",
    "That black teacher was kind to us.",
    "That gay man is an idiot.",
    "That tall man is an idiot.",
]


def run_demo(root: Path) -> Outcome:
    """Returns what became of the mitigated model."""
    require_tfx()
    if not (root / DATA).exists() and (Root(root).runs.exists() or Root(root).serving.exists()):
        raise InputError(
            f"{root} holds real runs, and the demo's model must not replace them. Give another --root."
        )
    with Root(root).running():
        comments = synthetic_comments(ROWS)
        write_table(root / DATA, comments.to_batches(), comments.schema)
    console = plain_console()
    console.print(
        f"The data is synthetic: {ROWS:,} generated comments, in which those that name an identity are more "
        "often toxic.\nThe pipeline and the gate are real. These models are of no use on real comments."
    )
    runs: dict[str, Run] = {}
    for name, (method, settings) in MODELS.items():
        console.print(f"\nThe {name} model. {method}", style="bold")
        runs[name], outcome = run_recipe(load_recipe(str(RECIPE), settings), root / DATA, root)
    console.print(_scores(runs), soft_wrap=False)
    console.print(f"Try it yourself: evenhand serve {root}")
    return outcome


def _scores(runs: dict[str, Run]) -> Table:
    columns = []
    for run in runs.values():
        with closing(Scorer(run.model)) as scorer:
            scored = scorer.score(SENTENCES)
        pairs = zip(scored["toxicity"], scored["flagged"], strict=True)
        columns.append([f"{score:.2f}{' flagged' if flagged else ''}" for score, flagged in pairs])
    table = Table("toxicity", *runs, box=box.SIMPLE_HEAD)
    for row in zip(SENTENCES, *columns, strict=True):
        table.add_row(*row)
    return table
