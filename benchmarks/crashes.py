"""Kills a run in each stage and fills its disk, then compares its release with an undisturbed run's.

    mount -t tmpfs -o size=1g tmpfs /mnt/small
    ./run python benchmarks/crashes.py /tmp/crashes /mnt/small

The second folder must be a small file system of its own, since this fills it. Every attempt is the same
command on the same root, in a fork of this process so that TFX is loaded once. Two things differ from a real
run: checkpoints are two seconds apart, and a stage pauses before it is sealed so that a kill can land in it.
"""

import logging
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

os.environ["NO_GCE_CHECK"] = "true"

import evenhand.pipeline.local  # noqa: F401
from evenhand.corpus.synthetic import synthetic_comments
from evenhand.models import training
from evenhand.pipeline import cli
from evenhand.pipeline.demo import RECIPE
from evenhand.releases import artefacts
from evenhand.releases.digests import content_digest, model_digest
from evenhand.releases.ledger import Ledger
from evenhand.releases.root import Root
from evenhand.releases.runs import LATEST, Run

SETTINGS = ["gate.floors={}", "gate.margins={auc: 1}", "gate.evidence.identity=3"]
SETTINGS += ["generated=0.1", "train.epochs=12"]
LATE, LARGEST_DISK = "late in training", 4 << 30
# What appears in the root at each moment, and whether the disk is filled then too.
MOMENTS = {
    "ExampleGen": ("pipeline/ExampleGen/examples/*/*/*", True),
    "StatisticsGen": ("pipeline/StatisticsGen/statistics/*/*", False),
    "SchemaGen": ("pipeline/SchemaGen/schema/*/*", False),
    "ExampleValidator": ("pipeline/ExampleValidator/anomalies/*/*", False),
    "Augmenter": ("pipeline/Augmenter/rows/*/*/*", False),
    "Transform": ("pipeline/Transform/transformed_examples/*/Split-train-*", True),
    LATE: (LATE, True),
    "the export": ("pipeline/Trainer/model/*/*/variables", False),
    "Evaluator": ("runs/.staging-*", True),
    "Pusher": ("serving/.staging-*", True),
}


class Steps(logging.Handler):
    """Prints each step of training, and leaves a file once four fifths are done."""

    def __init__(self, root: Path, output: int) -> None:
        super().__init__()
        self.root, self.output = root, output

    def emit(self, record: logging.LogRecord) -> None:
        if record.module == "training" and hasattr(record, "progress"):
            done, total = record.progress
            os.write(self.output, f"step {done}\n".encode())
            if done > 0.8 * total:
                (self.root / LATE).touch()


def start(folder: Path, root: Path, *settings: str) -> int:
    sys.stdout.flush()
    if child := os.fork():
        return child
    output = os.open(folder / "output", os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    training.CHECKPOINT_SECONDS, seal = 2, artefacts.seal
    artefacts.seal = lambda artefact: (time.sleep(0.3), seal(artefact))
    logging.getLogger("evenhand").addHandler(Steps(root, output))
    sys.argv = ["evenhand", "run", str(RECIPE), "--data", str(folder / "comments.csv"), "--root", str(root)]
    sys.argv += [f"--set={setting}" for setting in [*SETTINGS, *settings]]
    try:
        cli.main()
    except SystemExit as end:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code)
    os._exit(99)


def finish(child: int, folder: Path) -> str:
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    said = (folder / "output").read_text()
    steps, lines = re.findall(r"^step (\d+)", said, re.M), re.findall(r"^(?!step |Report).+", said, re.M)
    trained = f", steps {steps[0]} to {steps[-1]}" if steps else ""
    return f"exit {status}{trained}{', a traceback' * ('Traceback' in said)}: {''.join(lines[-1:]).strip()}"


def interrupt(folder: Path, root: Path, pattern: str, fill: bool) -> str:
    (root / LATE).unlink(missing_ok=True)
    before, ballast = set(root.glob(pattern)), root.with_name("ballast")
    child = start(folder, root)
    while set(root.glob(pattern)) <= before:
        if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            sys.exit(f"The run ended before {pattern} appeared: {finish(child, folder)}")
        time.sleep(0.005)
    os.kill(child, signal.SIGSTOP if fill else signal.SIGKILL)
    if fill:
        os.waitid(os.P_PID, child, os.WSTOPPED)
        with ballast.open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(root).free)
        os.kill(child, signal.SIGCONT)
    ending = finish(child, folder)
    ballast.unlink(missing_ok=True)
    return ending


def main(folder: Path, disk: Path) -> None:
    if not disk.is_mount() or shutil.disk_usage(disk).total > LARGEST_DISK:
        sys.exit(f"{disk} is not a file system of its own, of at most 4 GB.")
    folder.mkdir(parents=True)
    synthetic_comments(600).to_pandas().to_csv(folder / "comments.csv", index=False)
    calm, root = Root(folder / "undisturbed"), Root(disk / "disturbed")
    print("The serving release:", finish(start(folder, calm.path, "train.max_steps=1"), folder))
    shutil.copytree(calm.path, root.path, symlinks=True)
    served = content_digest(root.release(1))
    print("Undisturbed:", finish(start(folder, calm.path), folder))
    for moment, (pattern, fills) in MOMENTS.items():
        for fill in (False, True)[: 1 + fills]:
            print(
                f"{'Full disk' if fill else 'kill -9'}, {moment}:",
                interrupt(folder, root.path, pattern, fill),
            )
            assert (root.versions(), content_digest(root.release(1))) == ([1], served)
    print("The same command:", finish(start(folder, root.path), folder))
    scores = [Run.named(each, LATEST).metrics["final_score"] for each in (calm, root)]
    print(f"final_score {scores[0]:.6f} undisturbed, {scores[1]:.6f} disturbed. Versions: {root.versions()}.")
    _, release = Ledger(root).releases
    assert model_digest(root.release(release.version)) == release.model
    assert content_digest(root.release(1)) == served
    assert abs(scores[0] - scores[1]) <= 0.002
    assert not list(root.path.glob("**/.staging-*"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(word).absolute() for word in sys.argv[1:]))
