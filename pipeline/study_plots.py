"""A study's plots."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from evenhand.fairness.charts import BLUE, GREY, ORANGE, STYLE
from evenhand.fairness.glossary import label
from evenhand.pipeline.study_results import Result
from evenhand.pipeline.study_tables import headline

BY_IDENTITY = {"subgroup_auc": BLUE, "bpsn_auc": ORANGE}


@contextmanager
def _saved(path: Path, title: str, rows: int) -> Iterator[Figure]:
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(9, min(1.6 + 0.35 * rows, 100)), layout="constrained")
        figure.suptitle(title)
        yield figure
        figure.savefig(path, dpi=130)


def plot_variants(results: Sequence[Result], title: str, path: Path) -> None:
    """Each run's score, and each variant's difference from its baseline."""
    metric = headline(results)
    with _saved(path, title, len(results)) as figure:
        scores, changes = figure.subplots(1, 2, sharey=True)
        for row, result in enumerate(results):
            scores.plot(result.values(metric), [row] * len(result.cells), "o", color=BLUE, alpha=0.4)
            scores.plot(result.mean(metric), row, "|", color=BLUE, markersize=16)
            if change := result.differences.get(metric):
                changes.errorbar(change.value, row, xerr=change.high - change.value, fmt="o", color=ORANGE)
        scores.set_yticks(range(len(results)), [result.name for result in results])
        scores.set(xlabel=f"{label(metric)}: each run, and the mean", ylim=(len(results) - 0.5, -0.5))
        changes.axvline(0, color=GREY, linestyle=":")
        changes.set(xlabel="difference from its baseline, with its 95% interval")


def plot_identities(result: Result, everyone: Sequence[Result], title: str, path: Path) -> None:
    """One variant's AUCs for each identity, on a scale that suits every variant."""
    cells = [cell for other in everyone for cell in other.cells]
    names = list(dict.fromkeys(name for cell in result.cells for name in cell.identities))
    lowest = min(
        (aucs[m] for cell in cells for aucs in cell.identities.values() for m in BY_IDENTITY), default=0.5
    )
    with _saved(path, title, len(names)) as figure:
        axes = figure.subplots()
        for shift, (metric, colour) in zip((-0.15, 0.15), BY_IDENTITY.items(), strict=True):
            runs = [result.of_identities([name], metric) for name in names]
            rows = np.arange(len(names)) + shift
            axes.hlines(rows, [min(run) for run in runs], [max(run) for run in runs], color=colour)
            axes.plot([np.mean(run) for run in runs], rows, "o", color=colour, label=label(metric))
        axes.set_yticks(range(len(names)), names)
        axes.set(xlim=(lowest - 0.02, 1), ylim=(max(len(names), 1) - 0.5, -0.5))
        axes.set(xlabel="mean and range over the runs" if names else "no identity has enough rows")
        axes.grid(axis="x", alpha=0.3)
        figure.legend(loc="outside lower center", ncols=2)
