"""report.html and the model card, from the figures of metrics.json."""

import re
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from evenhand.fairness.gate import caveats
from evenhand.fairness.glossary import GLOSSARY, figure, label
from evenhand.fairness.quotes import confusions, worst_mistakes
from evenhand.spec.manifest import Manifest
from evenhand.spec.policy import BIAS_AUCS, CLASS_QUALITIES, ERRORS, GAPS, OVER_CLASSES

if TYPE_CHECKING:
    from evenhand.fairness.assessment import Assessment

HEADLINE = ("final_score", "auc", *BIAS_AUCS)
AT_THRESHOLD = (
    "precision",
    "recall",
    "f1",
    "macro_f1",
    "flag_rate",
    *ERRORS[:2],
    "worst_group_accuracy",
    ERRORS[2],
)
BY_IDENTITY = (*BIAS_AUCS, *GAPS, *ERRORS[:2], "worst_group_accuracy", ERRORS[2])
# The distance from the overall figure at which a cell of the heat map is darkest.
FULL_HEAT = dict.fromkeys(BIAS_AUCS, 0.15) | dict.fromkeys(GAPS, 0.3) | {"calibration_error": 0.15}


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(part)}" for name, part in value.items())
    return f"{value:,}" if type(value) is int else str(value)


def as_markdown(value: object) -> str:
    """Text that stays text, on one line."""
    return re.sub(r"[\\`*\[\]<>|&]|(?<![^\W_])_", r"\\\g<0>", " ".join(str(value).split()))


def _heat(metrics: dict[str, Any], identity: str, metric: str) -> float:
    """From 0 to 1: how much worse an identity fares than all rows do."""
    values = metrics["identities"][identity]
    if values[metric] is None or not values["assessed"]:
        return 0
    if metric in GAPS:
        distance = abs(values[metric])
    elif metric in ERRORS:
        distance = values[metric] - metrics[metric]
    elif metric in BIAS_AUCS:
        distance = metrics["auc"] - values[metric]
    else:
        distance = 1 - max(metrics["false_positive_rate"], metrics["false_negative_rate"]) - values[metric]
    return float(min(max(distance / FULL_HEAT.get(metric, 0.3), 0), 1))


def _changes(baseline: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The rows of the plot of paired differences, placed in percent of an axis centred on zero."""
    if baseline is None:
        return []
    trees = [baseline[part] for part in ("metrics", "differences", "intervals")]
    classes = trees[0].get("classes", ())
    places = [("", "", metric) for metric in ("macro_f1", "accuracy") * bool(classes) + HEADLINE]
    places += [("classes", name, "f1") for name in classes]
    places += [("identities", name, metric) for name in trees[0]["identities"] for metric in BIAS_AUCS]
    rows = []
    for kind, name, metric in places:
        before, change, interval = ((tree[kind][name] if kind else tree)[metric] for tree in trees)
        if change is not None and interval is not None:
            rows.append(
                {
                    "name": name,
                    "metric": metric,
                    "before": before,
                    "change": change,
                    "interval": interval,
                }
            )
    reach = 1.05 * max([0.01, *(abs(end) for row in rows for end in [row["change"], *row["interval"]])])
    return [row | {"at": [50 + 50 * x / reach for x in [*row["interval"], row["change"]]]} for row in rows]


def _render(template: str, assessment: "Assessment", **more: Any) -> str:
    environment = Environment(
        loader=PackageLoader("evenhand.fairness"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "figure": figure,
        "plain": _plain,
        "count": "{:,}".format,
        "md": as_markdown,
        "label": label,
        "meaning": lambda metric: GLOSSARY[metric][1],
    }
    # With classes, the macro F1 is theirs, and does not depend on the threshold.
    of_classes = OVER_CLASSES if assessment.sample.classes else ()
    environment.globals |= {
        "HEADLINE": HEADLINE,
        "AT_THRESHOLD": tuple(metric for metric in AT_THRESHOLD if metric not in of_classes),
        "BY_IDENTITY": BY_IDENTITY,
        "OVER_CLASSES": OVER_CLASSES,
        "BY_CLASS": CLASS_QUALITIES,
    }
    return environment.get_template(template).render(
        m=assessment.metrics,
        main=assessment.rows.main,
        scored=assessment.rows.scored,
        verdict=assessment.judged,
        context=assessment.context,
        caveats=assessment.judged.caveats if assessment.judged else caveats(assessment.sample),
        **more,
    )


def report(assessment: "Assessment") -> str:
    from evenhand.fairness.charts import charts

    rows, sample, model, context = (
        assessment.rows,
        assessment.sample,
        assessment.candidate,
        assessment.context,
    )
    quoting = context.quote_comments and rows.texts is not None
    mistakes = worst_mistakes(rows, sample, model) if quoting and rows.scored else {}
    classes, confused = sample.classes, {}
    if quoting and classes and classes.task in model.decided:
        confused = confusions(rows, classes, model.decided[classes.task])
    return _render(
        "report.html",
        assessment,
        heat=_heat,
        changes=_changes,
        charts=charts(sample, model, context.training),
        mistakes=mistakes,
        confused=confused,
    )


def model_card(assessment: "Assessment", manifest: Manifest) -> str:
    return _render("card.md", assessment, manifest=manifest) + "\n"
