"""The report's plots, each an SVG image in a data URL, where no name can become markup."""

import base64
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evenhand.fairness.evidence import Contender, Floats, Sample, floats
from evenhand.fairness.ranking import CALIBRATION_BINS

BLUE, ORANGE, GREY = "#2563a8", "#d4631c", "#6b7480"
CURVE_POINTS = 120
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "evenhand",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, '#2c8a5b', '#8a56b0', '#b8960c', '#c2477b', GREY]})",
    "legend.frameon": False,
}


def _image(draw: Callable[[Axes], None]) -> str:
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        figure = Figure(figsize=(4.4, 2.9))
        draw(figure.add_axes((0.15, 0.16, 0.82, 0.8)))
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _distributions(sample: Sample, scores: Floats, threshold: float, axes: Axes) -> None:
    mentioning = np.zeros(len(scores), dtype=bool)
    for rows in sample.mentions.values():
        mentioning[rows] = True
    edges = np.histogram_bin_edges(scores, 25)
    for label, side, colour in ("harmless", ~sample.toxic, BLUE), ("toxic", sample.toxic, ORANGE):
        for about, chosen in (True, side & mentioning), (False, side & ~mentioning):
            if chosen.any():
                shares = np.histogram(scores[chosen], edges, weights=sample.weights[chosen])[0]
                style: dict[str, Any] = {"linewidth": 1.5} if about else {"fill": True, "alpha": 0.25}
                name = f"{label}, with identity" if about else f"{label}, without"
                axes.stairs(shares / shares.sum(), edges, color=colour, label=name, **style)
    if edges[0] <= threshold <= edges[-1]:
        axes.axvline(threshold, color=GREY, linestyle=":")
    axes.set(xlabel="score", ylabel="share of the group")
    axes.set_position((0.15, 0.16, 0.82, 0.7))
    axes.legend(loc="lower center", bbox_to_anchor=(0.45, 1.02), ncols=2, borderaxespad=0)


def _reliability(sample: Sample, scores: Floats, axes: Axes) -> None:
    bins = np.minimum(scores * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    weight, score, toxic = (np.bincount(bins, sample.weights * part) for part in (1, scores, sample.toxic))
    filled = weight > 0
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":")
    axes.plot(score[filled] / weight[filled], toxic[filled] / weight[filled], marker="o", markersize=4)
    axes.set(xlabel="mean score", ylabel="share that is toxic")


def _curve(axes: Axes, points: Sequence[tuple[float, float]]) -> Any:
    stretches = np.array_split(np.array(points, dtype=float), min(len(points), CURVE_POINTS))
    steps, values = np.array([stretch.mean(axis=0) for stretch in stretches]).T
    return axes.plot(steps, values, linewidth=1.3, marker="o" if len(points) == 1 else "")[0]


def _losses(training: Sequence[Mapping[str, Any]], axes: Axes) -> None:
    tasks = list(dict.fromkeys(task for point in training for task in point["losses"]))
    lines = [_curve(axes, [(p["step"], p["losses"][t]) for p in training if t in p["losses"]]) for t in tasks]
    for before, point in pairwise(training):
        if before["phase"] != point["phase"]:
            axes.axvline(before["step"], color=GREY, linestyle=":")
    axes.set(xlabel="step", ylabel="loss")
    axes.legend(lines, tasks, loc="upper right")


def _schedule(training: Sequence[Mapping[str, Any]], axes: Axes) -> None:
    _curve(axes, [(point["step"], point["learning_rate"]) for point in training])
    axes.yaxis.set_major_formatter("{x:.1e}")
    axes.set(xlabel="step")


def charts(
    sample: Sample, model: Contender, training: Sequence[Mapping[str, Any]]
) -> list[tuple[str, str, str]]:
    """The title, the explanation and the image of each plot that applies."""
    scores = floats(model.scores)[sample.kept]
    plots: list[tuple[str, str, Callable[[Axes], None]]] = []
    if len(scores):
        about = "In a fair model the outlines follow the filled shapes. The dotted line is the threshold."
        plots.append(("Scores", about, partial(_distributions, sample, scores, model.thresholds.flag)))
        if scores.min() >= 0 and scores.max() <= 1:
            about = "On the diagonal, a score of 0.8 means that 80% of such comments are toxic."
            plots.append(("Calibration", about, partial(_reliability, sample, scores)))
    if training:
        plots.append(
            ("Training loss", "By task. A dotted line starts a new phase.", partial(_losses, training))
        )
        plots.append(("Learning rate", "Over the same steps.", partial(_schedule, training)))
    return [(title, about, _image(draw)) for title, about, draw in plots]
