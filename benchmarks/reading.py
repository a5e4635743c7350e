"""Reads a generated file in Kaggle's layout, beside pandas: ./run python benchmarks/reading.py [ROWS]"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

NUMBERS = [f"c{number}" for number in range(42)]
TABLE = "from evenhand.corpus.table import open_table\nfor _ in open_table(path).batches({}): pass"
READERS = {
    "pandas.read_csv": "import pandas; pandas.read_csv(path)",
    "open_table, all 45 columns": TABLE.format(None),
    "open_table, the text alone": TABLE.format(["comment_text"]),
    "open_examples, with splits and 24 identities": (
        "from evenhand.corpus.examples import open_examples\nfrom evenhand.spec.recipe import Recipe\n"
        f"data = dict(text='comment_text', id='id', identities={NUMBERS[:24]})\n"
        "recipe = Recipe(data=data, tasks={'toxicity': {'columns': ['target']}})\n"
        "for _ in open_examples(path, recipe).batches(): pass"
    ),
}


def write(path: Path, rows: int) -> None:
    rng = random.Random(0)
    words = [
        "the",
        "people,",
        "should",
        "never",
        "government.",
        "it’s",
        "believe",
        "that",
        "a",
        "taxes",
        "of",
    ]
    words = words * 10 + ['""so""', "\n"]
    texts = [" ".join(rng.choices(words, k=rng.randint(5, 100))) for _ in range(1000)]
    tails = [",".join([""] * 24 + ["0.0"] * 18)] * 3 + [",".join(["0.0", "0.2"] * 21)]
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(["id", "target", "comment_text", *NUMBERS]) + "\n")
        for row in range(rows):
            file.write(f'{row},{row % 7 / 6:.4f},"{row} {texts[row % 1000]}",{tails[row % 4]}\n')


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "comments.csv")
        write(path, rows)
        print(f"{rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB")
        peer = None
        for name, code in READERS.items():
            child = subprocess.Popen([sys.executable, "-c", f"path = {str(path)!r}\n{code}"])
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"{name} failed")
            seconds = usage.ru_utime + usage.ru_stime
            peer = peer or seconds
            print(f"{name:<46}{seconds:6.1f} CPU s {peer / seconds:5.1f}x {usage.ru_maxrss / 1024:6.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_800_000)
