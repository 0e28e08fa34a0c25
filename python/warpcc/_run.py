"""`warpcc.run`."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from warpcc._compile import Source, compile
from warpcc._program import call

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
    `None` is a null pointer.
    """
    compiled = compile(
        source,
        arch=arch,
        defines=defines,
        include_dirs=include_dirs,
        instantiate=[kernel] if "<" in kernel else [],
        flags=["-lineinfo", *flags],
    )
    arrays = _distinct_arrays(arguments)
    spelt = ", ".join(_spell(argument, arrays) for argument in arguments)
    launch = f"{kernel}<<<{_dim3(grid)}, {_dim3(block)}, {shared_bytes}>>>({spelt})"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "kernel.ptx").write_text(compiled.ptx, encoding="utf-8")
        command = ["run", "kernel.ptx", "--quiet"]
        for index, array in enumerate(arrays):
            np.save(folder / f"in{index}.npy", np.ascontiguousarray(array))
            command += ["--launch", f"a{index} = @in{index}.npy"]
            command += ["--save", f"a{index}=out{index}.npy"]
        finished = call([*command, "--launch", launch], folder=folder)
        if finished.returncode != 0:
            raise KernelError(finished.stderr.rstrip())
        for index, array in enumerate(arrays):
            if array.flags.writeable:
                array[...] = np.load(os.fspath(folder / f"out{index}.npy")).reshape(array.shape)
    return finished.stdout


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
    numbers = sizes if isinstance(sizes, Sequence) else [sizes]
    return f"dim3({', '.join(str(int(number)) for number in numbers)})"
