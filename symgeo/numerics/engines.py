"""The two arithmetics of any precision: Arb, whose balls contain the true value, and mpmath."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import mpmath
from flint import acb, arb, ctx, fmpq

from symgeo.numerics.compiler import Arithmetic


@dataclass(frozen=True, eq=False)
class Engine:
    arithmetic: Arithmetic
    precision: Callable[[int], AbstractContextManager[Any]]
    """A scope with this many bits, which restores the earlier precision."""
    midpoint: Callable[[Any], Any]
    most_digits: int


def _polygamma(order: int, x: arb) -> arb:
    return acb(x).polygamma(order).real


def _imag_dilog(u: mpmath.mpf, v: mpmath.mpf) -> mpmath.mpf:
    """Im Li2(u + iv). mpmath sums a hypergeometric series many times faster than its own polylogarithm.

    The Bloch-Wigner function Im Li2(z) + arg(1 - z) log|z| is the same, up to sign, at six images of z, and one of
    them is nearly always small enough for that series.
    """
    if v == 0:
        return mpmath.mpf(0)
    z = mpmath.mpc(u, v)
    images = (z, 1), (1 - 1 / z, 1), (1 / (1 - z), 1), (1 / z, -1), (1 - z, -1), (z / (z - 1), -1)
    w, sign = min(images, key=lambda image: abs(complex(image[0])))
    if abs(w) > 0.8:
        return mpmath.polylog(2, z).imag
    at_image, at_z = (mpmath.arg(1 - point) * mpmath.log(abs(point)) for point in (w, z))
    series = w * mpmath.hyper([1, 1, 1], [2, 2], w)
    return sign * series.imag + (sign * at_image - at_z)


ARB = Engine(
    arithmetic={
        "rational": lambda p, q: arb(fmpq(p, q)),
        "pi": arb.pi,
        **{name: getattr(arb, name) for name in ("sqrt", "exp", "log", "sin", "cos", "atan", "acos")},
        "LambertW": arb.lambertw,
        "polygamma": _polygamma,
        "imag_dilog": lambda u, v: acb(u, v).polylog(2).imag,
    },
    precision=ctx.workprec,
    midpoint=arb.mid,
    most_digits=100_000,
)

MPMATH = Engine(
    arithmetic={
        "rational": mpmath.fdiv,
        "pi": mpmath.pi,
        **{name: getattr(mpmath, name) for name in ("sqrt", "exp", "log", "sin", "cos", "atan", "acos")},
        "LambertW": mpmath.lambertw,
        "imag_dilog": _imag_dilog,
    },
    precision=mpmath.workprec,
    midpoint=lambda value: value,
    most_digits=3_000,
)

ENGINES = {"arb": ARB, "mpmath": MPMATH}
