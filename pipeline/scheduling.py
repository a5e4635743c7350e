"""A recurring run on open-source Kubeflow."""

import json
import warnings
from pathlib import Path

import kfp
import yaml
from google.protobuf.json_format import ParseDict, ParseError
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineSpec
from kfp_server_api import ApiException
from urllib3.exceptions import HTTPError

from evenhand.spec.errors import InputError, RunFailed

SHORTHANDS = ("@hourly", "@daily", "@weekly", "@monthly")


def kubeflow_cron(cron: str) -> str:
    """Kubeflow's first field is the second, so it would run a crontab's daily line every hour."""
    fields = cron.split()
    if cron.strip() in SHORTHANDS:
        return cron.strip()
    if len(fields) != 5:
        raise InputError(
            f'--cron "{cron}": expected minute, hour, day, month and weekday, as in "0 3 * * 1", '
            f"or one of {', '.join(SHORTHANDS)}."
        )
    return " ".join(["0", *fields[:4], "0" if fields[4] == "7" else fields[4]])


def pipeline_name(spec: Path) -> str:
    try:
        with spec.open("rb") as file:
            name = ParseDict(next(yaml.safe_load_all(file), None) or {}, PipelineSpec()).pipeline_info.name
    except OSError as error:
        raise InputError(f"{spec}: {error.strerror}. Give the file that `evenhand compile` wrote.") from error
    except (yaml.YAMLError, ParseError, TypeError):
        name = ""
    if not name or spec.suffix not in (".yaml", ".yml"):
        raise InputError(f"{spec}: not a pipeline's .yaml file. Give the one that `evenhand compile` wrote.")
    return str(name)


def schedule(
    spec: Path,
    cron: str,
    host: str,
    name: str | None = None,
    namespace: str | None = None,
    service_account: str | None = None,
    token: str | None = None,
) -> str:
    """Kubeflow cannot edit a recurring run, so a new one is made before the old one goes."""
    expression, title = kubeflow_cron(cron), pipeline_name(spec)
    if not host.strip():  # The client would fall back on whichever cluster kubectl last used.
        raise InputError("--host is empty. Give the address of Kubeflow Pipelines' API.")
    name = name or title
    named = json.dumps({"predicates": [{"operation": "EQUALS", "key": "display_name", "stringValue": name}]})
    try:
        with warnings.catch_warnings(action="ignore"):
            client = kfp.Client(host, namespace=namespace or "kubeflow", existing_token=token)
        experiment = client.create_experiment(name, namespace=namespace).experiment_id
        found = client.list_recurring_runs(page_size=100, experiment_id=experiment, filter=named)
        earlier = found.recurring_runs or []
        paused = bool(earlier) and all(run.status == "DISABLED" for run in earlier)
        created = client.create_recurring_run(
            experiment,
            name,
            cron_expression=expression,
            pipeline_package_path=str(spec),
            max_concurrency=1,
            no_catchup=True,
            enabled=not paused,
            service_account=service_account,
        )
        for run in earlier:
            client.delete_recurring_run(run.recurring_run_id)
    except ApiException as error:
        failure = InputError if 400 <= error.status < 500 else RunFailed
        raise failure(
            f"{host} answered {error.status}: {str(error.body)[:500]}\n"
            "Check --cron, --namespace and KUBEFLOW_TOKEN, and run the same command again."
        ) from error
    except (HTTPError, TimeoutError) as error:
        raise RunFailed(
            f"{host} does not answer as Kubeflow Pipelines. Check --host, and KUBEFLOW_TOKEN if it needs one."
        ) from error
    done = f'{"Updated" if earlier else "Created"} the recurring run "{name}" ({created.recurring_run_id}).'
    return done + " It is still disabled." * paused
