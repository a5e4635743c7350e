"""Paths that may stand for gs:// objects.

TensorFlow, SQLite and the readers all work on files, so a bucket's objects have copies under one private
folder. `pull`, `push` and `remove` keep a copy and its objects in step. On any other path, there is nothing
to pull or push.
"""

import base64
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

from evenhand.corpus.staging import staged, write_whole
from evenhand.releases.digests import content_digest, digest
from evenhand.spec.errors import InputError, RunFailed

SCHEME = "gs://"
# A bucket cannot rename a folder. Each of these says that its folder is whole, so they arrive last, in this
# order, and leave first.
MARKERS = ("checkpoint", "seen.npy", "saved_model.pb", "run.json")


@dataclass(frozen=True)
class File:
    size: int
    time: float


def _copies() -> Path:
    return Path(os.environ.get("EVENHAND_COPIES") or "~/.cache/evenhand").expanduser().resolve() / "buckets"


def local(place: str | Path) -> Path:
    """The path for something that a user has named. Nothing is opened."""
    if not re.match(r"\w+://", str(place)):
        return Path(place)
    if not re.match(rf"{SCHEME}\w", str(place)) or ".." in str(place).split("/"):
        raise InputError(f"{place}: expected a path or gs://BUCKET/NAME. Mount any other store as a volume.")
    return _copies() / str(place).removeprefix(SCHEME)


def in_bucket(path: Path) -> bool:
    return _copies() in path.parents


def shown(text: object) -> str:
    """A path or a message, with each copy named as its object."""
    return str(text).replace(f"{_copies()}/", SCHEME)


@cache
def _client(emulator: str | None) -> Any:
    try:
        from google.cloud.storage import Client
    except ImportError:
        raise InputError("gs:// needs Google's client: pip install google-cloud-storage") from None
    return Client.create_anonymous_client() if emulator else Client(project=None)


@contextmanager
def _bucket(path: Path) -> Iterator[Any]:
    client = None
    try:
        client = _client(os.environ.get("STORAGE_EMULATOR_HOST"))
        yield client.bucket(path.relative_to(_copies()).parts[0])
    except Exception as error:
        if not type(error).__module__.startswith(("google.", "requests.")):
            raise
        cause = str(error).splitlines()[0]
        if client is None or getattr(error, "code", None) in (401, 403, 404):
            raise InputError(
                f"{shown(path)}: {cause}\nCheck the bucket's name, and the credentials' access to it."
            ) from error
        raise RunFailed(f"{shown(path)}: {cause}\nThe same command tries again.") from error


def _key(path: Path) -> str:
    return "/".join(path.relative_to(_copies()).parts[1:])


def _objects(bucket: Any, path: Path) -> dict[Path, Any]:
    found = {
        _copies() / bucket.name / blob.name: blob
        for blob in bucket.list_blobs(prefix=_key(path))
        if not {"", ".", ".."}.intersection(blob.name.split("/"))
    }
    return {file: blob for file, blob in found.items() if file.is_relative_to(path)}


def _files(path: Path, follow: bool = False) -> list[Path]:
    if path.is_file():
        return [path]
    return [Path(folder, name) for folder, _, names in os.walk(path, followlinks=follow) for name in names]


def _markers_last(files: Iterable[Path]) -> list[Path]:
    return sorted(files, key=lambda file: (MARKERS.index(file.name) if file.name in MARKERS else -1, file))


def _same(file: IO[bytes], blob: Any) -> bool:
    import google_crc32c

    if blob is None or os.fstat(file.fileno()).st_size != blob.size:
        return False
    checksum = google_crc32c.Checksum()
    while block := file.read(1 << 20):
        checksum.update(block)
    return bool(checksum.digest() == base64.b64decode(blob.crc32c))


def private(path: Path) -> None:
    """Call it before writing to `path`: the copies hold comments that the bucket's rules may restrict."""
    if in_bucket(path):
        _copies().mkdir(mode=0o700, parents=True, exist_ok=True)


def listing(path: Path, follow: bool = False) -> dict[Path, File]:
    """The file, or every file under the folder. `follow` goes into linked folders."""
    if in_bucket(path):
        with _bucket(path) as bucket:
            return {file: File(b.size, b.updated.timestamp()) for file, b in _objects(bucket, path).items()}
    stats = {file: file.stat() for file in _files(path, follow) if file.exists()}
    return {file: File(stat.st_size, stat.st_mtime) for file, stat in stats.items()}


def fingerprint(path: Path) -> str:
    """Of the content. A bucket is asked for its checksums, so nothing is downloaded."""
    if not in_bucket(path):
        return content_digest(path)
    with _bucket(path) as bucket:
        blobs = sorted(_objects(bucket, path).items())
    if not blobs:
        raise InputError(f"{shown(path)}: no such object or folder. Check the path.")
    return digest(*(f"{file.relative_to(path)} {blob.size} {blob.crc32c}" for file, blob in blobs))


def pull(path: Path, wanted: Callable[[Path], bool] = lambda file: True) -> None:
    """Brings the wanted objects up to date, and removes copies of objects that are gone."""
    if not in_bucket(path):
        return
    private(path)
    with _bucket(path) as bucket:
        blobs = _objects(bucket, path)
        for file in set(_files(path)).difference(blobs):
            if not any(part.startswith(".") for part in file.relative_to(path).parts):
                file.unlink(missing_ok=True)
        for file in filter(wanted, _markers_last(blobs)):
            with suppress(FileNotFoundError), file.open("rb") as copy:
                if _same(copy, blobs[file]):
                    continue
            with staged(file) as staging:
                blobs[file].download_to_filename(str(staging))


def push(path: Path, exactly: bool = False, wanted: Callable[[Path], bool] = lambda file: True) -> None:
    """Uploads what differs. `exactly` then removes the objects that have no copy."""
    if not in_bucket(path):
        return
    path.stat()
    with ExitStack() as stack:
        # Opened all at once, so that a checkpoint which is replaced meanwhile still goes up whole.
        names = _markers_last(filter(wanted, _files(path)))
        files = {name: stack.enter_context(name.open("rb")) for name in names}
        with _bucket(path) as bucket:
            blobs = _objects(bucket, path)
            for name, file in files.items():
                if not _same(file, blobs.get(name)):
                    size = os.fstat(file.fileno()).st_size
                    bucket.blob(_key(name)).upload_from_file(file, rewind=True, size=size, timeout=600)
            for name in reversed(_markers_last(blobs.keys() - files.keys())) if exactly else ():
                blobs[name].delete()


def remove(path: Path) -> None:
    """A file or a folder, whose markers go first: what a kill leaves of it is never taken for whole."""
    if in_bucket(path):
        with _bucket(path) as bucket:
            blobs = _objects(bucket, path)
            for name in reversed(_markers_last(blobs)):
                blobs[name].delete()
    if path.is_dir() and not path.is_symlink():
        for file in reversed(_markers_last(_files(path))):
            file.unlink()
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def swap(path: Path, change: Callable[[str], str]) -> str:
    """Rewrites a small file, in which "" is absence, and returns what it then holds.

    In a bucket, no other writer can come between the reading and the writing. Elsewhere, hold a lock.
    """
    if not in_bucket(path):
        old = path.read_text(encoding="utf-8") if path.exists() else ""
        if (new := change(old)) != old:
            write_whole(path, new) if new else path.unlink()
        return new
    with _bucket(path) as bucket:
        from google.api_core.exceptions import NotFound, PreconditionFailed

        while True:
            blob = _objects(bucket, path).get(path)
            unchanged = {"if_generation_match": blob.generation if blob else 0}
            with suppress(PreconditionFailed, NotFound):
                old = blob.download_as_text(**unchanged) if blob else ""
                if (new := change(old)) != old:
                    fresh = bucket.blob(_key(path))
                    fresh.upload_from_string(new, **unchanged) if new else fresh.delete(**unchanged)
                return new
