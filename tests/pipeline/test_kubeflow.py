import json

import pytest
import yaml
from kfp import components
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.pipeline.scheduling import kubeflow_cron, schedule
from evenhand.spec.errors import InputError, RunFailed

TEACHERS = "distil.teachers=[{model: /mnt/teacher}, {encoder: /mnt/no-such-encoder}]"


def compile_(spec, *settings, data="/mnt/data", root="/mnt/root"):
    words = ["compile", "civil-comments", "--data", data, "--root", root, "--image", "team/evenhand:1"]
    words += ["-o", str(spec), *(f"--set={setting}" for setting in settings)]
    return CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    file = tmp_path_factory.mktemp("spec") / "pipeline.yaml"
    settings = ["compute.volumes={shared: /mnt}", "compute.training.gpu=nvidia.com/gpu", "adapt={}"]
    assert compile_(file, *settings, TEACHERS, "unlabelled.path=/mnt/more.csv").stderr == ""
    return file


def test_kfp_loads_the_spec_of_the_largest_graph(spec):
    loaded = components.load_component_from_file(str(spec))
    tasks, executors = loaded.pipeline_spec.root.dag.tasks, loaded.pipeline_spec.deployment_spec["executors"]
    assert {"examplegen", "trainer-teacher2", "teacher-1", "pretrainer", "trainer", "pusher"} <= set(tasks)
    assert not any(task.caching_options.enable_cache for task in tasks.values())
    assert all(list(executor) == ["container"] for executor in executors.values())
    resources = {name: executor["container"]["resources"] for name, executor in executors.items()}
    assert resources["exec-trainer"]["accelerator"]["resourceType"] == "nvidia.com/gpu"
    assert "accelerator" not in resources["exec-transform"]
    assert resources["exec-transform"]["resourceMemoryLimit"] == "8G"
    mounts = loaded.platform_spec.platforms["kubernetes"].deployment_spec.executors
    assert {mounts[name]["pvcMount"][0]["mountPath"] for name in executors} == {"/mnt"}


def test_compile_opens_nothing_and_says_what_no_volume_provides(tmp_path, bucket):
    done = compile_(tmp_path / "p.yaml", data="gs://team/data", root=str(tmp_path / "root"))
    assert f"No volume is mounted at {tmp_path / 'root'}" in done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["p.yaml"]
    assert "gs://team/data" in str(yaml.safe_load((tmp_path / "p.yaml").read_text()))
    with pytest.raises(InputError, match="Mount any other store"):
        compile_(tmp_path / "p.yaml", data="s3://team/data")


class Api:
    def __init__(self):
        self.experiments, self.runs, self.made = [], {}, 0

    def __call__(self, method, path, query, headers, body):
        if headers["Authorization"] != "Bearer right":
            return (200, {}, {}) if path.endswith("healthz") else (401, {"message": "Who are you?"}, {})
        resource, sent = path.removeprefix("/apis/v2beta1/"), json.loads(body or "{}")
        if (method, resource) == ("POST", "experiments"):
            self.experiments.append(sent := sent | {"experiment_id": "e"})
        elif (method, resource) == ("POST", "recurringruns"):
            self.made += 1
            sent |= {"recurring_run_id": f"r{self.made}", "status": f"{sent['mode']}D"}
            self.runs[sent["recurring_run_id"]] = sent
        elif method == "DELETE":
            del self.runs[resource.removeprefix("recurringruns/")]
        elif "filter" in query:
            name = json.loads(query["filter"])["predicates"][0]["stringValue"]
            runs = [run for run in self.runs.values() if run["display_name"] == name]
            sent = {"experiments": self.experiments, "recurringRuns": runs}
        return 200, sent, {}


def test_schedule_creates_a_recurring_run_and_then_replaces_it(spec, loopback):
    with loopback(api := Api()) as host:
        words = ["schedule", str(spec), "--host", host, "--cron", "0 3 * * 1"]
        assert "Created" in CliRunner().invoke(app, words, env={"KUBEFLOW_TOKEN": "right"}).stdout
        (run,) = api.runs.values()
        assert (run["trigger"]["cron_schedule"]["cron"], run["mode"]) == ("0 0 3 * * 1", "ENABLE")
        assert (run["max_concurrency"], run["no_catchup"]) == (1, True)
        assert set(run["pipeline_spec"]) == {"pipeline_spec", "platform_spec"}

        run["status"] = "DISABLED"
        schedule(spec, "@daily", host, "another", token="right")
        assert "Updated" in schedule(spec, "30 4 * * 7", host, token="right")
        assert list(api.runs) == ["r2", "r3"]
        assert (api.runs["r3"]["trigger"]["cron_schedule"]["cron"], api.runs["r3"]["mode"]) == (
            "0 30 4 * * 0",
            "DISABLE",
        )
        with pytest.raises(InputError, match="401"):
            schedule(spec, "@daily", host, token="wrong")
    with pytest.raises(RunFailed, match="does not answer"):
        schedule(spec, "@daily", host)


@pytest.mark.parametrize("content", [None, "", "a: [", "tasks: {}", "- 1", "words"])
def test_schedule_refuses_what_is_not_a_spec(tmp_path, content):
    if content is not None:
        (tmp_path / "p.yaml").write_text(content)
    with pytest.raises(InputError, match="evenhand compile"):
        schedule(tmp_path / "p.yaml", "@daily", "")


def test_a_cron_line_with_seconds_is_refused():
    with pytest.raises(InputError, match="expected minute"):
        kubeflow_cron("0 0 3 * * 1")
