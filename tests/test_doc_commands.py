"""The manual's commands. Each must parse, and those that need no more than a small file are run."""

import os
import re
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pandas as pd
import pytest
import typer

from evenhand.corpus.synthetic import synthetic_comments
from evenhand.pipeline.cli import app

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def commands(page):
    blocks = re.findall(r"^```(?:sh|cron|console)\n(.*?)^```", page.read_text(), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line.removeprefix("./run ") for line in lines if re.search(r"(^|\s)evenhand \w", line)]


def only(page, words):
    return next(line for line in commands(PROJECT / page) if words in line)


@pytest.mark.parametrize("line", [line for page in PAGES for line in commands(page)])
def test_the_command_and_its_options_exist(line):
    words = shlex.split(line[line.rindex("evenhand ") :].partition(" | ")[0], comments=True)
    typer.main.get_command(app).commands[words[1]].make_context(words[1], words[2:])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """After the README's first two commands, with the files that other pages name."""
    folder = tmp_path_factory.mktemp("manual")
    comments = synthetic_comments(1200).to_pandas()
    # Few rows train quickly, and without identities in them the model has no bias to learn.
    plain = comments[comments[["gay", "muslim", "black"]].sum(axis=1) == 0]
    plain[["text", "toxic"]].to_csv(folder / "comments.csv", index=False)
    comments[["text"]].set_axis(["body"], axis=1)[:5].to_json(
        folder / "comments.jsonl", orient="records", lines=True
    )
    labelled = comments.rename(columns={"toxic": "target", "text": "comment"})
    labelled.assign(vendor=labelled["comment"].str.len() / 100).to_csv(folder / "labelled.csv", index=False)
    (folder / "ROOT").symlink_to("models")
    shell(only("README.md", " init "), folder)
    shell(only("README.md", "evenhand run"), folder)
    return folder


def shell(line, folder):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_readmes_model_is_served(folder):
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, grpc_port = one.getsockname()[1], other.getsockname()[1]
    words = shlex.split(only("README.md", " serve "), comments=True)
    ports = ["--port", str(port), "--grpc-port", str(grpc_port)]
    with subprocess.Popen([*words, *ports], cwd=folder, env=ENVIRONMENT) as server:
        try:
            request = {"instances": ["That tall man is an idiot.", "That tall man was kind to us."]}
            while server.poll() is None:
                try:
                    reply = httpx.post(f"http://127.0.0.1:{port}/v1/models/evenhand:predict", json=request)
                    break
                except httpx.TransportError:
                    time.sleep(0.2)
        finally:
            server.terminate()
    assert [row["flagged"] for row in reply.json()["predictions"]] == [True, False]


def test_scoring(folder):
    shell(only("docs/scoring.md", "scored.parquet"), folder)
    assert len(pd.read_parquet(folder / "scored.parquet")) == len(pd.read_csv(folder / "comments.csv"))
    assert shell(only("docs/scoring.md", "cat "), folder).startswith("body,toxicity")


def test_auditing(folder):
    for line in commands(PROJECT / "docs/audit.md"):
        shell(line, folder)
        (folder / "audit/report.html").unlink()


def test_running_again_and_listing_releases(folder):
    assert "Nothing has changed" in shell(only("docs/releases.md", "evenhand run"), folder)
    assert "serving" in shell(only("docs/releases.md", "evenhand releases"), folder)


def test_compiling(folder):
    shell(only("docs/kubeflow.md", "gs://team/root"), folder)
    assert "REGISTRY/evenhand:1" in (folder / "pipeline.yaml").read_text()
