"""Builds that were written for nvcc work unchanged, with no toolkit present."""

import os
import shutil

import pytest
from conftest import BUILT, CLIENTS, OUR_MARK, ROOT, run, without_toolkit


@pytest.mark.parametrize("client", ["bindgen-cuda", "cudaforge"])
def test_a_crate_builds_its_kernels(stand_in, client):
    environment = {**stand_in, "CUDA_COMPUTE_CAP": "90"}
    del environment["LD_LIBRARY_PATH"]
    cargo = ["-p", f"{client}-client", "--target-dir", ROOT / "target" / "clients"]
    run("cargo", "clean", *cargo, cwd=CLIENTS)
    ptx = run("cargo", "run", *cargo, cwd=CLIENTS, env=environment)
    assert OUR_MARK in ptx
    assert ".target sm_90" in ptx
    assert ".entry scale" in ptx


def test_cmake_rebuilds_when_a_header_changes(tmp_path):
    project = tmp_path / "my project"
    shutil.copytree(CLIENTS / "cmake", project)
    for name in ("scale.cu", "factor.cuh"):
        shutil.copy(CLIENTS / name, project)
    environment = without_toolkit()
    environment["PATH"] = f"{BUILT}{os.pathsep}{environment['PATH']}"
    run("cmake", "-B", "build", cwd=project, env=environment)
    output, three, five = project / "build" / "scale.ptx", "0f40400000", "0f40A00000"

    def build():
        return run("cmake", "--build", "build", cwd=project, env=environment)

    build()
    assert three in output.read_text()
    assert "Generating" not in build()

    (project / "factor.cuh").write_text("#define FACTOR 5.0f\n")
    later = output.stat().st_mtime + 2
    os.utime(project / "factor.cuh", (later, later))
    build()
    assert five in output.read_text()
