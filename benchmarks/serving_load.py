"""Loads the server with concurrent clients, first steadily and then across changes of release.

    ./run python benchmarks/serving_load.py MODEL FILE --text COL

It exits 1 if a request is lost or a change is not followed. The clients share the server's cores, so they
are bare sockets that send prepared bytes.
"""

import argparse
import asyncio
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import grpc
import numpy as np
import orjson
import psutil
import uvloop

from evenhand.corpus.cells import as_text
from evenhand.corpus.table import open_table
from evenhand.serving import Scorer

PATHS = {"rest": "/v1/models/evenhand:predict", "perspective": "/v1alpha1/comments:analyze"}
REPLY = re.compile(rb"HTTP/1.1 (\d+).*content-length: (\d+)\r\nx-model-version: (\d+)", re.DOTALL)


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    versions: Counter[int] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)

    def latency(self) -> str:
        median, p99 = np.percentile(self.seconds, [50, 99]) * 1000
        return f"median {median:.1f} ms, p99 {p99:.1f} ms, lost {self.lost.total()}"


def request(api: str, texts: list[str]) -> bytes:
    if api == "grpc":
        from tensorflow_serving.apis.predict_pb2 import PredictRequest

        strings = [text.encode() for text in texts]
        tensor = {
            "dtype": "DT_STRING",
            "tensor_shape": {"dim": [{"size": len(texts)}]},
            "string_val": strings,
        }
        return PredictRequest(model_spec={"name": "evenhand"}, inputs={"text": tensor}).SerializeToString()
    analyze = {"comment": {"text": texts[0]}, "requestedAttributes": {"TOXICITY": {}}}
    body = orjson.dumps({"instances": texts} if api == "rest" else analyze)
    return (
        f"POST {PATHS[api]} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(body)}\r\n\r\n".encode()
        + body
    )


async def http_client(port: int, requests, end: float, tally: Tally) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while (began := time.perf_counter()) < end:
        writer.write(next(requests))
        status, length, version = REPLY.match(await reader.readuntil(b"\r\n\r\n")).groups()
        await reader.readexactly(int(length))
        if status == b"200":
            tally.seconds.append(time.perf_counter() - began)
            tally.versions[int(version)] += 1
        else:
            tally.lost[status.decode()] += 1
    writer.close()


async def grpc_client(port: int, requests, end: float, tally: Tally) -> None:
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        predict = channel.unary_unary("/tensorflow.serving.PredictionService/Predict")
        while (began := time.perf_counter()) < end:
            await predict(next(requests))
            tally.seconds.append(time.perf_counter() - began)


async def load(api: str, port: int, requests: list[bytes], clients: int, seconds: float) -> Tally:
    tally, end, queue = Tally(), time.perf_counter() + seconds, itertools.cycle(requests)
    client = grpc_client if api == "grpc" else http_client
    calls = (asyncio.wait_for(client(port, queue, end, tally), seconds + 120) for _ in range(clients))
    tally.lost.update(repr(e) for e in await asyncio.gather(*calls, return_exceptions=True) if e)
    return tally


def publish(release: Path, base: Path, version: int, corrupt: bool = False) -> None:
    draft = shutil.copytree(release, base.parent / "draft")
    if corrupt:
        graph = draft / "saved_model.pb"
        graph.write_bytes(graph.read_bytes()[: graph.stat().st_size // 2])
    draft.rename(base / str(version))


async def changes(release: Path, base: Path, seconds: float) -> None:
    """A push, a corrupt push, and a rollback, which republishes the first release under a new number."""
    for version, source in ((2, release), (3, release), (4, base / "1")):
        await asyncio.sleep(seconds / 5)
        await asyncio.to_thread(publish, source, base, version, corrupt=version == 3)


async def measure(
    options, scorer: Scorer, texts: list[str], base: Path, server, ports: dict[str, int]
) -> bool:
    def bulk(part: list[str]) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        scorer.predict(part)
        return len(part) / (time.perf_counter() - wall), (time.process_time() - cpu) / len(part)

    def prepared(api: str, size: int) -> list[bytes]:
        return [request(api, texts[at : at + size]) for at in range(0, len(texts) - size + 1, size)]

    # New comments each time, as in real use: oneDNN keeps the kernels for shapes that it has seen.
    bulk(texts[::4])
    rate, cost = np.mean([bulk(texts[part::4]) for part in (1, 2, 3)], axis=0)
    print(f"Scorer in bulk: {rate:,.0f} comments/s, {cost * 1e6:,.0f} us of CPU each")
    for api in ports:
        alone = await load(api, ports[api], prepared(api, 1), 1, options.steady / 2)
        print(f"{api}, 1 client x 1 comment: {alone.latency()}")
        for size in (1,) if api == "perspective" else (1, 16):
            requests = prepared(api, size)
            wall, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
            tally = await load(api, ports[api], requests, options.clients, options.steady)
            count = len(tally.seconds) * size
            served, spent = count / (time.perf_counter() - wall), (sum(server.cpu_times()[:2]) - cpu) / count
            print(
                f"{api}, {options.clients} clients x {size}: {served:,.0f} comments/s, "
                f"{served / rate:.0%} of bulk ({cost / spent:.0%} by server CPU time); {tally.latency()}"
            )
    if not options.seconds:
        return True
    tally, _ = await asyncio.gather(
        load("rest", ports["rest"], prepared("rest", 1), options.clients, options.seconds),
        changes(scorer.path, base, options.seconds),
    )
    print(
        f"rest, {options.clients} clients for {options.seconds:g} s across a push, a corrupt push and a "
        f"rollback: {len(tally.seconds):,} answered, by version {dict(tally.versions)}; {tally.latency()}",
        *tally.lost.items(),
    )
    return not tally.lost and set(tally.versions) == {1, 2, 4}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("file", help="a table of comments")
    parser.add_argument("--text", default="comment_text")
    parser.add_argument("--comments", type=int, default=16_000, help="how many to draw from the file")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--steady", type=float, default=8, help="seconds for each steady load")
    parser.add_argument("--seconds", type=float, default=60, help="seconds across the changes; 0 for none")
    options = parser.parse_args()

    batches = open_table(options.file, [options.text]).batches([options.text])
    texts = [text for batch in batches for text in as_text(batch.column(0)).to_pylist() if text]
    texts = [texts[row] for row in np.random.default_rng(0).permutation(len(texts))[: options.comments]]
    scorer = Scorer(options.model)
    with tempfile.TemporaryDirectory() as root:
        base, log = Path(root, "serving"), Path(root, "log")
        base.mkdir()
        publish(scorer.path, base, 1)
        command = ["evenhand", "serve", root, "--port=0", "--grpc-port=0", "--api-key="]
        with log.open("w") as file, subprocess.Popen(command, stderr=file) as server:
            try:
                while len(found := re.findall(r"127\.0\.0\.1:(\d+)", log.read_text())) < 2:
                    if server.poll() is not None:
                        sys.exit(log.read_text())
                    time.sleep(0.1)
                ports = {"rest": int(found[0]), "perspective": int(found[0]), "grpc": int(found[1])}
                passed = uvloop.run(measure(options, scorer, texts, base, psutil.Process(server.pid), ports))
            finally:
                server.terminate()
        if not passed or server.returncode:
            sys.exit(f"Failed. The server's log:\n{log.read_text()}")


if __name__ == "__main__":
    main()
