"""Gathers the comments of concurrent requests into calls of the model."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from evenhand.serving.live import Release
from evenhand.serving.metrics import Metrics
from evenhand.serving.refusal import Refusal, brief, internal
from evenhand.serving.settings import MAX_COMMENTS, MAX_QUEUE_BYTES, MAX_WAIT_SECONDS
from evenhand.spec.manifest import FLAGGED, FLOAT32_SIGNATURE

Columns = dict[str, list[Any]]

# A large batch sorts better by length, but holds up the next request. So a batch is what the model has lately
# read in this time, within these sizes, and a larger request takes turns with the others.
BATCH_SECONDS = 0.5
SMALLEST_BATCH_BYTES = 32 * 1024
LARGEST_BATCH_BYTES = 256 * 1024
BATCH_COMMENTS = 1_024
# With a second batch under way, the cores stay busy while the first one's replies are written.
LANES = 2
# How long a free lane waits for its share while the other works. Without that, one lane ends up with nearly
# every client, and the other pays a call's fixed cost for each straggler.
LINGER_SECONDS = 0.005
PEAK_DECAY = 0.9


@dataclass(slots=True)
class Job:
    release: Release
    signature: str | None
    texts: Sequence[bytes]
    size: int
    since: float
    result: "asyncio.Future[Columns]"


def encode(text: str) -> bytes:
    """A lone surrogate goes on as invalid UTF-8, which the model's tokenizer drops."""
    return text.encode("utf-8", "surrogatepass")


def check_count(count: int) -> None:
    if count > MAX_COMMENTS:
        raise Refusal(f"The request holds {count:,} comments; the limit is {MAX_COMMENTS:,}. Split it.")


def turns(texts: Sequence[bytes], batch_bytes: int) -> Iterator[tuple[Sequence[bytes], int]]:
    """Consecutive runs of `texts` that each fit a batch, with their size in bytes."""
    start = size = 0
    for end, text in enumerate(texts):
        if end > start and size + len(text) > batch_bytes:
            yield texts[start:end], size
            start, size = end, 0
        size += len(text)
    yield texts[start:], size


class Batcher:
    """An idle model takes a request at once. A busy one gets what arrived meanwhile, in even batches."""

    def __init__(self, max_queue: int, metrics: Metrics) -> None:
        self._max_queue, self._metrics = max_queue, metrics
        self._lanes = ThreadPoolExecutor(LANES, thread_name_prefix="batch")
        self._waiting: deque[Job] = deque()
        self._running = 0
        self._scheduled = False
        self._timer: asyncio.TimerHandle | None = None
        self._comments = self._bytes = self._waiting_comments = 0
        self._peak = 0.0
        self._batch_bytes = SMALLEST_BATCH_BYTES
        metrics.queued.set_function(lambda: self._comments)

    async def score(self, release: Release, texts: Sequence[bytes], signature: str | None = None) -> Columns:
        """Each output's values, in the order of `texts`. A bad request is refused before it joins a batch."""
        count, size = len(texts), sum(map(len, texts))
        check_count(count)
        if size > (limit := release.scorer.manifest.max_text_bytes):
            for index, text in enumerate(texts):
                if len(text) > limit:
                    raise Refusal(
                        f"Comment {index} is too long: {len(text):,} bytes, and the limit is {limit:,}."
                    )
        if not signature or signature == FLOAT32_SIGNATURE:
            signature = None  # The scorer's choice of precision, so that every interface gives one score.
        elif signature not in release.scorer.signatures:
            raise Refusal(
                f'Serving signature key "{brief(signature)}" not found. '
                f"Choose from {', '.join(sorted(release.scorer.signatures))}.",
                "FAILED_PRECONDITION",
            )
        if self._comments and (
            self._comments + count > self._max_queue or self._bytes + size > MAX_QUEUE_BYTES
        ):
            raise Refusal("The server's queue is full. Try again shortly.", "RESOURCE_EXHAUSTED")

        self._comments += count
        self._bytes += size
        release.users += 1
        try:
            if count <= 1:
                return await self._submit(release, signature, texts, size)
            columns: Columns = {}
            for part, part_size in turns(texts, self._batch_bytes):
                for name, values in (await self._submit(release, signature, part, part_size)).items():
                    columns.setdefault(name, []).extend(values)
            return columns
        finally:
            self._comments -= count
            self._bytes -= size
            release.users -= 1

    def close(self) -> None:
        self._lanes.shutdown()

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def _submit(
        self, release: Release, signature: str | None, texts: Sequence[bytes], size: int
    ) -> "asyncio.Future[Columns]":
        job = Job(release, signature, texts, size, time.monotonic(), self._loop.create_future())
        self._waiting.append(job)
        self._waiting_comments += len(texts)
        if not self._scheduled and self._running < LANES:
            # On the loop's next turn, by when the requests that arrived together have all been read.
            self._scheduled = True
            self._loop.call_soon(self._dispatch)
        return job.result

    def _dispatch(self) -> None:
        self._scheduled = False
        if self._timer:
            self._timer.cancel()
        self._peak = max(self._peak, min(self._comments, LANES * BATCH_COMMENTS))
        while self._running < LANES and self._waiting:
            share = math.ceil(self._peak / LANES)
            patience = self._waiting[0].since + LINGER_SECONDS - time.monotonic()
            if self._running and self._waiting_comments < share and patience > 0:
                self._timer = self._loop.call_later(patience, self._dispatch)
                return
            if not (batch := self._take(share)):
                return
            self._running += 1
            batch[0].release.users += 1  # Its requests may be cancelled while the model still works.
            self._loop.run_in_executor(self._lanes, self._run, batch).add_done_callback(
                partial(self._finish, batch)
            )

    def _take(self, share: int) -> list[Job]:
        """The oldest job, and those after it that fit and that want the same release and signature."""
        batch: list[Job] = []
        others: list[Job] = []
        count = size = 0
        stale = time.monotonic() - MAX_WAIT_SECONDS
        while self._waiting:
            job = self._waiting[0]
            if batch and (count + len(job.texts) > share or size + job.size > self._batch_bytes):
                break
            self._waiting.popleft()
            self._waiting_comments -= len(job.texts)
            if job.result.cancelled():
                continue
            if job.since < stale:
                message = f"The request waited over {MAX_WAIT_SECONDS:.0f} s: the server is overloaded."
                job.result.set_exception(Refusal(message, "DEADLINE_EXCEEDED"))
            elif batch and (job.release is not batch[0].release or job.signature != batch[0].signature):
                others.append(job)
                self._waiting_comments += len(job.texts)
            else:
                batch.append(job)
                count, size = count + len(job.texts), size + job.size
        self._waiting.extendleft(reversed(others))
        return batch

    def _run(self, batch: list[Job]) -> list[Columns | Refusal]:
        texts = [text for job in batch for text in job.texts]
        began = time.perf_counter()
        try:
            outputs = batch[0].release.scorer.predict(texts, batch[0].signature)
        except Exception as error:
            if len(batch) == 1:
                return [internal(error)]
            return [self._run([job])[0] for job in batch]  # So that one request's fault stays its own.
        rate = sum(job.size for job in batch) / (time.perf_counter() - began)
        self._batch_bytes = min(max(int(rate * BATCH_SECONDS), SMALLEST_BATCH_BYTES), LARGEST_BATCH_BYTES)
        columns = {name: values.tolist() for name, values in outputs.items()}
        self._metrics.batches.observe(len(texts))
        self._metrics.flagged.inc(sum(columns.get(FLAGGED, ())))
        results: list[Columns | Refusal] = []
        end = 0
        for job in batch:
            start, end = end, end + len(job.texts)
            results.append({name: values[start:end] for name, values in columns.items()})
        return results

    def _finish(self, batch: list[Job], done: "asyncio.Future[list[Columns | Refusal]]") -> None:
        self._running -= 1
        self._peak *= PEAK_DECAY
        batch[0].release.users -= 1
        self._dispatch()
        for job, result in zip(batch, done.result(), strict=True):
            if job.result.cancelled():
                continue
            if isinstance(result, Refusal):
                job.result.set_exception(result)
            else:
                job.result.set_result(result)
