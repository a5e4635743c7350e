"""The release that is serving, kept up with pushes and rollbacks."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.serving.attributes import STANDARD, attributes
from evenhand.serving.locate import Located, versions
from evenhand.serving.metrics import Metrics
from evenhand.serving.refusal import Refusal, brief, log
from evenhand.serving.settings import Settings
from evenhand.spec.errors import InputError

if TYPE_CHECKING:
    from evenhand.serving.scorer import Scorer

Listing = frozenset[tuple[Path, int, int]]


@dataclass(eq=False)
class Release:
    scorer: "Scorer"
    version: int
    attributes: dict[str, str]
    users: int = 0
    """Requests in flight, which finish on the release that they began on."""


@dataclass(frozen=True)
class Failure:
    reason: str
    files: Listing


def listing(folder: Path) -> Listing:
    """Changes while a folder is copied in or repaired, and so says when loading is worth another try."""
    return frozenset(
        (path, stat.st_size, stat.st_ctime_ns)
        for path in folder.rglob("*")
        if path.is_file() and (stat := path.stat())
    )


class Live:
    """Serves the highest-numbered version that loads."""

    def __init__(
        self, located: Located, load: Callable[[Path], "Scorer"], settings: Settings, metrics: Metrics
    ) -> None:
        self._base, self._load, self._settings, self._metrics = located.base, load, settings, metrics
        self._retired: list[Release] = []
        self.failures: dict[int, Failure] = {}
        first = self._open(located.path, located.version) if self._base is None else self._newest(None)
        if first is None:
            reason = self.failures[max(self.failures)].reason if self.failures else "it holds no version."
            raise InputError(f"No release in {self._base} can be served: {reason}")
        for attribute, output in settings.aliases.items():
            if output not in (outputs := first.scorer.manifest.scores):
                raise InputError(
                    f"--alias {attribute}={output}: the release has no such output. "
                    f"Choose from {', '.join(outputs)}."
                )
        self.current = first
        self._announce()

    def find(self, name: str, version: int | None = None, label: str | None = None) -> Release:
        """The release that a request in TF Serving's protocol asks for."""
        release = self.current
        if name != self._settings.name:
            problem = f"{brief(name)}. This server's model is named {self._settings.name}."
        elif label:
            raise Refusal(f"Unrecognized servable version label: {brief(label)}. Leave the label out.")
        elif version is not None and version != release.version:
            problem = f"version {version} of {name}. Version {release.version} is serving."
        else:
            return release
        raise Refusal(f"Servable not found for request: {problem}", "NOT_FOUND")

    async def follow(self) -> None:
        """Runs until cancelled. Loading is done on a thread, while the old release goes on answering."""
        unreadable = False
        while self._base is not None:
            await asyncio.sleep(self._settings.poll_seconds)
            for release in [release for release in self._retired if not release.users]:
                self._retired.remove(release)
                await asyncio.to_thread(release.scorer.close)
            try:
                new = await asyncio.to_thread(self._newest, self.current.version)
            except OSError as error:
                if not unreadable:
                    log.warning("Version %d goes on serving: %s", self.current.version, error)
                unreadable = True
                continue
            unreadable = False
            if new is not None:
                self._retired.append(self.current)
                self.current = new
                self._announce()

    def close(self) -> None:
        for release in (*self._retired, self.current):
            release.scorer.close()

    def _newest(self, serving: int | None) -> Release | None:
        """Loads the version that should serve, unless it is serving already."""
        assert self._base is not None
        present = versions(self._base)
        # Replaced, never changed, because the event loop reads it meanwhile.
        self.failures = {
            version: failure
            for version, failure in self.failures.items()
            if version in present and version > (serving or 0)
        }
        for version in reversed(present):
            if version == serving:
                break
            folder = self._base / str(version)
            files = listing(folder)
            if version in self.failures and self.failures[version].files == files:
                continue
            try:
                release = self._open(folder, version)
            except Exception as error:  # Whatever is wrong with a release must not stop the server.
                log.error("Version %d failed to load and is passed over: %s", version, error)
                self._metrics.load_failures.inc()
                self.failures = self.failures | {version: Failure(str(error), files)}
            else:
                self.failures = {key: failure for key, failure in self.failures.items() if key > version}
                return release
        return None

    def _open(self, folder: Path, version: int) -> Release:
        scorer = self._load(folder)
        return Release(scorer, version, attributes(scorer.manifest.scores, self._settings.aliases))

    def _announce(self) -> None:
        release = self.current
        self._metrics.version.set(release.version)
        log.info("Serving version %d: %s.", release.version, ", ".join(release.scorer.manifest.outputs))
        wanted = dict.fromkeys([*STANDARD, *self._settings.aliases])
        if missing := [attribute for attribute in wanted if attribute not in release.attributes]:
            log.info(
                "Perspective attributes that it lacks: %s. --alias ATTRIBUTE=OUTPUT supplies one.",
                ", ".join(missing),
            )
