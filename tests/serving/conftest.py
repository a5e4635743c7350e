import asyncio
import contextlib
import json
import threading
import time
from dataclasses import dataclass

import grpc
import httpx
import numpy as np
import pytest
import uvloop

from evenhand.serving import server
from evenhand.serving.engine import quiet
from evenhand.serving.service import Service
from evenhand.serving.settings import Settings
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import Manifest


class FakeScorer:
    """Scores 0.75 where it reads "idiot", and otherwise its folder's `calm`. It can be held, or broken."""

    def __init__(self, folder):
        try:
            self.calm = json.loads((folder / "saved_model.pb").read_text())["calm"]
        except (OSError, ValueError) as error:
            raise InputError(f"{folder}: damaged") from error
        self.manifest = Manifest(outputs=["toxicity", "obscene"], encoder="fake", window=64)
        self.signatures = {}
        self.calls, self.closed = [], False
        self.open = threading.Event()
        self.open.set()

    def predict(self, texts, signature=None):
        self.calls.append(list(texts))
        assert self.open.wait(20)
        assert not self.closed
        if any(b"explode" in text for text in texts):
            raise RuntimeError(f"cannot score {texts}")
        toxicity = np.array([0.75 if b"idiot" in text.lower() else self.calm for text in texts], np.float32)
        return {
            "toxicity": toxicity,
            "obscene": np.array([len(text) / 2**17 for text in texts], np.float32),
            "flagged": toxicity >= 0.5,
            "too_long": np.zeros(len(texts), bool),
        }

    def close(self):
        self.closed = True


@dataclass
class Running:
    service: Service
    url: str
    http: httpx.Client
    channel: grpc.Channel
    stop: object

    @property
    def scorer(self):
        return self.service.live.current.scorer

    def predict(self, *texts, **options):
        return self.http.post("/v1/models/evenhand:predict", json={"instances": texts}, **options)

    def analyze(self, text, **fields):
        body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, **fields}
        return self.http.post("/v1alpha1/comments:analyze", content=json.dumps(body))

    def metric(self, name, **labels):
        return self.service.metrics.registry.get_sample_value(f"evenhand_{name}", labels)


@contextlib.contextmanager
def serving(model, load=server.load_scorer, **settings):
    """The whole server, on a thread and on free loopback ports."""
    quiet()
    service = server.prepare(model, Settings(port=0, grpc_port=0, poll_seconds=0.02, **settings), load)
    loop = uvloop.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    stack = contextlib.AsyncExitStack()

    def call(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(40)

    try:
        addresses = call(stack.enter_async_context(server.running(service)))
        with (
            httpx.Client(base_url=addresses.url, trust_env=False, verify=False, timeout=30) as http,
            grpc.insecure_channel(addresses.grpc, [("grpc.enable_http_proxy", 0)]) as channel,
        ):
            yield Running(service, addresses.url, http, channel, lambda: call(stack.aclose()))
    finally:
        call(stack.aclose())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


@pytest.fixture
def serve():
    return serving


@pytest.fixture
def push(tmp_path):
    def push(version, calm=0.125):
        draft = tmp_path / "serving" / "draft"
        draft.mkdir(parents=True)
        (draft / "saved_model.pb").write_text("rubbish" if calm is None else json.dumps({"calm": calm}))
        return draft.rename(draft.with_name(str(version)))

    return push


@pytest.fixture
def fake(tmp_path, push):
    """Starts a server over the fake scorer."""
    push(1)
    with contextlib.ExitStack() as stack:
        yield lambda **settings: stack.enter_context(serving(tmp_path, FakeScorer, **settings))


@pytest.fixture(scope="session")
def real(tiny_release):
    with serving(tiny_release) as running:
        yield running


@pytest.fixture
def until():
    def until(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.005)

    return until


@pytest.fixture
def grpc_predict():
    def call(running, texts, signature="", only=(), name="evenhand", **options):
        import tensorflow as tf
        from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

        request = predict_pb2.PredictRequest(output_filter=only)
        request.model_spec.name, request.model_spec.signature_name = name, signature
        request.inputs["text"].CopyFrom(tf.make_tensor_proto(texts))
        reply = prediction_service_pb2_grpc.PredictionServiceStub(running.channel).Predict(request, **options)
        return {name: tf.make_ndarray(tensor) for name, tensor in reply.outputs.items()}, reply.model_spec

    return call
