"""Runs the pipeline in this process. It needs no server: metadata goes to SQLite, and Beam runs in place."""

import uuid
from pathlib import Path

from tfx.dsl.compiler import compiler, constants
from tfx.orchestration import metadata
from tfx.orchestration.local import runner_utils
from tfx.orchestration.pipeline import Pipeline
from tfx.orchestration.portable import launcher, runtime_parameter_utils

from evenhand.components.pusher import OUTCOME
from evenhand.pipeline import graph
from evenhand.pipeline.job import Job
from evenhand.pipeline.terminal import Terminal
from evenhand.releases.publishing import Outcome

BEAM_OPTIONS = [
    # Beam's default runner would first try to download Prism.
    "--runner=apache_beam.runners.portability.fn_api_runner.FnApiRunner",
    # Without an image, TFX builds a source package of itself for each stage.
    "--sdk_container_image=unused",
]


def run_locally(job: Job, terminal: Terminal) -> Outcome:
    """Launches the nodes as LocalDagRunner does, but shows each, and says whether it is cached."""
    folder = job.root.pipeline
    folder.mkdir(parents=True, exist_ok=True)
    connection = metadata.sqlite_metadata_connection_config(str(folder / "metadata.sqlite"))
    pipeline = Pipeline(
        "evenhand",
        str(folder),
        connection,
        graph.Graph(job).nodes,
        enable_cache=True,
        beam_pipeline_args=BEAM_OPTIONS,
    )
    compiled = compiler.Compiler().compile(pipeline)
    run_id = {constants.PIPELINE_RUN_ID_PARAMETER_NAME: uuid.uuid4().hex}
    runtime_parameter_utils.substitute_runtime_parameter(compiled, run_id)
    deployment = runner_utils.extract_local_deployment_config(compiled)
    for node in (entry.pipeline_node for entry in compiled.nodes):
        name = node.node_info.id
        node.execution_options.caching_options.enable_cache = name not in graph.NEVER_CACHED
        with terminal.stage(name):
            execution = launcher.Launcher(
                pipeline_node=node,
                mlmd_connection=metadata.Metadata(connection),
                pipeline_info=compiled.pipeline_info,
                pipeline_runtime_spec=compiled.runtime_spec,
                executor_spec=runner_utils.extract_executor_spec(deployment, name),
            ).launch()
    (pushed,) = execution.output_dict["pushed_model"]
    return Outcome.model_validate_json((Path(pushed.uri) / OUTCOME).read_bytes())
