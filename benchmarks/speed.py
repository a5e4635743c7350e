"""Times Evenhand beside its peers in one run, on the same comments, from raw text to score.

    ./run evenhand import unitary/toxic-bert -o RELEASE
    ./run python benchmarks/speed.py --data FOLDER --toxic-bert RELEASE [--student RELEASE]
    ./run python benchmarks/speed.py --data FOLDER --converge tiny

Contenders run one at a time, each in its own process with every core, so keep the machine quiet. The first
run also installs the peers and prepares their models, in benchmarks/.peers.
"""

import argparse
import json
from pathlib import Path

import speed_inference as inference
import speed_interfaces as interfaces
import speed_training as training
from speed_plot import plot

from evenhand.serving.locate import locate
from evenhand.spec.errors import InputError
from evenhand.spec.runtime import cores, cpu_precision

PARTS = ("inference", "interfaces", "training")


def release(model: str) -> Path:
    try:
        return locate(model).path
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def final_score(value: str | Path) -> float:
    return json.loads(Path(value).read_bytes())["final_score"] if Path(value).is_file() else float(value)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder of civil_comments_sample.csv and kodoli.csv")
    add("--toxic-bert", type=release, help="unitary/toxic-bert, imported")
    add("--student", type=release, help="a distilled release")
    add("--only", type=lambda names: names.split(","), default=PARTS, help=f"some of {','.join(PARTS)}")
    add("--float32", action="store_true", help="run the inference part as a CPU without bfloat16 would")
    add("--comments", type=int, default=192, help="how many in each set of the inference part")
    add("--seed", type=int, default=0, help="draws the comments and the batches")
    add("--prepare", action="store_true", help="install and prepare the peers, and time nothing")
    add("--converge", choices=training.ENCODERS, help="instead, train both sides in full")
    add("--epochs", type=float, help="for --converge; otherwise 3 for tiny and 1 for minilm")
    add("--plot", type=Path, help="an image of score against speed")
    for name in ("toxic-bert", "student"):
        add(f"--{name}-score", type=final_score, help="for the plot: its test final_score, or a metrics.json")
    add("--json", type=Path, help="a file for every figure")
    options = parser.parse_args()

    if options.converge:
        options.only = ()
    if unknown := set(options.only) - set(PARTS):
        parser.error(f"--only has no part {unknown.pop()}. Choose from {','.join(PARTS)}.")
    if not options.toxic_bert and (options.prepare or {"inference", "interfaces"} & set(options.only)):
        parser.error("the inference and interfaces parts need --toxic-bert.")
    if options.plot and "inference" not in options.only:
        parser.error("--plot needs the inference part.")
    for name in ("toxic_bert", "student") if options.plot else ():
        if (path := getattr(options, name)) and getattr(options, f"{name}_score") is None:
            # A run keeps metrics.json beside its model.
            if not (metrics := path.with_name("metrics.json")).is_file():
                parser.error(f"--plot needs --{name.replace('_', '-')}-score, since there is no {metrics}.")
            setattr(options, f"{name}_score", final_score(metrics))
    return options


def main() -> None:
    options = parse()
    data, seed, results = options.data, options.seed, {"cores": cores(), "seed": options.seed}
    contest = options.toxic_bert and inference.Contest(data, options.toxic_bert, options.comments, seed)
    if options.prepare:
        contest.converted()
        contest.reference()
        return

    def keep(part: str, figures: dict) -> dict:
        """After each part, so that a later failure loses nothing."""
        results[part] = figures
        if options.json:
            options.json.write_text(json.dumps(results, indent=2))
        return figures

    print(f"## Speed on {cores()} cores")
    detoxify = None
    if "inference" in options.only:
        precision = "float32" if options.float32 else cpu_precision()
        inference.report(found := keep("inference", inference.measure(contest, options.student, precision)))
        detoxify = found["contenders"][inference.DETOXIFY]["latency"]
        if options.plot:
            plot(found, options.toxic_bert_score, options.student_score, options.plot)
    if "interfaces" in options.only:
        releases = {"toxic-bert": options.toxic_bert} | (
            {"the student": options.student} if options.student else {}
        )
        interfaces.report(keep("interfaces", interfaces.measure(contest, releases, detoxify, seed)))
    if "training" in options.only:
        training.report(keep("training", training.measure(data, seed)))
    if options.converge:
        keep("converge", training.converge(data, options.converge, options.epochs, seed))


if __name__ == "__main__":
    main()
