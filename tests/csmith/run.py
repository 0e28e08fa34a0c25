#!/usr/bin/env python3
"""Run csmith's random programs as one-thread kernels, and compare each checksum with g++'s.

Needs csmith, its headers and g++ (on Debian: csmith, libcsmith-dev, g++).
"""

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOST_COMPILER = ("g++", "-w", "-Wno-narrowing")
LEVELS = ("-O0", "-O3")
# Some programs never end. One that outlasts this on the host is too slow to simulate anyway.
HOST_SECONDS = 0.1
KERNEL_SECONDS = 120.0
# A program within HOST_SECONDS can pass the default step limit at -O0, so the clock finds hangs.
STEP_LIMIT = 10**12
# About this many programs that g++ refuses, beyond every other one, mean that the set-up is wrong.
PATIENCE = 50


def output_of(command: list[str], folder: Path, seconds: float | None = None) -> str:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=seconds, check=True
    )
    return result.stdout


def generate(seed: int, most_functions: int, folder: Path) -> str:
    """A program whose functions and variables are all `__device__`."""
    # A pointer into a packed struct is misaligned, which a GPU does not forgive.
    flags = ["--lang-cpp", "--cpp11", "--no-argc", "--no-packed-struct"]
    flags += ["--seed", str(seed), "--max-funcs", str(1 + seed // 2 % most_functions)]
    flags += ["--no-volatiles"] if seed % 2 else []
    text = output_of(["csmith", *flags], folder)
    text = re.sub(r"^static ", "static __device__ ", text, flags=re.MULTILINE)
    text = re.sub(r"^    (?=.*operator=\()", "    __device__ ", text, flags=re.MULTILINE)
    return text.replace("int main (void)", "__device__ int program()")


def host_checksum(source: Path, includes: list[str]) -> str | None:
    """What g++'s build prints, or None if the program is not valid C++ or runs too long."""
    folder = source.parent
    build = [*HOST_COMPILER, *includes, "-x", "c++", str(source), "-o", "host"]
    try:
        output_of(build, folder)
        return output_of([str(folder / "host")], folder, HOST_SECONDS).strip()
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        return None


def fault(command: list[str], folder: Path, expected: str) -> str | None:
    try:
        printed = output_of(command, folder, KERNEL_SECONDS)
    except subprocess.CalledProcessError as error:
        return str(error.stderr)
    except subprocess.TimeoutExpired:
        return f"no result in {KERNEL_SECONDS:.0f} s"
    return None if expected in printed else f"expected `{expected}`, got `{printed.strip()}`"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpcc", type=Path, help="the compiler to test")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="programs to compare")
    parser.add_argument("--most-functions", type=int, default=8, help="in one program")
    parser.add_argument("--csmith-include", default="/usr/include", help="holds csmith/safe_math.h")
    arguments = parser.parse_args()
    includes = [f"-I{HERE}", f"-I{arguments.csmith_include}"]
    run = [str(arguments.warpcc.resolve()), "run", "-w", *includes, "--launch", "test<<<1, 1>>>()"]
    run += ["--step-limit", str(STEP_LIMIT)]

    compared = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "program.cu"
        # g++ finds this beside the program, and is spared reading the headers each time.
        header = [str(HERE / "csmith.h"), "-o", "csmith.h.gch"]
        output_of([*HOST_COMPILER, *includes, "-x", "c++-header", *header], source.parent)
        for seed in itertools.count(arguments.first_seed):
            if compared == arguments.count or seed - arguments.first_seed > 2 * compared + PATIENCE:
                break
            source.write_text(generate(seed, arguments.most_functions, source.parent))
            expected = host_checksum(source, includes)
            if expected is None:
                continue
            compared += 1
            for level in LEVELS:
                if problem := fault([*run, level, str(source)], source.parent, expected):
                    failed += 1
                    Path(f"csmith-{seed}.cu").write_text(source.read_text())
                    print(f"csmith-{seed}.cu at {level}: {problem}", flush=True)
                    break
            if compared % 100 == 0:
                print(f"{compared} compared, up to seed {seed}", flush=True)
    print(f"{compared - failed} of {compared} programs agree with g++")
    return 1 if failed or compared < arguments.count else 0


if __name__ == "__main__":
    sys.exit(main())
