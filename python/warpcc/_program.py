"""Starts the native `warpcc` program that this wheel installed. That takes about a millisecond."""

import functools
import importlib.metadata
import os
import subprocess
from collections.abc import Sequence


@functools.cache
def _path() -> str:
    """The wheel's own copy, which need not be on PATH in a notebook."""
    files = importlib.metadata.files("warpcc") or []
    programs = [file for file in files if file.name in ("warpcc", "warpcc.exe")]
    if not programs:
        raise FileNotFoundError("the warpcc program is missing; install the wheel again")
    return str(programs[0].locate())


def call(arguments: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if "NVCC_" not in name}
    return subprocess.run(
        [_path(), *arguments],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment,
        check=False,
    )
