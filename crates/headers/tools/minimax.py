"""Fits polynomials whose coefficients are floats or doubles.

Weighted least squares on Chebyshev nodes comes within a small factor of the minimax error.
The coefficients are rounded one by one from the lowest up, and the higher ones are solved
again each time, so that they make up for the rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp

mp.mp.prec = 400

Real = Any
Function = Callable[[Real], Real]

NODES = 120
MOST_TERMS = 45


@dataclass(frozen=True)
class Format:
    """A binary floating-point type."""

    name: str
    precision: int

    def round(self, value: Real, rounding: str = "n") -> Real:
        return mp.fadd(value, 0, prec=self.precision, rounding=rounding)

    def literal(self, value: Real) -> str:
        """The shortest C++ literal for `value` rounded to this type."""
        rounded = self.round(value)
        if self.name == "double":
            return repr(float(rounded))
        spellings = (repr(float(f"{float(rounded):.{digits}e}")) for digits in range(9))
        return next(text for text in spellings if self.round(mp.mpf(text)) == rounded) + "f"


FLOAT = Format("float", 24)
DOUBLE = Format("double", 53)


def fit(function: Function, weight: Function, low: Real, high: Real, kind: Format) -> list[Real]:
    """The fewest coefficients, lowest first, for which weight * error stays far below an ULP.

    Rounding the first coefficients sets a floor under the error, so the number of terms is
    chosen before rounding.
    """
    angles = (mp.pi * (2 * index + 1) / (2 * NODES) for index in range(NODES))
    nodes = [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]
    samples = [(x, function(x), abs(weight(x))) for x in nodes]
    moments = [mp.fsum(w * w * x**k for x, _, w in samples) for k in range(2 * MOST_TERMS)]
    targets = [mp.fsum(w * w * y * x**k for x, y, w in samples) for k in range(MOST_TERMS)]
    for terms in range(1, MOST_TERMS):
        rows = triangular([moments[k : k + terms] + [targets[k]] for k in range(terms)])
        exact = substitute(rows, lambda value: value)[::-1]
        error = max(w * abs(mp.polyval(exact, x) - y) for x, y, w in samples)
        if error < mp.ldexp(0.2, -kind.precision):
            return substitute(rows, kind.round)
    raise ValueError(f"no fit of under {MOST_TERMS} terms on [{low}, {high}]")


def triangular(rows: list[list[Real]]) -> list[list[Real]]:
    """Eliminates unknowns from the last down, so that row k names only the first k + 1."""
    for pivot in reversed(range(len(rows))):
        for index in range(pivot):
            factor = rows[index][pivot] / rows[pivot][pivot]
            rows[index] = [a - factor * b for a, b in zip(rows[index], rows[pivot], strict=True)]
    return rows


def substitute(rows: list[list[Real]], rounded: Function) -> list[Real]:
    """Solves a triangular system, passing each unknown through `rounded` before it is used."""
    solution: list[Real] = []
    for index, row in enumerate(rows):
        known = mp.fdot(row[:index], solution)
        solution.append(rounded((row[-1] - known) / row[index]))
    return solution
