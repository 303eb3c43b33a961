"""Limits of bodies that hold sums, integrals, derivatives or other limits."""

from collections.abc import Iterator

from symgeo.claims.terms import BINDERS, ONE, Term, fresh, is_infinite, num, substitute, subterms
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, defined, evaluates
from symgeo.kernel.rules import limits
from symgeo.strategies.search import Proof, Search

Evaluation = tuple[Term, Certificate]


def moving_operators(limit: Term) -> list[Term]:
    return [node for node in subterms(limit.args[0]) if node.op in BINDERS and limit.args[1] in node.free]


def _reaches(limit: Term) -> list[Term]:
    return [num(8), num(1000)] if is_infinite(limit.args[2]) else [ONE / 16, ONE / 10**6]


def _name(context: Context, limit: Term) -> Term:
    return fresh(limit.args[1].data, limit, *context.facts)


def _written_out(
    search: Search, context: Context, limit: Term, depth: int
) -> Iterator[tuple[tuple[Term, ...], Certificate]]:
    """Arguments for `equal_nearby` that remove the operators, and a certificate that the new body is the old."""
    from symgeo.strategies.sums.rewriting import without_operators, without_sums

    name = _name(context, limit)
    body = substitute(limit.args[0], {limit.args[1]: name})
    for reach in _reaches(limit):
        inside = limits.near(context, limit, name, reach)
        if found := without_sums(search, inside, body, depth) or without_operators(search, inside, body, depth):
            yield (name, reach, found[0]), found[1]
            return


def evaluate(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    from symgeo.strategies import operators

    for args, same in _written_out(search, context, limit, depth):
        if found := operators.evaluate(search, context, limits.with_body(context, limit, args[0], args[2]), depth):
            goal = Goal(context, evaluates(limit, found[0]))
            if proof := search.by(limits.equal_nearby, goal, *args, depth=depth, plans={-2: same, -1: found[1]}):
                return found[0], proof
    return _by_continuity(search, context, limit, depth) or _by_changes(search, context, limit, depth)


def has_none(search: Search, goal: Goal, depth: int) -> Proof:
    for args, same in _written_out(search, goal.context, goal.proposition.args[0], depth):
        return search.by(limits.equal_nearby, goal, *args, depth=depth, plans={-2: same})
    return None


def _by_continuity(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    body, x, point = limit.args
    if is_infinite(point) or not search.shows(context, defined(value := substitute(body, {x: point})), depth):
        return None
    goal = Goal(context, evaluates(limit, value))
    for reach in _reaches(limit):
        if proof := search.by(limits.by_continuity, goal, _name(context, limit), reach, depth=depth):
            return value, proof
    return None


def _by_changes(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    """The body is read as `top / bottom`, where the top is linear in one operator."""
    from symgeo.strategies import operators
    from symgeo.strategies.sums.rewriting import affine_in

    name, reach = _name(context, limit), _reaches(limit)[0]
    inside, body = limits.near(context, limit, name, reach), substitute(limit.args[0], {limit.args[1]: name})
    moving = [node for node in subterms(body) if node.op in BINDERS and name in node.free]
    if len(moving) != 1 or not (parts := affine_in(inside, body, moving[0])) or name not in parts[0].free:
        return None
    discrete = limits.is_sequence(context, limit)
    for sign in (1, -1) if discrete else (1,):
        bottom = inside.simplified(sign / parts[0])
        top = sign * moving[0] + inside.simplified(parts[1] * bottom)
        quotient = limits.change(top, name, discrete) / limits.change(bottom, name, discrete)
        nested = search.memory.setdefault(_by_changes, [])
        assert isinstance(nested, list)
        if len(nested) >= 2:
            return None
        nested.append(limit)
        try:
            found = operators.evaluate(search, context, limits.with_body(context, limit, name, quotient), depth)
            for vanishing in (False, True) if found else ():
                assert found
                goal, args = Goal(context, evaluates(limit, found[0])), (name, reach, top, bottom, vanishing)
                if proof := search.by(limits.by_changes, goal, *args, depth=depth, plans={-1: found[1]}):
                    return found[0], proof
        finally:
            nested.pop()
    return None
