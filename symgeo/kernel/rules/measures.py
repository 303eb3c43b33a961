"""Rules for integrals over a measure, for statements about all points, and for explicit finite ranges."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, integer, rule, valid
from symgeo.kernel.regularity import smoothness
from symgeo.kernel.rules.finite_sums import rewritten
from symgeo.kernel.rules.measure_ranges import UNIVERSALS, body_at, enter, span_of, total
from symgeo.kernel.rules.ranges import EXTREMES, FOLDS, folded
from symgeo.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    build,
    call,
    conjunction,
    fresh,
    is_infinite,
    num,
    substitute,
    subterms,
)

MOST_TERMS = 64


@rule()
def at_any_point(goal: Goal) -> Iterator[Goal]:
    """A universal statement, or that it is defined or valid, from the same at an arbitrary point."""
    wrapped = goal.proposition.op in ("defined", "valid")
    statement = goal.proposition.args[0] if wrapped else goal.proposition
    require(statement.op in UNIVERSALS, "not a universal statement")
    span = statement.args[2:]
    require(len(span) == 2 or span[0].op == "measure", "not an abstract range")
    if len(span) == 2:
        require(span[0] is not INFINITY and span[1] is not MINUS_INFINITY, "an end is on the wrong side")
        yield from (goal.then(valid(integer(end))) for end in span if wrapped and not is_infinite(end))
    inside, point = enter(goal.context, span, statement)
    body = body_at(statement, point)
    yield Goal(inside, Term(goal.proposition.op, (body,)) if wrapped else body)


@rule()
def finiteness(goal: Goal) -> Iterator[Goal]:
    wrapped = goal.proposition.op in ("defined", "valid")
    statement = goal.proposition.args[0] if wrapped else goal.proposition
    require(statement.op == "is_finite", "not a statement that a term is finite")
    yield goal.then(defined(statement.args[0]))


@rule("comparison with an integrable function")
def dominated(goal: Goal, bounds: tuple[Term, ...]) -> Iterator[Goal]:
    """An integral converges if its integrand is no larger than the sum of the sizes of some integrable ones."""
    (term,) = goal.about("defined")
    span = span_of(term)
    require(len(span) == 1 and all(span_of(bound) == span for bound in bounds), "not integrals over one measure")
    yield from (goal.then(defined(bound)) for bound in bounds)
    inside, point = enter(goal.context, span, term, *bounds)
    size, *sizes = (call("abs", body_at(part, point)) for part in (term, *bounds))
    yield from (Goal(inside, defined(size)), Goal(inside, call("<=", size, add(*sizes))))


def slope_through_integrals(term: Term) -> tuple[Term, list[Term], Term, list[Term]]:
    """For a first derivative of a formula in integrals: its value by the chain rule, the conditions for the formula
    to be smooth, the variable, and the integrals that depend on it."""
    require(term.op == "diff" and term.data == 1, "not a first derivative")
    t = fresh(term.args[1].data, term)
    body = body_at(term, t)
    integrals = [node for node in subterms(body) if node.op == "integral_over" and t in node.free]
    names = [fresh(f"y{count}_", body, term, t) for count in range(len(integrals))]
    outer = rewritten(body, tuple(zip(integrals, names, strict=True)))
    slope = derivative(outer, t)
    for integral, name in zip(integrals, names, strict=True):
        v = fresh(integral.args[1].data, integral, t)
        slope += derivative(outer, name) * total(derivative(body_at(integral, v), t), v, span_of(integral))
    results = [slope, *smoothness(outer, t, *names)]
    back = dict(zip(names, integrals, strict=True))
    slope, *conditions = (substitute(substitute(result, back), {t: term.args[2]}) for result in results)
    return slope, conditions, t, integrals


@rule("differentiation under the integral sign")
def under_the_integral(goal: Goal, radius: Term, bound: Term) -> Iterator[Obligation]:
    """Within `radius` of the point each integrand is smooth, with a slope no larger than the integrand of `bound`."""
    term, value = goal.about("evaluates")
    slope, conditions, t, integrals = slope_through_integrals(term)
    require(value is slope, "not the derivative by the chain rule")
    centre = term.args[2]
    yield from map(goal.then, (defined(centre), valid(call(">", radius, 0)), defined(bound)))
    for integral in integrals:
        require(span_of(integral) == span_of(bound), "the bound is over another measure")
        yield goal.then(defined(substitute(integral, {t: centre})))
        inside, point = enter(goal.context, span_of(bound), term, radius, bound, t)
        s = fresh(t.data, term, radius, bound, *inside.facts)
        near = Goal(inside.given(call(">", s, centre - radius), call("<", s, centre + radius)), ZERO)
        integrand = substitute(body_at(integral, point), {t: s})
        yield from map(near.then, smoothness(integrand, s))
        yield near.then(valid(call("<=", call("abs", derivative(integrand, s)), body_at(bound, point))))
    yield from map(goal.then, conditions)
    yield Cites("the dominated convergence theorem")


def _atoms(measure: Term) -> list[tuple[Term, Term]]:
    require(all(isinstance(x, Fraction) for atom in measure.data for x in atom), "not a finite measure")
    require(all(mass > 0 for _, mass in measure.data), "a mass is not positive")
    return [(num(point), num(mass)) for point, mass in measure.data]


def listed_points(term: Term) -> list[tuple[Term, Term]] | None:
    """The points and masses of a binder's range, if they can be listed."""
    if term.op in ("integral_over", "is_everywhere") and term.args[2].op == "measure_atoms":
        return _atoms(term.args[2])
    if (term.op in FOLDS or term.op == "forall") and all(end.op == "num" for end in term.args[2:]):
        first, last = (end.data for end in term.args[2:])
        fewest = 1 if term.op in EXTREMES else 0
        if first.denominator == last.denominator == 1 and fewest <= last - first + 1 <= MOST_TERMS:
            return [(num(k), ONE) for k in range(int(first), int(last) + 1)]
    return None


@lru_cache(maxsize=20_000)
def written_out(term: Term) -> Term:
    """With the same value and the same domain, but with listed ranges written term by term."""
    term = build(term.op, tuple(map(written_out, term.args)), term.data)
    points = listed_points(term)
    if points is None:
        return term
    parts = [(mass, written_out(body_at(term, point))) for point, mass in points]
    if term.op in UNIVERSALS:
        return conjunction(part for _, part in parts) if parts else call("==", 0, 0)
    if term.op in FOLDS:
        return folded(term.op, (part for _, part in parts))
    return add(*(mass * part for mass, part in parts))


@rule("writing out a finite range")
def write_out(goal: Goal) -> Iterator[Goal]:
    require(goal.proposition.op not in ("exists", "fails"), "the goal is not about one point")
    yield goal.then(written_out(goal.proposition), *map(written_out, goal.context.facts))


@rule()
def a_measure(goal: Goal) -> tuple[()]:
    (value,) = goal.about("is_measure_value")
    require(value.op == "measure" or (value.op == "measure_atoms" and bool(_atoms(value))), "not a measure")
    return ()


@rule("a point where the statement fails")
def fails_at(goal: Goal, point: Term) -> Iterator[Goal]:
    (statement,) = goal.about("fails")
    require(statement.op in UNIVERSALS, "not a universal statement")
    if statement.op == "forall":
        first, last = statement.args[2:]
        require(first is not INFINITY and last is not MINUS_INFINITY, "the range is empty")
        bounds = [call(op, point, end) for op, end in ((">=", first), ("<=", last)) if not is_infinite(end)]
        yield goal.then(valid(conjunction([integer(point), *bounds])))
    else:
        require(point in dict(listed_points(statement) or ()), "not a point of the space")
    yield goal.then(Term("fails", (body_at(statement, point),)))


@rule()
def fails_in_part(goal: Goal, index: int) -> Iterator[Goal]:
    (statement,) = goal.about("fails")
    require(statement.op == "and" and 0 <= index < len(statement.args), "no such part")
    yield goal.then(Term("fails", (statement.args[index],)))
