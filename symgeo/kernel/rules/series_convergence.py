"""Rules that say whether a series converges, from the expansion of its summand along the whole numbers."""

from collections.abc import Iterator

from symgeo.kernel.asymptotics.expansion import Expansion
from symgeo.kernel.asymptotics.scale import Imprecise, iterated_log
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, Obligation, defined, rule, valid
from symgeo.kernel.monomials import Monomial, Series
from symgeo.kernel.rules import limits
from symgeo.kernel.rules.series import Sum
from symgeo.terms import INFINITY, ONE, PI, ZERO, Term, call, is_infinite, num, substitute

# The series of 1/(t log(t) log(log(t)) log(log(log(t)))**s) converges for s = 2, and not for s = 1.
_DIVERGENT: Monomial = frozenset((count, -ONE) for count in range(4))
_CONVERGENT: Monomial = frozenset((count, -ONE if count < 3 else num(-2)) for count in range(4))


def _swing(expansion: Expansion, monomial: Monomial, coefficient: Term) -> Term | None:
    """For a term that falls to zero and swings with bounded partial sums, what must not vanish (Dirichlet's test)."""
    phases = expansion.phases & coefficient.free
    if len(phases) != 1 or not phases <= expansion.angles.keys() or expansion.trends(monomial) != {-1}:
        return None
    (phase,) = phases
    (size, speed), *others = expansion.angles[phase].terms
    waves = [substitute(coefficient, {phase: at}) * call(op, phase) for op, at in (("cos", ZERO), ("sin", PI / 2))]
    if others or size != iterated_log(0) or not expansion.is_steady(speed):
        return None
    return call("sin", speed / 2) if expansion.context.equal(coefficient, waves[0] + waves[1]) else None


def unsummed(total: Sum, order: int, simplify: bool) -> tuple[Expansion, Series, list[Term]]:
    """The summand's series less the parts whose sums converge, and what must not vanish for that to be so."""
    expansion, series = limits.series_of(
        total.context, Term("limit", (total.body, total.k, INFINITY), 0), order, simplify
    )
    terms, nonzero = [], []
    for monomial, coefficient in series.terms:
        if swing := _swing(expansion, monomial, coefficient) if 1 in expansion.trends(monomial, _CONVERGENT) else None:
            nonzero.append(swing)
        elif expansion.signs(coefficient) != {0} and expansion.trend(monomial, _CONVERGENT) > 0:
            terms.append((monomial, coefficient))
    errors = tuple(error for error in series.errors if 1 in expansion.trends(error, _CONVERGENT))
    if errors and not terms:
        raise Imprecise("the error is not summable")
    return expansion, Series(tuple(terms), errors), nonzero


def _expanded_tail(goal: Goal, total: Sum, expansion: Expansion, nonzero: list[Term]) -> Iterator[Obligation]:
    yield from total.proper()
    yield from limits.needs(goal, expansion)
    yield from (goal.then(call("!=", term, 0)) for term in nonzero)


@rule("the comparison test")
def convergent(goal: Goal, order: int, simplify: bool) -> Iterator[Obligation]:
    total = Sum.of(goal.context, *goal.about("defined"))
    total.require_tail()
    expansion, rest, nonzero = unsummed(total, order, simplify)
    require(not rest.terms, "a term of the expansion is not summable")
    yield from _expanded_tail(goal, total, expansion, nonzero)
    yield Goal(total.inside, defined(total.body))


@rule("the comparison test")
def divergent(goal: Goal, order: int, simplify: bool, angle: Term) -> Iterator[Obligation]:
    """The terms do not tend to zero, or they keep one sign and fall too slowly, up to a convergent part."""
    total = Sum.of(goal.context, *goal.about("undefined"))
    require(total.last is INFINITY, "the sum has a last term")
    expansion, rest, nonzero = unsummed(total, order, simplify)
    monomial, coefficient = limits.dominant(expansion, rest)
    falls_slowly = expansion.is_steady(coefficient) and -1 not in expansion.trends(monomial, _DIVERGENT)
    require(falls_slowly or -1 not in expansion.trends(monomial), "the leading term may be summable")
    yield from _expanded_tail(goal, total, expansion, nonzero)
    yield goal.then(valid(call("!=", limits.recurring(expansion, coefficient, angle), 0)))
    if is_infinite(total.first):
        # Otherwise the two halves might cancel, and some would call that convergence.
        yield Goal(total.inside, call(">=", total.body, 0))
