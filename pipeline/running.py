"""A run from start to finish: check the call, run what has changed, and show the verdict."""

import errno
import importlib.util
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from evenhand.pipeline.job import Job
from evenhand.pipeline.terminal import Terminal, logging_to
from evenhand.releases import storage
from evenhand.releases.ledger import Ledger
from evenhand.releases.pruning import prune
from evenhand.releases.publishing import Outcome, push
from evenhand.releases.root import Root
from evenhand.releases.runs import LATEST, Run, still_valid
from evenhand.spec.errors import InputError, RunFailed
from evenhand.spec.recipe import Recipe

# TensorFlow, Beam and SQLite each wrap the system's error in their own, and keep only its words.
NO_ROOM = [*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "database or disk is full"]


def require_tfx() -> None:
    if importlib.util.find_spec("tfx") is None:
        raise InputError(
            "Training needs TFX, which the base install leaves out. In a checkout, use `./run evenhand ...`, "
            "or `pip install '.[pipeline]'` on Python 3.11 with glibc 2.39 or later."
        )


def run_recipe(recipe: Recipe, data: Path, root: Path, hold: bool = False) -> tuple[Run, Outcome]:
    require_tfx()
    if storage.SCHEME not in storage.shown(f"{data} {root} {recipe.model_dump_json()}"):
        # Google's client libraries would otherwise look for a cloud metadata server.
        os.environ.setdefault("NO_GCE_CHECK", "true")
    folder = Root(root.absolute())
    log = folder.logs / f"{datetime.now(UTC):%Y%m%d-%H%M%S}.log"
    # A bad call makes no root, and a busy root is refused before the data is read.
    job = None if root.exists() or storage.in_bucket(root) else Job.checked(recipe, data, root, hold)
    with explained(folder, f" The log is {log}"), folder.running():
        job = job or Job.checked(recipe, data, root, hold)
        make_room(job)
        try:
            with logging_to(log) as terminal:
                outcome = repeated(job, terminal) or _run(job, terminal)
                run = Run.named(folder, LATEST)
                terminal.result(run, outcome)
        finally:
            storage.push(log)
        prune(folder, recipe.keep)
    return run, outcome


def make_room(job: Job) -> None:
    """Prunes before a run too, but spares what an attempt that was cut short has finished."""
    keep = job.recipe.keep
    prune(job.root, keep.model_copy(update={"artefacts": keep.artefacts or 1}))


def repeated(job: Job, terminal: Terminal) -> Outcome | None:
    """The outcome of a run with nothing new, which needs no TFX."""
    ledger = Ledger(job.root)
    if (earlier := still_valid(job.root, job.inputs, ledger.serving_model)) is None:
        return None
    terminal.console.print(f"Nothing has changed since run {earlier.id}, so its verdict stands.")
    earlier.mark_latest()
    return push(job.root, earlier, job.hold)


def _run(job: Job, terminal: Terminal) -> Outcome:
    job.read_ahead()
    with terminal.stage("Loading TFX"):
        from evenhand.pipeline.local import run_locally
    try:
        return run_locally(job, terminal)
    except Exception:
        with suppress(OSError):
            traceback.print_exc()
        raise


@contextmanager
def explained(root: Root, log: str = "") -> Iterator[None]:
    """Turns whatever a stage raises into a message."""
    try:
        yield
    except Exception as error:
        if full := next(
            (words for cause in _causes(error) for words in NO_ROOM if words in str(cause)), None
        ):
            raise RunFailed(
                f"The run could not write to {root.path} or to the temporary folder: {full}. Nothing "
                "half-written is used. Free some space, or lower `keep`, and the same command resumes."
            ) from error
        if isinstance(error, InputError | RunFailed):
            raise
        cause = (str(error).strip() or repr(error)).splitlines()[0]
        raise RunFailed(f"The run failed: {cause}\nThe same command resumes it.{log}") from error


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        if not isinstance(error, InputError):  # It may quote a user's cell.
            yield error
        error = error.__context__
