"""Guesses which known series a summand is, from the quotient of its successive terms."""

from collections.abc import Iterator
from itertools import permutations

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.linear import collected
from symgeo.kernel.rules.series import Sum, moved
from symgeo.kernel.rules.series_table import TABLE, Match
from symgeo.strategies.scalar.shapes import factors_of
from symgeo.strategies.sums import summands
from symgeo.strategies.sums.primitives import reduction
from symgeo.strategies.sums.summands import Factored, Piece
from symgeo.terms import HALF, INFINITY, ONE, ZERO, Term, call, mul, num, subterms

Guess = tuple[str, tuple[Term, ...]]
_MOST_SKIPPED = 12


def _root(context: Context, square: Term) -> Term:
    """A square root of either sign, with no absolute value where that can be avoided."""
    number, factors = factorised(context.known, square)
    odd = mul(number, *(factor for factor, exponent in factors if exponent % 2))
    return mul(
        context.simplified(odd**HALF), *(factor ** (exponent // 2) for factor, exponent in factors if exponent // 2)
    )


def _hypergeometric(context: Context, z: Term, tops: list[Term], bottoms: list[Term], finite: bool) -> Iterator[Guess]:
    """For the ratio z * (j + top) ... / ((j + 1) * (j + bottom) ...)."""
    shape, negative = (len(tops), len(bottoms)), 1 not in context.signs(z)
    if shape == (0, 0):
        yield "the exponential series", (z,)
    elif shape == (1, 0):
        yield ("the binomial theorem", (-z, collected(-tops[0]))) if finite else ("the binomial series", (z, tops[0]))
    elif shape == (0, 1):
        for name in ("cos", "sin") if negative else ("cosh", "sinh"):
            yield f"the series of {name}", (_root(context, -4 * z if negative else 4 * z),)
    elif shape == (2, 1) and finite:
        for n, a in ((collected(-first), second) for first, second in permutations(tops)):
            yield "Vandermonde's identity", (n, collected(-a), bottoms[0])
            yield "the beta-binomial form of Vandermonde's identity", (n, a, collected(1 - n - bottoms[0]))
    elif shape == (2, 1):
        yield "the series of atan" if negative else "the series of atanh", (_root(context, -z if negative else z),)
        yield "the generating function of the Catalan numbers", (z,)
        yield "Gauss's hypergeometric theorem", (*tops, *bottoms)


def _skips(context: Context, terms: list[Term]) -> list[int]:
    values = map(context.expanded, terms)
    return sorted({int(term.data) for term in values if term.op == "num" and term.data in range(_MOST_SKIPPED)})


def _guesses(total: Sum, ratio: Factored) -> Iterator[tuple[int, Guess]]:
    context, z = total.context, ratio.constant
    offsets = [[summands.offset(context, monic, total.k) for monic in side] for side in (ratio.above, ratio.below)]
    tops, bottoms = ([collected(a + total.first) for a in side if a] for side in offsets)
    if None in offsets[0]:
        weights = summands.coefficients(context, ratio.above[0], total.k) or []
        for skipped in _skips(context, [weights[1] / 2 + total.first]) if len(weights) == 3 else ():
            yield (
                skipped,
                ("the partial fractions of coth", (context.simplified((weights[0] - weights[1] ** 2 / 4) ** HALF),)),
            )
    if None in offsets[0] + offsets[1]:
        return
    for skipped in _skips(context, [top - 1 for top in tops]) if len(set(tops)) == 1 else ():
        yield skipped, ("the series of the polylogarithm", (z, num(len(tops))))
    for skipped in dict.fromkeys(
        [*_skips(context, [b - 1 for b in bottoms]), 0, *_skips(context, [a - HALF for a in tops])]
    ):
        above, below = ([context.expanded(a - skipped) for a in side] for side in (tops, bottoms))
        for _ in range(2 if ONE in below else 1):
            # The factor j + 1 is either there already, or is put above and below.
            (below.remove if ONE in below and not _ else above.append)(ONE)
            yield from (
                (skipped, guess) for guess in _hypergeometric(context, z, above, below, total.last is not INFINITY)
            )
            below.append(ONE)


def _irregular(total: Sum, base: Term) -> Iterator[tuple[int, Guess]]:
    """A power of k that is not whole, or a digamma."""
    context, k = total.inside, total.k
    for node in subterms(base):
        if node.op == "digamma" and k in node.free:
            power = num(len(summands.factored(context, base / node, k).below))
            yield from (
                (n, ("Euler's sum of harmonic numbers over powers", (power,))) for n in range(3) if power.data > 1
            )
            return
    slope = context.expanded(
        derivative(context.expanded(call("log", call("abs", context.simplified((base**2) ** HALF)))), k)
    )
    fractions = [summands.partial_fractions(total, piece) for piece in summands.pieces(total._replace(body=slope))]
    if len(fractions) == 1 and fractions[0] and len(fractions[0].poles) == 1:
        (weight, monic, _), z = fractions[0].poles[0], call("exp", fractions[0].whole * fractions[0].rest)
        for skipped in _skips(context, [total.at(total.first, monic) - 1]):
            for sign in (1, -1):
                parameters = context.simplified(sign * z), context.simplified(-weight * fractions[0].rest)
                yield skipped, ("the series of the polylogarithm", parameters)


def matches(total: Sum, piece: Piece) -> Iterator[Match]:
    k = total.k
    if form := summands.gosper_form(total, piece):
        factor, base, ratio = form
        guesses = _guesses(total, ratio)
    else:
        factor, base = ONE, total.inside.simplified(piece.term(total))
        guesses = _irregular(total, base)
    earlier = total._replace(last=moved(total.last, -1)).inside
    for skipped, (name, parameters) in guesses:
        entry, j = TABLE[name](*parameters), collected(k - total.first + skipped)
        if any(k in parameter.free for parameter in parameters) or (entry.last is INFINITY) != (total.last is INFINITY):
            continue
        if not earlier.equal(entry.below(j) * total.at(k + 1, base), entry.above(j) * base):
            continue
        if k not in (constant := total.inside.simplified(factor)).free:
            yield Match(name, parameters, skipped, base, constant, ())
        elif entry.takes_polynomials:
            # The reduction is found in the entry's own index, for which k stands here.
            target = total.at(k + total.first - skipped, factor)
            if found := reduction(total, target, entry.above(k), entry.below(k - 1), ONE):
                yield Match(name, parameters, skipped, base, found[1][0], tuple(found[0]))


def binomial_form(total: Sum) -> tuple[Term, Term, tuple[Term, ...]] | None:
    """x, y and weights for a summand written as a polynomial times binomial(n, k) * x**k * y**(n - k)."""
    context, k, n = total.inside, total.k, total.last
    factors = factors_of(total.body)
    if total.first is not ZERO or call("binomial", n, k) not in factors:
        return None
    bases, rest = {k: ONE, n - k: ONE}, ONE
    for factor in factors:
        exponents = [e for e in bases if factor.op == "pow" and context.equal(factor.args[1], e)]
        if exponents and k not in factor.args[0].free:
            bases[exponents[0]] *= factor.args[0]
        elif factor is not call("binomial", n, k):
            rest *= factor
    size = len(summands.coefficients(context, rest, k) or [])
    weights = summands.combination(context, k, rest, [mul(*(k - i for i in range(d))) for d in range(size)])
    return (bases[k], bases[n - k], tuple(weights)) if weights else None
