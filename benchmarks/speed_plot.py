"""The plot of score against speed."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from speed_inference import OURS, STUDENT

MARKERS = "sD^vo*"


def plot(results: dict, toxic_bert_score: float, student_score: float | None, path: Path) -> None:
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for (name, result), marker in zip(results["contenders"].items(), MARKERS, strict=False):
        rate, score = result["rates"]["all"], student_score if name == STUDENT else toxic_bert_score
        colour = "#0b62a4" if name in (OURS, STUDENT) else "#8a8a8a"
        size = 220 if name == STUDENT else 70
        axes.scatter(
            rate, score, size, colour, marker=marker, edgecolors="white", label=f"{name}: {rate:,.1f}/s"
        )
    scores = [score for score in (toxic_bert_score, student_score) if score is not None]
    axes.set(
        xscale="log",
        xlabel="Comments a second, from raw text (log scale)",
        ylabel="final_score on the test split",
        ylim=(min(scores) - 0.01, max(scores) + 0.015),
    )
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.set_axisbelow(True)
    axes.legend(loc="upper left")
    figure.supxlabel(
        "All but the student run toxic-bert's weights and are drawn at its one score; "
        "the peers were not scored apart.\n"
        "Scores on the Civil Comments sample are not comparable with Kaggle's leaderboard.",
        fontsize=8,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=150)
