"""Compile CUDA C++ to PTX with no toolkit, and run it on NumPy arrays with no GPU."""

from warpcc._compile import Compilation, CompileError, Diagnostic, compile
from warpcc._run import KernelError, run

__all__ = ["Compilation", "CompileError", "Diagnostic", "KernelError", "compile", "run"]
