"""Prints c/vector/tables.h, and fails if a claim that the routines rest on does not hold.

Run it with mpmath installed: python3 tables.py >c/vector/tables.h
"""

import struct
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from mpmath import mp

mp.prec = 300

Real = Any

# The bits of the lowest number in the logarithm's table. With these, 1 is in the middle of a row.
LOG_START = 0x3FE6900000000000


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"tables.py: it is not so that {claim}")


def braces(numbers: Iterable[float]) -> str:
    return "{" + ", ".join(number.hex() for number in numbers) + "}"


def pair(value: Real, quantum: int | None = None) -> list[float]:
    """Two doubles whose sum is the value. The first is a multiple of 2^quantum, if that is given."""
    high = float(value if quantum is None else mp.ldexp(mp.nint(mp.ldexp(value, -quantum)), quantum))
    return [high, float(value - high)]


def constant(name: str, numbers: Iterable[float]) -> None:
    print(f"[[maybe_unused]] static const double {name}[] = {braces(numbers)};")


def table(name: str, about: str, rows: list[list[float]]) -> None:
    print(f"\n// {about}\n[[maybe_unused]] alignas(32) static const double {name}[][{len(rows[0])}] = {{")
    for row in rows:
        print(f"  {braces(row)},")
    print("};")


def polynomial(name: str, function: Callable[[Real], Real], span: list[Real], terms: int, bound: int) -> None:
    """Interpolates at Chebyshev's nodes. The relative error must be below 2^bound at 4,000 places."""
    def continued(x: Real) -> Real:
        return function(x if abs(x) > 1e-25 else mp.mpf(1e-25))

    highest_first = [float(it) for it in mp.chebyfit(continued, span, terms)]
    error = max(abs(mp.polyval(highest_first, x) / continued(x) - 1) for x in mp.linspace(*span, 4000))
    require(error < mp.ldexp(1, bound), f"{name} is within 2^{bound}: it is within 2^{float(mp.log(error, 2))}")
    print(f"\n// The relative error is below 2^{float(mp.ceil(10 * mp.log(error, 2)) / 10)}.")
    constant(name, reversed(highest_first))


def of_square(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda square: function(mp.sqrt(square))


def logarithm_rows() -> tuple[list[list[float]], Fraction]:
    """Also gives the largest |x * factor - 1|."""
    def number(bits: int) -> Fraction:
        return Fraction(struct.unpack("d", struct.pack("Q", bits))[0])

    rows, widest = [], Fraction(0)
    for index in range(128):
        low, high = (number(LOG_START + (edge << 45)) for edge in (index, index + 1))
        # A product is then a multiple of 2^-60, so 53 bits hold all of it below 2^-7.
        step = Fraction(1, 128 if low < 1 else 256)
        factor = Fraction(1) if low < 1 < high else round(2 / (low + high) / step) * step
        widest = max(widest, abs(low * factor - 1), abs(high * factor - 1))
        rows.append([float(factor), *pair(-mp.log(float(factor)), -42), 0.0])
    require(widest < Fraction(1, 128), "each x * factor - 1 is exact")
    return rows, widest


def main() -> None:
    print("// Printed by ../../tables.py.\n// clang-format off\n#pragma once\n")
    print(f"[[maybe_unused]] static const unsigned long LOG_START = {LOG_START:#x};")
    constant("PI", pair(mp.pi))
    constant("LN_2", pair(mp.ln2))
    constant("LN_2_SHORT", pair(mp.ln2, -42))
    constant("LOG2_E", pair(1 / mp.ln2))

    log2 = of_square(lambda s: 2 * mp.atanh(s) / s / mp.ln2)
    polynomial("EXP2_SLOPE", lambda r: mp.expm1(r * mp.ln2) / r, [-0.5, 0.5], 8, -37)
    polynomial("LOG2_SHORT", log2, [0, 0.1716**2], 5, -37)
    polynomial("LOG2_LONG", log2, [0, 0.1716**2], 7, -50)
    polynomial("SINE", of_square(lambda r: mp.sin(r) / r), [0, 1.5709**2], 7, -40)

    logarithms, widest = logarithm_rows()
    rest, step, z = 2**-8.5, (mp.pi / 255) ** 2, float(widest)
    polynomial("EXP_TAIL", lambda r: (mp.expm1(r) - r) / r**2, [-rest, rest], 5, -53)
    polynomial("LOG_TAIL", lambda r: (mp.log1p(r) - r + r**2 / 2) / r**3, [-z, z], 6, -50)
    polynomial("COSINE_TAIL", of_square(lambda r: (mp.cos(r) - 1) / r**2), [0, step], 3, -55)
    polynomial("SINE_TAIL", of_square(lambda r: (mp.sin(r) - r) / r**3), [0, step], 3, -53)
    polynomial("TANH_TAIL", of_square(lambda r: (mp.tanh(r) - r) / r**3), [0, 2**-10], 5, -53)

    table("POWERS", "2^(i / 128)", [pair(2 ** (mp.mpf(i) / 128)) for i in range(128)])
    table("LOGARITHMS", "A factor that takes the row's numbers close to 1, and minus its logarithm.", logarithms)
    turns = [mp.mpf(i) / 128 for i in range(256)]
    table("WAVES", "The sine and cosine of i pi / 128.", [pair(mp.sinpi(t)) + pair(mp.cospi(t)) for t in turns])


if __name__ == "__main__":
    main()
