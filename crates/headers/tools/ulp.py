"""Measures the error of each math function by running its PTX in warpcc's simulator.

Each runs twice, with every approximate instruction at either end of the error that the PTX manual
allows. nvcc's functions are measured too when nvcc is on PATH. The exit status is 1 if one of ours
is over both CUDA's bound and nvcc's error. Needs gmpy2.
"""

import argparse
import math
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from array import array
from dataclasses import dataclass
from pathlib import Path

import gmpy2 as mpfr
from ulp_functions import FUNCTIONS, PRECISION, Function

DOCUMENT = Path(__file__).parents[3] / "docs/library.md"
BLOCK = 128


@dataclass(frozen=True)
class Format:
    """A floating-point type, with its codes in `struct` and in `warpcc run`."""

    name: str
    suffix: str
    code: str
    bits: int
    largest_exponent: int

    def narrow(self, x: float) -> float:
        return float(array(self.code, [x])[0])

    def from_bits(self, bits: int) -> float:
        return float(struct.unpack("<" + self.code, bits.to_bytes(self.bits // 8, "little"))[0])

    def ordinal(self, x: float) -> int:
        """The position of x among all the numbers of this type."""
        steps = int.from_bytes(struct.pack("<" + self.code, abs(x)), "little")
        return -steps if x < 0 else steps

    def edges(self) -> list[float]:
        """Zero, the limits, and where algorithms change course, each with its neighbours."""
        top = self.largest_exponent
        points = [0, 0.25, 0.5, 1, 1.5, 2, 3, 8, 23, 1e5, 2e9, 2.0**24, 2.0**53, 2.0 ** (2 - top)]
        points += [
            math.pi / 4,
            math.pi / 2,
            math.pi,
            1e4 * math.pi,
            top,
            top * math.log(2),
            math.inf,
        ]
        near = {self.ordinal(self.narrow(x)) + step for x in points for step in (-1, 0, 1)}
        return [sign * self.from_bits(bits) for bits in sorted(near - {-1}) for sign in (1, -1)]


FORMATS = (Format("float", "f", "f", 32, 128), Format("double", "", "d", 64, 1024))


def draw(function: Function, kind: Format, chance: random.Random) -> float:
    """Half from the function's busiest interval, and the rest spread over the exponents."""
    choice = chance.random()
    if choice < 0.5:
        return kind.narrow(chance.uniform(*function.interval))
    if choice < 0.75:
        return kind.narrow(chance.choice((1, -1)) * 2 ** chance.uniform(-12, 12))
    return kind.from_bits(chance.getrandbits(kind.bits))


def arguments(function: Function, kind: Format, count: int) -> list[tuple[float, float]]:
    chance = random.Random(function.name)
    edges = kind.edges()
    pairs = [(x, y) for x in edges for y in (edges if "y" in function.arguments else [0.0])]
    pairs += [(draw(function, kind, chance), draw(function, kind, chance)) for _ in range(count)]
    return [pair for pair in pairs if function.domain(pair[0])]


def references(function: Function, kind: Format, pairs: list[tuple[float, float]]) -> list[float]:
    """The correctly rounded results."""
    arity = 2 if "y" in function.arguments else 1
    with mpfr.context(precision=PRECISION):
        exact = [function.reference(*map(mpfr.mpfr, pair[:arity])) for pair in pairs]
    with mpfr.ieee(kind.bits):
        return [float(value * 1) for value in exact]


def error(function: Function, kind: Format, got: float, want: float) -> float:
    """Infinite for a NaN on one side only, or a zero of the wrong sign."""
    if math.isnan(got) or math.isnan(want):
        return 0 if math.isnan(got) and math.isnan(want) else math.inf
    if function.absolute:
        return 0 if got == want else abs(got - want)
    if got == want:
        return 0 if math.copysign(1, got) == math.copysign(1, want) else math.inf
    return abs(kind.ordinal(got) - kind.ordinal(want))


def kernel(function: Function, kind: Format) -> str:
    name, real = function.name + kind.suffix, kind.name
    return f"""extern "C" __global__ void measure_{name}(int n, {real}* pairs, {real}* out) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    {real} x = pairs[2 * i], y = pairs[2 * i + 1];
    out[i] = {name}({function.arguments});
}}
"""


def write_npy(path: Path, kind: Format, values: list[float]) -> None:
    header = f"{{'descr': '<f{kind.bits // 8}', 'fortran_order': False, 'shape': ({len(values)},)}}"
    path.write_bytes(
        b"\x93NUMPY\x01\x00\x76\x00"
        + f"{header:117}\n".encode()
        + array(kind.code, values).tobytes()
    )


@dataclass
class Bench:
    """The compilers' PTX, in a scratch folder."""

    warpcc: str
    folder: Path

    def compile(self, compiler: str, functions: list[Function]) -> Path:
        source, ptx = self.folder / "measure.cu", self.folder / f"{Path(compiler).name}.ptx"
        kernels = dict.fromkeys(kernel(each, kind) for each in functions for kind in FORMATS)
        source.write_text("".join(kernels))
        subprocess.run([compiler, "-w", "-arch=sm_90", "-ptx", source, "-o", ptx], check=True)
        return ptx

    def run(self, ptx: Path, name: str, kind: Format, count: int, end: str) -> list[float]:
        """The results for the `count` pairs in pairs.npy."""
        shape = f"<<<{-(-count // BLOCK)}, {BLOCK}>>>"
        launch = f"measure_{name}{shape}({count}, @pairs.npy, f{kind.bits}[{count}])"
        options = [
            "--launch",
            launch,
            f"--approx={end}",
            "--no-check=races",
            "--no-check=unset",
            "--save",
            "2=out.npy",
        ]
        command = [self.warpcc, "run", str(ptx), *options]
        subprocess.run(command, check=True, cwd=self.folder, stdout=subprocess.DEVNULL)
        data = (self.folder / "out.npy").read_bytes()[-count * kind.bits // 8 :]
        return list(struct.unpack(f"<{count}{kind.code}", data))

    def measure(
        self, files: list[Path], function: Function, kind: Format, count: int
    ) -> list[float]:
        """The worst error of each file's function. Reports ours where it is over the bound."""
        pairs = arguments(function, kind, count)
        wanted = references(function, kind, pairs)
        write_npy(self.folder / "pairs.npy", kind, [each for pair in pairs for each in pair])
        name, errors = function.name + kind.suffix, []
        for ptx in files:
            results = [self.run(ptx, name, kind, len(pairs), end) for end in ("low", "high")]
            suspects = (
                (error(function, kind, got, want), pair, got, want)
                for each in results
                for pair, got, want in zip(pairs, each, wanted, strict=True)
                if got != want or got == 0
            )
            worst, *where = max(suspects, default=(0.0, (0.0, 0.0), 0.0, 0.0))
            if worst > function.bounds[FORMATS.index(kind)]:
                print("{}: {}{} is {}, not {}".format(ptx.stem, name, *where), file=sys.stderr)
            errors.append(worst)
        return errors


def cell(value: float) -> str:
    return f"{value:.0f}" if value >= 1 or value == 0 else f"{value:.1e}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpcc", type=Path, help="the warpcc program")
    parser.add_argument("--count", type=int, default=200_000, help="arguments for each function")
    parser.add_argument("--only", default="", help="a pattern that the functions' names match")
    parser.add_argument("--write", action="store_true", help="put the table in docs/library.md")
    options = parser.parse_args()
    functions = [each for each in FUNCTIONS if re.search(options.only, each.name)]
    rows = ["| function | float | nvcc's | bound | double | nvcc's | bound |", "|---" * 7 + "|"]
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(str(options.warpcc.resolve()), Path(folder))
        compilers = [each for each in (bench.warpcc, shutil.which("nvcc")) if each]
        files = [bench.compile(compiler, functions) for compiler in compilers]
        for function in functions:
            cells = [f"`{function.name}` {function.note}".strip()]
            for kind, bound in zip(FORMATS, function.bounds, strict=True):
                ours, *theirs = bench.measure(files, function, kind, options.count)
                failed |= ours == math.inf or ours > max([bound, *theirs])
                cells += [cell(ours), cell(theirs[0]) if theirs else "", cell(bound)]
            rows.append(f"| {' | '.join(cells)} |")
            print(rows[-1], flush=True)
    if options.write:
        table = re.compile(r"^\| function \| float \|.*\n(\|.*\n)*", re.MULTILINE)
        text = table.sub("\n".join(rows) + "\n", DOCUMENT.read_text())
        DOCUMENT.write_text(re.sub(r"[\d,]+(?= random arguments)", f"{options.count:,}", text))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
