"""Each stage's time and the peak memory, on generated rows in the 45 columns of Kaggle's train.csv.

    ./run python benchmarks/scale.py civil_comments_sample.csv 1800000 /tmp/scale [--set KEY=VALUE]...

A generated comment is a stretch of the sample's toxic or harmless text, as long as a comment drawn from the
sample. The other columns are random. The model that comes out is of no use.
"""

import argparse
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv

from evenhand.pipeline.recipe_files import load_recipe

RECIPE = "civil-comments"
ONE_PASS = ["encoder=google/bert_uncased_L-2_H-128_A-2", "train.epochs=1"]
COUNTS = ["publication_id", "parent_id", "article_id", "funny", "wow", "sad", "likes", "disagree"]
COUNTS += ["identity_annotator_count", "toxicity_annotator_count"]
TOXIC_SHARE, ANNOTATED_SHARE, MENTION_SHARE = 0.08, 0.22, 0.05
BATCH_ROWS = 50_000


def generate(sample: Path, rows: int, target: Path) -> None:
    real, recipe = pd.read_csv(sample).dropna(subset="comment_text"), load_recipe(RECIPE)
    streams = [" ".join(real["comment_text"][(real["target"] >= 0.5) == toxic]) for toxic in (False, True)]
    starts = [np.array([space.end() for space in re.finditer(" ", each[:-2000])]) for each in streams]
    lengths, random = real["comment_text"].str.len().to_numpy(), np.random.default_rng(0)

    def batch(first: int) -> pa.Table:
        count = min(BATCH_ROWS, rows - first)
        toxic, annotated = random.random(count) < TOXIC_SHARE, random.random(count) < ANNOTATED_SHARE
        places = np.where(toxic, random.choice(starts[1], count), random.choice(starts[0], count))
        stretches = zip(toxic.tolist(), places.tolist(), random.choice(lengths, count).tolist(), strict=True)
        columns = {
            "id": first + np.arange(count),
            "target": (random.integers(0, 5, count) + 5 * toxic) / 10,
            "comment_text": [streams[kind][place : place + size] for kind, place, size in stretches],
        }
        for name in recipe.tasks["subtypes"].columns:
            columns[name] = toxic * random.integers(0, 8, count) / 10
        for name in recipe.data.identities:
            columns[name] = pa.array(1.0 * (random.random(count) < MENTION_SHARE), mask=~annotated)
        columns["created_date"] = pa.repeat("2017-01-31 10:50:41.987077+00", count)
        columns["rating"] = pa.repeat("approved", count)
        return pa.table(columns | {name: random.integers(0, 1000, count) for name in COUNTS})

    with target.open("wb") as file:
        for first in range(0, rows, BATCH_ROWS):
            pyarrow.csv.write_csv(batch(first), file, pyarrow.csv.WriteOptions(include_header=not first))


def measure(command: list[str]) -> int:
    """Memory is the resident size of the command and its children, sampled five times a second."""
    started, samples, peaks = time.monotonic(), [], [0]
    process = psutil.Popen(command, stdout=subprocess.PIPE, text=True)

    def sample() -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                samples.append(sum(p.memory_info().rss for p in [process, *process.children(True)]))
            time.sleep(0.2)

    threading.Thread(target=sample, daemon=True).start()
    for line in process.stdout:
        if line.startswith("✓"):
            peaks.append(max(samples, default=peaks[-1]))
            samples.clear()
            line = f"{line.rstrip()}{peaks[-1] / 1e9:7.2f} GB\n"
        print(line, end="", flush=True)
    status = process.wait()
    print(
        f"Exit {status} after {time.monotonic() - started:,.0f} s; peak {max(peaks + samples) / 1e9:.2f} GB."
    )
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sample", type=Path, help="real comments, in the columns comment_text and target")
    parser.add_argument("rows", type=int)
    parser.add_argument("folder", type=Path, help="for the data and the root, which is replaced")
    parser.add_argument("--set", action="append", default=[], dest="settings")
    call = parser.parse_args()
    data, root = call.folder / f"scale-{call.rows}.csv", call.folder / f"scale-{call.rows}-root"
    call.folder.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(root, ignore_errors=True)
    generate(call.sample, call.rows, data)
    print(f"{call.rows:,} rows, {data.stat().st_size / 1e6:,.0f} MB.", flush=True)
    words = [Path(sys.executable).with_name("evenhand"), "run", RECIPE, "--data", data, "--root", root]
    words += [f"--set={setting}" for setting in [*ONE_PASS, *call.settings]]
    # A refusal has been through every stage too.
    sys.exit(measure(list(map(str, words))) not in (0, 3))
