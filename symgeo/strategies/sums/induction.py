"""Induction on a whole variable, for relations with sums, powers, factorials and binomials."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import induction, logic
from symgeo.strategies.scalar.increasing import LOG, on_both_sides
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import forgetting, having, in_cases, normalising, once_defined, replacing, subtracting
from symgeo.strategies.sums.rewriting import affine_in, over_range_of
from symgeo.terms import INFINITY, ONE, RELATIONS, Term, call, num, substitute, subterms, variables

_STEPPING = frozenset({"factorial", "gamma", "loggamma", "binomial", "digamma", "polygamma", "summation"})
_LATER_STARTS = (1, 2, 4, 8)


def _has(term: Term, op: str) -> bool:
    return any(node.op == op for node in subterms(term))


def _steps_with(relation: Term, n: Term) -> bool:
    """Whether going from n to n + 1 changes some part of the relation in a simple way, and every sum."""
    nodes = [node for node in subterms(relation) if n in node.free]
    if any(node.op == "summation" and n in node.args[0].free - {node.args[1]} for node in nodes):
        return False
    return any(node.op in _STEPPING or (node.op == "pow" and n in node.args[1].free) for node in nodes)


def known_ends(context: Context, n: Term) -> tuple[list[Term], Term | None]:
    """Lower bounds on n, the best number last, and an upper bound."""
    lower: list[Term] = []
    upper: list[Term] = []
    for fact in context.facts:
        if fact.op in ("<", "<=", ">", ">=") and len(fact.free) > 1:
            gap, relation = difference(fact)
            slope = linear(gap).get(n)
            if slope in (1, -1) and n not in (end := collected(n - slope * gap)).free:
                whole = context.known.is_integer(end)
                end = collected(end + slope) if whole and relation == ">" else end
                if slope < 0:
                    upper.append(end)
                elif whole:
                    lower.append(end)
    span = context.known.enclosures()(n)
    lower += [num(fraction(span.lo.ceil()))] if span.lo.is_finite() else []
    upper += [num(fraction(span.hi.floor()))] if span.hi.is_finite() else []
    return lower, upper[0] if upper else None


def _weights(context: Context, before: Term, after: Term, n: Term) -> Iterator[Term]:
    """Multiples of the hypothesis whose removal rids the conclusion of a sum or of another part."""
    old, new = (
        [node for node in subterms(side) if node.op == "summation" and n in node.free] for side in (before, after)
    )
    if old and new:
        slopes = affine_in(context, before, old[0]), affine_in(context, after, new[0])
        if slopes[0] and slopes[1]:
            yield context.simplified(slopes[1][0] / slopes[0][0])
        return
    for part in () if _has(before, "log") else linear(before):
        with suppress(Rejected):
            yield context.simplified(substitute(part, {n: n + 1}) / part)
    yield ONE


def _take_step(search: Search, goal: Goal, hypothesis: Term, n: Term, depth: int) -> Proof:
    """The goal is the relation at n + 1. Its sums are first written over the ranges that they have at n."""

    def rewritten(inner: Goal, sums: list[Term]) -> Proof:
        if not sums:
            return concluded(inner)
        later = substitute(sums[0], {n: n + 1})
        if not (found := over_range_of(search, inner.context, later, sums[0])):
            return None
        return replacing(search, inner, later, found, depth, then=lambda rest: rewritten(rest, sums[1:]))

    def remainder(rest: Goal) -> Proof:
        def alone(normal: Goal) -> Proof:
            return search.by(logic.forget, normal, (hypothesis,), depth=depth)

        # The form as written is often the easier one, unless sums have to cancel.
        as_written = None if _has(rest.proposition, "summation") else alone(rest)
        return as_written or normalising(search, rest, then=alone)

    def concluded(inner: Goal) -> Proof:
        (before, relation), after = difference(hypothesis), difference(inner.proposition)[0]
        weights = list(dict.fromkeys(_weights(inner.context, before, after, n)))[:4]
        strict = 0 if relation == ">" else None
        tries = (((hypothesis, weight),) for weight in weights)
        return first(subtracting(search, inner, pairs, strict=strict, depth=depth, then=remainder) for pairs in tries)

    sums = [node for node in subterms(hypothesis) if node.op == "summation" and n in node.free]
    return once_defined(search, goal, depth, then=lambda inner: rewritten(inner, sums))


def _induct(search: Search, goal: Goal, relation: Term, n: Term, start: Term, last: Term | None, depth: int) -> Proof:
    """The facts about n are forgotten, so that it can serve as the index."""
    statement = Term("forall", (relation, n, start, last or INFINITY))

    def step(inner: Goal) -> Proof:
        so_far = Term("forall", (relation, n, start, n))
        return forgetting(search, inner, (so_far,), then=lambda rest: _take_step(search, rest, relation, n, depth))

    def inductively(bare: Goal) -> Proof:
        return search.by(induction.induct, bare, depth=depth, plans={-1: step})

    def everywhere(wanted: Goal) -> Proof:
        return forgetting(search, wanted, (fact for fact in goal.context.facts if n in fact.free), then=inductively)

    return having(
        search, goal, statement, shown=everywhere, then=lambda more: search.by(logic.instance, more, statement, n)
    )


def _from_start(search: Search, goal: Goal, relation: Term, n: Term, depth: int) -> Iterator[Proof]:
    starts, last = known_ends(goal.context, n)
    for start in starts:
        yield _induct(search, goal, relation, n, start, last, depth)
    for start in (starts[-1] + later for later in _LATER_STARTS if starts and starts[-1].op == "num"):
        # The step may hold only from some later point, and the first values are then taken one by one.
        def tail(case: Goal, start: Term = start) -> Proof:
            return _induct(search, case, relation, n, start, last, depth)

        def head(case: Goal, start: Term = start) -> Proof:
            def single(one: Goal) -> Proof:
                return search.by(logic.eliminate, one, n, one.context.facts[-1].args[1], depth=depth)

            ends = int(starts[-1].data), int(start.data) - 1
            plans = dict.fromkeys(range(1, ends[1] - ends[0] + 2), single)
            return search.by(logic.whole_cases, case, n, *ends, plans=plans)

        yield in_cases(search, goal, call(">=", n, start), if_so=tail, if_not=head)


def by_induction(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation, or `valid` of one. Inductions are not nested."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if relation.op not in RELATIONS - {"!="} or not depth or search.memory.get(by_induction):
        return None
    search.memory[by_induction] = True
    try:
        whole = [n for n in variables(relation) if goal.context.known.is_integer(n) and _steps_with(relation, n)]

        def directly(inner: Goal, shown: Term) -> Proof:
            return first(proof for n in whole for proof in _from_start(search, inner, shown, n, depth))

        if not whole or (proof := directly(goal, relation)):
            return proof if whole else None
        # Between two products, the step is easier for the logarithms.
        sides = linear(difference(relation)[0])
        smaller = [-weight * part for part, weight in sides.items() if weight < 0]
        if goal.proposition is not relation or len(sides) != 2 or len(smaller) != 1 or _has(relation, "log"):
            return None
        return on_both_sides(search, goal, LOG, smaller[0], 0, lambda logs: directly(logs, logs.proposition))
    finally:
        search.memory[by_induction] = False
