"""metrics.json as a terminal shows it."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from evenhand.fairness.glossary import figure, label
from evenhand.spec.policy import BIAS_AUCS, CLASS_QUALITIES


def summary(metrics: Mapping[str, Any]) -> Group:
    """The headline figures, with their change from the baseline's, and a row for each identity."""
    baseline = metrics["baseline"]
    overall = Table("", "Value", "95% interval", box=box.SIMPLE_HEAD)
    if baseline:
        overall.add_column(Text(f"Change from {baseline['name']}"))
        overall.add_column("95% interval")

    def cells(values: Mapping[str, Any], intervals: Mapping[str, Any], metric: str, spec: str) -> list[str]:
        return [
            figure(values[metric], spec),
            " to ".join(figure(end, spec) for end in intervals[metric] or []),
        ]

    shown = ["final_score", "auc", *BIAS_AUCS, "precision", "recall", "f1"]
    if "classes" in metrics:
        shown = ["macro_f1", "accuracy", *(metric for metric in shown if metrics[metric] is not None)]
    for metric in shown:
        change = cells(baseline["differences"], baseline["intervals"], metric, "+.3f") if baseline else []
        overall.add_row(label(metric), *cells(metrics, metrics["intervals"], metric, ".3f"), *change)

    identities = Table("Identity", "Rows", *map(label, BIAS_AUCS), "", box=box.SIMPLE_HEAD)
    for name, values in metrics["identities"].items():
        aucs = [figure(values[metric]) for metric in BIAS_AUCS]
        identities.add_row(
            Text(name), f"{values['rows']:,}", *aucs, "" if values["assessed"] else "not assessed"
        )

    classes = Table("Class", "Rows", *map(label, CLASS_QUALITIES), box=box.SIMPLE_HEAD)
    for name, values in metrics.get("classes", {}).items():
        classes.add_row(
            Text(name), f"{values['rows']:,}", *(figure(values[each]) for each in CLASS_QUALITIES)
        )
    return Group(*(table for table in (overall, classes, identities) if table.rows))
