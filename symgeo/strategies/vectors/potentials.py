"""A bound by the distance at the start is often too weak for induction, until the distance at the end is added."""

from collections.abc import Iterator

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference, linear
from symgeo.strategies import sequences
from symgeo.strategies.measures.scopes import folds
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.vectors.combinations import by_combination
from symgeo.strategies.vectors.lemmas import Show
from symgeo.terms import Term, add, call, substitute, subterms
from symgeo.terms.matrices import squared_part, without_roots


def _stronger(goal: Goal) -> Iterator[Term]:
    gap, relation = difference(without_roots(goal.proposition))
    members = [node for node in subterms(gap) if node.op == "matrix_item" and len(node.args) == 2]
    pairs = [(a, b) for a in members for b in members if a.args[0] is b.args[0] and b.args[1].free > a.args[1].free]
    for start, end in pairs if relation == ">=" and not folds([gap]) else ():
        expanded = goal.context.expanded(gap)
        top = expanded.args[0] if expanded.op == "div" else expanded
        steady = {part: c for part, c in linear(top).items() if part.free.isdisjoint(end.args[1].free)}
        distances = [
            c * part for part, c in steady.items() if start in subterms(part) and any(map(squared_part, subterms(part)))
        ]
        if distances:
            yield call(">=", top - substitute(add(*distances), {start: end}), 0)


def by_potential(search: Search, goal: Goal, depth: int) -> Proof:
    def concluded(more: Goal) -> Proof:
        return by_combination(search, more, depth)

    return first(Show(fact, sequences.attack).take(search, goal, depth, concluded) for fact in _stronger(goal))
