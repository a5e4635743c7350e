import os
import re
import shutil
import signal
import socket
import subprocess
import time

import httpx
import pytest
from typer.testing import CliRunner

from evenhand.pipeline.cli import app
from evenhand.spec.errors import InputError


def test_it_follows_a_root_and_stops_cleanly(tiny_release, tmp_path):
    def push(version, damaged=False):
        draft = shutil.copytree(tiny_release, tmp_path / "draft")
        if damaged:
            (draft / "saved_model.pb").write_bytes((draft / "saved_model.pb").read_bytes()[:1000])
        draft.rename(tmp_path / "serving" / str(version))

    def logged(pattern):
        deadline = time.monotonic() + 120
        while not (match := re.search(pattern, log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        return match

    def version():
        body = {"instances": ["a private remark"]}
        reply = httpx.post(f"{url}/v1/models/mod:predict?key=s3cret", json=body, trust_env=False, timeout=30)
        return reply.raise_for_status().headers["x-model-version"]

    (tmp_path / "serving").mkdir()
    push(1)
    log = tmp_path / "log"
    command = [
        "evenhand",
        "serve",
        tmp_path,
        "--port=0",
        "--grpc-port=0",
        "--name=mod",
        "--alias=insult=toxicity",
    ]
    with log.open("w") as file:
        server = subprocess.Popen(
            command, stdout=file, stderr=file, env=os.environ | {"EVENHAND_API_KEY": "s3cret"}
        )
    try:
        url = logged(r"http://127\.0\.0\.1:\d+")[0]
        logged(r"lacks: SEVERE_TOXICITY, THREAT\.")
        assert httpx.get(f"{url}/v1/models/mod", trust_env=False).status_code == 401
        push(2, damaged=True)
        logged("Version 2 failed to load")
        assert version() == "1"
        push(3)
        logged("Serving version 3")
        assert version() == "3"
        server.send_signal(signal.SIGTERM)
        assert server.wait(30) == 0
    finally:
        server.kill()
    assert not re.search("s3cret|private remark|Traceback", log.read_text())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host=0.0.0.0"], "needs an API key"),
        (["--port={busy}"], "already in use.*--port"),
        (["--grpc-port={busy}"], "already in use.*--grpc-port"),
        (["--alias=THREAT"], "ATTRIBUTE=OUTPUT"),
        (["--name=a/b"], "goes into URLs"),
        (["--public-url=example.org"], "expected an address"),
        (["--feedback=labels.csv"], "JSON Lines"),
    ],
)
def test_a_bad_call_is_refused_before_the_model_is_loaded(tmp_path, options, cause):
    (tmp_path / "saved_model.pb").write_text("never read")
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as busy:
        options = [option.format(busy=busy.getsockname()[1]) for option in options]
        call = ["serve", str(tmp_path), "--port=0", "--grpc-port=0", *options]
        with pytest.raises(InputError, match=cause):
            CliRunner().invoke(app, call, env={"EVENHAND_API_KEY": None}, catch_exceptions=False)
