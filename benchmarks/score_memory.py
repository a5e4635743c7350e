"""Compares the peak memory of `evenhand score` on a file and on one a tenth of its size.

    ./run python benchmarks/score_memory.py MODEL FILE --text COL

It exits 1 if the larger file needs over 1.2 times the memory.
"""

import argparse
import csv
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

LIMIT = 1.2


def comments(path: str, column: str) -> Iterator[str]:
    """The file's comments, over and over. A child's peak includes its parent's, so none is kept."""
    while True:
        with Path(path).open(newline="", encoding="utf-8") as file:
            yield from (row[column] for row in csv.DictReader(file))


def peak_megabytes(*command: str) -> float:
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("file", help="a CSV file, whose comments are repeated")
    parser.add_argument("--text", default="comment_text")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--format", choices=["csv", "jsonl", "parquet"], default="csv", help="of the output")
    options = parser.parse_args()

    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), f"{folder}/out.{options.format}"
        for rows in (options.rows // 10, options.rows):
            with source.open("w", newline="", encoding="utf-8") as file:
                texts = itertools.islice(comments(options.file, options.text), rows)
                csv.writer(file).writerows(itertools.chain([("id", "text")], enumerate(texts)))
            began = time.perf_counter()
            peaks.append(peak_megabytes("evenhand", "score", options.model, str(source), "-o", output))
            print(f"{rows:,} rows: {peaks[-1]:,.0f} MB at the peak, {time.perf_counter() - began:.0f} s")
    print(f"Ratio: {peaks[1] / peaks[0]:.2f}")
    sys.exit(peaks[1] > LIMIT * peaks[0])


if __name__ == "__main__":
    main()
