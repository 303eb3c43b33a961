"""Simpler relations that imply a link. These steps are the referee's own, so a verdict names any that it rests on."""

from typing import NamedTuple

from symgeo.errors import InputError
from symgeo.refereeing.kinds import Kinds
from symgeo.syntax.latex_reading.tree import (
    BINDERS,
    IMAGINARY,
    INFINITY,
    MOMENTS,
    ONE,
    ZERO,
    Node,
    apply,
    combine,
    negative,
    relation,
    substitute,
    symbol,
)

_OUTER = frozenset({*BINDERS, *MOMENTS, "call", "over", "norm", "size", "dot", "grad"})
CONGRUENCE = "equal arguments give equal values"
MONOTONY = "extremes, expectations and probabilities grow with their arguments"
ANTIDERIVATIVE = "an integral with no limits is known up to a constant"
_GROWING = ("add", "neg", "sum", "sup", "inf", "E", "P")
_EXTREMES = ("max", "min", "sup", "inf", "limsup", "liminf", "sum", "int", "exp", "log", "sqrt")


class Reduction(NamedTuple):
    goal: Node
    conditions: tuple[Node, ...] = ()
    principles: tuple[str, ...] = ()


def whole(goal: Node, _: Kinds) -> Reduction:
    return Reduction(goal)


def _inner(variable: Node) -> Node:
    """A variable that runs inside an operator is not the one of that name outside it."""
    return symbol(variable.text + "_{any}")


def range_of(node: Node, variable: Node) -> list[Node]:
    if node.op not in ("sum", "product", "integrate"):
        return []
    low, high = node.args[2:]
    sign = "<" if node.op == "integrate" else "<="
    bounds = [relation(sign, low, variable)] * (low != negative(INFINITY))
    bounds += [relation(sign, variable, high)] * (high != INFINITY)
    return bounds if node.op == "integrate" else [Node("integer", (variable,)), *bounds]


def inside(goal: Node) -> Reduction | None:
    """Where two sides differ only within one argument of a function or an operator, the relation between those."""
    if goal.op != "relation" or goal.text not in ("==", "<=", ">="):
        return None
    (left, right), sign = goal.args, goal.text
    found: Reduction | None = None
    conditions: list[Node] = []
    while left != right and (left.op, left.text, len(left.args)) == (right.op, right.text, len(right.args)):
        if left.op in BINDERS and left.args[1] != right.args[1] and left.args[1] not in right.free:
            right = right.with_args(
                substitute(right.args[0], {right.args[1]: left.args[1]}), left.args[1], *right.args[2:]
            )
        differing = [k for k, (a, b) in enumerate(zip(left.args, right.args, strict=True)) if a != b]
        if len(differing) > 1 and differing[0] and left.op == "call" and sign == "==":
            pairs = tuple(relation("==", left.args[k], right.args[k]) for k in differing)
            return Reduction(Node("and", pairs), tuple(conditions), (CONGRUENCE,))
        if sign != "==" and not (len(differing) == 1 and _grows(left, differing[0])):
            break
        sign = {"<=": ">=", ">=": "<="}.get(sign, sign) if left.op == "neg" else sign
        if len(differing) != 1 or left.op in ("opaque", "index", "diff", "relation", "and", "cases"):
            break
        outer, (position,) = left, differing
        if outer.op in (*BINDERS, "over", *MOMENTS) and position >= 1 + (outer.op == "Cov"):
            break
        running = {outer.args[1]} if outer.op in BINDERS else outer.args[1].free if outer.op == "over" else set()
        renamed = {variable: _inner(variable) for variable in running}
        left, right = (substitute(side.args[position], renamed) for side in (left, right))
        conditions += range_of(outer, _inner(outer.args[1])) if outer.op in BINDERS else []
        if outer.op in _OUTER and not (outer.op == "call" and position == 0):
            same = _compared(left, sign, right)
            found = (
                None
                if same is None
                else Reduction(same, tuple(conditions), (CONGRUENCE if sign == "==" else MONOTONY,))
            )
    return found


def of_an_antiderivative(goal: Node) -> Reduction | None:
    """The integral of f with no limits is F if F' = f. With no x in F, it is a definite integral over all of x."""
    for integral, value in (goal.args, goal.args[::-1]) if goal.op == "relation" and goal.text == "==" else ():
        is_open = integral.op == "over" and integral.args[1].text.replace(" ", "") == r"\int\,d#"
        if is_open and (variable := integral.args[1].args[0]) in value.free and not value.has("over"):
            slope = Node("diff", (value, variable, variable), "1")
            return Reduction(relation("==", integral.args[0], slope), (), (ANTIDERIVATIVE,))
    return None


def _grows(node: Node, position: int) -> bool:
    """Whether it rises with this argument, or falls if it is a negation."""
    if node.op in ("mul", "div"):
        others = (arg for k, arg in enumerate(node.args) if k != position)
        return (node.op == "mul" or position == 0) and all(map(_is_positive, others))
    return node.op in _GROWING or (
        node.op in ("over", "function") and node.text in _EXTREMES and len(node.args) < 3 and position == 0
    )


def _is_positive(node: Node) -> bool:
    if node.op in ("mul", "div"):
        return all(map(_is_positive, node.args))
    return node.op == "number" or (node.op == "function" and node.text == "exp")


def _without_exponentials(event: Node) -> Node:
    is_raised = event.op == "relation" and all((side.op, side.text) == ("function", "exp") for side in event.args)
    return event.map(lambda side: side.args[0]) if is_raised else event


def _compared(left: Node, sign: str, right: Node) -> Node | None:
    events = [side.op in ("relation", "and", "or") for side in (left, right)]
    if all(events):
        left, right = map(_without_exponentials, (left, right))
        ways = {"<=": apply("implies", left, right), ">=": apply("implies", right, left)}
        return ways.get(sign) or Node("and", tuple(ways.values()))
    return None if any(events) else relation(sign, left, right)


def real_and_imaginary(goal: Node, complex_names: set[Node]) -> Node:
    """An equation of complex numbers as two of real ones. Raises InputError for what it does not cover."""
    left, right = (_parts(side, complex_names) for side in goal.args)
    if left[1] == right[1] == ZERO:
        return goal.with_args(left[0], right[0])
    if goal.text != "==":
        raise InputError("complex numbers are compared only by =")
    return Node("and", tuple(relation("==", *pair) for pair in zip(left, right, strict=True)))


def sum_of(*terms: Node) -> Node:
    return combine("add", [term for term in terms if ZERO not in (term, negative(term))] or [ZERO])


def product_of(*factors: Node) -> Node:
    return ZERO if ZERO in factors else combine("mul", [factor for factor in factors if factor != ONE] or [ONE])


def _product(first: tuple[Node, Node], second: tuple[Node, Node]) -> tuple[Node, Node]:
    (a, b), (c, d) = first, second
    if a.size + b.size + c.size + d.size > 2000:
        raise InputError("the complex product is too large to write out")
    return sum_of(product_of(a, c), negative(product_of(b, d))), sum_of(product_of(a, d), product_of(b, c))


def _parts(node: Node, complex_names: set[Node]) -> tuple[Node, Node]:
    if not any(part == IMAGINARY or part in complex_names for part in node.walk()):
        return node, ZERO
    if node == IMAGINARY:
        return ZERO, ONE
    if node.op == "symbol":
        return symbol(node.text + "_{re}"), symbol(node.text + "_{im}")
    parts = [_parts(arg, complex_names) for arg in node.args]
    if node.op == "pow" and node.args[1].text.isdigit() and 0 < int(node.args[1].text) <= 8:
        node, parts = Node("mul"), parts[:1] * int(node.args[1].text)
    real, imaginary = parts[0]
    match node.op, node.text:
        case "add", _:
            return sum_of(*(part[0] for part in parts)), sum_of(*(part[1] for part in parts))
        case "neg", _:
            return sum_of(negative(real)), sum_of(negative(imaginary))
        case "mul", _:
            for factor in parts[1:]:
                real, imaginary = _product((real, imaginary), factor)
            return real, imaginary
        case "div", _:
            conjugate = parts[1][0], sum_of(negative(parts[1][1]))
            size = _product(parts[1], conjugate)[0]
            real, imaginary = _product(parts[0], conjugate)
            return Node("div", (real, size)), Node("div", (imaginary, size))
        case "function", "exp":
            return product_of(apply("exp", real), apply("cos", imaginary)), product_of(
                apply("exp", real), apply("sin", imaginary)
            )
        case "function", "abs":
            return apply("sqrt", sum_of(product_of(real, real), product_of(imaginary, imaginary))), ZERO
    raise InputError("complex numbers are checked only in sums, products, whole powers, exp and moduli")
