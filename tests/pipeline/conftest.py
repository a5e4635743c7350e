"""A loopback stand-in for Cloud Storage's JSON API."""

import base64
import itertools
import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import google_crc32c
import pytest


@contextmanager
def serving(answer):
    """Serves `answer(method, path, query, headers, body)`, which gives a status, a body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, headers = answer(
                self.command, url.path, dict(parse_qsl(url.query)), self.headers, sent
            )
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                **headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def loopback():
    return serving


class Bucket:
    """gs://team. It refuses to store the names in `refused`."""

    def __init__(self):
        self.objects, self.described, self.written, self.read, self.refused = {}, {}, [], [], set()
        self._generations = itertools.count(1)

    def put(self, name, content):
        self.objects[name] = content
        self.written.append(name)
        self.described[name] = {
            "name": name,
            "size": str(len(content)),
            "generation": str(next(self._generations)),
            "updated": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
            "crc32c": base64.b64encode(google_crc32c.Checksum(content).digest()).decode(),
        }
        return self.described[name]

    def under(self, prefix):
        return sorted(name.removeprefix(prefix) for name in self.objects if name.startswith(prefix))

    def __call__(self, method, path, query, headers, body):
        def error(status):
            return status, {"error": {"code": status, "message": "Refused."}}, {}

        assert "Authorization" not in headers
        bucket, _, name = path.partition("/b/")[2].partition("/o")
        name, kind = unquote(name[1:]), query.get("uploadType")
        if bucket != "team":
            return error(404)
        if kind == "resumable":
            return 200, {}, {"Location": f"http://{headers['Host']}/b/team/o/{json.loads(body)['name']}"}
        if kind == "multipart":
            parts = body.split(b"--" + headers.get_param("boundary").encode())[1:3]
            description, body = (part.partition(b"\r\n\r\n")[2][:-2] for part in parts)
            name = json.loads(description)["name"]
        generation = self.described[name]["generation"] if name in self.objects else "0"
        if query.get("ifGenerationMatch", generation) != generation:
            return error(412)
        if method in ("POST", "PUT"):
            return error(403) if name in self.refused else (200, self.put(name, body), {})
        if not name:
            names = [name for name in sorted(self.objects) if name.startswith(query.get("prefix", ""))]
            return 200, {"items": [self.described[name] for name in names]}, {}
        if name not in self.objects:
            return error(404)
        if method == "DELETE":
            del self.objects[name]
            return 204, b"", {}
        self.read.append(name)
        return 200, self.objects[name], {"X-Goog-Hash": f"crc32c={self.described[name]['crc32c']}"}


@contextmanager
def emulated(cache):
    """With STORAGE_EMULATOR_HOST set, the client is anonymous and talks to nothing else."""
    bucket = Bucket()
    with serving(bucket) as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORAGE_EMULATOR_HOST", address)
        patch.setenv("EVENHAND_COPIES", str(cache))
        yield bucket


@pytest.fixture
def bucket(tmp_path):
    with emulated(tmp_path / "copies") as bucket:
        yield bucket


@pytest.fixture(scope="module")
def lasting_bucket(tmp_path_factory):
    with emulated(tmp_path_factory.mktemp("copies")) as bucket:
        yield bucket
