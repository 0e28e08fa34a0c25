"""Each way of installing gives a warpcc that works with no checkout beside it."""

import pytest
from conftest import CLIENTS, OUR_MARK, ROOT, run, without_toolkit

KERNEL = """
// run: twice<<<1, 4>>>(f32[4]=iota)
__global__ void twice(float* x) { x[threadIdx.x] = 2 * sqrtf(x[threadIdx.x] * x[threadIdx.x]); }
"""

NOTEBOOK = """
import numpy as np, pathlib, warpcc

source = "__global__ void saxpy(int n, float a, const float* x, float* y) {"
source += "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i] * K; }"
compiled = warpcc.compile(source, arch="sm_90", defines={"K": 1})
assert compiled.kernels == ("_Z5saxpyifPKfPf",), compiled.kernels
assert warpcc.compile(pathlib.Path("twice.cu")).kernels == ("_Z5twicePf",)
switched = "#if ON && !OFF\\n__global__ void k() {}\\n#endif"
assert warpcc.compile(switched, defines={"ON": True, "OFF": False}).kernels == ("_Z1kv",)

x, y = np.arange(6, dtype=np.float32), np.ones((2, 3), dtype=np.float32)
warpcc.run(source, "saxpy", 2, 4, [6, 2.0, x, y], defines={"K": 1})
assert y.tolist() == [[1, 3, 5], [7, 9, 11]], y

z = np.array([1 + 2j], dtype=">c8")
turn = "template <int N> __global__ void turn(float2* z) { *z = {z->y * N, z->x}; }"
warpcc.run(turn, "turn<1 + 2>", np.array([1, 1]), 1, [z])
assert z.tolist() == [6 + 1j], z

try:
    warpcc.compile("twice.cu")
except ValueError as error:
    print(error)
try:
    warpcc.run(source, "saxpy", 2, 4, [8, 2.0, x, y], defines={"K": 1})
except warpcc.KernelError as error:
    print(error)
try:
    warpcc.compile(source)
except warpcc.CompileError as error:
    print("line", error.diagnostics[0].line, error.diagnostics[0].message)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(CLIENTS / "install.sh", "dev", folder, cwd=ROOT)
    return folder


@pytest.mark.parametrize("way", ["archives", "git", "wheel"])
def test_it_compiles_and_runs_in_an_empty_folder(installed, way, tmp_path):
    program = installed / way / "bin" / "warpcc"
    assert program.read_bytes().startswith(b"\x7fELF")
    (tmp_path / "twice.cu").write_text(KERNEL)
    run(program, "twice.cu", cwd=tmp_path, env=without_toolkit())
    assert OUR_MARK in (tmp_path / "twice.ptx").read_text()
    assert "0, 2, 4, 6" in run(program, "run", "twice.cu", cwd=tmp_path, env=without_toolkit())


def test_the_python_package(installed, tmp_path):
    (tmp_path / "twice.cu").write_text(KERNEL)
    printed = run(installed / "wheel" / "bin" / "python", "-c", NOTEBOOK, cwd=tmp_path)
    assert "pathlib.Path('twice.cu')" in printed
    assert "thread" in printed
    assert "y[i] += a * x[i]" in printed
    assert "line 1 `K`" in printed
