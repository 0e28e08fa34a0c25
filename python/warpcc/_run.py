"""`warpcc.run`."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from warpcc._compile import Source, call_with, common_flags, compile

Array = npt.NDArray[Any]
Argument = Array | np.generic | bool | int | float | None
Dimensions = int | Sequence[int]


class KernelError(Exception):
    """A launch that makes no sense, or a fault such as an access out of bounds or a data race."""


def run(
    source: Source,
    kernel: str,
    grid: Dimensions,
    block: Dimensions,
    arguments: Sequence[Argument],
    *,
    shared_bytes: int = 0,
    arch: str = "sm_75",
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[Source] = (),
    flags: Sequence[str] = (),
) -> str:
    """Run `kernel` in the simulator, and return what it printed.

    Arrays are changed in place, as by a kernel on a GPU; after a fault they are as they were.
    `None` is a null pointer. `flags` are those that both `warpcc` and `warpcc run` take.
    """
    flags = [*common_flags(arch, defines, include_dirs), *flags]
    # This raises a mistake in the source as a `CompileError`, with its diagnostics.
    compile(source, instantiate=[kernel] if "<" in kernel else [], flags=flags)
    arrays = _distinct_arrays(arguments)
    spelt = ", ".join(_spell(argument, arrays) for argument in arguments)
    launch = f"{kernel}<<<{_dim3(grid)}, {_dim3(block)}, {shared_bytes}>>>({spelt})"
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"a{index}.npy") for index in range(len(arrays))]
        command = ["run", "--quiet", "-w", *flags]
        for array, file in zip(arrays, files, strict=True):
            np.save(file, np.frombuffer(array.astype(_native(array)).tobytes(), np.uint8))
            command += ["--launch", f'{file.stem} = @"{file.as_posix()}"']
            command += ["--save", f"{file.stem}={file}"]
        finished = call_with(source, [*command, "--launch", launch])
        if finished.returncode != 0:
            raise KernelError(finished.stderr.rstrip())
        for array, file in zip(arrays, files, strict=True):
            if array.flags.writeable:
                array[...] = np.load(file).view(_native(array)).reshape(array.shape)
    return finished.stdout


def _native(array: Array) -> np.dtype[Any]:
    """The type of the elements as a kernel sees them. They travel as bytes, so any type will do."""
    if array.dtype.hasobject:
        raise TypeError("a kernel cannot take an array of Python objects")
    return array.dtype.newbyteorder("<")


def _distinct_arrays(arguments: Sequence[Argument]) -> list[Array]:
    """An array that is passed twice is one buffer. Overlapping views could not be."""
    arrays = list({id(item): item for item in arguments if isinstance(item, np.ndarray)}.values())
    for index, array in enumerate(arrays):
        if any(np.shares_memory(array, other) for other in arrays[:index]):
            raise ValueError("two arguments overlap; pass one array twice, or a copy")
    return arrays


def _spell(argument: Argument, arrays: Sequence[Array]) -> str:
    if argument is None:
        return "null"
    if isinstance(argument, np.ndarray):
        return f"a{[id(array) for array in arrays].index(id(argument))}"
    number = argument.item() if isinstance(argument, np.generic) else argument
    if not isinstance(number, int | float):
        raise TypeError(f"a kernel cannot take a {type(argument).__name__}")
    return repr(int(number) if isinstance(number, bool) else number)


def _dim3(sizes: Dimensions) -> str:
    return f"dim3({', '.join(str(int(number)) for number in np.ravel(sizes))})"
