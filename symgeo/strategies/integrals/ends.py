"""Chooses how near to a singular end quadrature goes, before a model of the integrand takes over."""

from contextlib import suppress
from functools import lru_cache

from flint import arb

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.rules.integral_quadrature import Depths, near_end
from symgeo.kernel.rules.integrals import Integral

_DEPTHS = (0, 2, 3, 4, 6, 8, 11, 16, 24, 32, 48, 64, 96, 128, 192, 256)


def _depth(integral: Integral, side: int, bits: int) -> int:
    best, least_error = None, arb(0)
    for depth in _DEPTHS:
        with suppress(Rejected):
            error = near_end(integral, side, depth, bits)[1].rad()
            if best is None or error < least_error / 4:
                best, least_error = depth, error
            if error < arb(2) ** -bits:
                break
    require(best is not None, "the integrand is not bounded near an end")
    return best or 0


@lru_cache(maxsize=256)
def end_depths(integral: Integral, bits: int) -> Depths:
    return _depth(integral, -1, bits), _depth(integral, 1, bits)
