"""Compiles a kernel template with NVIDIA's cuda-bindings, and prints the name and the PTX."""

from cuda.bindings import nvrtc

SOURCE = b"""
#include "value.cuh"
template <class T, int N> __global__ void fill(T* out) { out[threadIdx.x] = N + VALUE; }
"""
INSTANCE = b"fill<float, 7>"


def checked(result):
    status, *values = result
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, status
    return values[0] if values else None


def fetch(program, get_size, get):
    buffer = b" " * checked(get_size(program))
    checked(get(program, buffer))
    return buffer


header, header_name = b"#define VALUE 0", b"value.cuh"
program = checked(nvrtc.nvrtcCreateProgram(SOURCE, b"fill.cu", 1, [header], [header_name]))
checked(nvrtc.nvrtcAddNameExpression(program, INSTANCE))
checked(nvrtc.nvrtcCompileProgram(program, 2, [b"--gpu-architecture=sm_90", b"-Xptxas=-v"]))
assert b"registers" in fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
print(checked(nvrtc.nvrtcGetLoweredName(program, INSTANCE)).decode())
print(fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX).decode())
assert fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN).startswith(b"\x7fELF")

source = b"__global__ void broken() { missing(); }"
program = checked(nvrtc.nvrtcCreateProgram(source, b"broken.cu", 0, [], []))
assert nvrtc.nvrtcCompileProgram(program, 0, [])[0] == nvrtc.nvrtcResult.NVRTC_ERROR_COMPILATION
log = fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
assert b"broken.cu:1:28: error" in log, log
