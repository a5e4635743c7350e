"""Builds .venv from the lock file for ./run. It runs on any python3, so it uses the standard library only.

TFX needs Python 3.11, and its ml-metadata and data-validation wheels need glibc 2.39. A machine that
lacks either gets both from conda-forge, in a private folder and without root.
"""

from __future__ import annotations

import fcntl
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
VENV = PROJECT / ".venv"
RUNTIME = PROJECT / ".runtime"
TOOLS = RUNTIME / "tools"
PREFIX = RUNTIME / "python"
TOOL_PINS = ["uv==0.14.0", "py-rattler==0.30.2"]

# os._exit, because rattler's worker threads can abort an interpreter that is shutting down.
CONDA_INSTALL = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main():
    records = await solve(["conda-forge"], sys.argv[2:], virtual_packages=VirtualPackage.detect())
    await install(records, sys.argv[1], show_progress=False)
    os._exit(0)

asyncio.run(main())
"""


def call(*command: str | Path, **env: str) -> None:
    subprocess.run([str(word) for word in command], check=True, cwd=PROJECT, env={**os.environ, **env})


def install_tools() -> None:
    shutil.rmtree(TOOLS, ignore_errors=True)
    python = Path(sys.executable)
    if importlib.util.find_spec("pip") is None:
        call(python, "-m", "venv", "--clear", RUNTIME / "pip")
        python = RUNTIME / "pip/bin/python"
    call(python, "-m", "pip", "install", "-qq", "--target", TOOLS, *TOOL_PINS)


def glibc_is_old() -> bool:
    name, version = platform.libc_ver()
    return name == "glibc" and [int(part) for part in version.split(".")[:2]] < [2, 39]


def link_to_new_glibc(python: Path) -> None:
    lib64 = PREFIX / "x86_64-conda-linux-gnu/sysroot/lib64"
    patchelf = PREFIX / "bin/patchelf"
    # The original may be a hard link into a package cache.
    patched = Path(shutil.copy2(python, python.with_name("python-patched")))
    call(patchelf, "--set-interpreter", lib64 / "ld-linux-x86-64.so.2", patched)
    call(patchelf, "--force-rpath", "--set-rpath", f"{lib64}:{PREFIX / 'lib'}", patched)
    # Otherwise TensorFlow loads the system's older libstdc++ first, and data validation fails.
    call(patchelf, "--add-needed", "libstdc++.so.6", patched)
    patched.replace(python)


def suitable_python() -> Path:
    if sys.version_info[:2] == (3, 11) and not glibc_is_old():
        return Path(sys.executable)
    packages = ["python=3.11"]
    if glibc_is_old():
        packages += ["sysroot_linux-64=2.39", "libstdcxx", "patchelf"]
    print(f"Fetching {', '.join(packages)} from conda-forge into {PREFIX}", flush=True)
    shutil.rmtree(PREFIX, ignore_errors=True)
    call(sys.executable, "-c", CONDA_INSTALL, PREFIX, *packages, PYTHONPATH=str(TOOLS))
    python = PREFIX / "bin/python3.11"
    if glibc_is_old():
        link_to_new_glibc(python)
    return python


def build(stamp: str) -> None:
    marker, home = VENV / "built-from", VENV / "built-at"
    if marker.exists() and marker.read_text() == stamp:
        return  # Another ./run built it while this one waited for the lock.
    print("Building .venv from requirements.lock (once; about 3 GB)", flush=True)
    uv = TOOLS / "bin/uv"
    if not (home.exists() and home.read_text() == str(PROJECT) and uv.exists()):
        install_tools()
        call(uv, "venv", "-q", "--clear", "--python", suitable_python(), VENV)
        home.write_text(str(PROJECT))
    target = ["-q", "--python", VENV / "bin/python", "--compile-bytecode"]
    call(uv, "pip", "install", *target, "-r", "requirements.lock")
    call(uv, "pip", "install", *target, "--no-deps", "-e", ".")
    marker.write_text(stamp)


if __name__ == "__main__":
    RUNTIME.mkdir(exist_ok=True)
    with (RUNTIME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            build(sys.argv[1])
        except subprocess.CalledProcessError as error:
            sys.exit(
                f"./run could not build the environment: {Path(error.cmd[0]).name} failed, as shown above."
            )
