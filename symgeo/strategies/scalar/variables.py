"""Tactics that remove a variable."""

from contextlib import suppress
from functools import partial
from itertools import product

from flint import arb, ctx

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.points.charts import linear_bound
from symgeo.strategies.points.numeric import is_explicit, value
from symgeo.strategies.points.sampling import BITS, samples
from symgeo.strategies.scalar.facts import by_subtraction, from_facts
from symgeo.strategies.scalar.shapes import is_algebraic, is_root
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.scalar.steps import Continuation, applying, having
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import forgetting, in_cases
from symgeo.terms import RELATIONS, Term, call, fresh, num, substitute, subterms, variables

_MOST_WHOLE_CASES = (4, 40, 400)
_DEPTH_FOR_SURFACES = 3


def _by_inverses(search: Search, goal: Goal, x: Term) -> Proof:
    """From an equation that has x in an exponent or under a logarithm, once that is undone on both sides."""
    for fact in (fact for fact in goal.context.facts if fact.op == "==" and x in fact.free):
        ops = {node.op for node in subterms(fact) if node.args and x in node.args[-1].free}
        if inverse := "log" if ops & {"exp", "pow"} else "exp" if "log" in ops else None:
            images = call("==", *(call(inverse, side) for side in fact.args))
            undone = partial(_by_equal_arguments, search, fact)
            solved = partial(by_subtraction, search, steps=1, depth=0)
            return applying(search, logic.have, goal, images, conditions=undone, then=solved)
    return None


def _by_equal_arguments(search: Search, fact: Term, goal: Goal) -> Proof:
    same = partial(search.by, logic.by_equality, plans={1: partial(search.by, logic.assumption)})
    return search.by(logic.replace, goal, *fact.args, plans={-2: same})


def _substituting(search: Search, goal: Goal, x: Term, root: Term, depth: int) -> Proof:
    def from_the_facts(bare: Goal) -> Proof:
        # The general prover would try to eliminate x again.
        return search.by(algebra.evident, bare) or from_facts(search, bare, 1) or _by_inverses(search, bare, x)

    def equation(wanted: Goal) -> Proof:
        return search.by(logic.assumption, wanted) or applying(search, logic.well_formed, wanted, then=from_the_facts)

    return applying(search, logic.eliminate, goal, x, root, conditions=equation, then=depth)


def _is_on_curved_surface(goal: Goal, equation: Term, solution: Term) -> bool:
    """There a radical in several variables would swell an inequality that real algebra can take as it is."""
    is_radical = any(is_root(node) and len(node.free) > 1 for node in subterms(solution))
    is_inequality = goal.proposition.op[0] in "<>" and equation.free <= goal.proposition.free
    return is_radical and is_inequality and is_algebraic(goal.proposition)


def by_elimination(search: Search, goal: Goal, depth: int) -> Proof:
    """Solve an equation among the facts, or two bounds that meet, for a variable of the goal."""
    context, names = goal.context, variables(goal.proposition)
    equations = [fact for fact in context.facts if fact.op == "==" and is_explicit(fact) and fact.free & set(names)]
    for fact in sorted(equations, key=lambda fact: fact.size):
        options = [(x, solutions(context.without(x), difference(fact)[0], x)) for x in variables(fact)]
        options = sorted(
            ((x, roots) for x, roots in options if roots),
            key=lambda pair: (len(pair[1]), context.known.is_integer(pair[0]), pair[0] not in names, pair[1][0].size),
        )
        for x, roots in options[:2]:
            if _is_on_curved_surface(goal, fact, roots[0]) and depth < _DEPTH_FOR_SURFACES:
                continue
            if proof := first(_substituting(search, goal, x, root, depth) for root in roots):
                return proof
            open_roots = [root for root in roots if 0 in context.signs(x - root)]
            if len(open_roots) > 1 and call("==", x, open_roots[0]) not in context.facts:
                return search.by(logic.cases, goal, call("==", x, open_roots[0]), depth=depth)
    for x in names:
        for bound in (linear_bound(fact, x) for fact in context.facts if fact.op in ("<=", ">=")):
            if bound and context.signs(x - bound.end) == {0}:
                return _substituting(search, goal, x, bound.end, depth)
    return None


def by_whole_cases(search: Search, goal: Goal, depth: int) -> Proof:
    known = goal.context.known
    for x in filter(known.is_integer, variables(goal.proposition)):
        span = known.enclosures()(x)
        if span.is_bounded and 0 < span.hi - span.lo < _MOST_WHOLE_CASES[min(depth, 2)]:
            ends = int(fraction(span.lo.ceil())), int(fraction(span.hi.floor()))
            return search.by(logic.whole_cases, goal, x, *ends, depth=depth)
    return None


def by_sign_of_slope(search: Search, goal: Goal, depth: int) -> Proof:
    """A fact such as x*y > -1 bounds x once the sign of y is known."""
    context = goal.context
    for x, fact in product(variables(goal.proposition), context.facts):
        bound = linear_bound(fact, x) if fact.op[0] in "<>" else None
        if bound and len(variables(bound.slope)) == 1 and {-1, 1} <= context.signs(bound.slope):
            signed = partial(in_cases, search, condition=call(">", bound.slope, 0), if_so=depth, if_not=depth)
            return in_cases(search, goal, call("==", bound.slope, 0), if_so=depth, if_not=signed)
    return None


def without_bystanders(search: Search, goal: Goal, then: Continuation) -> Proof:
    """Drop variables that only bound the goal's own, keeping what their bounds imply."""
    for x in variables(*goal.context.facts):
        own = tuple(fact for fact in goal.context.facts if x in fact.free)
        bounds = [linear_bound(fact, x) for fact in own if fact.op != "integer"]
        usable = [bound for bound in bounds if bound and bound.slope.op == "num" and bound.relation[0] == ">"]
        if x in goal.proposition.free or len(usable) < len(bounds):
            continue
        implied = [
            call("<=" if low.relation == high.relation == ">=" else "<", low.end, high.end)
            for low in usable
            for high in usable
            if low.slope.data > 0 > high.slope.data and (low.end.free or high.end.free)
        ]
        onward = partial(without_bystanders, search, then=then)
        return having(search, goal, implied, 0, partial(forgetting, search, facts=own, then=onward))
    return then(goal)


def _is_homogeneous(goal: Goal, expression: Term, names: list[Term]) -> bool:
    ratios = []
    with ctx.workprec(BITS):
        points = samples(goal.context, expression)[4:10]
        for sample in points:
            # The degree may depend on the other variables, so those are held still.
            point = {**points[0], **{x: sample[x] for x in names}}
            ratios.append(value(expression, {**point, **{x: point[x] * 2 for x in names}}) / value(expression, point))
    finite: list[arb] = [ratio for ratio in ratios if ratio.is_finite()]
    return len(finite) > 2 and all(abs(ratio - finite[0]) < 1e-15 for ratio in finite)


def by_homogeneity(search: Search, goal: Goal, depth: int) -> Proof:
    """If scaling some variables together only scales the goal, measure one of them in units of another."""
    expression = difference(goal.proposition)[0]
    names = variables(expression)
    groups = [names, *([a, b] for index, a in enumerate(names) for b in names[:index] if len(names) > 2)]
    for group in groups if 2 <= len(names) <= 4 and is_explicit(expression) else ():
        units = [x for x in group if goal.context.signs(x) == {1}]
        if units and _is_homogeneous(goal, expression, group):
            return _in_units(search, goal, units[0], [x for x in group if x is not units[0]], depth - 1)
    return None


def _in_units(search: Search, goal: Goal, unit: Term, others: list[Term], depth: int) -> Proof:
    if not others:
        with suppress(Rejected):
            return search.by(algebra.normalise, goal, depth=depth)
        return None
    x, ratio = others[0], fresh("ratio", goal.proposition, *goal.context.facts)
    scaled = [substitute(fact, {x: ratio, unit: num(1)}) for fact in goal.context.facts if x in fact.free]

    def tidied(inner: Goal) -> Proof:
        stale = tuple(fact for fact in inner.context.facts if {ratio, unit} <= fact.free)
        return forgetting(
            search, inner, stale, then=partial(_in_units, search, unit=unit, others=others[1:], depth=depth)
        )

    def eliminated(named: Goal) -> Proof:
        onward = partial(having, search, facts=[fact for fact in scaled if fact.op in RELATIONS], depth=0, then=tidied)
        return applying(search, logic.eliminate, named, x, ratio * unit, then=onward)

    return applying(search, logic.introduce, goal, ratio, x / unit, then=eliminated)
