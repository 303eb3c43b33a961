"""Rules for limits.

A limit is defined if its body is defined near the point and tends to a finite number. One at infinity is taken through
the whole numbers if its `data` says so, which is settled when the claim is read.
"""

from collections.abc import Iterator

from symgeo.kernel.asymptotics.expansion import Expansion, expand
from symgeo.kernel.asymptotics.scale import iterated_log
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, evaluates, integer, rule, valid
from symgeo.kernel.monomials import Monomial, Series
from symgeo.kernel.regularity import continuity, smoothness
from symgeo.terms import ONE, PI, ZERO, Term, call, is_infinite, substitute, subterms
from symgeo.terms.operators.calculus import WHOLE


class Divergent(Rejected):
    """The body is unbounded or oscillates."""


def is_sequence(limit: Term) -> bool:
    return limit.data == WHOLE


def series_of(context: Context, limit: Term, order: int, simplify: bool) -> tuple[Expansion, Series]:
    require(limit.op == "limit", "not a limit")
    return expand(context, limit, order, is_sequence(limit), simplify)


def needs(goal: Goal, expansion: Expansion) -> Iterator[Obligation]:
    return (need if isinstance(need, Cites) else goal.then(need) for need in expansion.needs)


def finite_part(expansion: Expansion, series: Series) -> Term:
    """What the series tends to."""
    for monomial, coefficient in series.terms:
        if all(expansion.trends(error, monomial) == {-1} for error in series.errors):
            if expansion.trends(monomial) == {-1} or expansion.signs(coefficient) == {0}:
                continue
            if not expansion.is_steady(coefficient):
                raise Divergent("the body oscillates")
            if expansion.trend(monomial) > 0 and 0 in expansion.signs(coefficient):
                raise expansion.undetermined(coefficient)
            if expansion.trend(monomial) > 0:
                raise Divergent("the body is unbounded")
    large, constant, _ = expansion.parts(series)
    require(not large.terms and expansion.is_steady(constant), "the series has no limit")
    return constant


@rule("a series expansion")
def by_expansion(goal: Goal, order: int, simplify: bool) -> Iterator[Obligation]:
    term, value = goal.about("evaluates")
    expansion, series = series_of(goal.context, term, order, simplify)
    constant = finite_part(expansion, series)
    yield from needs(goal, expansion)
    if constant is not value:
        yield goal.then(call("==", constant, value))


def dominant(expansion: Expansion, series: Series) -> tuple[Monomial, Term]:
    """A monomial that outgrows all the others, and its coefficient, which may vanish."""
    terms = [term for term in series.terms if expansion.signs(term[1]) != {0}]
    require(terms, "all terms cancel")
    (monomial, coefficient), others = terms[0], Series(tuple(terms[1:]), series.errors).monomials
    require(all(expansion.trend(other, monomial) < 0 for other in others), "no term leads")
    return monomial, coefficient


def recurring(expansion: Expansion, coefficient: Term, angle: Term) -> Term:
    """The coefficient when its one phase is at an angle to which that phase returns for ever."""
    phases = expansion.phases & coefficient.free
    if not phases:
        return coefficient
    require(len(phases) == 1 and phases <= expansion.angles.keys(), "the oscillation is not known exactly")
    (phase,) = phases
    turning = expansion.angles[phase]
    require(all(expansion.is_steady(weight) for _, weight in turning.terms), "the phase itself oscillates")
    if expansion.whole:
        half_turns = (Series(((iterated_log(0), expansion.tidy(side * PI)),)) for side in (ONE, -ONE))
        require(turning in half_turns and angle in (ZERO, PI), "whole numbers may miss the angle")
    require(expansion.eventual_sign(turning) and not angle.free, "the phase does not run through every angle")
    return substitute(coefficient, {phase: angle})


@rule("a series expansion")
def no_limit(goal: Goal, order: int, simplify: bool, first: Term, second: Term) -> Iterator[Obligation]:
    """The leading term grows, or it is bounded and differs at two angles of its phase."""
    (term,) = goal.about("undefined")
    expansion, series = series_of(goal.context, term, order, simplify)
    monomial, coefficient = dominant(expansion, series)
    trend = expansion.trend(monomial)
    require(trend >= 0, "the body tends to zero")
    yield from needs(goal, expansion)
    values = [recurring(expansion, coefficient, angle) for angle in (first, second)]
    yield goal.then(valid(call("!=", values[0], ZERO if trend > 0 else values[1])))


def near(context: Context, limit: Term, name: Term, reach: Term) -> Context:
    """The context in which `name` is within `reach` of the point, or beyond it if the point is infinite."""
    point = limit.args[2]
    require(name.op == "var" and name not in context.free | limit.free | reach.free, "not a new name")
    if is_infinite(point):
        beyond = call(">=", name, reach) if point.op == "oo" else call("<=", name, -reach)
        return context.given(*[integer(name)] * is_sequence(limit), beyond)
    require(limit.data in (1, -1), "a limit at a point has a side")
    below, above = (point, point + reach) if limit.data > 0 else (point - reach, point)
    return context.given(call(">", name, below), call("<", name, above))


def with_body(limit: Term, name: Term, body: Term) -> Term:
    """The same kind of limit, of another function."""
    return Term("limit", (body, name, limit.args[2]), limit.data)


def neighbourhood(goal: Goal, limit: Term, reach: Term) -> Iterator[Goal]:
    require(limit.op == "limit", "not a limit")
    yield goal.then(valid(call(">", reach, 0)))
    yield from [goal.then(defined(limit.args[2]))] * (not is_infinite(limit.args[2]))


@rule()
def equal_nearby(goal: Goal, name: Term, reach: Term, body: Term) -> Iterator[Goal]:
    """Only the values near the point matter."""
    require(goal.proposition.op in ("evaluates", "undefined"), "not about the value of a limit")
    limit, *value = goal.proposition.args
    yield from neighbourhood(goal, limit, reach)
    inside = near(goal.context, limit, name, reach)
    yield Goal(inside, defined(body))
    yield Goal(inside, evaluates(substitute(limit.args[0], {limit.args[1]: name}), body))
    yield goal.then(Term(goal.proposition.op, (with_body(limit, name, body), *value)))


@rule("the squeeze theorem")
def squeeze(goal: Goal, name: Term, reach: Term, lower: Term, upper: Term) -> Iterator[Goal]:
    limit, value = goal.about("evaluates")
    yield from neighbourhood(goal, limit, reach)
    yield from (goal.then(evaluates(with_body(limit, name, bound), value)) for bound in (lower, upper))
    inside, body = near(goal.context, limit, name, reach), substitute(limit.args[0], {limit.args[1]: name})
    yield from (Goal(inside, valid(call("<=", *pair))) for pair in ((lower, body), (body, upper)))


@rule("continuity")
def by_continuity(goal: Goal, name: Term, reach: Term) -> Iterator[Goal]:
    limit, value = goal.about("evaluates")
    yield from neighbourhood(goal, limit, reach)
    body, x, point = limit.args
    require(not is_infinite(point) and value is substitute(body, {x: point}), "not the value at the point")
    near(goal.context, limit, name, reach)
    offset = limit.data * (name - point)
    closed = goal.context.given(call(">=", offset, 0), call("<=", offset, reach))
    yield from (Goal(closed, condition) for condition in continuity(substitute(body, {x: name}), name))


def change(term: Term, x: Term, discrete: bool) -> Term:
    return substitute(term, {x: x + 1}) - term if discrete else derivative(term, x)


@rule("the rules of l'Hôpital and Stolz")
def by_changes(goal: Goal, name: Term, reach: Term, top: Term, bottom: Term, vanishing: bool) -> Iterator[Goal]:
    """A quotient has the limit of the quotient of derivatives or, for a sequence, of differences.

    The bottom is strictly monotone, and either it grows without bound or both parts tend to zero.
    """
    limit, value = goal.about("evaluates")
    yield from neighbourhood(goal, limit, reach)
    discrete, inside = is_sequence(limit), near(goal.context, limit, name, reach)
    require(all(node.op != "diff" for node in subterms(top / bottom, bound=True)), "write derivatives out first")
    for part in (top, bottom) if vanishing else (1 / bottom,):
        yield goal.then(evaluates(with_body(limit, name, part), 0))
    regular = [defined(top / bottom)] if discrete else smoothness(top / bottom, name)
    yield from (Goal(inside, condition) for condition in regular)
    yield Goal(inside, evaluates(substitute(limit.args[0], {limit.args[1]: name}), top / bottom))
    slope = change(bottom, name, discrete)
    yield Goal(inside, valid(call(">" if discrete and not vanishing else "<" if discrete else "!=", slope, 0)))
    yield goal.then(evaluates(with_body(limit, name, change(top, name, discrete) / slope), value))
