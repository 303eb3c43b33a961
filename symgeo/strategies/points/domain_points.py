"""Finds a point of a claim's domain, without which nothing is proved."""

from collections.abc import Iterator
from itertools import islice, pairwise
from math import ceil, inf, log

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.errors import InputError
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import FALSE, Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import points
from symgeo.kernel.verdicts import domain_goal, truth_goal
from symgeo.strategies.points import candidates
from symgeo.strategies.points.candidates import Exact
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.numeric import sign_of, value
from symgeo.strategies.points.sampling import samples
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.structures import structured_instances
from symgeo.terms import Term, conjuncts, substitute, unfold, variables

_MOST_INSTANCES = 12


def unfolded(values: tuple[tuple[Term, Term], ...]) -> Exact:
    return {unfold(symbol): unfold(given) for symbol, given in values}


def _choosing(search: Search, goal: Goal, values: Exact, depth: int) -> Proof:
    relevant = tuple((symbol, given) for symbol, given in values.items() if symbol in goal.proposition.free)
    return search.by(
        points.choose, goal, relevant, depth=depth, plans={-1: lambda rest: _finishing(search, rest, depth)}
    )


def _finishing(search: Search, goal: Goal, depth: int) -> Proof:
    """Settle the variables that are still open: each by an equation of its own, which need not be solvable."""
    (wanted,) = goal.proposition.args
    open_names = set(variables(wanted)) - goal.context.free
    for equation in conjuncts(wanted):
        if equation.op == "==" and len(open_names & equation.free) == 1:
            (x,) = open_names & equation.free
            plans = {-1: lambda rest: _finishing(search, rest, depth)}
            brackets = islice(_brackets(goal.context, wanted, equation, x), 2)
            return first(
                search.by(points.choose_root, goal, x, equation, *ends, depth=depth, plans=plans) for ends in brackets
            )
    return search.by(points.satisfied, goal, depth=depth)


def _brackets(context: Context, wanted: Term, equation: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Narrow ranges of x over which the equation's two sides change order."""
    gap = difference(equation)[0]
    bounds = [fact for fact in conjuncts(wanted) if fact.op != "==" and fact.free <= context.free | {x}]
    chart = Chart(Context.of([*(fact for fact in context.facts if fact.op != "=="), *bounds]), [x])
    with ctx.workprec(64):
        base = next(filter(None, (chart.point([shift] * len(chart.axes)) for shift in (0.0, 2.0, -2.0))), None)
        if base is None:
            return
        axis = next(axis for axis in chart.axes if axis.x is x)
        places = [chart.place(axis, base, step / 2) for step in (-inf, *range(-9, 10, 2), inf)]
        width = abs(places[-2] - places[1])
        digits = (
            2 + max(0, ceil(float((abs(places[1]) / width).log()) / log(10))) if width > 0 and places[1] != 0 else 2
        )
        grid = sorted({candidates.near(place, digits) for place in places}, key=lambda end: end.data)
        signs = [sign_of(value(gap, {**base, x: value(end, {})})) for end in grid]
    for (lo, lo_sign), (hi, hi_sign) in pairwise(zip(grid, signs, strict=True)):
        if lo_sign and hi_sign == -lo_sign:
            with ctx.workprec(64):
                for _ in range(5):
                    middle = (lo + hi) / 2
                    lo, hi = (
                        (middle, hi) if sign_of(value(gap, {**base, x: value(middle, {})})) == lo_sign else (lo, middle)
                    )
            yield lo, hi


def _proposals(claim: Claim) -> Iterator[Exact]:
    given = unfolded(claim.example)
    conditions = [unfold(condition) for condition in claim.conditions]
    has_structure = any(symbol.op != "var" and symbol not in given for fact in conditions for symbol in fact.free)
    for instance in islice(structured_instances(claim), _MOST_INSTANCES) if has_structure else [{}]:
        start = {**instance, **given}
        facts = [substitute(condition, start) for condition in conditions]
        # A variable that an unsolvable equation fixes is left to the intermediate value theorem.
        implicit: set[Term] = set()
        for fact in facts:
            chart = Chart(Context.of([fact]))
            if fact.op == "==" and not chart.compound and not any(axis.pins for axis in chart.axes):
                implicit.update([x for x in variables(fact) if x not in implicit][-1:])
        chart = Chart(Context.of(fact for fact in facts if implicit.isdisjoint(fact.free)))
        yield from ({**start, **point} for point in islice(candidates.simple_points(chart), 3 if has_structure else 6))
        with ctx.workprec(candidates.BITS):
            found = [candidates.exact_point(chart, point) for point in samples(chart.context)[4:6]]
        yield from ({**start, **point} for point in found if chart.axes)
        if not has_structure and (point := candidates.solved_point(chart)):
            yield {**start, **point}
        if not has_structure and any(axis.pins for axis in chart.axes):
            yield start  # The solutions that were found may all lie outside the domain.


def find_point(search: Search, claim: Claim, depth: int) -> Proof:
    """A certificate for `domain_goal`. Raises InputError if the domain is shown to be empty."""
    goal = domain_goal(claim)
    try:
        proof = first(_choosing(search, goal, values, depth) for values in _proposals(claim))
    except Rejected:
        proof = None
    if proof is None and search.shows(truth_goal(claim).context, FALSE, depth + 1):
        raise InputError(
            f"claim {claim.id!r}: the domain is empty: no point has {', '.join(map(str, claim.conditions))}"
        )
    return proof
