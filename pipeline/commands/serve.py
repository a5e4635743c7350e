from pathlib import Path
from typing import Annotated

import typer


def serve(
    model: Annotated[Path, typer.Argument(help="A root, whose pushes are followed, or a SavedModel folder.")],
    host: Annotated[
        str, typer.Option(help="Beyond loopback, it needs an API key or --no-auth.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="For REST, Perspective and the page.")] = 8501,
    grpc_port: Annotated[int, typer.Option(min=0, max=65535, help="For gRPC.")] = 8500,
    name: Annotated[str, typer.Option(help="The model's name in TF Serving's protocols.")] = "evenhand",
    api_key: Annotated[
        str | None,
        typer.Option(
            envvar="EVENHAND_API_KEY",
            help="The key that clients must send. Prefer the variable: other users can read a command line.",
        ),
    ] = None,
    no_auth: Annotated[bool, typer.Option("--no-auth", help="Serve other machines without a key.")] = False,
    public_url: Annotated[str | None, typer.Option(help="The address of a proxy in front.")] = None,
    alias: Annotated[
        list[str] | None,
        typer.Option(metavar="ATTRIBUTE=OUTPUT", help="Answer a Perspective attribute with this output."),
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Store what comments:suggestscore is sent.")
    ] = None,
    max_queue: Annotated[int, typer.Option(min=1, help="Comments in hand before it answers 429.")] = 4096,
) -> None:
    """Serve a model over TF Serving's REST and gRPC protocols and Perspective's API."""
    from evenhand.serving import server
    from evenhand.serving.attributes import parse_aliases
    from evenhand.serving.settings import Settings

    settings = Settings(
        host=host,
        port=port,
        grpc_port=grpc_port,
        name=name,
        api_key=api_key,
        no_auth=no_auth,
        public_url=public_url,
        aliases=parse_aliases(alias or []),
        feedback=feedback,
        max_queue=max_queue,
    )
    server.serve(model, settings)
