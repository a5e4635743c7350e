"""A lock that outlasts a process and works in a bucket: a file with an owner, and a time when it lapses."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evenhand.releases import storage
from evenhand.spec.errors import InputError, RunFailed

RENEW_SECONDS, HOLD_SECONDS = 60, 300
# How long a cluster may take to start a run's next step before another run may have the root.
HAND_ON_SECONDS = 3600


@contextmanager
def repeating(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """Acts at intervals while the block runs. After a failure, the next turn tries again."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            try:
                action()
            except (OSError, InputError, RunFailed) as error:
                logging.getLogger(__name__).warning("%s", error)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@dataclass(frozen=True)
class Lease:
    file: Path
    owner: str

    def hold(self, seconds: float) -> str | None:
        """Holds it for this long from now; 0 gives it up. If someone else has it, says who instead."""

        def claimed(line: str) -> str:
            until, _, owner = line.partition(" ")
            if line and owner != self.owner and float(until) > time.time():
                return line
            return f"{time.time() + seconds:.0f} {self.owner}" if seconds else ""

        owner = storage.swap(self.file, claimed).partition(" ")[2]
        return None if owner in ("", self.owner) else owner

    @contextmanager
    def renewed(self) -> Iterator[Callable[[], None]]:
        """Keeps a lease that is held. It is then given up, unless the block calls what this yields."""
        handed_on = threading.Event()
        try:
            with repeating(RENEW_SECONDS, lambda: self.hold(HOLD_SECONDS)):
                yield handed_on.set
        finally:
            self.hold(HAND_ON_SECONDS * handed_on.is_set())
