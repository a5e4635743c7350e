"""The file of moderators' decisions: the only place where the server keeps a comment."""

import fcntl
import os
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from io import FileIO
from pathlib import Path

import orjson

from evenhand.serving.refusal import Refusal, log
from evenhand.spec.errors import InputError


class Feedback:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"--feedback {path}: decisions are written as JSON Lines. End it in .jsonl.")
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._open().close()
        except OSError as error:
            raise InputError(f"--feedback {path}: {error.strerror}. Name a file that is writable.") from None

    def append(self, text: str, labels: Mapping[str, float | None]) -> None:
        """Returns once the whole line is on disk, or leaves the file as it was."""
        row = {
            "id": uuid.uuid4().hex,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            # A lone surrogate would make the whole file unreadable.
            "text": text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        }
        line = orjson.dumps(row | {name: value for name, value in labels.items() if name not in row}) + b"\n"
        try:
            # Opened each time, so that the file can be moved away for training while the server runs.
            with self._open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                end = file.seek(0, os.SEEK_END)
                if end and os.pread(file.fileno(), 1, end - 1) != b"\n":
                    line = b"\n" + line
                try:
                    while line:
                        line = line[file.write(line) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(end)
                    raise
        except OSError as error:
            log.error("A decision was not stored in %s: %s", self.path, error.strerror)
            raise Refusal("The decision could not be stored. Send it again later.", "UNAVAILABLE") from None

    def _open(self) -> FileIO:
        return FileIO(self.path, "a+", opener=partial(os.open, mode=0o600))
