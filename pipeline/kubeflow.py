"""The graph as a Kubeflow Pipelines v2 spec, for open-source Kubeflow and for Vertex AI.

TFX's own compiler would freeze the data's and the serving release's digests into the spec, and its entry
point cannot read the artefacts that open-source Kubeflow hands over. So each step runs `step.py`, which
launches one stage against the root exactly as a local run does.
"""

import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from evenhand.pipeline.graph import TRAINING_STAGES, Graph, kind
from evenhand.pipeline.job import Job
from evenhand.pipeline.step import PREPARE, RESULTS, Call, inert
from evenhand.releases import storage
from evenhand.releases.root import Root
from evenhand.spec.operations import Resources

Spec = dict[str, Any]
ARTEFACT_TYPES = {"Examples": "system.Dataset", "Model": "system.Model"}


def unmounted(call: Call) -> Iterator[str]:
    """The places that neither a bucket nor one of the recipe's volumes provides."""
    for place in (call.data, call.root):
        mounted = any(Path(place).is_relative_to(mount) for mount in call.recipe.compute.volumes.values())
        if not (mounted or storage.in_bucket(storage.local(place))):
            yield place


def compiled(call: Call, image: str) -> str:
    """The spec, followed by a second YAML document if there are volumes to mount."""
    compute = call.recipe.compute
    job = Job(recipe=call.recipe, data=storage.local(call.data), root=Root(storage.local(call.root)))
    steps = {PREPARE: _first_step(call)}
    for node in Graph(job).nodes:
        steps[node.id] = _stage(node, after=list(steps)[-1])
    components, tasks, executors = {}, {}, {}
    for name, (component, task, words) in steps.items():
        key, trains = name.lower(), kind(name) in TRAINING_STAGES
        components[f"comp-{key}"] = component | {"executorLabel": f"exec-{key}"}
        tasks[key] = task | {
            "taskInfo": {"name": name},
            "componentRef": {"name": f"comp-{key}"},
            # Every step reads the root or the data, which change under the same path. The root has a cache.
            "cachingOptions": {"enableCache": False},
        }
        if trains:  # On a machine that is taken away, it resumes from its checkpoint.
            tasks[key]["retryPolicy"] = {"maxRetryCount": 2, "backoffDuration": "60s"}
        container = {
            "image": image,
            "command": ["python", "-m", "evenhand.pipeline.step"],
            "args": [name, "{{$}}", *words],
            "resources": _resources(compute.training if trains else compute.steps),
        }
        executors[f"exec-{key}"] = {"container": container}
    title = "-".join(re.findall("[a-z0-9]+", call.recipe.name.lower()[:60])) or "evenhand"
    documents: list[Spec] = [
        {
            "pipelineInfo": {"name": title},
            "schemaVersion": "2.1.0",
            "sdkVersion": f"kfp-{version('kfp')}",
            "root": {"dag": {"tasks": tasks}},
            "components": components,
            "deploymentSpec": {"executors": executors},
        }
    ]
    if compute.volumes:
        mounts = {label: {"pvcMount": _mounts(compute.volumes)} for label in executors}
        documents.append({"platforms": {"kubernetes": {"deploymentSpec": {"executors": mounts}}}})
    return yaml.safe_dump_all(documents, sort_keys=False, width=1 << 30)


def _first_step(call: Call) -> tuple[Spec, Spec, list[str]]:
    component = {
        "inputDefinitions": {"parameters": _types(call="STRING", run="STRING")},
        "outputDefinitions": {"parameters": _types(job="STRING", changed="BOOLEAN")},
    }
    # With the run's id as an input, not even a submission that forces the cache on can skip this step.
    given = {"call": _constant(inert(call.model_dump_json())), "run": _constant("{{$.pipeline_job_uuid}}")}
    return component, {"inputs": {"parameters": given}}, []


def _stage(node: Any, after: str) -> tuple[Spec, Spec, list[str]]:
    results = RESULTS if node.id == "Evaluator" else {}
    inputs = {"parameters": _types(job="STRING", changed="BOOLEAN"), "artifacts": _artefacts(node.inputs)}
    outputs = _artefacts(node.outputs) | {name: _typed(title) for name, (_, title) in results.items()}
    parameters = {
        name: {"taskOutputParameter": {"producerTask": PREPARE.lower(), "outputParameterKey": name}}
        for name in inputs["parameters"]
    }
    sources = {
        name: {"producerTask": channel.producer_component_id.lower(), "outputArtifactKey": channel.output_key}
        for name, channel in node.inputs.items()
    }
    task = {
        "inputs": {
            "parameters": parameters,
            "artifacts": {name: {"taskOutputArtifact": source} for name, source in sources.items()},
        },
        "dependentTasks": sorted(
            {PREPARE.lower(), after.lower(), *(s["producerTask"] for s in sources.values())}
        ),
        "triggerPolicy": {"condition": "inputs.parameter_values['changed'] == true"},
    }
    paths = [f"{{{{$.outputs.artifacts['{name}'].path}}}}" for name in results]
    return {"inputDefinitions": inputs, "outputDefinitions": {"artifacts": outputs}}, task, paths


def _types(**parameters: str) -> Spec:
    return {name: {"parameterType": parameter} for name, parameter in parameters.items()}


def _constant(value: str) -> Spec:
    return {"runtimeValue": {"constant": value}}


def _typed(title: str) -> Spec:
    return {"artifactType": {"schemaTitle": title, "schemaVersion": "0.0.1"}}


def _artefacts(channels: Any) -> Spec:
    return {key: _typed(ARTEFACT_TYPES.get(c.type_name, "system.Artifact")) for key, c in channels.items()}


def _resources(wanted: Resources) -> Spec:
    """Each is spelt twice, as kfp's compiler does: older backends read the numbers, and newer the strings."""
    spec: Spec = {}
    for bound in ("Request", "Limit"):
        spec |= {f"cpu{bound}": wanted.cpu, f"resourceCpu{bound}": f"{wanted.cpu:g}"}
        spec |= {f"memory{bound}": wanted.memory, f"resourceMemory{bound}": f"{wanted.memory:g}G"}
    if gpu := wanted.gpu:
        count = str(wanted.gpus)
        spec["accelerator"] = {"type": gpu, "count": count, "resourceType": gpu, "resourceCount": count}
    return spec


def _mounts(volumes: dict[str, str]) -> list[Spec]:
    return [
        {"constant": claim, "pvcNameParameter": _constant(claim), "mountPath": path}
        for claim, path in volumes.items()
    ]
