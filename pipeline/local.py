"""Launches a job's stages in this process: all of them on one machine, or one in each step on a cluster.

It needs no server. Metadata goes to SQLite in the root, so the cache is the root's wherever a stage runs.
"""

import copy
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from tfx.dsl.compiler import compiler, constants
from tfx.orchestration import metadata
from tfx.orchestration.local import runner_utils
from tfx.orchestration.pipeline import Pipeline
from tfx.orchestration.portable import launcher, runtime_parameter_utils
from tfx.orchestration.portable.mlmd import execution_lib

from evenhand.components.pusher import OUTCOME
from evenhand.pipeline import graph
from evenhand.pipeline.job import Job
from evenhand.pipeline.terminal import Terminal
from evenhand.releases import artefacts, storage
from evenhand.releases.ledger import Ledger
from evenhand.releases.publishing import Outcome
from evenhand.releases.root import FINISHED
from evenhand.spec.errors import RunFailed

BEAM_OPTIONS = [
    # Beam's default runner would first try to download Prism.
    "--runner=apache_beam.runners.portability.fn_api_runner.FnApiRunner",
    # Without an image, TFX builds a source package of itself for each stage.
    "--sdk_container_image=unused",
]
# The inputs and outputs that Beam's workers open themselves.
WORKERS_OPEN = {
    "StatisticsGen": {"examples", "statistics"},
    "Transform": {"examples", "transform_graph", "transformed_examples"},
    "Evaluator": {"evaluation"},
}


def _folders(channels: dict[str, Iterable[Any]]) -> dict[str, Path]:
    return {key: Path(artefact.uri) for key, each in channels.items() for artefact in each}


def _check_start(job: Job) -> None:
    """A model that began as one release must not be cached, or judged, as if it had begun as another."""
    if job.warm and Ledger(job.root).serving_model != job.serving:
        raise RunFailed("The release that training starts from has been replaced. Run it again.")


class _Launcher(launcher.Launcher):  # type: ignore[misc]
    """Around a stage that is not cached: fetches what it reads, and seals what it writes."""

    job: Job

    def _run_executor(self, info: Any) -> Any:
        job, kind = self.job, graph.kind(info.pipeline_node.node_info.id)
        for folder in _folders(info.input_dict).values():
            if not artefacts.is_sealed(folder):
                raise RunFailed(f"{folder} has been removed since this run made it. Run it again.")
            storage.pull(folder)
        for named in [*job.digests, *job.revisions]:
            if any(named in str(value) for value in info.exec_properties.values()):
                storage.pull(Path(named))
        outputs = _folders(info.output_dict).values()
        for folder in outputs:
            artefacts.discard(folder)  # An execution's number comes again if the metadata was lost.
        with job.root.working() if kind in graph.TRAINING_STAGES else nullcontext():
            has_own_runner = any(option.startswith("--runner") for option in job.recipe.compute.beam)
            if has_own_runner and storage.in_bucket(job.root.path):
                result = self._run_on_bucket(info, WORKERS_OPEN.get(kind, set()))
            else:
                result = super()._run_executor(info)
            if kind == "Trainer":
                _check_start(job)
            for folder in outputs:
                artefacts.seal(folder)
        for marker in job.root.work.glob(f"*/{FINISHED}"):
            storage.remove(marker.parent)
        return result

    def _run_on_bucket(self, info: Any, keys: set[str]) -> Any:
        """Workers on other machines cannot see our copies, so they are given the objects themselves."""
        told, written = copy.deepcopy(info), _folders(info.output_dict)
        for key in keys:
            for artefact in (told.input_dict | told.output_dict)[key]:
                artefact.uri = storage.shown(artefact.uri)
        result = super()._run_executor(told)
        for key in keys.intersection(written):
            result.output_artifacts[key].artifacts[0].uri = str(written[key])
            storage.pull(written[key])
        return result


class Stages:
    """Launches nodes as LocalDagRunner does, but one at a time. Use it under `root.running()`."""

    def __init__(self, job: Job) -> None:
        self._job, folder = job, job.root.pipeline
        artefacts.sweep(job.root)
        folder.mkdir(parents=True, exist_ok=True)
        self._database = folder / "metadata.sqlite"
        self._connection = metadata.sqlite_metadata_connection_config(str(self._database))
        pipeline = Pipeline(
            "evenhand",
            str(folder),
            self._connection,
            graph.Graph(job).nodes,
            enable_cache=True,
            beam_pipeline_args=[*BEAM_OPTIONS, *job.recipe.compute.beam],
        )
        self._compiled = compiler.Compiler().compile(pipeline)
        run_id = {constants.PIPELINE_RUN_ID_PARAMETER_NAME: job.id}
        runtime_parameter_utils.substitute_runtime_parameter(self._compiled, run_id)
        self.nodes = {entry.pipeline_node.node_info.id: entry.pipeline_node for entry in self._compiled.nodes}

    def launch(self, name: str) -> dict[str, Path]:
        """Runs a stage or finds it cached, and gives its outputs' folders."""
        job, node, compiled = self._job, self.nodes[name], self._compiled
        if graph.kind(name) in ("Trainer", "Evaluator"):
            _check_start(job)
        node.execution_options.caching_options.enable_cache = name not in graph.NEVER_CACHED
        # Only the cache's key reads these. A copy of a root must not use the artefacts of its original.
        key = [str(job.root.path), job.serving if job.warm and graph.kind(name) == "Trainer" else None]
        node.parameters.parameters["cache_key"].field_value.string_value = str(key)
        deployment = runner_utils.extract_local_deployment_config(compiled)
        stage = _Launcher(
            pipeline_node=node,
            mlmd_connection=metadata.Metadata(self._connection),
            pipeline_info=compiled.pipeline_info,
            pipeline_runtime_spec=compiled.runtime_spec,
            executor_spec=runner_utils.extract_executor_spec(deployment, name),
        )
        stage.job = job
        execution = stage.launch().execution_id
        with metadata.Metadata(self._connection) as store:
            outputs = _folders(execution_lib.get_output_artifacts(store, execution)) if execution else {}
        if not outputs:
            raise RunFailed(
                f"{name} finds nothing from the stage before it in {job.root.path}. On a cluster, every "
                "step must see the same root: mount it with compute.volumes, or use gs://."
            )
        for folder in outputs.values():
            artefacts.mark_used(folder)
        storage.push(self._database)
        return outputs


def outcome_of(pushed: dict[str, Path]) -> Outcome:
    storage.pull(file := pushed["pushed_model"] / OUTCOME)
    return Outcome.model_validate_json(file.read_bytes())


def run_locally(job: Job, terminal: Terminal) -> Outcome:
    stages = Stages(job)
    for name in stages.nodes:
        with terminal.stage(name):
            outputs = stages.launch(name)
    return outcome_of(outputs)
