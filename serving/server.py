"""One process and one event loop for REST, gRPC and Perspective, from start to drain."""

import asyncio
import contextlib
import gc
import logging
import os
import re
import signal
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn
import uvloop

from evenhand.serving.access import Access
from evenhand.serving.batcher import Batcher
from evenhand.serving.feedback import Feedback
from evenhand.serving.live import Live
from evenhand.serving.locate import locate
from evenhand.serving.metrics import Metrics
from evenhand.serving.refusal import log
from evenhand.serving.service import Service
from evenhand.serving.settings import DRAIN_SECONDS, Settings
from evenhand.spec.errors import InputError

if TYPE_CHECKING:
    from evenhand.serving.scorer import Scorer

BACKLOG = 2_048


@dataclass(frozen=True)
class Addresses:
    url: str
    grpc: str


class HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to `serve`, which has gRPC to drain as well."""
        yield


def listen(address: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {address}, port {port}: {os.strerror(error.errno or 0).lower()}. "
            f"Free it, or choose another with {option} or --host."
        ) from None


def load_scorer(folder: Path) -> "Scorer":
    from evenhand.serving.scorer import Scorer

    return Scorer(folder)


def prepare(model: str | Path, settings: Settings, load: Callable[[Path], "Scorer"] = load_scorer) -> Service:
    """Checks everything that can be wrong with the call before it spends seconds on loading the model."""
    if not re.fullmatch(r"[\w.-]+", settings.name):
        raise InputError(f'--name "{settings.name}" goes into URLs: use letters, digits, ".", "_" and "-".')
    access, located = Access(settings), locate(model)
    with listen(access.address, settings.port, "--port"):
        listen(access.address, settings.grpc_port, "--grpc-port").close()
    feedback = Feedback(settings.feedback) if settings.feedback else None
    metrics = Metrics()
    live = Live(located, load, settings, metrics)
    return Service(settings, access, live, Batcher(settings.max_queue, metrics), metrics, feedback)


@contextlib.asynccontextmanager
async def running(service: Service) -> AsyncIterator[Addresses]:
    """Serves inside the block. On leaving it, takes no new request and answers those that it has."""
    # The protos import TensorFlow, which the scorer has by now imported quietly.
    from evenhand.serving import rpc, web

    settings, address = service.settings, service.access.address
    host = f"[{address}]" if ":" in address else address
    config = uvicorn.Config(
        web.Web(service),
        interface="asgi3",
        lifespan="off",
        ws="none",
        access_log=False,  # A URL may hold the API key.
        log_config=None,
        log_level="error",
        proxy_headers=False,
        server_header=False,
        backlog=BACKLOG,
        timeout_keep_alive=75,  # Above the 60 s for which proxies commonly keep a connection.
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    http, grpc = HttpServer(config), rpc.server(service)
    with listen(address, settings.port, "--port") as listener:
        try:
            grpc_port = grpc.add_insecure_port(f"{host}:{settings.grpc_port}")
        except RuntimeError:
            raise InputError(
                f"Cannot listen on {address}, port {settings.grpc_port}. Choose another with --grpc-port."
            ) from None
        await grpc.start()
        # uvicorn closes the socket that it is given.
        answering = asyncio.create_task(http.serve([socket.socket(fileno=os.dup(listener.fileno()))]))
        addresses = Addresses(f"http://{host}:{listener.getsockname()[1]}", f"{host}:{grpc_port}")
    following = asyncio.create_task(service.live.follow())
    try:
        yield addresses
    finally:
        following.cancel()
        http.should_exit = True
        await asyncio.gather(answering, grpc.stop(DRAIN_SECONDS))
        service.batcher.close()
        service.live.close()


async def until_signalled(service: Service) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signals = (signal.SIGTERM, signal.SIGINT)
    for number in signals:
        loop.add_signal_handler(number, stop.set)
    async with running(service) as addresses:
        # A full collection would otherwise walk TensorFlow's million objects while requests wait.
        gc.freeze()
        log.info(
            "Listening on %s (REST, Perspective, the page) and %s (gRPC).", addresses.url, addresses.grpc
        )
        await stop.wait()
        log.info("Finishing the requests in flight. A second signal stops at once.")
        for number in signals:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)
    log.info("Stopped.")


def serve(model: str | Path, settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    uvloop.run(until_signalled(prepare(model, settings)))
