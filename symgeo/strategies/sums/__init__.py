"""The search for certificates about sums with explicit summands."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules.series import Sum
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import once_defined
from symgeo.strategies.subjects import Subject
from symgeo.strategies.sums import (
    closed_forms,
    comparison,
    convergence,
    creative_telescoping,
    induction,
    matching,
    summands,
    supports,
    tails,
)
from symgeo.strategies.sums.binomials import by_binomial_theorem
from symgeo.strategies.sums.numerical import approximate
from symgeo.terms import RELATIONS, Term, is_infinite, subterms


def by_induction(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation with a whole variable, or `valid` of one."""
    return by_binomial_theorem(search, goal, depth) or induction.by_induction(search, goal, depth)


def _special_cases(total: Sum) -> Iterator[Term]:
    """What a general formula needs: no base is zero, no ratio is one, and the range has a member."""
    powers = (node for node in subterms(total.body) if node.op == "pow" and total.k in node.args[1].free)
    suspects = [power.args[0] for power in powers if total.k not in power.args[0].free]
    if not any(map(is_infinite, (total.first, total.last))):
        suspects.append(total.last - total.first + 1)
        with suppress(Rejected):
            suspects += [summands.term_ratio(total, piece.base(total)).constant - 1 for piece in summands.pieces(total)]
    for suspect in suspects:
        if 0 in (known := total.context.signs(suspect)) and len(known) > 1:
            yield expansion_signs.split_on(total.context, suspect)


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation, or `valid` of one, that holds a sum with no closed form, or with one that does not help."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    explicit = [node for node in subterms(relation) if node.op == "summation" and is_explicit(node.args[0])]
    if proof := matching.by_proportion(search, goal, explicit, depth) or supports.on_support(
        search, goal, explicit, depth
    ):
        return proof
    sums = [node for node in explicit if node.free]
    if relation.op not in RELATIONS or not sums:
        return None
    if (proof := creative_telescoping.by_recurrence(search, goal, depth)) or not depth:
        return proof

    # Induction seldom bounds a binomial sum, and is slow to fail.
    is_binomial = any(node.op == "binomial" for term in sums for node in subterms(term.args[0]))

    def by_cases() -> Proof:
        condition = next((case for term in sums for case in _special_cases(Sum.of(goal.context, term))), None)
        if condition is None or len(goal.context.facts) >= expansion_signs.MOST_FACTS:
            return None
        return expansion_signs.by_cases(search, goal, condition, depth, lambda case: search.prove(case, depth))

    def by_bounds(plain: Goal) -> Proof:
        return first(
            comparison.by_bounds(search, plain, term, depth if is_binomial else depth - 1) for term in sums[:2]
        )

    def compared() -> Proof:
        if relation.op in ("==", "!="):
            return None
        is_plain = relation is goal.proposition
        return by_bounds(goal) if is_plain else once_defined(search, goal, depth, then=by_bounds)

    if is_binomial:
        return compared() or by_induction(search, goal, depth) or by_cases()
    return by_induction(search, goal, depth) or compared() or by_cases()


SUBJECT = Subject(
    evaluate=closed_forms.evaluate,
    converges=convergence.converges,
    diverges=convergence.diverges,
    attack=attack,
    approximate=approximate,
    enclose=tails.enclose,
)
