"""Relations between floors, by cases on how each differs from a multiple of another."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import ceil, floor

from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import SIGNS, difference, linear
from symgeo.kernel.rules import logic
from symgeo.strategies.points.sampling import looks_false, seen_signs
from symgeo.strategies.polynomials import by_polynomials
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once, bounding_floor, forgetting, in_cases, in_two_parts, once_defined
from symgeo.terms import ONE, RELATIONS, Term, call, fresh, substitute, subterms, variables

_LARGEST_MULTIPLE = 12
_MOST_RESIDUES = 4
Residue = tuple[Term, int, int]  # A whole number, and its least and largest values.


def _floors(goal: Goal) -> list[Term]:
    """Those of the goal, and those of the facts about its variables."""
    facts = [fact for fact in goal.context.facts if fact.op in RELATIONS and fact.free <= goal.proposition.free]
    nodes = (node for formula in (goal.proposition, *facts) for node in subterms(formula))
    return list(dict.fromkeys(node for node in nodes if node.op == "floor" and node.free))


def _residue(large: Term, small: Term) -> Residue | None:
    """A floor or a whole variable, less the multiple of another floor that cancels what is inside them."""
    inner = large.args[0] if large.op == "floor" else large
    above, below = linear(inner), linear(small.args[0])
    part = next((part for part in below if part is not ONE and part in above), None)
    ratio = above[part] / below[part] if part else Fraction(0)
    offset = linear(inner - ratio * small.args[0])
    if ratio.denominator > 1 or not 0 < abs(ratio) <= _LARGEST_MULTIPLE or not offset.keys() <= {ONE}:
        return None
    ends = sorted(offset.get(ONE, 0) + shift for shift in (0, ratio))
    return large - ratio * small, floor(ends[0]), ceil(ends[1]) - (ratio > 0)


def _residues(goal: Goal, floors: list[Term]) -> Iterator[Residue]:
    """Enough of them to tie each floor to the others."""
    wholes = [x for x in variables(goal.proposition) if goal.context.known.is_integer(x)]
    groups = {term: {term} for term in (*floors, *wholes)}
    for large, small in permutations(groups, 2):
        if small.op == "floor" and large not in groups[small] and (residue := _residue(large, small)):
            joined = groups[large] | groups[small]
            groups |= dict.fromkeys(joined, joined)
            yield residue


def _algebraically(search: Search, goal: Goal) -> Proof:
    facts = tuple(fact for fact in goal.context.facts if fact.op in RELATIONS)
    return at_once(search, goal) or by_polynomials(search, goal, facts, 0)


def _with_bounds(search: Search, goal: Goal, floors: list[Term], then: Callable[[Goal], Proof]) -> Proof:
    if not floors:
        return then(goal)
    return bounding_floor(search, goal, floors[0], then=lambda more: _with_bounds(search, more, floors[1:], then))


def _by_residues(search: Search, goal: Goal, residues: list[Residue]) -> Proof:
    if not residues:
        return _algebraically(search, goal)

    def bound(wanted: Goal) -> Proof:
        is_relation = wanted.proposition.args[0].op in RELATIONS
        return once_defined(search, wanted, 0, then=partial(_algebraically, search) if is_relation else 0)

    term, least, most = residues[0]
    plans = dict.fromkeys(range(1, most - least + 2), lambda case: _by_residues(search, case, residues[1:]))
    plans[0] = lambda bounds: search.by(logic.each, bounds, plans=dict.fromkeys(range(3), bound))
    return search.by(logic.whole_cases, goal, term, least, most, plans=plans)


def _by_first_values(search: Search, goal: Goal, term: Term, left: int) -> Proof:
    """The bounds on a floor are loosest where it is smallest in size, so its first values are taken one by one."""
    if (proof := _algebraically(search, goal)) or not left:
        return proof
    span = goal.context.known.span(term)
    relation, end = ("<=", span.lo) if abs(span.lo) <= abs(span.hi) else (">=", span.hi)
    if not abs(end) < _LARGEST_MULTIPLE:
        return None
    first_value = call(relation, term, fraction(end))
    rest = partial(_by_first_values, search, term=term, left=left - 1)
    return in_cases(search, goal, first_value, if_so=partial(_algebraically, search), if_not=rest)


def _by_worst_case(search: Search, goal: Goal, term: Term, depth: int) -> Proof:
    """An inequality that holds with one of the floor's bounds in its place, and only gains from the floor itself."""
    context, (expression, relation) = goal.context, difference(goal.proposition)
    if relation[0] != ">" or _bounds(term)[0] in context.facts or term not in subterms(expression):
        return None
    # Cases on a size, a maximum or a minimum come first: they often leave no floor at all.
    if any(node.op in ("abs", "max", "min") and term in subterms(node) for node in subterms(expression)):
        return None
    cases = [substitute(expression, {term: bound}) for bound in (term.args[0], term.args[0] - 1)]
    holding = (
        index
        for index, case in enumerate(cases)
        if all(seen_signs(context, part) <= SIGNS[">="] for part in (case, expression - case))
    )
    if (index := next(holding, None)) is None:
        return None

    def split(bounded: Goal) -> Proof:
        plain = partial(forgetting, search, facts=_bounds(term), then=depth)
        # The lower bound is never reached, so with it the gain is strict.
        return in_two_parts(search, bounded, cases[index], 0, is_strict=not index, shown=plain, rest=max(depth, 1))

    return _with_bounds(search, goal, [term], split)


def _bounds(term: Term) -> tuple[Term, Term]:
    return call("<=", term, term.args[0]), call(">", term, term.args[0] - 1)


def by_floor_bounds(search: Search, goal: Goal, depth: int) -> Proof:
    """With the bounds on each floor as facts and a few cases fixed, real algebra does the rest."""
    floors = _floors(goal)
    if not floors or looks_false(goal):
        return None
    if not is_algebraic(substitute(goal.proposition, dict.fromkeys(floors, fresh("m", goal.proposition)))):
        return _by_worst_case(search, goal, floors[0], depth) if len(floors) == 1 else None
    residues = list(_residues(goal, floors))
    if 0 < len(residues) <= _MOST_RESIDUES:
        return _with_bounds(search, goal, floors, lambda bounded: _by_residues(search, bounded, residues))
    if len(floors) == 1:
        return _with_bounds(search, goal, floors, lambda bounded: _by_first_values(search, bounded, floors[0], 3))
    return None


def is_whole(search: Search, goal: Goal) -> Proof:
    """For the goal `integer(term)`, where a fact says that some other term is not whole."""
    (term,) = goal.proposition.args
    if not any(fact.op == ">" and fact.args[1] is Term("floor", fact.args[:1]) for fact in goal.context.facts):
        return None

    def equal(same: Goal) -> Proof:
        return search.by(logic.by_equality, same, plans={1: lambda bare: by_floor_bounds(search, bare, 0)})

    return search.by(logic.replace, goal, term, call("floor", term), plans={-2: equal, -1: partial(at_once, search)})
