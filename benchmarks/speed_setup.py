"""What the parts of the speed benchmark share: the comments, the processes and the tables."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand.models.checkpoint import Checkpoint
from evenhand.serving.engine import quiet

HERE = Path(__file__).resolve().parent
CACHE = HERE / ".peers"
SHORT_TOKENS = 100
# Settings that would hold a library below this machine's best.
CAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in CAPS} | {
    "PYTHONPATH": str(HERE),
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # These stop OpenVINO and NNCF from sending usage statistics.
    "CI": "true",
    "NNCF_CI": "1",
}


def peers_python() -> Path:
    """The peers' interpreter, built first if their requirements have changed."""
    venv, wanted = CACHE / "venv", HERE / "peers/requirements.txt"
    built = venv / "built-from"
    if not built.exists() or built.read_bytes() != wanted.read_bytes():
        print(f"Installing the peers in {venv}.", file=sys.stderr)
        outside = [folder for folder in os.get_exec_path() if Path(folder) != Path(sys.prefix, "bin")]
        subprocess.run(
            [shutil.which("python3", path=os.pathsep.join(outside)), "-m", "venv", venv], check=True
        )
        subprocess.run([venv / "bin/pip", "install", "--quiet", "-r", wanted], check=True)
        shutil.copy(wanted, built)
    return venv / "bin/python"


def call(target: str, **arguments):
    """Runs `module.function` in a process of its own, in the peers' environment if it is one of theirs."""
    module, _, function = target.rpartition(".")
    python = peers_python() if module.startswith("peers.") else sys.executable
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "job.json")
        file.write_text(json.dumps(arguments, default=os.fspath))
        done = subprocess.run([python, "-m", module, function, file], env=ENVIRONMENT, capture_output=True)
        if done.returncode:
            sys.exit(f"{target} failed:\n{done.stderr.decode(errors='replace')}")
        print(f"{target}: {time.perf_counter() - began:.0f} s", file=sys.stderr)
        return json.loads(file.read_bytes())


def cached(name: str, inputs, make) -> Path:
    """A folder that `make` fills once for these inputs and these versions of the peers."""
    key = json.dumps([inputs, (HERE / "peers/requirements.txt").read_text()], default=os.fspath)
    folder = CACHE / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    if not folder.exists():
        (draft := folder.with_suffix(".draft")).mkdir(parents=True, exist_ok=True)
        make(draft)
        draft.rename(folder)
    return folder


def civil(data: Path, split: str) -> pd.DataFrame:
    table = pd.read_csv(Path(data, "civil_comments_sample.csv"), converters={"comment_text": str})
    return table[table["split"] == split].reset_index(drop=True)


def measured(texts: pd.Series, checkpoint: Checkpoint) -> pd.DataFrame:
    """The texts, with their lengths in tokens, [CLS] and [SEP] included."""
    quiet()
    from evenhand.models.tokenizer import load_tokenizer

    tokens = load_tokenizer(checkpoint)(list(texts))
    return pd.DataFrame({"text": texts, "tokens": tokens.row_lengths().numpy() + 2})


def sample(comments: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """A shuffled draw of one comment from each band of lengths, so that a few cost what the whole would."""
    random = np.random.default_rng(seed)
    bands = np.array_split(
        np.argsort(comments["tokens"].to_numpy(), kind="stable"), min(count, len(comments))
    )
    return comments.iloc[random.permutation([random.choice(band) for band in bands])]


def table(title: str, header: list[str], rows: list[list[str]], *notes: str) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)]
    print(f"\n### {title}\n", *lines, "", *(f"- {note}" for note in notes), sep="\n", flush=True)
