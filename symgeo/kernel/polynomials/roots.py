"""Exact isolation of the real roots of a polynomial in one variable, by Descartes' rule of signs."""

from itertools import pairwise

from flint import fmpq, fmpq_poly

_SHIFT = fmpq_poly([1, 1])


def _most_roots(poly: fmpq_poly, lo: fmpq, hi: fmpq) -> int:
    """A bound on the number of roots strictly between the ends, which is exact if it is 0 or 1."""
    on_unit = poly(fmpq_poly([lo, hi - lo])).numer()
    on_ray = type(on_unit)(on_unit.coeffs()[::-1])(_SHIFT.numer())
    return sum(a != b for a, b in pairwise(value > 0 for value in on_ray.coeffs() if value))


def _reach(poly: fmpq_poly) -> fmpq:
    """A power of 2 above the size of every root, by Fujiwara's bound."""
    leading, *others = (value.bit_length() for value in reversed(poly.numer().coeffs()))
    return fmpq(2) ** (2 + max([0, *((bits - leading + 1) // k for k, bits in enumerate(others, 1))]))


def between_roots(poly: fmpq_poly) -> list[fmpq]:
    """One rational point in each of the open intervals into which a non-zero polynomial's roots cut the line."""
    poly = poly // poly.gcd(poly.derivative())
    reach = _reach(poly)
    points, pending = [-reach], [(-reach, reach)]
    while pending:
        lo, hi = pending.pop()
        count = _most_roots(poly, lo, hi)
        if count == 1:
            points.append(hi)
        elif count > 1:
            cut = (lo + hi) / 2
            while poly(cut) == 0:
                cut = (lo + cut) / 2
            pending += [(cut, hi), (lo, cut)]
    return points
