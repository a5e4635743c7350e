"""What a person sees of a run. Everything that the libraries say goes to a log file."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from evenhand.fairness.terminal import summary
from evenhand.releases.publishing import Outcome
from evenhand.releases.runs import Run
from evenhand.releases.storage import shown

# Without a terminal, as under cron, progress is a line this often.
LINE_SECONDS = 30


def plain_console(file: Any = None) -> Console:
    """Names from users' files are text, never markup."""
    return Console(file=file, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Terminal(logging.Handler):
    """Shows the stages, and the records of the "evenhand" logger. One with `progress` moves the bar."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self.console = console
        self._progress = Progress(
            TextColumn("  {task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=2,
            speed_estimate_period=120,
            disable=not console.is_terminal,
        )
        self._stage, self._last_line = "", 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._stage = name
        started = self._last_line = time.monotonic()
        self._bar = self._progress.add_task(name, total=None)
        self._progress.start()
        try:
            yield
        finally:
            self._progress.remove_task(self._bar)
            self._progress.live.stop()
        self.console.print(f"✓ {name:<20}{time.monotonic() - started:>7.1f} s", style="green")

    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "progress"):
            self.console.print(
                f"  {shown(record.getMessage())}", style="yellow" if record.levelno > logging.INFO else ""
            )
            return
        done, total = record.progress
        description = f"{self._stage}, {record.getMessage()}"
        self._progress.update(self._bar, description=description, completed=done, total=total)
        if not self.console.is_terminal and time.monotonic() - self._last_line > LINE_SECONDS:
            self._last_line = time.monotonic()
            left = self._progress.tasks[-1].time_remaining
            self.console.print(
                f"  {description}: {done:,} of {total:,}" + (f", {left:,.0f} s left" if left else "")
            )

    def result(self, run: Run, outcome: Outcome) -> None:
        self.console.print("\nThe test split:", summary(run.metrics), soft_wrap=False)
        for reason in run.verdict.reasons:
            self.console.print(f"• {reason}")
        self.console.print(outcome.sentence, style="bold red" if outcome.exit_status else "bold green")
        self.console.print(f"Report: {shown(run.report)}")


@contextmanager
def showing(terminal: Terminal) -> Iterator[Terminal]:
    logger = logging.getLogger("evenhand")
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    logger.addHandler(terminal)
    try:
        yield terminal
    finally:
        logger.removeHandler(terminal)


@contextmanager
def logging_to(log: Path) -> Iterator[Terminal]:
    """Redirects the descriptors themselves, since TensorFlow and ML Metadata write to them from C++."""
    log.parent.mkdir(parents=True, exist_ok=True)
    saved = {1: os.dup(1), 2: os.dup(2)}
    with open(saved[1], "w", encoding="utf-8", closefd=False) as screen, log.open("ab") as file:
        try:
            _point(dict.fromkeys(saved, file.fileno()))
            with showing(Terminal(plain_console(screen))) as terminal:
                yield terminal
        finally:
            _point(saved)
    for descriptor in saved.values():
        os.close(descriptor)


def _point(targets: dict[int, int]) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # If the log's disk is full, the screen must come back to say so.
            stream.flush()
    for descriptor, target in targets.items():
        os.dup2(target, descriptor)
