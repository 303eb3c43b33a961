"""Partial fractions, over the field of the parameters."""

from __future__ import annotations

from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from symgeo.kernel.algebra.normal_form import Algebra, in_algebra
from symgeo.kernel.algebra.ring import Ratio
from symgeo.strategies.integrals.products import Product, coefficients, whole
from symgeo.strategies.integrals.tasks import Task
from symgeo.terms import HALF, ZERO, Term, add, call

Polynomial = list[Ratio]  # From the constant up.
_MOST_DEGREE = 40


class Pole(NamedTuple):
    """(constant + slope * x) / base**order. The slope is 0 if the base has degree one."""

    constant: Term
    slope: Term
    base: Term
    order: int


def rational_part(task: Task, part: Product) -> dict[Term, int]:
    """The whole powers of polynomials."""
    exponents = {base: whole(exponent) for base, exponent in part.powers.items() if coefficients(task, base)}
    return {base: exponent for base, exponent in exponents.items() if exponent is not None}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    total = [first[0] * 0] * (len(first) + len(second) - 1)
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            total[i + j] += a * b
    return total


def _divided(above: Polynomial, below: Polynomial) -> tuple[Polynomial, Polynomial]:
    zero, size = below[0] * 0, len(below) - 1
    rest, quotient = [*above, *[zero] * (size + 1 - len(above))], []
    while len(rest) > size:
        quotient.append(rest.pop() / below[-1])
        for index in range(size):
            rest[index - size] -= quotient[-1] * below[index]
    return quotient[::-1], rest


def _inverse(value: Polynomial, modulus: Polynomial) -> Polynomial:
    if len(modulus) == 2:
        return [value[0] ** -1]
    (u, v), (c, b, a) = value, modulus
    norm = u * u - u * v * b / a + v * v * c / a
    return [(u - v * b / a) / norm, -v / norm]


def _real_factors(task: Task, base: Term) -> list[Term] | None:
    """Factors of degree at most two, also for a*x**3 + c and a*x**4 + b*x**2 + c."""
    found, x = coefficients(task, base) or [], task.x
    if len(found) <= 3:
        return [base]
    if len(found) == 4 and found[1] is found[2] is ZERO and (sign := task.sign(found[0] / found[3])):
        r = sign * (sign * found[0] / found[3]) ** Fraction(1, 3)
        return [x + r, found[3] * (x**2 - r * x + r**2)]
    if len(found) == 5 and found[1] is found[3] is ZERO:
        q, p, a = found[0] / found[4], found[2] / found[4], found[4]
        sign = task.needed_sign(p**2 - 4 * q)
        if sign > 0:
            gap = (p**2 - 4 * q) ** HALF
            return [x**2 + (p - gap) / 2, a * (x**2 + (p + gap) / 2)]
        if sign < 0:
            middle = (2 * q**HALF - p) ** HALF
            return [x**2 + middle * x + q**HALF, a * (x**2 - middle * x + q**HALF)]
    return None


def partial_fractions(task: Task, powers: dict[Term, int], origin: Term = ZERO) -> tuple[list[Term], list[Pole]] | None:
    """A product of powers of polynomials as a polynomial in x - origin, and poles."""
    above = {base: exponent for base, exponent in powers.items() if exponent > 0}
    below: dict[Term, int] = {}
    for base in powers.keys() - above.keys():
        factors = _real_factors(task, base)
        if factors is None:
            return None
        below |= dict.fromkeys(factors, -powers[base])
    listed = {base: coefficients(task, base) or [] for base in [*above, *below]}
    if sum((len(listed[base]) - 1) * exponent for base, exponent in (above | below).items()) > _MOST_DEGREE:
        return None

    def work(algebra: Algebra) -> tuple[list[Term], list[Pole]]:
        polynomials = {base: [algebra.normal(part) for part in parts] for base, parts in listed.items()}

        def multiplied(exponents: dict[Term, int]) -> Polynomial:
            total = [algebra.lift(1)]
            for base, exponent in exponents.items():
                for _ in range(exponent):
                    total = _times(total, polynomials[base])
            return total

        numerator, left, poles, zero = multiplied(above), dict(below), [], algebra.lift(0)
        for base in below:
            order, modulus = left.pop(base), polynomials[base]
            others = multiplied(left)
            inverse = _inverse(_divided(others, modulus)[1], modulus)
            for power in range(order, 0, -1):
                share = _divided(_times(_divided(numerator, modulus)[1], inverse), modulus)[1]
                gap = [a - b for a, b in zip_longest(numerator, _times(share, others), fillvalue=zero)]
                numerator = _divided(gap, modulus)[0]
                constant, slope = (algebra.factored_term(part) for part in [*share, zero][:2])
                if constant is not ZERO or slope is not ZERO:
                    poles.append(Pole(constant, slope, base, power))
        shifted, step = [], [-algebra.normal(origin), algebra.lift(1)]
        for _ in range(len(numerator)):
            numerator, (value,) = _divided(numerator, step)
            shifted.append(algebra.factored_term(value))
        return shifted, poles

    return in_algebra(task.context.known, work)


def polynomial(weights: list[Term], y: Term) -> Term:
    return add(*(weight * y**power if power else weight for power, weight in enumerate(weights) if weight is not ZERO))


def log_size(task: Task, term: Term) -> Term:
    signs = task.inside.signs(term)
    return call("log", term if -1 not in signs else -term if 1 not in signs else call("abs", term))
