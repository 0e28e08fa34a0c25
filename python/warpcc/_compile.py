"""`warpcc.compile`."""

import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from warpcc._program import call

Source = str | os.PathLike[str]
"""CUDA text in a `str`, or a file as a `pathlib.Path`."""

_ENTRY = re.compile(r"^(?:\.\w+ )*\.entry ([\w$]+)", re.MULTILINE)
_FILE_NAME = re.compile(r"(?!//)[^\n;{}]*\.cuh?")


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning", "remark", "note"]
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str = ""
    notes: tuple["Diagnostic", ...] = ()

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        notes = "".join(map(str, self.notes))
        return f"{place}{self.severity}: {self.message}\n{self.excerpt}{notes}"


@dataclass(frozen=True)
class Compilation:
    ptx: str
    kernels: tuple[str, ...]
    """The mangled names, which a loader asks the driver for."""
    diagnostics: tuple[Diagnostic, ...]


class CompileError(Exception):
    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


def compile(
    source: Source,
    *,
    arch: str = "sm_75",
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[Source] = (),
    instantiate: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Compilation:
    """Compile CUDA text, or the file at a `Path`. `flags` are spelt as on the command line."""
    arguments = [*common_flags(arch, defines, include_dirs), *flags]
    arguments += [f"--instantiate={kernel}" for kernel in instantiate]
    arguments += ["--diagnostic-format=json", "-o", "-"]
    finished = call_with(source, arguments)
    reports = [line for line in finished.stderr.split("\n") if line.startswith('{"')]
    diagnostics = tuple(_diagnostic(line) for line in reports)
    if finished.returncode != 0:
        message = "".join(map(str, diagnostics)) or finished.stderr
        raise CompileError(message.rstrip(), diagnostics)
    return Compilation(finished.stdout, tuple(_ENTRY.findall(finished.stdout)), diagnostics)


def call_with(source: Source, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
    if not isinstance(source, str):
        return call([*arguments, os.path.abspath(source)])
    if _FILE_NAME.fullmatch(source):
        raise ValueError(f"a str is CUDA text; for the file, pass pathlib.Path({source!r})")
    return call([*arguments, "-"], source)


def common_flags(
    arch: str, defines: Mapping[str, object] | None, include_dirs: Sequence[Source]
) -> list[str]:
    macros = [_definition(name, body) for name, body in (defines or {}).items()]
    folders = [f"-I{os.path.abspath(folder)}" for folder in include_dirs]
    return [f"-arch={arch}", *macros, *folders]


def _definition(name: str, body: object) -> str:
    # `#if` would read Python's `True` as zero.
    text = str(body).lower() if isinstance(body, bool) else body
    # An unescaped comma would separate two macros.
    return f"-D{name}={text}".replace(",", "\\,")


def _diagnostic(line: str) -> Diagnostic:
    main = json.loads(line)
    notes = tuple(
        Diagnostic("note", note["message"], excerpt=note["excerpt"], **(note["location"] or {}))
        for note in main["notes"]
    )
    place = main["location"] or {}
    return Diagnostic(
        main["severity"], main["message"], excerpt=main["excerpt"], notes=notes, **place
    )
