"""`evenhand schedule`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def schedule(
    spec: Annotated[Path, typer.Argument(help="The file that `compile` wrote.")],
    cron: Annotated[str, typer.Option(help='When, as in a crontab: "0 3 * * 1" is Mondays at 03:00.')],
    host: Annotated[str, typer.Option(help="The address of Kubeflow Pipelines' API.")],
    name: Annotated[str | None, typer.Option(help="Of the recurring run; by default, the recipe's.")] = None,
    namespace: Annotated[str | None, typer.Option(help="Your profile, on a multi-user Kubeflow.")] = None,
    service_account: Annotated[str | None, typer.Option(help="The account that the steps run as.")] = None,
) -> None:
    """Create or update a recurring run on Kubeflow. KUBEFLOW_TOKEN may hold a bearer token."""
    from evenhand.pipeline.running import require_tfx

    require_tfx()
    from evenhand.pipeline import scheduling

    token = os.environ.get("KUBEFLOW_TOKEN")
    typer.echo(scheduling.schedule(spec, cron, host, name, namespace, service_account, token))
