"""A release through Python, the command, REST, gRPC and Perspective."""

import asyncio
import itertools
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from pathlib import Path

import grpc
import pandas as pd
import uvloop
from peers.timing import answer, latency, seconds
from serving_load import request
from speed_inference import Contest
from speed_setup import SHORT_TOKENS, call, measured, sample, table

from evenhand.serving.settings import MAX_COMMENTS

APIS = {"rest": "REST", "grpc": "gRPC", "perspective": "Perspective"}
CLIENTS = 64
SINGLE_COMMENTS = 5
# A fast release gets more comments than a slow one: about this many seconds of work.
MANY_SECONDS, LOAD_SECONDS = 0.6, 4


async def exchange(streams, message: bytes) -> None:
    reader, writer = streams
    writer.write(message)
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
    if not head.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(head + body)


async def send(api: str, port: int, messages: list[bytes], clients: int) -> tuple[list[float], float]:
    """Each message once, over warm connections: each one's seconds, and the seconds for all."""
    waiting, waits = iter(messages), []

    async def client(ask) -> None:
        for message in waiting:
            began = time.perf_counter()
            await ask(message)
            waits.append(time.perf_counter() - began)

    async with AsyncExitStack() as stack:

        async def connect():
            if api == "grpc":
                channel = grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
                await stack.enter_async_context(channel)
                return channel.unary_unary("/tensorflow.serving.PredictionService/Predict")
            streams = await asyncio.open_connection("127.0.0.1", port)
            stack.callback(streams[1].close)
            return partial(exchange, streams)

        connections = [await connect() for _ in range(clients)]
        await connections[0](request(api, ["Warm."]))
        began = time.perf_counter()
        await asyncio.gather(*map(client, connections))
        return waits, time.perf_counter() - began


class Client:
    def __init__(self, api: str, port: int) -> None:
        self.api, self.port = api, port

    def _send(self, groups: list[list[str]], clients: int) -> tuple[list[float], float]:
        return uvloop.run(send(self.api, self.port, [request(self.api, texts) for texts in groups], clients))

    def latency(self, texts: list[str]) -> float:
        return statistics.median(self._send([[text] for text in texts * 2], 1)[0][len(texts) :])

    def loaded_rate(self, texts: list[str]) -> float:
        return len(texts) / self._send([[text] for text in texts], CLIENTS)[1]

    def rate(self, texts: list[str]) -> float:
        """In one request, except through Perspective, which takes a comment at a time."""
        return (
            self.loaded_rate(texts) if self.api == "perspective" else len(texts) / self._send([texts], 1)[1]
        )


@contextmanager
def serving(release: str, log: Path):
    command = ["evenhand", "serve", release, "--port=0", "--grpc-port=0", "--api-key="]
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as server:
        try:
            while len(ports := re.findall(r"127\.0\.0\.1:(\d+)", log.read_text())) < 2:
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.1)
            yield {name: Client(api, int(ports[api == "grpc"])) for api, name in APIS.items()}
        finally:
            server.terminate()


def command(release: str, texts: list[str], folder: Path) -> float:
    pd.DataFrame({"text": texts}).to_csv(folder / "in.csv", index=False)
    arguments = ["evenhand", "score", release, folder / "in.csv", "--text=text", "-o", folder / "out.csv"]
    return seconds(partial(subprocess.run, arguments, check=True))


def interfaces(release: str, pools: dict, everything: dict, singles: list[str], seed: int) -> dict:
    from evenhand.serving import Scorer

    # Each draw is new, or a later interface would find the kernels for its batches cached.
    scorer, seeds = Scorer(release), itertools.count(seed)

    def draw(pool: dict, count: float) -> list[str]:
        return list(sample(pd.DataFrame(pool), max(int(count), 4), next(seeds))["text"])

    def bulk_rate(texts: list[str]) -> float:
        return len(texts) / seconds(scorer.score, texts)

    scorer.score(singles)
    rough_rate = bulk_rate(draw(everything, 32))
    token_rate = rough_rate * statistics.mean(everything["tokens"])
    few = {kind: draw(pool, SINGLE_COMMENTS) for kind, pool in pools.items()}
    crowd = draw(everything, LOAD_SECONDS * rough_rate)

    def many(kind: str) -> list[str]:
        fitting = MANY_SECONDS * token_rate / statistics.mean(pools[kind]["tokens"])
        return draw(pools[kind], min(fitting, MAX_COMMENTS))

    def row(one, rate) -> dict:
        return {kind: {"latency": one(few[kind]), "rate": rate(many(kind))} for kind in pools}

    ways = {"Python": row(partial(latency, scorer.score), bulk_rate)}
    found = {"ways": ways, "bulk_rate": bulk_rate(crowd), "crowd": len(crowd)}
    with tempfile.TemporaryDirectory() as folder:
        with serving(release, Path(folder, "log")) as clients:
            clients["REST"].loaded_rate(singles)
            ways |= {name: row(client.latency, client.rate) for name, client in clients.items()}
            found["loaded_rate"] = clients["REST"].loaded_rate(crowd)
            found["rest_latency"] = clients["REST"].latency(singles)
        mixed = [text for kind in pools for text in many(kind)]
        found["command"] = {
            "one": command(release, singles[:1], Path(folder)),
            "many": command(release, mixed, Path(folder)),
            "comments": len(mixed),
        }
    return found


def measure(contest: Contest, releases: dict[str, Path], detoxify: float | None, seed: int) -> dict:
    """`detoxify` is its seconds for one comment, if this run has timed that already."""
    korean = measured(pd.read_csv(contest.data / "kodoli.csv")["sentences"].dropna(), contest.checkpoint)
    pools = {
        f"{language}, {length}": comments[(comments["tokens"] <= SHORT_TOKENS) == (length == "short")]
        for language, comments in (("English", contest.test), ("Korean", korean))
        for length in ("short", "long")
    }
    job = {
        "pools": {kind: comments.to_dict("list") for kind, comments in pools.items()},
        "everything": contest.test.to_dict("list"),
        "singles": contest.singles,
        "seed": seed,
    }
    return {
        "detoxify_latency": detoxify or contest.peer("detoxify", {})["latency"],
        "releases": {
            name: call("speed_interfaces.interfaces", release=path, **job) for name, path in releases.items()
        },
    }


def report(results: dict) -> None:
    detoxify = results["detoxify_latency"]
    for name, found in results["releases"].items():
        python, run = found["ways"]["Python"], found["command"]
        rows = [
            [
                way,
                *(
                    f"{cell['latency'] * 1000:.1f} ms; {cell['rate']:,.0f}/s "
                    f"({cell['rate'] / python[kind]['rate']:.0%})"
                    for kind, cell in cells.items()
                ),
            ]
            for way, cells in found["ways"].items()
        ]
        table(
            f"Interfaces, with {name}",
            ["way", *python],
            rows,
            "A cell has the median for one comment, then the rate for many and its share of Python's. "
            f"Many go in one request, or from {CLIENTS} clients through Perspective. "
            f"Long is over {SHORT_TOKENS} tokens.",
            f"The command, with its start-up: {run['one']:.1f} s for one comment, and {run['many']:.1f} s "
            f"for the {run['comments']:,} of all four kinds.",
            f"One comment over REST takes {found['rest_latency'] * 1000:.1f} ms, "
            f"{found['rest_latency'] / detoxify:.0%} of Detoxify's {detoxify * 1000:.1f} ms in the process.",
            f"With {CLIENTS} clients sending {found['crowd']:,} comments one by one over REST, the server "
            f"does {found['loaded_rate']:,.0f} a second, "
            f"{found['loaded_rate'] / found['bulk_rate']:.0%} of `Scorer`'s "
            f"{found['bulk_rate']:,.0f} on the same comments.",
        )


if __name__ == "__main__":
    answer(interfaces)
