"""Limits of explicit functions, by expansion."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.asymptotics.scale import Undetermined
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, defined, evaluates
from symgeo.kernel.linear import negation
from symgeo.kernel.rules import limits
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import PI, ZERO, Term

ANGLES = ((ZERO, PI), (PI, ZERO), (PI / 2, ZERO), (PI / 4, ZERO), (PI / 3, PI))


def expanded_value(search: Search, context: Context, limit: Term) -> tuple[int, bool, Term]:
    search.check_time()
    return expansion_signs.with_enough_terms(
        lambda *effort: limits.finite_part(*limits.series_of(context, limit, *effort))
    )


def open_sign(search: Search, context: Context, limit: Term) -> Term | None:
    """The term on whose sign the limit depends."""
    try:
        expanded_value(search, context, limit)
    except Undetermined as doubt:
        return doubt.term if expansion_signs.is_askable(doubt) else None
    except Rejected:
        pass
    return None


def _candidates(search: Search, context: Context, limit: Term, depth: int, left: int) -> Iterator[Term]:
    """The limit's value in each case, general cases first."""
    term = open_sign(search, context, limit)
    if term is None:
        with suppress(Rejected):
            yield expanded_value(search, context, limit)[2]
    elif left and (fact := expansion_signs.provable_sign(search, context, term, depth)):
        yield from _candidates(search, context.given(fact), limit, depth, left - 1)
    elif left:
        condition = expansion_signs.split_on(context, term)
        yield from _candidates(search, context.given(condition), limit, depth, left - 1)
        if condition.op == ">" and -1 in context.signs(condition.args[0]):
            yield from _candidates(search, context.given(negation(condition)), limit, depth, left - 1)


def has_value(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `evaluates(limit, value)`."""

    def attempt(case: Goal) -> Proof:
        order, simplify, _ = expanded_value(search, case.context, case.proposition.args[0])
        return search.by(limits.by_expansion, case, order, simplify, depth=depth)

    return expansion_signs.settling(search, goal, depth, attempt)


def by_expansion(search: Search, context: Context, limit: Term, depth: int) -> tuple[Term, Certificate] | None:
    for value, _ in zip(
        _candidates(search, context, limit, depth, expansion_signs.MOST_QUESTIONS), range(2), strict=False
    ):
        if search.shows(context, defined(value), depth) and (
            proof := has_value(search, Goal(context, evaluates(limit, value)), depth)
        ):
            return value, proof
    return None


def has_none(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `undefined(limit)`."""

    def attempt(case: Goal) -> Proof:
        def diverges(order: int, simplify: bool) -> bool:
            try:
                limits.finite_part(*limits.series_of(case.context, case.proposition.args[0], order, simplify))
            except limits.Divergent:
                return True
            return False

        order, simplify, found = expansion_signs.with_enough_terms(diverges)
        tries = (search.by(limits.no_limit, case, order, simplify, *pair, depth=depth) for pair in ANGLES)
        return first(tries) if found else None

    return expansion_signs.settling(search, goal, depth, attempt)
