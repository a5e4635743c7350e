"""How every contender is called and timed. Both environments import it."""

import json
import os
import statistics
import sys
import time
from pathlib import Path

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def seconds(function, *arguments) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def latency(score, texts: list[str]) -> float:
    """The median seconds of a call with one comment, on a second pass: a service soon meets every length."""
    for text in texts:
        score([text])
    return statistics.median(seconds(score, [text]) for text in texts)


def rates(score, sets: dict[str, list[str]]) -> dict:
    """One pass over each set: a second would find every shape's kernels cached, as new comments do not."""
    found = {"rates": {}, "scores": {}}
    for name, texts in sets.items():
        began = time.perf_counter()
        scores = score(texts)
        found["rates"][name] = len(texts) / (time.perf_counter() - began)
        found["scores"][name] = scores.tolist()
    return found


def passes(step, steps: list, count: int) -> list[float]:
    """The seconds of each pass over the same training steps."""
    return [sum(seconds(step, *arguments) for arguments in steps) for _ in range(count)]


def answer(*functions) -> None:
    """Runs the function that the command line names, on a file of arguments, and writes its result there."""
    name, file = sys.argv[1], Path(sys.argv[2])
    result = {function.__name__: function for function in functions}[name](**json.loads(file.read_bytes()))
    file.write_text(json.dumps(result))
