"""Relations between floors, by cases on how each differs from a multiple of another."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import ceil, floor

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import linear
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.points.sampling import looks_false
from symgeo.strategies.polynomials import by_polynomials
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once
from symgeo.terms import ONE, RELATIONS, Term, call, subterms, variables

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


def by_residues(search: Search, goal: Goal, depth: int) -> Proof:
    """With the bounds on each floor as facts and the residues fixed, real algebra does the rest."""
    floors = _floors(goal)
    residues = list(_residues(goal, floors)) if floors else []
    if not 0 < len(residues) <= _MOST_RESIDUES or looks_false(goal):
        return None

    def algebraically(case: Goal) -> Proof:
        facts = tuple(fact for fact in case.context.facts if fact.op in RELATIONS)
        return at_once(search, case) or by_polynomials(search, case, facts, 0)

    def within_range(bounds: Goal) -> Proof:
        def part(wanted: Goal) -> Proof:
            is_relation = wanted.proposition.args[0].op in RELATIONS
            return search.by(logic.well_formed, wanted, plans={1: algebraically if is_relation else 0})

        return search.by(logic.each, bounds, plans=dict.fromkeys(range(3), part))

    def fixed(case: Goal, left: list[Residue]) -> Proof:
        if not left:
            return algebraically(case)
        term, least, most = left[0]
        plans = dict.fromkeys(range(1, most - least + 2), lambda inner: fixed(inner, left[1:]))
        return search.by(logic.whole_cases, case, term, least, most, plans={0: within_range, **plans})

    def bounded(inner: Goal, left: list[Term]) -> Proof:
        if not left:
            return fixed(inner, residues)
        return search.by(algebra.floor_bounds, inner, left[0].args[0], plans={1: lambda more: bounded(more, left[1:])})

    return bounded(goal, floors)


def is_whole(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `integer(term)`: a term that equals its floor."""
    (term,) = goal.proposition.args
    if not any(node.op == "floor" for fact in goal.context.facts for node in subterms(fact)):
        return None
    plans = {1: lambda same: search.by(logic.by_equality, same, depth=depth), 2: lambda whole: at_once(search, whole)}
    return search.by(logic.replace, goal, term, call("floor", term), depth=depth, plans=plans)
