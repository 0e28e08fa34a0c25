"""Derives the math library's constants and polynomials, and writes include/warpcc/math/generated.

Run it with no arguments; it needs mpmath.
"""

from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
from minimax import DOUBLE, FLOAT, Format, Function, Real, fit

OUTPUT = Path(__file__).parent.parent / "include/warpcc/math/generated"
BOTH = (FLOAT, DOUBLE)


@dataclass(frozen=True)
class Polynomial:
    """One function to approximate. `weight` turns its error into the caller's relative error."""

    name: str
    meaning: str
    function: Function
    low: Real
    high: Real
    weight: Function | None = None
    formats: tuple[Format, ...] = BOTH

    def source(self) -> str:
        interval = f"[{mp.nstr(mp.mpf(self.low), 4)}, {mp.nstr(mp.mpf(self.high), 4)}]"
        return f"// {self.meaning}, for t in {interval}\n" + "".join(map(self.horner, self.formats))

    def horner(self, kind: Format) -> str:
        weight = self.weight or (lambda t: 1 / self.function(t))
        *rest, top = fit(self.function, weight, mp.mpf(self.low), mp.mpf(self.high), kind)
        steps = "".join(f"    p = fma(p, t, {kind.literal(c)});\n" for c in reversed(rest))
        head = f"{kind.name} {self.name}_polynomial({kind.name} t) {{\n"
        return f"{head}    {kind.name} p = {kind.literal(top)};\n{steps}    return p;\n}}\n"


def odd(name: str, function: Function, limit: Real, slope: Real = 1) -> Polynomial:
    """The tail P of function(x) = slope * x + x^3 P(x^2), for |x| up to `limit`."""

    def tail(t: Real) -> Real:
        return (function(mp.sqrt(t)) / mp.sqrt(t) - slope) / t

    meaning = f"The terms of {name}(x) after the first, over x^3, with t = x^2"
    return Polynomial(name, meaning, tail, 0, limit**2, lambda t: t / (slope + t * tail(t)))


def even(name: str, function: Function, limit: Real) -> Polynomial:
    """The tail P of function(x) = 1 + x^2 P(x^2), for |x| up to `limit`."""

    def tail(t: Real) -> Real:
        return (function(mp.sqrt(t)) - 1) / t

    meaning = f"({name}(x) - 1) / x^2, with t = x^2"
    return Polynomial(name, meaning, tail, 0, limit**2, lambda t: t / (1 + t * tail(t)))


def exponential() -> list[Polynomial]:
    def log_tail(t: Real) -> Real:
        return (2 * mp.atanh(mp.sqrt(t) / 2) / mp.sqrt(t) - 1) / t

    return [
        Polynomial(
            "exp",
            "(exp(t) - 1 - t) / t^2",
            lambda t: (mp.expm1(t) - t) / t**2,
            -0.347,
            0.347,
            lambda t: t,
        ),
        Polynomial(
            "log1p",
            "(log(1 + t) - t) / t^2",
            lambda t: (mp.log1p(t) - t) / t**2,
            -0.293,
            0.415,
            lambda t: t / 2,
            (FLOAT,),
        ),
        Polynomial(
            "log",
            "(2 atanh(u / 2) - u) / u^3, with t = u^2",
            log_tail,
            0,
            0.118,
            lambda t: t,
            (DOUBLE,),
        ),
        # pow multiplies this error by up to the logarithm of the largest number.
        Polynomial(
            "precise_log",
            "(2 atanh(u / 2) - u - u^3 / 12) / u^5, with t = u^2",
            lambda t: (log_tail(t) - mp.mpf(1) / 12) / t,
            0,
            0.118,
            lambda t: 750 * t**2,
        ),
        odd("sinh", mp.sinh, 1),
        odd("tanh", mp.tanh, 1),
    ]


def trigonometric() -> list[Polynomial]:
    return [
        odd("sin", mp.sin, 0.793),
        even("cos", mp.cos, 0.793),
        odd("tan", mp.tan, 0.793),
        odd("sinpi", mp.sinpi, 0.25, mp.pi),
        even("cospi", mp.cospi, 0.25),
        odd("asin", mp.asin, 0.5625),
        odd("atan", mp.atan, 1),
    ]


def error_function() -> list[Polynomial]:
    def erf_tail(kind: Format, limit: float) -> Polynomial:
        floor = mp.ldexp(64, -kind.precision)
        return Polynomial(
            "log_erfc",
            "log2(erfc(1 + t))" if kind == FLOAT else "log(erfc(1 + t))",
            lambda t: mp.log(mp.erfc(1 + t), 2 if kind == FLOAT else mp.e),
            0,
            limit - 1,
            lambda t: max(mp.erfc(1 + t), floor),
            (kind,),
        )

    def erfcx(t: Real) -> Real:
        x = 3 * (1 + t) / (1 - t)
        return (1 + 2 * x) * mp.erfc(x) * mp.exp(x * x) - 1

    def central_inverse(t: Real) -> Real:
        x = mp.sqrt(-mp.expm1(-t))
        return mp.erfinv(x) / x

    def tail_inverse(name: str, least: float, most: float, centre: float) -> Polynomial:
        def function(t: Real) -> Real:
            w = 1 / (t + centre) ** 2
            complement = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
            root = mp.findroot(lambda x: mp.log(mp.erfc(x) / complement), mp.sqrt(w))
            return root / mp.sqrt(w) - 1

        meaning = f"erfinv(x) / s - 1, with s^2 = -log(1 - x^2) and t = 1 / s - {centre}"
        return Polynomial(
            name, meaning, function, most**-0.5 - centre, least**-0.5 - centre, lambda _: 1
        )

    return [
        Polynomial(
            "erf",
            "erf(x) / x - 1, with t = x^2",
            lambda t: mp.erf(mp.sqrt(t)) / mp.sqrt(t) - 1,
            0,
            1,
            lambda _: 1,
        ),
        erf_tail(FLOAT, 4),
        erf_tail(DOUBLE, 6),
        Polynomial(
            "erfcx",
            "(1 + 2x) erfcx(x) - 1, with t = (x - 3) / (x + 3)",
            erfcx,
            -1,
            1,
            lambda _: 1,
        ),
        Polynomial("erfinv", "erfinv(x) / x, with t = -log(1 - x^2)", central_inverse, 0, 3),
        tail_inverse("erfinv_near", 3, 36, 0.375),
        tail_inverse("erfinv_far", 36, 745, 0.125),
    ]


def in_double(name: str, meaning: str, function: Function, low: Real, high: Real) -> Polynomial:
    return Polynomial(name, meaning, function, low, high, None, (DOUBLE,))


def gamma() -> list[Polynomial]:
    def stirling(t: Real) -> Real:
        x = 1 / mp.sqrt(t)
        return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x

    return [
        in_double("lgamma1", "lgamma(1 + t) / t", lambda t: mp.loggamma(1 + t) / t, -0.5, 0.5),
        in_double("lgamma2", "lgamma(2 + t) / t", lambda t: mp.loggamma(2 + t) / t, -0.5, 0.5),
        in_double("rgamma", "1 / gamma(1 + t)", lambda t: mp.rgamma(1 + t), -0.5, 0.5),
        in_double(
            "stirling", "x times the error of Stirling's formula, t = 1 / x^2", stirling, 0, 1 / 64
        ),
    ]


# The start of each interval, a guess at its zero, and its end.
BESSEL_PIECES: dict[str, list[tuple[float, float, float]]] = {
    "j0": [(0, 2.4, 4), (4, 5.5, 7), (7, 8.7, 8)],
    "j1": [(2, 3.8, 5.5), (5.5, 7, 8)],
    "y0": [(0.5, 0.9, 1.5), (1.5, 4, 5.5), (5.5, 7.1, 8)],
    "y1": [(1.25, 2.2, 4), (4, 5.4, 7), (7, 8.6, 8)],
}


def bessel_piece(name: str, index: int, low: float, guess: float, high: float) -> str:
    """A Bessel function around one of its zeros, which is factored out to keep it precise."""

    def function(x: Real) -> Real:
        return (mp.besselj if name[0] == "j" else mp.bessely)(int(name[1]), x)

    zero = mp.findroot(function, guess)
    piece = f"{name}_near_zero{index}"
    meaning = f"{name}(zero + t) / t"
    fitted = in_double(piece, meaning, lambda t: function(zero + t) / t, low - zero, high - zero)
    parts = f"add(x, -{DOUBLE.literal(zero)}) - {DOUBLE.literal(zero - DOUBLE.round(zero))}"
    body = f"    double t = {parts};\n    return t * {piece}_polynomial(t);\n"
    return f"{fitted.source()}double {piece}(double x) {{\n{body}}}\n"


def bessel_of_order(n: int) -> list[Polynomial]:
    def hankel(t: Real) -> Real:
        x = 1 / mp.sqrt(t)
        return mp.besselk(n, -1j * x) * mp.expj(-x) * mp.sqrt(-2j * x / mp.pi)

    def regular_part_of_y(t: Real) -> Real:
        x = mp.sqrt(t)
        singular = 2 / mp.pi * (mp.log(x) * mp.besselj(n, x) - n / x)
        return (mp.bessely(n, x) - singular) / x**n

    def series(function: Function) -> Function:
        return lambda t: function(mp.sqrt(t)) / mp.sqrt(t) ** n

    def scaled_i(t: Real) -> Real:
        x = 1 / (t + 0.0625)
        return mp.besseli(n, x) * mp.exp(-x) * mp.sqrt(x)

    over = "" if n == 0 else " / x"
    small_j, small_i = series(lambda x: mp.besselj(n, x)), series(lambda x: mp.besseli(n, x))
    return [
        in_double(f"j{n}", f"j{n}(x){over}, with t = x^2", small_j, 0, 4),
        Polynomial(
            f"y{n}",
            f"y{n}(x) less its singular terms{over}, with t = x^2",
            regular_part_of_y,
            0,
            1.5625,
            lambda _: 2,
            (DOUBLE,),
        ),
        in_double(f"p{n}", "Hankel's P, with t = 1 / x^2", lambda t: hankel(t).real, 0, 1 / 64),
        in_double(
            f"q{n}",
            "x times Hankel's Q, with t = 1 / x^2",
            lambda t: hankel(t).imag / mp.sqrt(t),
            0,
            1 / 64,
        ),
        in_double(f"i{n}", f"i{n}(x){over}, with t = x^2", small_i, 0, 49),
        in_double(
            f"large_i{n}",
            f"i{n}(x) sqrt(x) / exp(x), with t = 1 / x - 1 / 16",
            scaled_i,
            -1 / 16,
            0.081,
        ),
    ]


def constants(kind: Format) -> str:
    values = {
        "ln2": mp.log(2),
        "ln10": mp.log(10),
        "log2_e": 1 / mp.log(2),
        "log2_10": mp.log(10, 2),
        "log10_e": 1 / mp.log(10),
        "log10_2": mp.log10(2),
        "pi": +mp.pi,
        "twelfth": mp.mpf(1) / 12,
    }
    if kind == DOUBLE:
        values["log_sqrt_2pi"] = mp.log(2 * mp.pi) / 2
    lines = [
        f"{name} = {kind.literal(value)}, {name}_low = {kind.literal(value - kind.round(value))}"
        for name, value in values.items()
    ]
    # All three parts are positive, so that reducing -0 gives -0.
    rest = mp.pi / 2
    for part in (1, 2, 3):
        lines.append(f"half_pi{part} = {kind.literal(kind.round(rest, 'd'))}")
        rest -= kind.round(rest, "d")
    members = "".join(f"    static constexpr {kind.name} {line};\n" for line in lines)
    return f"template <> struct constants<{kind.name}> {{\n{members}}};\n"


def two_over_pi(element: str, bits: int, words: int) -> str:
    scaled = int(mp.floor(mp.ldexp(2 / mp.pi, bits * (words - 1))))
    digits = [f"0x{scaled >> bits * k & (1 << bits) - 1:0{bits // 4}x}," for k in range(words)][
        ::-1
    ]
    rows = "".join(f"    {' '.join(digits[k : k + 4])}\n" for k in range(0, words, 4))
    return f"__device__ const {element} two_over_pi{bits}[{words}] = {{\n{rows}}};\n"


def write(name: str, summary: str, parts: list[str]) -> None:
    head = f"// {summary}\n// Generated by crates/headers/tools/math_tables.py.\n#pragma once\n"
    body = "\n".join(parts)
    text = f"{head}#include <warpcc/math/primitives.h>\n\nnamespace __warpcc {{\n{body}}}\n"
    (OUTPUT / f"{name}.h").write_text(text)


def main() -> None:
    OUTPUT.mkdir(exist_ok=True)
    with mp.workprec(1400):
        bits = two_over_pi("unsigned", 32, 8) + two_over_pi("unsigned long long", 64, 20)
    write(
        "constants",
        "Constants, each with the error of its rounding as NAME_low.",
        [
            "template <class T> struct constants;\n",
            *map(constants, BOTH),
            f"// The binary digits of 2 / pi, after one word of zeros.\n{bits}",
        ],
    )
    for name, polynomials in {
        "exponential": exponential(),
        "trigonometric": trigonometric(),
        "error_function": error_function(),
        "gamma": gamma(),
        "bessel": bessel_of_order(0) + bessel_of_order(1),
    }.items():
        write(name, f"The polynomials of ../{name}.h.", [each.source() for each in polynomials])
    pieces = [
        bessel_piece(name, index + 1, *piece)
        for name, intervals in BESSEL_PIECES.items()
        for index, piece in enumerate(intervals)
    ]
    write("bessel_zeros", "The Bessel functions around their first zeros.", pieces)


if __name__ == "__main__":
    main()
