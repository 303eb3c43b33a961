"""Absorbs a polynomial's negative monomials into squares of binomials, by the inequality of the two means."""

from fractions import Fraction
from math import log
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symgeo.kernel.polynomials.lines import exact

_MOST_NEGATIVE = 8
_MOST_PAIRS = 4


class Binomial(NamedTuple):
    """Stands for `factor * base**2`, where the factor is a positive monomial."""

    factor: fmpq_mpoly
    base: fmpq_mpoly


def _logarithm(value: fmpq) -> float:
    return log(int(value.p)) - log(int(value.q))


def _short(logarithm: float) -> fmpq:
    """A rational with a few digits, of about this logarithm."""
    exponent = round(logarithm / log(2))
    return exact(Fraction(2 ** (logarithm / log(2) - exponent)).limit_denominator(16)) * fmpq(2) ** exponent


def binomial_squares(poly: fmpq_mpoly) -> list[Binomial] | None:
    """Squares whose removal leaves no negative coefficient. The choice is greedy."""
    ring, terms = poly.context(), {tuple(map(int, powers)): weight for powers, weight in poly.terms()}
    spare = {powers: weight for powers, weight in terms.items() if weight > 0}
    if len(terms) - len(spare) > _MOST_NEGATIVE:
        return None
    squares = []
    for middle in (powers for powers in terms if terms[powers] < 0):
        mirrored = ((one, tuple(2 * m - n for m, n in zip(middle, one, strict=True))) for one in spare)
        pairs = [(one, other) for one, other in mirrored if one < other and spare[one] and spare.get(other)]
        pairs.sort(key=lambda pair: -_logarithm(spare[pair[0]] * spare[pair[1]]))
        owed = -terms[middle]
        for one, other in pairs[:_MOST_PAIRS]:
            ratio = _short(_logarithm(spare[other] / spare[one]) / 2)
            weight = min(owed / (2 * ratio), spare[one], spare[other] / ratio**2)
            spare[one], spare[other] = spare[one] - weight, spare[other] - weight * ratio**2
            common = tuple(map(min, one, other))
            first, second = (tuple((n - c) // 2 for n, c in zip(end, common, strict=True)) for end in (one, other))
            squares.append(Binomial(ring.term(weight, common), ring.term(1, first) - ring.term(ratio, second)))
            if not (owed := owed - 2 * ratio * weight):
                break
        if owed:
            return None
    return squares
