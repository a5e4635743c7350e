"""Facts about this machine that decide how TensorFlow is run."""

import os
from functools import cache
from pathlib import Path
from typing import Literal

Precision = Literal["float32", "bfloat16"]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def cpu_precision() -> Precision:
    """bfloat16 where oneDNN has instructions for it. Elsewhere it is emulated, and far slower."""
    cpuinfo = Path("/proc/cpuinfo")
    has_instructions = cpuinfo.exists() and "avx512_bf16" in cpuinfo.read_text()
    return "bfloat16" if has_instructions and os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "0" else "float32"
