"""Tactics for equations between matrices, and for invertibility."""

from collections.abc import Iterator

from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import matrices, matrix_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import Term


def in_words(search: Search, goal: Goal, depth: int) -> Proof:
    return search.by(matrices.matrix_algebra, goal, depth=depth)


def _inverted_sides(equation: Term) -> Iterator[tuple[Term, Term]]:
    """For a side that is an inverse: what is inverted, and the other side."""
    for side, other in (equation.args, equation.args[::-1]) if equation.op == "is_equal" else ():
        if side.op == "matrix_inverse":
            yield side.args[0], other


def note_inverses(search: Search, equation: Term) -> None:
    """A formula for an inverse also shows that there is one."""
    for matrix, inverse in _inverted_sides(equation):
        search.memory["inverse", matrix] = inverse


def _along_facts(search: Search, goal: Goal, depth: int, links: list[Term]) -> Proof:
    """Follow equations among the facts, as the steps of a derivation leave them."""
    if goal.proposition in goal.context.facts:
        return search.prove(goal)
    for link in links:
        if link.args[0] is goal.proposition.args[0]:
            rest = [other for other in links if other is not link]
            plans = {-1: lambda onward, rest=rest: _along_facts(search, onward, depth, rest)}
            return search.by(matrices.equal_through, goal, link.args[1], depth=depth, plans=plans)
    return None


def equal(search: Search, goal: Goal, depth: int) -> Proof:
    cleared = {-1: lambda scaled: in_words(search, scaled, depth)}
    return (
        _along_facts(search, goal, depth, [fact for fact in goal.context.facts if fact.op == "is_equal"])
        or in_words(search, goal, depth)
        or first(
            search.by(matrices.multiply, goal, matrix, depth=depth, plans=cleared)
            for matrix, _ in _inverted_sides(goal.proposition)
        )
    )


def by_determinant(search: Search, goal: Goal, depth: int) -> Proof:
    """From the normal form of the determinant alone."""
    return search.by(matrices.by_determinant, goal, plans={0: lambda scalar: in_words(search, scalar, depth)})


def invertible(search: Search, goal: Goal, depth: int) -> Proof:
    inverse = search.memory.get(("inverse", goal.proposition.args[0]))
    return (
        by_determinant(search, goal, 0)
        or search.by(matrices.by_diagonal_entries, goal, depth=depth)
        or (search.by(matrices.by_right_inverse, goal, inverse, depth=depth) if isinstance(inverse, Term) else None)
        or search.by(matrix_signs.from_definite, goal, depth=depth)
        or search.by(matrices.by_determinant, goal, depth=depth)
    )
