"""The math functions that ulp.py measures: their references in MPFR, and CUDA's error bounds.

The bounds are those of the CUDA programming guide's appendix on mathematical functions.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import gmpy2 as mpfr

Real = Any
PRECISION = 128


@dataclass(frozen=True)
class Function:
    """One row of the table."""

    name: str
    reference: Callable[..., Real]
    bounds: tuple[float, float]  # For float and for double.
    interval: tuple[float, float] = (-10, 10)  # Where half of the arguments are drawn from.
    arguments: str = "x"
    domain: Callable[[float], bool] = lambda _: True
    note: str = ""
    absolute: bool = False  # Whether the error is a difference, not a count of ULP.


def of_half_turns(function: Callable[[Real], Real], shift: float) -> Callable[[Real], Real]:
    """sinpi or cospi, whose zeros are exact."""

    def reference(x: Real) -> Real:
        if not mpfr.is_finite(x):
            return mpfr.nan()
        turn = mpfr.fmod(x, 2)
        if mpfr.is_integer(turn + shift) and (shift == 0 or abs(turn) > 0.25):
            return mpfr.copy_sign(mpfr.zero(), x) if shift == 0 else mpfr.zero()
        return function(turn * mpfr.const_pi())

    return reference


def erfcx(x: Real) -> Real:
    if x > 1e4:
        t = 1 / (2 * x * x)
        return (1 - t * (1 - 3 * t * (1 - 5 * t))) / (x * mpfr.sqrt(mpfr.const_pi()))
    return mpfr.erfc(x) * mpfr.exp(x * x)


def erfinv(x: Real) -> Real:
    if abs(x) < 1e-20:
        return x * mpfr.sqrt(mpfr.const_pi()) / 2
    return mpfr.copy_sign(erfcinv(1 - abs(x)), x) if abs(x) <= 1 else mpfr.nan()


def erfcinv(y: Real) -> Real:
    """Newton's method on log erfc, from Python's estimate in double."""
    if not 0 < y < 2:
        return mpfr.inf() if y == 0 else -mpfr.inf() if y == 2 else mpfr.nan()
    if y >= 1:
        return mpfr.zero() if y == 1 else -erfcinv(2 - y)
    x = mpfr.mpfr(-NormalDist().inv_cdf(max(float(y) / 2, 5e-324)) / math.sqrt(2))
    while True:
        tail = mpfr.erfc(x)
        step = mpfr.log(tail / y) * tail * mpfr.exp(x * x) * mpfr.sqrt(mpfr.const_pi()) / 2
        x += step
        if abs(step) < 1e-12:
            return x


def bessel_i(order: int) -> Callable[[Real], Real]:
    """By the power series, all of whose terms are positive."""

    def reference(x: Real) -> Real:
        if not abs(x) < 750:
            return x * mpfr.inf() if order == 1 else abs(x) * mpfr.inf()
        term = total = x / 2 if order == 1 else mpfr.mpfr(1)
        k = 0
        while abs(term) > abs(total) * 1e-25:
            k += 1
            term *= x * x / (4 * k * (k + order))
            total += term
        return total

    return reference


def norm(*elements: Real) -> Real:
    if any(mpfr.is_infinite(each) for each in elements):
        return mpfr.inf()
    return mpfr.sqrt(sum(each * each for each in elements))


def bessel(name: str, reference: Callable[[Real], Real], bounds: tuple[int, int]) -> list[Function]:
    return [
        Function(name, reference, bounds, (-8, 8), domain=lambda x: abs(x) < 8, note="below 8"),
        Function(
            name,
            reference,
            (2.2e-6, 5e-12),
            (8, 100),
            domain=lambda x: abs(x) >= 8,
            note="from 8, absolute",
            absolute=True,
        ),
    ]


PAIR = "x, y"
UNIT = (-1, 1)

FUNCTIONS = [
    Function("rsqrt", lambda x: 1 / mpfr.sqrt(x), (2, 1), (0, 4)),
    Function("cbrt", mpfr.cbrt, (1, 1)),
    Function("rcbrt", lambda x: 1 / mpfr.cbrt(x), (1, 1)),
    Function("hypot", norm, (3, 2), arguments=PAIR),
    Function("rhypot", lambda *v: 1 / norm(*v), (2, 1), arguments=PAIR),
    Function("norm3d", lambda x, y: norm(x, y, x), (3, 2), arguments="x, y, x"),
    Function("rnorm3d", lambda x, y: 1 / norm(x, y, x), (2, 1), arguments="x, y, x"),
    Function("norm4d", lambda x, y: norm(x, y, x, y), (3, 2), arguments="x, y, x, y"),
    Function("rnorm4d", lambda x, y: 1 / norm(x, y, x, y), (2, 1), arguments="x, y, x, y"),
    Function("exp", mpfr.exp, (2, 1), (-110, 90)),
    Function("exp2", mpfr.exp2, (2, 1), (-150, 130)),
    Function("exp10", mpfr.exp10, (2, 1), (-46, 40)),
    Function("expm1", mpfr.expm1, (1, 1), (-3, 3)),
    Function("log", mpfr.log, (1, 1), (0, 4)),
    Function("log2", mpfr.log2, (1, 1), (0, 4)),
    Function("log10", mpfr.log10, (2, 1), (0, 4)),
    Function("log1p", mpfr.log1p, (1, 1), (-1, 3)),
    Function("pow", pow, (4, 2), (0, 30), PAIR),
    Function("sin", mpfr.sin, (2, 2)),
    Function("cos", mpfr.cos, (2, 2)),
    Function("tan", mpfr.tan, (4, 2)),
    Function("sinpi", of_half_turns(mpfr.sin, 0), (1, 2)),
    Function("cospi", of_half_turns(mpfr.cos, 0.5), (1, 2)),
    Function("asin", mpfr.asin, (2, 2), UNIT),
    Function("acos", mpfr.acos, (2, 2), UNIT),
    Function("atan", mpfr.atan, (2, 2), (-3, 3)),
    Function("atan2", mpfr.atan2, (3, 2), arguments=PAIR),
    Function("sinh", mpfr.sinh, (3, 2), (-3, 3)),
    Function("cosh", mpfr.cosh, (2, 1), (-3, 3)),
    Function("tanh", mpfr.tanh, (2, 1), (-3, 3)),
    Function("asinh", mpfr.asinh, (3, 3), (-3, 3)),
    Function("acosh", mpfr.acosh, (4, 3), (1, 3)),
    Function("atanh", mpfr.atanh, (3, 2), UNIT),
    Function("erf", mpfr.erf, (2, 2), (-6, 6)),
    Function("erfc", mpfr.erfc, (4, 5), (-2, 11)),
    Function("erfcx", erfcx, (4, 4), (-4, 8)),
    Function("erfinv", erfinv, (2, 5), UNIT),
    Function("erfcinv", erfcinv, (4, 6), (0, 2)),
    Function("normcdf", lambda x: mpfr.erfc(-x / mpfr.sqrt(2)) / 2, (5, 5), (-14, 4)),
    Function("normcdfinv", lambda p: 0 - mpfr.sqrt(2) * erfcinv(2 * p), (5, 8), (0, 1)),
    Function(
        "lgamma",
        lambda x: mpfr.lgamma(x)[0],
        (6, 4),
        (-3, 12),
        domain=lambda x: not -23.0001 < x < -2.2637,
        note="outside -23.0001 to -2.2637",
    ),
    Function("tgamma", mpfr.gamma, (5, 10), (-40, 40)),
    *bessel("j0", mpfr.j0, (9, 7)),
    *bessel("j1", mpfr.j1, (9, 7)),
    *bessel("y0", mpfr.y0, (9, 7)),
    *bessel("y1", mpfr.y1, (9, 7)),
    Function(
        "jn",
        lambda x: mpfr.jn(5, x),
        (2.2e-6, 5e-12),
        (-20, 20),
        "5, x",
        note="order 5, absolute",
        absolute=True,
    ),
    Function(
        "yn",
        lambda x: mpfr.yn(5, x),
        (2.2e-6, 5e-12),
        (8, 100),
        "5, x",
        domain=lambda x: x > 7.5,
        note="order 5, from 7.5, absolute",
        absolute=True,
    ),
    Function("cyl_bessel_i0", bessel_i(0), (6, 6), (-15, 15)),
    Function("cyl_bessel_i1", bessel_i(1), (6, 6), (-15, 15)),
    Function("fmod", mpfr.fmod, (0, 0), arguments=PAIR),
    Function("remainder", mpfr.remainder, (0, 0), arguments=PAIR),
]
