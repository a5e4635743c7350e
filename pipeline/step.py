"""What a cluster's container runs: python -m evenhand.pipeline.step NAME EXECUTOR_INPUT [RESULT_PATH]...

The stages' artefacts stay in the root, where they are cached and pruned. Kubeflow's artefacts say where.
"""

import json
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evenhand.pipeline.cli import reported
from evenhand.pipeline.job import Job
from evenhand.pipeline.running import explained, make_room, repeated
from evenhand.pipeline.terminal import Terminal, plain_console, showing
from evenhand.releases import storage
from evenhand.releases.pruning import prune
from evenhand.releases.publishing import Outcome
from evenhand.releases.root import Root
from evenhand.releases.runs import LATEST, Run
from evenhand.spec.errors import RunFailed
from evenhand.spec.recipe import Recipe

PREPARE = "Prepare"
# The Evaluator's, since Kubeflow keeps no artefacts from the Pusher when a refusal fails it.
RESULTS = {
    "report": ("report.html", "system.HTML"),
    "metrics": ("metrics.json", "system.Metrics"),
    "verdict": ("verdict.json", "system.Artifact"),
}
Message = dict[str, Any]


class Call(BaseModel):
    """What `compile` was given."""

    recipe: Recipe
    data: str
    root: str
    hold: bool


def inert(text: str) -> str:
    """The same JSON, with nothing that Kubeflow, Argo or Kubernetes would take for a placeholder."""
    return text.replace("$", "\\u0024").replace("{{", "\\u007b\\u007b")


def prepare(call: Call, run: str, terminal: Terminal) -> tuple[Message, Outcome | None]:
    """Finds the spans and the serving release. With nothing new, the other steps are skipped."""
    root = Root(storage.local(call.root))
    with explained(root), root.running(run) as keep_for_next_step:
        job = Job.checked(call.recipe, storage.local(call.data), root.path, call.hold)
        make_room(job)
        if outcome := repeated(job, terminal):
            terminal.result(Run.named(root, LATEST), outcome)
        else:
            keep_for_next_step()
    handed = inert(job.model_copy(update={"cluster_run": run}).model_dump_json())
    return {"parameterValues": {"job": handed, "changed": outcome is None}}, outcome


def stage(name: str, job: Job, paths: list[str], terminal: Terminal) -> tuple[Message, Outcome | None]:
    """Gives the metadata of each of the step's artefacts."""
    outcome = None
    with explained(job.root), job.root.running(job.cluster_run) as keep_for_next_step:
        from evenhand.pipeline.local import Stages, outcome_of

        with terminal.stage(name):
            outputs = Stages(job).launch(name)
        metadata: Message = {key: {"location": storage.shown(folder)} for key, folder in outputs.items()}
        if name == "Evaluator":
            metadata |= _results(Run.named(job.root, LATEST), paths)
        if name == "Pusher":
            outcome = outcome_of(outputs)
            metadata["pushed_model"] |= outcome.model_dump(exclude_none=True)
            terminal.result(Run.named(job.root, LATEST), outcome)
            prune(job.root, job.recipe.keep)
        else:
            keep_for_next_step()
    return metadata, outcome


def _results(run: Run, paths: list[str]) -> Message:
    for (file, _), path in zip(RESULTS.values(), paths, strict=True):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(run.folder / file, path)
    verdict, blessed = run.verdict, {"blessed": int(run.verdict.blessed)}
    figures = {name: value for name, value in run.metrics.items() if isinstance(value, int | float)}
    return {"metrics": figures | blessed, "verdict": blessed | {"reasons": "\n".join(verdict.reasons)}}


def main(name: str, executor_input: str, *paths: str) -> int:
    """The arguments and the file that this writes are Kubeflow's ExecutorInput and ExecutorOutput."""
    given = json.loads(executor_input)
    parameters, outputs = given["inputs"]["parameterValues"], given["outputs"]
    with showing(Terminal(plain_console())) as terminal:
        if name == PREPARE:
            result, outcome = prepare(
                Call.model_validate_json(parameters["call"]), parameters["run"], terminal
            )
        else:
            metadata, outcome = stage(name, Job.model_validate_json(parameters["job"]), list(paths), terminal)
            result = {"artifacts": {}}
            for key, known in metadata.items():
                (artefact,) = outputs["artifacts"][key]["artifacts"]
                named = {field: artefact[field] for field in ("name", "uri") if field in artefact}
                result["artifacts"][key] = {"artifacts": [named | {"metadata": known}]}
    file = Path(outputs["outputFile"])
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(result), encoding="utf-8")
    return outcome.exit_status if outcome else 0


if __name__ == "__main__":
    with reported():
        try:
            sys.exit(main(*sys.argv[1:]))
        except RunFailed:
            traceback.print_exc()  # The container's output is the log.
            raise
