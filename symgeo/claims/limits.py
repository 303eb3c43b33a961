"""Settles, once and on reading, how each variable of a claim approaches its limit. The result is printed."""

from collections.abc import Sequence
from dataclasses import replace

from symgeo.errors import InputError
from symgeo.terms import INFINITY, RELATIONS, ZERO, Term, is_infinite, parts_with, subterms, transform, unfold
from symgeo.terms.operators.calculus import BOTH_SIDES, FROM_LEFT, FROM_RIGHT, WHOLE

_LIMITS = ("limit", "as_tends")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def with_sequences(formula: Term, conditions: Sequence[Term] = ()) -> Term:
    """A limit at infinity is that of a sequence if its variable is declared an integer, or if the formula makes no
    sense between the integers: the variable is an index, ends a range, or is the power of a negative base."""
    if not any(node.op in _LIMITS for node in subterms(unfold(formula), bound=True)):
        return formula
    facts = [unfold(condition) for condition in conditions]

    def step(node: Term) -> Term:
        if node.op == "named" and (body := with_sequences(node.data.body, conditions)) is not node.data.body:
            return Term("named", node.args, replace(node.data, body=body))
        if node.op not in _LIMITS or not is_infinite(node.args[2]):
            return node
        x = node.args[1]
        parts = parts_with(unfold(node.args[0]), x)
        is_whole = Term("integer", (x,)) in facts or any(_needs_whole(part, x, facts) for part in parts)
        return Term(node.op, node.args, WHOLE) if is_whole else node

    return transform(formula, step, tidy=False)


def _needs_whole(node: Term, x: Term, facts: list[Term]) -> bool:
    if node.op == "pow":
        base, exponent = node.args
        is_negative = _sign(base, facts) < 0 or _is_allowed_below_zero(base, facts)
        return is_negative and _steps_with(exponent, x) and x not in base.free
    if node.op == "matrix_item" or (node.op == "apply" and node.data):
        return any(_steps_with(index, x) for index in node.args[1:])
    is_range = node.op in ("summation", "matrix_sum", "product", "range_max", "range_min")
    return is_range and any(_steps_with(end, x) for end in node.args[2:])


def _steps_with(term: Term, x: Term) -> bool:
    """Whether the term is a multiple of x, plus parts without it."""
    moving = [arg for arg in term.args if x in arg.free]
    if term.op in ("add", "neg"):
        return bool(moving) and all(_steps_with(arg, x) for arg in moving)
    if term.op in ("mul", "div") and len(term.args) == 2:
        factor, scale = term.args if term.op == "div" else term.args[::-1]
        return scale.op == "num" and _steps_with(factor, x)
    return term is x


def _sign(term: Term, facts: list[Term]) -> int:
    """1 or -1 where literals or single conditions show it, and otherwise 0."""
    if term.op == "num":
        return (term.data > 0) - (term.data < 0)
    signs = [_sign(arg, facts) for arg in term.args] if term.op in ("neg", "mul", "div", "add", "pow") else [0]
    if term.op in ("pi", "exp") or (term.op == "pow" and signs[0] > 0):
        return 1
    if term.op in ("neg", "mul", "div") and all(signs):
        return (-1) ** (signs.count(-1) + (term.op == "neg"))
    if term.op == "add" and len(set(signs)) == 1 and signs[0]:
        return signs[0]
    for relation, other in filter(None, (_bound_on(fact, term) for fact in facts)):
        side = 1 if relation[0] == ">" else -1 if relation[0] == "<" else 0
        if side and not other.free and (_sign(other, []) == side or (other is ZERO and "=" not in relation)):
            return side
    return 0


def _is_allowed_below_zero(x: Term, facts: list[Term]) -> bool:
    """Whether the conditions expressly let a variable be negative, as `-1 < x < 1` and `abs(x) < 1` do."""
    allows = False
    for fact in (fact for fact in facts if x in fact.free):
        plain, of_size = _bound_on(fact, x), _bound_on(fact, Term("abs", (x,)))
        relation, other = plain or of_size or ("==", x)
        is_floor = plain is not None and relation[0] == ">"
        if other.free or relation == "==" or (is_floor and _sign(other, []) >= 0):
            return False
        allows = allows or is_floor or of_size is not None
    return allows


def _bound_on(condition: Term, x: Term) -> tuple[str, Term] | None:
    """The condition as `x relation other`."""
    if condition.op not in RELATIONS or x not in condition.args:
        return None
    left, right = condition.args
    return (condition.op, right) if left is x else (_MIRRORED[condition.op], left)


def with_approaches(statement: Term, conditions: Sequence[Term]) -> tuple[Term, list[Term]]:
    """Under `x -> a`, conditions on x only say how it approaches, so they go into the statement."""
    orders = [
        node
        for formula in (statement, *conditions)
        for node in subterms(formula, bound=True)
        if node.op == "as_tends" and node.args[0].op != "diverges"
    ]
    if not orders:
        raise InputError("a condition such as x -> 0 goes with O(...), o(...) or ~ in the statement")
    _, x, point = orders[0].args
    if x in statement.free:
        raise InputError(f"under {x} -> {point}, each relation in {x} needs O(...), o(...) or ~")
    sides = {_side_allowed(condition, x, point) for condition in conditions if x in condition.free} - {BOTH_SIDES}
    if len(sides | {orders[0].data} - {BOTH_SIDES}) > 1:
        raise InputError(f"the conditions on {x} leave it no way to approach {point}")

    def narrowed(node: Term) -> Term:
        return Term(node.op, node.args, *sides) if sides and node in orders else node

    kept = [transform(condition, narrowed, tidy=False) for condition in conditions if x not in condition.free]
    return transform(statement, narrowed, tidy=False), kept


def _side_allowed(condition: Term, x: Term, point: Term) -> int:
    """BOTH_SIDES for a condition that holds all around the point."""
    relation, other = _bound_on(unfold(condition), x) or ("", x)
    if is_infinite(point):
        towards = ">" if point is INFINITY else "<"
        if condition is Term("integer", (x,)) or (relation[:1] in (towards, "!") and x not in other.free):
            return BOTH_SIDES
    elif relation not in ("", "=="):
        if other is unfold(point):
            return {">": FROM_RIGHT, "<": FROM_LEFT, "!": BOTH_SIDES}[relation[0]]
        sign = _sign(unfold(point) - other, [])
        if sign and relation[0] in ("!", ">" if sign > 0 else "<"):
            return BOTH_SIDES
    raise InputError(
        f"under {x} -> {point} the formulas count only near the limit; leave out the condition {condition}"
    )
