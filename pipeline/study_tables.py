"""A study's results as tables: for the terminal, as Markdown and as CSV."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.segment import Segments
from rich.table import Table

from evenhand.fairness.report import as_markdown
from evenhand.pipeline.study_results import METRICS, Difference, Result
from evenhand.spec.policy import PROBES
from evenhand.spec.study import Split

NOTHING = "–"
PAPER = "  in the paper"
HEADINGS = {
    "macro_f1": "macro\nF1",
    "accuracy": "accuracy",
    "final_score": "final\nscore",
    "auc": "AUC",
    "subgroup_auc": "Subgroup\nAUC",
    "bpsn_auc": "BPSN\nAUC",
    "bnsp_auc": "BNSP\nAUC",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "probe_score_gap": "probe\ngap",
    "probe_flip_rate": "probe\nflips",
    "probe_false_positive_rate": "probe\nFPR",
    "probe_false_negative_rate": "probe\nFNR",
}


@dataclass(frozen=True)
class Sheet:
    """A table of text. A line break in a cell is for the terminal alone."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()

    def show(self, console: Console) -> None:
        table = Table(*self.headings, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for row in self.rows:
            table.add_row(*row)
        console.print(f"\n{self.title}", style="bold")
        # At its own width, since Rich would cut digits off to fit a narrow terminal.
        lines = console.render(table, console.options.update_width(10_000))
        console.print(Segments(lines), end="")
        for note in self.notes:
            console.print(note, style="dim")

    def markdown(self) -> str:
        lines = [self.headings, ["---"] * len(self.headings), *self.rows]
        table = "\n".join(f"| {' | '.join(map(as_markdown, line))} |" for line in lines)
        return "\n\n".join([f"## {as_markdown(self.title)}", table, *map(as_markdown, self.notes)])


def number(value: float | None, spec: str = ".4f") -> str:
    return NOTHING if value is None or math.isnan(value) else format(value, spec)


def headline(results: Sequence[Result]) -> str:
    """Without an identity to assess, there is no final score."""
    return next((metric for metric in _defined(results) if metric in ("macro_f1", "final_score")), "auc")


def _defined(results: Sequence[Result]) -> list[str]:
    return [m for m in HEADINGS if not all(math.isnan(result.mean(m)) for result in results)]


def _baseline(results: Sequence[Result]) -> str:
    names = {result.baseline for result in results if result.baseline} or {results[0].name}
    return names.pop() if len(names) == 1 else "its model's first variant"


def _mean(result: Result, metric: str) -> str:
    spread = result.spread(metric)
    return number(result.mean(metric), ".3f") + ("" if math.isnan(spread) else f"\n±{spread:.3f}")


def _difference(change: Difference | None) -> str:
    if change is None or math.isnan(change.value):
        return NOTHING
    return f"{change.value:+.4f}\n({number(change.low, '+.4f')} to {number(change.high, '+.4f')})"


def _notes(results: Sequence[Result], split: Split) -> list[str]:
    cells = [measured.cell for result in results for measured in result.cells]
    runs = len(results[0].cells)
    notes = [
        f"Mean ± standard deviation of {runs} runs. A 95% interval counts both the rows and the seeds."
        if runs > 1
        else "One run of each variant, so a 95% interval counts the rows and not the luck of the seed."
    ]
    if split == "validation":
        notes.append("Thresholds were fitted on these rows, which flatters precision, recall and F1.")
    if len({frozenset(measured.identities) for result in results for measured in result.cells}) > 1:
        notes.append(
            "The power means cover different identities in different runs: see `identities` in the CSV."
        )
    if len({cell.record.code for cell in cells}) > 1:
        notes.append("These runs come from different versions of Evenhand. Delete cells/ to repeat them all.")
    first_with: dict[Any, str] = {}
    for result in results:
        if (twin := first_with.setdefault(result.cells[0].cell.folder, result.name)) != result.name:
            notes.append(f'"{result.name}" has the same recipe as "{twin}", so they share their runs.')
    return notes


def overview(results: Sequence[Result], split: Split) -> Sheet:
    main, shown = headline(results), _defined(results)
    rows = [
        [
            result.name,
            _difference(result.differences.get(main)),
            *(_mean(result, metric) for metric in shown),
            f"{np.mean([measured.cell.record.seconds for measured in result.cells]):,.0f}",
        ]
        for result in results
    ]
    change = f"{' '.join(HEADINGS[main].split())} against\n{_baseline(results)}"
    headings = ["variant", change, *(HEADINGS[metric] for metric in shown), "seconds\na run"]
    return Sheet(f"Results on the {split} split", headings, rows, _notes(results, split))


def differences(results: Sequence[Result]) -> Sheet:
    shown = _defined(results)
    rows = [
        [r.name, *(_difference(r.differences[metric]) for metric in shown)] for r in results if r.baseline
    ]
    headings = ["variant", *(HEADINGS[metric] for metric in shown)]
    return Sheet(f"Differences from {_baseline(results)}, with 95% intervals", headings, rows)


def grid(scores: Mapping[str, float], chosen: Sequence[str], metric: str) -> Sheet:
    rows = [[name, number(score), "chosen" * (name in chosen)] for name, score in scores.items()]
    return Sheet("The finished points of the grid, on validation", ["point", HEADINGS[metric], ""], rows)


def variants_csv(results: Sequence[Result]) -> str:
    rows = []
    for result in results:
        row: dict[str, Any] = {"variant": result.name, "runs": len(result.cells), "baseline": result.baseline}
        for metric in (*METRICS, *PROBES):
            change = asdict(result.differences.get(metric, Difference(math.nan, math.nan, math.nan)))
            row |= {metric: result.mean(metric), f"{metric}_sd": result.spread(metric)}
            row |= {f"{metric}_difference": change.pop("value")}
            row |= {f"{metric}_difference_{end}": value for end, value in change.items()}
        rows.append(row)
    return pd.DataFrame(rows).to_csv(index=False)


def cells_csv(results: Sequence[Result]) -> str:
    rows = [
        {
            "variant": result.name,
            "seed": (cell := measured.cell).recipe.seed,
            "fold": fold.number if (fold := cell.recipe.data.fold) else None,
            **{metric: estimate.value for metric, estimate in measured.estimates.items()},
            "identities": len(measured.identities),
            "blessed": cell.blessed,
            "seconds": round(cell.record.seconds, 1),
            "folder": f"cells/{cell.folder.name}",
        }
        for result in results
        for measured in result.cells
    ]
    return pd.DataFrame(rows).to_csv(index=False)
