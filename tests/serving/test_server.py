"""Queueing, reloading and draining, over a scorer that the test can hold or break."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from evenhand.serving import batcher
from evenhand.spec.errors import InputError


@pytest.fixture
def pool():
    with ThreadPoolExecutor(12) as pool:
        yield pool


@pytest.fixture
def hold(pool, until):
    """Fills the lanes, so that further requests wait."""

    def hold(running):
        running.scorer.open.clear()
        held = []
        for _ in range(batcher.LANES):
            held.append(pool.submit(running.predict, "held"))
            until(lambda: len(running.scorer.calls) == len(held))
        return held

    return hold


def served(reply):
    return int(reply.headers["x-model-version"]), reply.json()["predictions"][0]["toxicity"]


def test_waiting_requests_share_a_batch_and_a_fault_stays_its_own(fake, hold, pool, until, caplog):
    running = fake()
    held = hold(running)
    replies = []
    for text in ["a", "explode in secret", "ccc", "dddd"]:
        replies.append(pool.submit(running.predict, text))
        until(lambda: running.metric("queue_comments") == len(held) + len(replies))
    running.scorer.open.set()
    assert [reply.result().status_code for reply in replies] == [200, 500, 200, 200]
    assert any(len(call) > 1 and b"explode in secret" in call for call in running.scorer.calls)
    assert replies[3].result().json()["predictions"][0]["obscene"] * 2**17 == 4
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text + replies[1].result().text


def test_a_large_request_keeps_its_order_over_several_batches(fake):
    running = fake()
    rows = running.predict(*("x" * size for size in range(1_000))).json()["predictions"]
    assert [row["obscene"] * 2**17 for row in rows] == list(range(1_000))
    assert max(sum(map(len, call)) for call in running.scorer.calls) <= batcher.LARGEST_BATCH_BYTES


def test_a_full_queue_answers_429_and_recovers(fake, hold, grpc_predict):
    running = fake(max_queue=batcher.LANES)
    held = hold(running)
    refused = running.predict("a")
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert running.analyze("a").json()["error"]["status"] == "RESOURCE_EXHAUSTED"
    with pytest.raises(grpc.RpcError, match="RESOURCE_EXHAUSTED"):
        grpc_predict(running, ["a"])
    assert running.http.get("/healthz").is_success
    running.scorer.open.set()
    assert all(reply.result().is_success for reply in held)
    assert running.predict(*"larger than the queue").is_success
    assert (
        'evenhand_request_seconds_count{api="predict",status="429"} 1.0' in running.http.get("/metrics").text
    )


def test_abandoned_and_stale_requests_are_not_scored(fake, hold, pool, until, grpc_predict, monkeypatch):
    running = fake()
    held = hold(running)
    with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
        grpc_predict(running, ["abandoned"], timeout=0.2)
    until(lambda: running.metric("queue_comments") == len(held))
    stale = pool.submit(running.predict, "stale")
    until(lambda: running.metric("queue_comments") == len(held) + 1)
    monkeypatch.setattr(batcher, "MAX_WAIT_SECONDS", 0)
    running.scorer.open.set()
    assert stale.result().status_code == 504
    assert len(running.scorer.calls) == len(held)


def test_requests_in_flight_finish_on_their_own_release(fake, push, hold, pool, until):
    running = fake()
    old, held = running.scorer, hold(running)
    held.append(pool.submit(running.predict, "waiting"))
    until(lambda: running.metric("queue_comments") == len(held))
    for version in (2, 3):
        push(version, calm=0.25)
        until(lambda version=version: running.metric("model_version") == version)
    new = pool.submit(running.predict, "new")
    until(lambda: running.metric("queue_comments") == len(held) + 1)
    assert not old.closed
    old.open.set()
    assert {served(reply.result()) for reply in held} == {(1, 0.125)}
    assert served(new.result()) == (3, 0.25)
    until(lambda: old.closed)
    assert (
        running.http.post("/v1/models/evenhand/versions/1:predict", json={"instances": ["a"]}).status_code
        == 404
    )


def test_a_damaged_release_is_passed_over_until_repaired(fake, push, until):
    running = fake()
    damaged = push(2, calm=None)
    until(lambda: running.service.live.failures)
    assert served(running.predict("a")) == (1, 0.125)
    states = running.http.get("/v1/models/evenhand").json()["model_version_status"]
    assert [(state["version"], state["state"]) for state in states] == [("1", "AVAILABLE"), ("2", "END")]
    assert served(fake().predict("a")) == (1, 0.125), "a restart serves the same release"
    assert running.metric("model_load_failures_total") == 1

    (damaged / "saved_model.pb").write_text('{"calm": 0.25}')
    until(lambda: served(running.predict("a")) == (2, 0.25))
    shutil.rmtree(damaged.parent)
    assert served(running.predict("a")) == (2, 0.25)
    push(3, calm=0.375)
    until(lambda: served(running.predict("a")) == (3, 0.375))


def test_without_a_loadable_release_it_does_not_start(fake, tmp_path):
    with pytest.raises(InputError, match="no such output"):
        fake(aliases={"THREAT": "nope"})
    (tmp_path / "serving/1/saved_model.pb").write_text("rubbish")
    with pytest.raises(InputError, match="damaged"):
        fake()


def test_stopping_answers_what_it_has_taken(fake, hold, pool, until, grpc_predict):
    running = fake()
    held = hold(running)
    call = pool.submit(grpc_predict, running, ["idiot"])
    until(lambda: running.metric("queue_comments") == len(held) + 1)
    stopping = pool.submit(running.stop)
    with pytest.raises(TimeoutError):
        stopping.result(0.4)
    running.scorer.open.set()
    assert all(reply.result().is_success for reply in held)
    assert call.result()[0]["toxicity"] == [0.75]
    stopping.result()
    assert running.scorer.closed
