"""Relations as polynomial lines. Each part that is not polynomial becomes an unknown, with true bounds."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.algebra.normal_form import Algebra, in_algebra
from symgeo.kernel.algebra.ring import Generator, Ratio
from symgeo.kernel.errors import require
from symgeo.kernel.intervals import fraction
from symgeo.kernel.knowledge import Knowledge
from symgeo.kernel.linear import SIGNS, Signs, difference, product_signs
from symgeo.kernel.polynomials.lines import Line, exact
from symgeo.terms import Term

_MOST_MONOMIALS = 5000
_HIGHEST_DEGREE = 1000
_GRID = 4096


class Relaxation(NamedTuple):
    """Lines that hold wherever the relations are defined and true. The first ones are the unknowns themselves."""

    ring: fmpq_mpoly_ctx
    unknowns: tuple[Term, ...]
    lines: tuple[Line, ...]


def _compared(algebra: Algebra, value: Ratio, signs: Signs) -> tuple[Line, Line]:
    """A line for a quotient with these signs, and one for its denominator."""
    below = Line(value.den, algebra.signs(algebra.lift(value.den)) - {0})
    if len(below.signs) == 1 or signs in (SIGNS["=="], SIGNS["!="]):
        return Line(value.num, product_signs(signs, below.signs)), below
    return Line(value.num * value.den, signs), below


def _about(knowledge: Knowledge, generator: Generator) -> Iterator[Line]:
    term = generator.power_term(1)
    if generator.radicand is not None:
        yield Line(generator.poly**generator.degree - generator.radicand, SIGNS["=="])
    if generator.kind in ("root", "magnitude") or (term.op == "var" and not knowledge.is_integer(term)):
        return
    span, grid = knowledge.enclosures()(term), _GRID if term.free else _GRID**3
    for end, is_open, rounded, side in ((span.lo, span.lo_open, floor, ">"), (span.hi, span.hi_open, ceil, "<")):
        if 1e-30 < abs(end) < 1e12:
            bound = Fraction(rounded(fraction(end) * grid), grid)
            yield Line(generator.poly - exact(bound), SIGNS[side if is_open else side + "="])


def _relaxed(algebra: Algebra, relations: tuple[Term, ...]) -> Relaxation:
    values = [(algebra.normal(expression), SIGNS[kind]) for expression, kind in map(difference, relations)]
    pairs = [_compared(algebra, value, signs) for value, signs in values]
    lines = [own for own, _ in pairs] + [below for _, below in pairs if not below.poly.is_constant()]
    used = set(algebra.generators_of(*(line.poly for line in lines)))
    # A radicand is made of earlier generators.
    for generator in reversed(algebra.generators):
        if generator in used and generator.radicand is not None:
            used.update(algebra.generators_of(generator.radicand))
    generators = [generator for generator in algebra.generators if generator in used]
    terms = tuple(generator.power_term(1) for generator in generators)
    own = [Line(g.poly, algebra.knowledge.signs(term)) for g, term in zip(generators, terms, strict=True)]
    lines = own + lines + [line for generator in generators for line in _about(algebra.knowledge, generator)]
    ring = fmpq_mpoly_ctx.get(("x", len(generators)), "lex")
    places = [generator.poly.degrees().index(1) for generator in generators]

    def moved(poly: fmpq_mpoly) -> fmpq_mpoly:
        require(len(poly) <= _MOST_MONOMIALS and poly.total_degree() <= _HIGHEST_DEGREE, "too large for real algebra")
        return ring.from_dict({tuple(powers[place] for place in places): value for powers, value in poly.terms()})

    return Relaxation(ring, terms, tuple(Line(moved(line.poly), line.signs) for line in lines))


@lru_cache(maxsize=256)
def relaxation(knowledge: Knowledge, relations: tuple[Term, ...], factors_radicands: bool) -> Relaxation:
    """Whole radicands give fewer unknowns, and factored ones fewer distinct roots."""
    return in_algebra(knowledge, lambda algebra: _relaxed(algebra, relations), factors_radicands=factors_radicands)
