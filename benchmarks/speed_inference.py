"""Scoring with the same weights: Evenhand beside PyTorch and OpenVINO."""

import json
from pathlib import Path

import numpy as np
from peers.timing import answer, latency, rates
from speed_setup import SHORT_TOKENS, cached, call, civil, measured, sample, table

from evenhand.models.checkpoint import fetch
from evenhand.serving.locate import read_manifest
from evenhand.spec.runtime import cpu_precision

DETOXIFY, OURS, STUDENT, INT8 = "Detoxify's way", "Evenhand", "Evenhand's student", "OpenVINO int8"
CHECKED_COMMENTS = 500
CALIBRATION_COMMENTS = 64
TUNING_COMMENTS = 24
SINGLE_COMMENTS = 21


def ours(release: str, precision: str, tuning: list[str], sets: dict, singles: list[str]) -> dict:
    from evenhand.serving import Scorer

    scorer = Scorer(release, precision=precision)
    scorer.score(tuning * 4)
    found = rates(lambda texts: scorer.score(texts)[scorer.manifest.outputs].to_numpy(), sets)
    return found | {"latency": latency(scorer.score, singles), "layout": "defaults"}


class Contest:
    """The comments and the checkpoint that an imported release is timed on."""

    def __init__(self, data: Path, release: Path, count: int, seed: int) -> None:
        self.data, self.release, self.manifest = data, release, read_manifest(release)
        self.checkpoint = fetch(self.manifest.encoder, self.manifest.encoder_revision)
        self.test = test = measured(civil(data, "test")["comment_text"], self.checkpoint)
        self.sets = {
            "all": sample(test, count, seed),
            "short": sample(test[test["tokens"] <= SHORT_TOKENS], count, seed),
        }
        self.checked = list(sample(test[test["tokens"] <= self.manifest.window], CHECKED_COMMENTS, 0)["text"])
        # Validation comments of middling length, which batch as densely as their like in the timed sets.
        others = sample(measured(civil(data, "validation")["comment_text"], self.checkpoint), count, seed)
        middle = others.sort_values("tokens")["text"][max(count - TUNING_COMMENTS, 0) // 2 :]
        self.tuning = list(middle[:TUNING_COMMENTS])
        self.singles = list(sample(test, min(SINGLE_COMMENTS, count), seed)["text"])

    def time(self, target: str, sets: dict, **arguments) -> dict:
        return call(target, tuning=self.tuning, sets=sets, singles=self.singles, **arguments)

    def peer(self, name: str, sets: dict, **arguments) -> dict:
        return self.time(f"peers.inference.{name}", sets, checkpoint=self.checkpoint.folder, **arguments)

    def converted(self) -> Path:
        texts = list(civil(self.data, "train")["comment_text"].sample(CALIBRATION_COMMENTS, random_state=0))
        job = {"checkpoint": self.checkpoint.folder, "calibration": texts}
        return cached("openvino", job, lambda folder: call("peers.inference.convert", folder=folder, **job))

    def reference(self) -> np.ndarray:
        """PyTorch's float32 scores for the checked comments."""
        job = {"checkpoint": self.checkpoint.folder, "texts": self.checked}

        def make(folder: Path) -> None:
            (folder / "scores.json").write_text(json.dumps(call("peers.inference.reference", **job)))

        return np.array(json.loads((cached("reference", job, make) / "scores.json").read_bytes()))

    def flops(self, tokens: np.ndarray) -> float:
        """The least that the average comment needs: no padding or overlap, and a last layer for [CLS]."""
        config = self.checkpoint.config
        width, inner, layers = config["hidden_size"], config["intermediate_size"], config["num_hidden_layers"]
        layer = 2 * width * (4 * width + 2 * inner) + 4 * width * np.minimum(tokens, self.manifest.window)
        last_keys_and_values = 4 * width**2
        return float(np.mean(tokens * ((layers - 1) * layer + last_keys_and_values) + layer))


def measure(contest: Contest, student: Path | None, precision: str) -> dict:
    converted, reference = contest.converted(), contest.reference()
    sets = {name: list(comments["text"]) for name, comments in contest.sets.items()}
    found = {
        DETOXIFY: contest.peer("detoxify", sets),
        f"PyTorch {precision}": contest.peer("pytorch", sets, precision=precision),
        INT8: contest.peer("openvino", sets, model=converted / "int8.xml", precision=precision),
        f"OpenVINO {precision}": contest.peer(
            "openvino", sets, model=converted / "float.xml", precision=precision
        ),
    }
    checked = sets | {"checked": contest.checked}
    found[OURS] = contest.time("speed_inference.ours", checked, release=contest.release, precision=precision)
    checked_error = float(np.abs(found[OURS]["scores"]["checked"] - reference).max())

    scores = {name: np.concatenate([result["scores"][key] for key in sets]) for name, result in found.items()}
    fits = (
        np.concatenate([comments["tokens"] for comments in contest.sets.values()]) <= contest.manifest.window
    )
    for name, result in found.items():
        errors = np.abs(scores[name] - scores[DETOXIFY])
        result["error"] = float((errors[fits] if name == OURS else errors).max())
    if student:
        whole = sets | {"whole": list(contest.test["text"])}
        found[STUDENT] = contest.time("speed_inference.ours", whole, release=student, precision=precision)
    for result in found.values():
        del result["scores"]
    return {
        "precision": precision,
        "contenders": found,
        "comments": len(sets["all"]),
        "tokens": {name: comments["tokens"].mean() for name, comments in contest.sets.items()},
        "flops": {name: contest.flops(rows["tokens"].to_numpy()) for name, rows in contest.sets.items()},
        "peak": call("peers.arithmetic.peak", precisions=sorted({"float32", cpu_precision()})),
        "checked": {"comments": len(contest.checked), "error": checked_error},
    }


def report(results: dict) -> None:
    found, precision, flops = results["contenders"], results["precision"], results["flops"]

    def ratio(name: str, other: str, comments: str) -> str:
        return f"{found[name]['rates'][comments] / found[other]['rates'][comments]:.2f}x"

    def share(comments: str) -> str:
        return f"{found[OURS]['rates'][comments] * flops[comments] / results['peak'][precision]:.0%}"

    rows = [
        [
            name,
            *(cell for key in flops for cell in (f"{result['rates'][key]:,.1f}", ratio(name, DETOXIFY, key))),
            f"{result['latency'] * 1000:.1f}",
            f"{result['error']:.2g}" if "error" in result else "",
            result["layout"],
        ]
        for name, result in found.items()
    ]
    rival, checked, tokens = f"OpenVINO {precision}", results["checked"], results["tokens"]
    peaks = " and ".join(f"{peak / 1e9:,.0f} GFLOP/s in {name}" for name, peak in results["peak"].items())
    notes = [
        f"Each set has {results['comments']} test comments: of all lengths ({tokens['all']:.0f} tokens "
        f"on average), and short, of up to {SHORT_TOKENS} tokens ({tokens['short']:.0f}).",
        f"Evenhand against {rival}: {ratio(OURS, rival, 'short')} on short comments, "
        f"{ratio(OURS, rival, 'all')} on all.",
        "The error is the largest over every label, against PyTorch float32. Evenhand's is on comments "
        f"that fit one window; on {checked['comments']} such comments it is {checked['error']:.2g}.",
        f"Matrix products peak at {peaks}. Evenhand reaches {share('short')} of the {precision} limit "
        f"on short comments and {share('all')} on all, counting neither padding nor the windows' overlap.",
    ]
    if STUDENT in found:
        whole = found[STUDENT]["rates"]["whole"]
        notes.append(
            f"The student against {INT8}: {ratio(STUDENT, INT8, 'all')} on the same comments. On the whole "
            f"test split it does {whole:,.0f} a second, {whole / found[INT8]['rates']['all']:.2f}x."
        )
    header = [
        "way",
        "all, comments/s",
        "ratio",
        "short, comments/s",
        "ratio",
        "one comment, ms",
        "error",
        "layout",
    ]
    table(f"Scoring, in {precision}", header, rows, *notes)


if __name__ == "__main__":
    answer(ours)
