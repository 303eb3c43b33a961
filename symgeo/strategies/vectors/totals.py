"""Inner products go inside sums, and what holds of each member may be summed, as in Jensen's inequality."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import finite_sums, matrices, unknowns
from symgeo.kernel.rules.measure_ranges import body_at, is_total
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import having
from symgeo.strategies.vectors.forms import SLOPE
from symgeo.strategies.vectors.lemmas import Apply, Move, Then, put_in, taking
from symgeo.strategies.vectors.properties import plane, slope_at
from symgeo.terms import ONE, ZERO, Sort, Term, call, fresh, substitute, subterms
from symgeo.terms.matrices import inner, norm, normed_part, squared_part, without_roots


class Summed(NamedTuple):
    """A move: a combination of sums over one range is not negative, since that of their members is not."""

    weighted: tuple[tuple[Term, Term], ...]
    constant: Term = ZERO

    def take(self, search: Search, goal: Goal, depth: int, then: Then) -> Proof:
        fact = call("<=", 0, finite_sums.combination(self.weighted[0][1].args[2:], self.weighted, self.constant))

        def termwise(whole: Goal) -> Proof:
            return search.by(finite_sums.termwise, whole, self.weighted, self.constant, None, depth=depth)

        return having(search, goal, fact, shown=termwise, then=then)


def _linear(u: Term, total: Term) -> tuple[Move, Term]:
    """The move that takes an inner product inside a sum of vectors, and the sum that results."""
    return Apply(matrices.as_fold, (inner(u, total),)), matrices.fold_of(inner(u, total))


def _is_alike(first: Term, second: Term) -> bool:
    return list(map(collected, first.args[2:])) == list(map(collected, second.args[2:]))


def _jensen(goal: Goal, fact: Term, mean: Term, total: Term, fold: Term) -> list[Move]:
    """The plane at the mean, which is made from `total`, is summed with the weights of the values in `fold`."""
    function, (body, index, *span) = fact.args[0], fold.args
    values = [node for node in subterms(body) if node.op in ("apply", "value_at") and node.args[0] is function]
    if len(values) != 1 or not _is_alike(total, fold):
        return []
    support, slope = plane(goal, fact, mean, SLOPE)[0], slope_at(goal, function, mean, SLOPE)
    sign, weight = -ONE if fact.op == "is_concave" else ONE, substitute(body, {values[0]: ONE})
    moves: list[Move] = [support]
    if total.sort is Sort.MATRIX:
        move, rise = _linear(slope, total)
        moves.append(move)
        weighted, level = [(sign, fold), (-sign, rise)], inner(slope, mean)
    else:
        weighted, level = [(sign, fold), (-sign * slope, total)], slope * mean
    level = sign * (level - unknowns.value(function, mean))
    if index not in weight.free:
        return [*moves, Summed(tuple(weighted), level * weight)]
    return [*moves, Summed((*weighted, (level, Term("summation", (weight, index, *span)))))]


def _norm_of_sum(total: Term, fold: Term) -> list[Move]:
    """Each member is compared with the whole sum: by Cauchy-Schwarz, or by its distance from the mean."""
    index = fresh("i", total, fold)
    member, size = body_at(total, index), without_roots(body_at(fold, index))
    move, overlap = _linear(total, total)
    if _is_alike(total, fold) and normed_part(size) is member:
        return [move, Summed(((ONE, fold),)), Summed(((norm(total), fold), (-ONE, overlap)))]
    if _is_alike(total, fold) and squared_part(size) is member:
        count = collected(fold.args[3] - fold.args[2] + 1)
        return [move, Summed(((count**2, fold), (-2 * count, overlap)), inner(total, total))]
    return []


def _ideas(goal: Goal) -> Iterator[list[Move]]:
    parts = list(subterms(goal.proposition))
    folds = [part for part in parts if part.op == "summation" and is_total(part)]
    for fact in (fact for fact in goal.context.facts if fact.op in ("is_convex", "is_concave")):
        means = [part.args[1] for part in parts if part.op in ("apply", "value_at") and part.args[0] is fact.args[0]]
        totals = ((x, node) for x in means for node in subterms(x) if node.op in ("summation", "matrix_sum"))
        yield from (_jensen(goal, fact, mean, total, fold) for mean, total in totals for fold in folds)
    for total in (part for part in parts if part.op == "matrix_sum"):
        yield from (_norm_of_sum(total, fold) for fold in folds)


def by_summing(search: Search, goal: Goal, depth: int, then: Then) -> Proof:
    for moves in filter(None, _ideas(goal)):
        if proof := taking(search, goal, moves, depth, then):
            return proof
    return None


def by_folds(search: Search, goal: Goal, depth: int) -> Proof:
    """Where a goal has sums or entries, write its norms and inner products as sums too, for the methods of sums."""
    parts = list(subterms(goal.proposition, bound=True))
    has_entries = any(part.op == "entry" for part in parts)
    for term in subterms(goal.proposition):
        is_due = has_entries or (
            term.op == "trace" and term.args[0].args[-1:] and term.args[0].args[-1].op == "matrix_sum"
        )
        if is_due and search.subgoals(matrices.as_fold, goal, term):
            return search.by(
                matrices.as_fold, goal, term, depth=depth, plans={-1: partial(put_in, search, term, depth)}
            )
    return None
