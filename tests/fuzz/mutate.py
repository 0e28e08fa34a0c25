#!/usr/bin/env python3
"""Damage real CUDA files, and check that each then gives PTX or a diagnostic.

A mutant lacks one token, has two swapped, or is cut short. Each is made from its own seed, so
`--first-seed N --count 1` makes it again from the same folders. One that makes the compiler
panic, crash or hang is saved in the current folder.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

HANG_SECONDS = 60.0
COMPILED, REFUSED = "compiled", "refused"
# Comments are matched so that nothing inside one is taken for a token.
LEXEME = re.compile(
    rb"""(?P<comment>//[^\n]*|/\*.*?\*/)
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | \.?\d(?:[eEpP][+-]|[\w.])* | \w+
    | <<<|>>>|\.\.\.|::|->|\+\+|--|&&|\|\||\#\#|(?:<<|>>|[-+*/%&|^<>=!])=? | \S""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Original:
    path: Path
    text: bytes
    tokens: list[tuple[int, int]]

    @staticmethod
    def read(path: Path) -> "Original":
        text = path.read_bytes()
        tokens = [found.span() for found in LEXEME.finditer(text) if not found["comment"]]
        return Original(path, text, tokens)

    def mutant(self, chance: random.Random) -> bytes:
        text, index = self.text, chance.randrange(len(self.tokens) - 1)
        start, end = self.tokens[index]
        match chance.choice(["drop", "drop", "swap neighbours", "swap", "cut"]):
            case "drop":
                return text[:start] + b" " + text[end:]
            case "cut":
                return text[: chance.randrange(start, end + 1)]
            case "swap neighbours":
                other_start, other_end = self.tokens[index + 1]
            case _:
                other_start, other_end = chance.choice(self.tokens[index + 1 : index + 40])
        first, between, second = text[start:end], text[end:other_start], text[other_start:other_end]
        return b" ".join([text[:start], second, between, first, text[other_end:]])


def outcome(compiler: list[str], source: Path, includes: Path) -> str:
    """`COMPILED`, `REFUSED`, or what went wrong."""
    command = [*compiler, f"-I{includes}", str(source), "-o", "-"]
    try:
        result = subprocess.run(command, capture_output=True, timeout=HANG_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"no result in {HANG_SECONDS:.0f} s"
    messages = result.stderr.decode(errors="replace")
    if "panicked at" not in messages:
        if result.returncode == 0:
            return COMPILED
        if result.returncode == 1 and "error" in messages:
            return REFUSED
    return f"exit status {result.returncode}\n{messages}"


def originals(compiler: list[str], folders: list[Path], largest: int) -> list[Original]:
    """The files that compile as they are, so that the damage is what the compiler meets first."""
    paths = [path for folder in folders for path in sorted(folder.rglob("*.cu"))]
    files = [Original.read(path) for path in paths if path.stat().st_size <= largest]
    return [
        file
        for file in files
        if len(file.tokens) > 1 and outcome(compiler, file.path, file.path.parent) == COMPILED
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpcc", type=Path, help="the compiler to test")
    parser.add_argument("folders", type=Path, nargs="+", help="folders of .cu files")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--largest", type=int, default=20_000, help="skip files of more bytes")
    parser.add_argument("-I", dest="includes", action="append", default=[], metavar="FOLDER")
    arguments = parser.parse_args()
    compiler = [str(arguments.warpcc.resolve()), "-w", "-arch=sm_90", "-verify-each"]
    compiler += [f"-I{folder}" for folder in arguments.includes]
    files = originals(compiler, arguments.folders, arguments.largest)
    if not files:
        parser.error("no file in those folders compiles")

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "mutant.cu"
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
            chance = random.Random(seed)
            file = chance.choice(files)
            source.write_bytes(file.mutant(chance))
            result = outcome(compiler, source, file.path.parent)
            counts[result] += 1
            if result not in (COMPILED, REFUSED):
                Path(f"mutant-{seed}.cu").write_bytes(source.read_bytes())
                print(f"mutant-{seed}.cu, from {file.path}: {result}", flush=True)
    failed = arguments.count - counts[COMPILED] - counts[REFUSED]
    print(
        f"{arguments.count} mutants of {len(files)} files: "
        f"{counts[COMPILED]} compiled, {counts[REFUSED]} were refused, {failed} failed"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
