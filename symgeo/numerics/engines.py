"""The two arithmetics of any precision: Arb, whose balls contain the true value, and mpmath."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
from flint import acb, arb, ctx, fmpq

from symgeo.errors import InputError
from symgeo.numerics.checks import whole_number
from symgeo.numerics.compiler import Arithmetic

MP = mpmath.MPContext()
"""mpmath with a precision of its own, so that the caller's is never touched."""

# Arb has one precision for the whole process. Scopes that overlapped in time would restore each other's.
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True, eq=False)
class Engine:
    arithmetic: Arithmetic
    workprec: Callable[[int], AbstractContextManager[Any]]
    midpoint: Callable[[Any], Any]
    most_digits: int

    @contextmanager
    def precision(self, bits: int) -> Iterator[None]:
        """A scope with this many bits, for one thread at a time, which restores the earlier precision."""
        with _ONE_AT_A_TIME, self.workprec(bits):
            yield

    def exact(self, value: Fraction | float) -> Any:
        """The number, rounded to the precision of the scope."""
        return self.arithmetic["rational"](*value.as_integer_ratio())


def _polygamma(order: int, x: arb) -> arb:
    return acb(x).polygamma(order).real


def _imag_dilog(u: mpmath.mpf, v: mpmath.mpf) -> mpmath.mpf:
    """Im Li2(u + iv). mpmath sums a hypergeometric series many times faster than its own polylogarithm.

    The Bloch-Wigner function Im Li2(z) + arg(1 - z) log|z| is the same, up to sign, at six images of z, and one of
    them is nearly always small enough for that series.
    """
    if v == 0:
        return MP.mpf(0)
    z = MP.mpc(u, v)
    images = (z, 1), (1 - 1 / z, 1), (1 / (1 - z), 1), (1 / z, -1), (1 - z, -1), (z / (z - 1), -1)
    w, sign = min(images, key=lambda image: abs(complex(image[0])))
    if abs(w) > 0.8:
        return MP.polylog(2, z).imag
    at_image, at_z = (MP.arg(1 - point) * MP.log(abs(point)) for point in (w, z))
    series = w * MP.hyper([1, 1, 1], [2, 2], w)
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
    workprec=ctx.workprec,
    midpoint=arb.mid,
    most_digits=100_000,
)

MPMATH = Engine(
    arithmetic={
        "rational": MP.fdiv,
        "pi": MP.pi,
        **{name: getattr(MP, name) for name in ("sqrt", "exp", "log", "sin", "cos", "atan", "acos")},
        "LambertW": MP.lambertw,
        "imag_dilog": _imag_dilog,
    },
    workprec=MP.workprec,
    midpoint=lambda value: value,
    most_digits=3_000,
)

_ENGINES = {"arb": ARB, "mpmath": MPMATH}
_MOST_TABLE_DIGITS = 10**7


def read_precision(engine: str, digits: int, *, rows: int) -> tuple[Engine, int]:
    """The engine and the digits that a caller asked for, if a table of that size is within the limits."""
    if engine not in _ENGINES:
        raise InputError(f"engine must be 'arb' or 'mpmath', not {engine!r}")
    digits = whole_number(f"digits with the {engine} engine", digits, most=_ENGINES[engine].most_digits)
    if rows * digits > _MOST_TABLE_DIGITS:
        raise InputError(f"rows times digits must be at most {_MOST_TABLE_DIGITS:,}, not {rows * digits:,}")
    return _ENGINES[engine], digits
