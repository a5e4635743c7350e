"""Gives the commands input past each limit, under a cap on memory: ./run python benchmarks/limits.py [WORD]

Exits 1 unless each is refused in time, with exit status 2 and a message that names the limit. WORD picks the
cases or the command that it matches. The time is CPU time, which a busy machine does not change.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet

from evenhand.corpus import limits
from evenhand.pipeline.recipe_files import MAX_BYTES
from evenhand.spec.manifest import MANIFEST, Manifest

SECONDS, MEMORY_BYTES = 5, 2_000_000_000
COMMANDS = {
    "init": "init {} --label label --force",
    "run": "run small.yaml --data {} --root {}.root",
    "score": "score model {} --text text -o scores.csv",
    "audit": "audit {} --label label --score score -o audit",
    "labels": "labels {} --raters label,score",
}
RECIPE = "encoder: cnn\ntasks: {toxicity: {columns: [label]}}\n"
NAMES = ["text", "label", "score"]
# A fault comes after these, so that a look at the first rows does not find it.
ROWS = "text,label,score\n" + "".join(f"comment {n},{n % 2},0.5\n" for n in range(10_000))


def written(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def tables() -> Iterator[str]:
    long = "a" * (limits.ROW_CHARACTERS + 1)
    yield written("row.csv", f"{ROWS}{long},1,1\n")
    yield written("row.jsonl", json.dumps(dict.fromkeys(NAMES, long)))
    yield written("line-of-3-GB.csv.gz", gzip.compress(ROWS.encode()) + gzip.compress(b"a" * 10**7) * 300)
    row = json.dumps(dict.fromkeys(NAMES, 1))
    yield written("array.json", f"[{f'{row},' * (limits.JSON_ARRAY_CHARACTERS // len(row))}{row}]")

    wide = [*NAMES, *(f"c{n}" for n in range(limits.COLUMNS + 1 - len(NAMES)))]
    yield written("columns.csv", ",".join(wide) + "\n" + ",".join("1" * len(wide)))
    pyarrow.parquet.write_table(pa.table({name: [1] for name in wide}), "columns.parquet")
    yield "columns.parquet"

    book = openpyxl.Workbook()
    book.active.append(NAMES)
    book.save("bytes.xlsx")
    with zipfile.ZipFile("bytes.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/media/image1.bmp", bytes(limits.WORKBOOK_BYTES))
    yield "bytes.xlsx"
    book.active["XFD1048576"] = "stray"
    book.save("cells.xlsx")
    yield "cells.xlsx"


def recipes() -> Iterator[str]:
    yield written("size.yaml", RECIPE + "#" * MAX_BYTES)
    yield written("nesting.yaml", RECIPE + "name: " + "[" * 100_000)
    lists = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    yield written("aliases.yaml", f"{RECIPE}a0: &a0 [x]\n{lists}")


def calls() -> Iterator[tuple[str, str]]:
    # `score` flags a long comment and goes on, and the others do not read it.
    comment = written("comment.csv", f"{ROWS}{'a' * (limits.COMMENT_BYTES + 1)},1,1\n")
    for command in ("init", "run"):
        yield comment, COMMANDS[command].replace("{}", comment)
    for table in tables():
        for call in COMMANDS.values():
            yield table, call.replace("{}", table)
    for recipe in recipes():
        yield recipe, f"run {recipe} --data {written('rows.csv', ROWS)} --root root"


def capped() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))  # as `ulimit -v` does
    resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))


def refused(case: str, call: str) -> bool:
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        child = subprocess.Popen(["evenhand", *call.split()], stdout=output, stderr=output, preexec_fn=capped)
        _, status, usage = os.wait4(child.pid, 0)
        output.seek(0)
        message = (output.read().splitlines() or [""])[-1]
    code, seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    passed = code == 2 and seconds <= SECONDS and "limit" in message
    verdict = "" if passed else f"  FAILED: {message[:200]}"
    print(f"{case:<22}{call.split()[0]:<8}exit {code:<4}{seconds:4.1f} CPU s{verdict}", flush=True)
    return passed


def main(word: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        written("small.yaml", RECIPE)
        # A release without a graph, which `score` could not load.
        Path("model", MANIFEST).parent.mkdir(parents=True)
        written(
            f"model/{MANIFEST}", Manifest(outputs=["toxicity"], encoder="cnn", window=8).model_dump_json()
        )
        written("model/saved_model.pb", "")
        results = [refused(case, call) for case, call in calls() if word in case or call.startswith(word)]
    print(f"Refused within {SECONDS} s: {sum(results)} of {len(results)}")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if sys.argv[1:] else ""))
