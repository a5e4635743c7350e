"""A run from start to finish: check the call, run what has changed, and show the verdict."""

import importlib.util
import os
import traceback
from datetime import UTC, datetime
from pathlib import Path

from evenhand.pipeline.job import Job
from evenhand.pipeline.terminal import Terminal, logging_to
from evenhand.releases.ledger import Ledger
from evenhand.releases.publishing import Outcome, push
from evenhand.releases.runs import LATEST, Run, still_valid
from evenhand.spec.errors import InputError, RunFailed
from evenhand.spec.recipe import Recipe


def require_tfx() -> None:
    if importlib.util.find_spec("tfx") is None:
        raise InputError(
            "Training needs TFX, which the base install leaves out. In a checkout, use `./run evenhand ...`, "
            "or `pip install '.[pipeline]'` on Python 3.11 with glibc 2.39 or later."
        )


def run_recipe(recipe: Recipe, data: Path, root: Path, hold: bool = False) -> tuple[Run, Outcome]:
    require_tfx()
    # Google's client libraries would otherwise look for a cloud metadata server.
    os.environ.setdefault("NO_GCE_CHECK", "true")
    job = Job.checked(recipe, data, root, hold)
    log = job.root.logs / f"{datetime.now(UTC):%Y%m%d-%H%M%S}.log"
    with job.root.running(), logging_to(log) as terminal:
        try:
            outcome = _run(job, terminal)
        except InputError:
            raise
        except Exception as error:
            traceback.print_exc()
            cause = (str(error).strip() or repr(error)).splitlines()[0]
            raise RunFailed(
                f"The run failed: {cause}\nThe same command resumes it. The log is {log}"
            ) from error
        run = Run.named(job.root, LATEST)
        terminal.result(run, outcome)
    return run, outcome


def _run(job: Job, terminal: Terminal) -> Outcome:
    if earlier := still_valid(job.root, job.inputs, Ledger(job.root).serving_model):
        terminal.console.print(f"Nothing has changed since run {earlier.id}, so its verdict stands.")
        earlier.mark_latest()
        return push(job.root, earlier, job.hold)
    with terminal.stage("Loading TFX"):
        from evenhand.pipeline.local import run_locally
    return run_locally(job, terminal)
