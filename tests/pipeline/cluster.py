"""Stands for Kubeflow's driver and launcher, after backend/src/v2 of kubeflow/pipelines."""

import multiprocessing
import os
import shutil
import subprocess
import sys

import yaml
from google.protobuf import json_format
from kfp.pipeline_spec import pipeline_spec_pb2
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.pipeline.demo import RECIPE

STEPS = ["ExampleGen", "StatisticsGen", "SchemaGen", "ExampleValidator", "Transform", "Trainer", "Evaluator"]
STEPS = ["Prepare", *STEPS, "Pusher"]
IN_A_FORK = """
import os, runpy, sys
os.environ.clear()
os.environ.update(environment)
sys.argv = words
runpy.run_module(words[0], run_name="__main__")
"""


def new_machine():
    shutil.rmtree(os.environ["EVENHAND_COPIES"], ignore_errors=True)


def started(command):
    assert command[0] == "python"
    return subprocess.run([sys.executable, *command[1:]], check=False).returncode


def forked(command):
    """As `started`, from an interpreter that has already spent its ten seconds on loading TFX."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["evenhand.pipeline.local"])
    process = context.Process(
        target=exec, args=[IN_A_FORK, {"words": command[2:], "environment": dict(os.environ)}]
    )
    process.start()
    process.join()
    return process.exitcode


class Cluster:
    def __init__(self, folder, data, root, settings):
        self.folder, self.statuses, self.parameters, self.artefacts = folder, {}, {}, {}
        words = ["compile", RECIPE, "--data", data, "--root", root, "--image", "evenhand"]
        words += ["-o", folder / "p.yaml", *(f"--set={setting}" for setting in settings)]
        CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        self.spec = next(yaml.safe_load_all((folder / "p.yaml").read_text()))

    def run(self, fresh=()):
        for key, task in self.spec["root"]["dag"]["tasks"].items():
            assert set(task.get("dependentTasks", ())) <= {name.lower() for name in self.statuses}
            inputs = self._inputs(task["inputs"])
            if "triggerPolicy" in task and not inputs["parameterValues"]["changed"]:
                break
            new_machine()
            start = started if key in fresh else forked
            self.statuses[task["taskInfo"]["name"]] = status = self._launch(key, task, inputs, start)
            if status:
                break
        return self.statuses

    def staged(self, uri):
        return self.folder / "minio" / uri.removeprefix("minio://")

    def _inputs(self, declared):
        values = {}
        for name, given in declared["parameters"].items():
            if source := given.get("taskOutputParameter"):
                values[name] = self.parameters[source["producerTask"]][source["outputParameterKey"]]
            else:
                constant = given["runtimeValue"]["constant"]
                values[name] = self.folder.name if constant == "{{$.pipeline_job_uuid}}" else constant
            assert not any(placeholder in str(values[name]) for placeholder in ("{{", "$("))
        artefacts = {}
        for name, given in declared.get("artifacts", {}).items():
            source = given["taskOutputArtifact"]
            made = self.artefacts[source["producerTask"], source["outputArtifactKey"]]
            artefacts[name] = {"artifacts": [made | {"name": "7", "type": {"instanceSchema": ""}}]}
        return {"parameterValues": values, "artifacts": artefacts}

    def _launch(self, key, task, inputs, start):
        component, uri = (
            self.spec["components"][task["componentRef"]["name"]],
            f"minio://mlpipeline/{key}/salt",
        )
        declared = component["outputDefinitions"].get("artifacts", {}) | {
            "executor-logs": {"artifactType": {}}
        }
        made = {n: {"name": n, "uri": f"{uri}/{n}", "type": d["artifactType"]} for n, d in declared.items()}
        file = self.staged(uri) / "output_metadata.json"
        outputs = {
            "artifacts": {n: {"artifacts": [each]} for n, each in made.items()},
            "outputFile": str(file),
        }
        given = json_format.ParseDict(
            {"inputs": inputs, "outputs": outputs}, pipeline_spec_pb2.ExecutorInput()
        )
        known = {f"{{{{$.outputs.artifacts['{n}'].path}}}}": str(self.staged(f"{uri}/{n}")) for n in made}
        known["{{$}}"] = json_format.MessageToJson(given, indent=None)
        container = self.spec["deploymentSpec"]["executors"][component["executorLabel"]]["container"]
        status = start([known.get(word, word) for word in container["command"] + container["args"]])
        if not status:  # Of a step that fails, the launcher keeps only the log.
            result = json_format.MessageToDict(
                json_format.Parse(file.read_text(), pipeline_spec_pb2.ExecutorOutput())
            )
            self.parameters[key] = result.get("parameterValues", {})
            for name, artefact in made.items():
                said = result.get("artifacts", {}).get(name, {"artifacts": [{}]})
                self.artefacts[key, name] = artefact | said["artifacts"][0]
        return status
