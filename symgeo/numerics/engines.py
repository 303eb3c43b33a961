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
        "imag_dilog": lambda u, v: mpmath.polylog(2, mpmath.mpc(u, v)).imag,
    },
    precision=mpmath.workprec,
    midpoint=lambda value: value,
    most_digits=2_000,
)

ENGINES = {"arb": ARB, "mpmath": MPMATH}
