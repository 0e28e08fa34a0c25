"""Programs that compile at run time get our library, though the real NVRTC is installed too."""

import os
import sys

from conftest import CLIENTS, OUR_MARK, REAL_TOOLKIT, ROOT, run

LOWERED = "_Z4fillIfLi7EEvPT_"


def assert_is_ours(output):
    name, ptx = output.split("\n", 1)
    assert name == LOWERED
    assert OUR_MARK in ptx
    assert f".entry {LOWERED}" in ptx


def test_cudarc(stand_in):
    real = REAL_TOOLKIT / "lib"
    assert (real / "libnvrtc.so.13").exists()
    environment = {**stand_in, "LD_LIBRARY_PATH": f"{stand_in['LD_LIBRARY_PATH']}:{real}"}
    cargo = ["-p", "cudarc-client", "--target-dir", ROOT / "target" / "clients"]
    assert_is_ours(run("cargo", "run", *cargo, cwd=CLIENTS, env=environment))


def test_cuda_bindings(stand_in):
    client = [sys.executable, CLIENTS / "cuda_bindings_client.py"]
    folders = stand_in["LD_LIBRARY_PATH"]
    environment = {**os.environ, "CUDA_HOME": str(REAL_TOOLKIT), "LD_LIBRARY_PATH": folders}
    assert_is_ours(run(*client, env={**environment, "LD_PRELOAD": "libnvrtc.so.13"}))
