"""Simpler relations that imply a link. These steps are the referee's own, so a verdict names any that it rests on."""

from typing import NamedTuple

from symgeo.errors import InputError
from symgeo.refereeing.abstraction import canonical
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
LINEARITY = "sums and integrals that exist are linear and monotone in their terms"
CONGRUENCE = "equal arguments give equal values"


class Reduction(NamedTuple):
    goal: Node
    conditions: tuple[Node, ...] = ()
    principles: tuple[str, ...] = ()


def _inner(variable: Node) -> Node:
    """A variable that runs inside an operator is not the one of that name outside it."""
    return symbol(variable.text + "_{any}")


def _range(node: Node, variable: Node) -> list[Node]:
    if node.op not in ("sum", "product", "integrate"):
        return []
    low, high = node.args[2:]
    sign = "<" if node.op == "integrate" else "<="
    bounds = [relation(sign, low, variable)] * (low != negative(INFINITY))
    bounds += [relation(sign, variable, high)] * (high != INFINITY)
    return bounds if node.op == "integrate" else [Node("integer", (variable,)), *bounds]


def inside(goal: Node) -> Reduction | None:
    """Where two sides differ only within one argument of a function or an operator, the relation between those."""
    if goal.op != "relation" or goal.text != "==":
        return None
    left, right = goal.args
    found: Reduction | None = None
    conditions: list[Node] = []
    while left != right and (left.op, left.text, len(left.args)) == (right.op, right.text, len(right.args)):
        if left.op in BINDERS and left.args[1] != right.args[1] and left.args[1] not in right.free:
            right = right.with_args(
                substitute(right.args[0], {right.args[1]: left.args[1]}), left.args[1], *right.args[2:]
            )
        differing = [k for k, (a, b) in enumerate(zip(left.args, right.args, strict=True)) if a != b]
        if len(differing) != 1 or left.op in ("opaque", "index", "diff", "relation", "and", "cases"):
            break
        outer, (position,) = left, differing
        if outer.op in (*BINDERS, "over", *MOMENTS) and position >= 1 + (outer.op == "Cov"):
            break
        running = {outer.args[1]} if outer.op in BINDERS else outer.args[1].free if outer.op == "over" else set()
        renamed = {variable: _inner(variable) for variable in running}
        left, right = (substitute(side.args[position], renamed) for side in (left, right))
        conditions += _range(outer, _inner(outer.args[1])) if outer.op in BINDERS else []
        if outer.op in _OUTER and not (outer.op == "call" and position == 0):
            same = _same(left, right)
            found = None if same is None else Reduction(same, tuple(conditions), (CONGRUENCE,))
    return found


def _same(left: Node, right: Node) -> Node | None:
    events = [side.op in ("relation", "and") for side in (left, right)]
    if all(events):
        return Node("and", (apply("implies", left, right), apply("implies", right, left)))
    return None if any(events) else relation("==", left, right)


class _Termwise:
    """Writes each sum or integral as its term times a positive weight, which is the same for the same range.

    If the relation then holds for every weight, it holds for the terms alone and for the rest alone.
    """

    def __init__(self) -> None:
        self.ranges: dict[tuple[Node, int], tuple[Node, dict[Node, Node]]] = {}
        self.conditions: list[Node] = []
        self.count = 0

    def __call__(self, node: Node, open_ranges: tuple[Node, ...] = ()) -> Node:
        linear = [k for k, arg in enumerate(node.args) if _has_linear_part(arg)]
        if _is_linear(node):
            return self._term(node, open_ranges)
        if node.op in ("add", "neg", "relation") or (node.op in ("mul", "div") and len(linear) == 1):
            changed = linear if node.op != "div" else [0]
            return node.with_args(*(self(arg, open_ranges) if k in changed else arg for k, arg in enumerate(node.args)))
        return node

    def _term(self, node: Node, open_ranges: tuple[Node, ...]) -> Node:
        self.count += 1
        extent = canonical(node.with_args(ONE, *node.args[1:]))
        key = extent, open_ranges.count(extent)
        running = sorted(node.args[1].free, key=lambda name: name.text)
        if key not in self.ranges:
            number = len(self.ranges) + 1
            copies = {variable: symbol(f"{variable.text}_{{any{number}}}") for variable in running}
            self.ranges[key] = symbol(rf"\mathrm{{weight{number}}}"), copies
            self.conditions += [
                relation(">", self.ranges[key][0], ZERO),
                *_range(node, next(iter(copies.values()), ONE)),
            ]
        weight, copies = self.ranges[key]
        body = substitute(node.args[0], dict(zip(running, copies.values(), strict=True)))
        return Node("mul", (weight, self(body, (*open_ranges, extent))))


def _is_linear(node: Node) -> bool:
    return node.op in ("sum", "integrate") or (node.op == "over" and node.text in ("sum", "int"))


def _has_linear_part(node: Node) -> bool:
    return _is_linear(node) or (node.op in ("add", "neg", "mul", "div") and any(map(_has_linear_part, node.args)))


def termwise(goal: Node) -> Reduction | None:
    """The relation between the terms of sums and integrals over the same range."""
    if goal.op != "relation" or goal.text not in ("==", "<=", ">="):
        return None
    rewrite = _Termwise()
    reduced = rewrite(goal)
    if rewrite.count <= len(rewrite.ranges):
        return None
    return Reduction(reduced, tuple(rewrite.conditions), (LINEARITY,))


def real_and_imaginary(goal: Node, complex_names: set[Node]) -> Node:
    """An equation of complex numbers as two of real ones. Raises InputError for what it does not cover."""
    left, right = (_parts(side, complex_names) for side in goal.args)
    if left[1] == right[1] == ZERO:
        return goal.with_args(left[0], right[0])
    if goal.text != "==":
        raise InputError("complex numbers are compared only by =")
    return Node("and", tuple(relation("==", *pair) for pair in zip(left, right, strict=True)))


def _sum(*terms: Node) -> Node:
    return combine("add", [term for term in terms if ZERO not in (term, negative(term))] or [ZERO])


def _times(*factors: Node) -> Node:
    return ZERO if ZERO in factors else combine("mul", [factor for factor in factors if factor != ONE] or [ONE])


def _product(first: tuple[Node, Node], second: tuple[Node, Node]) -> tuple[Node, Node]:
    (a, b), (c, d) = first, second
    if a.size + b.size + c.size + d.size > 2000:
        raise InputError("the complex product is too large to write out")
    return _sum(_times(a, c), negative(_times(b, d))), _sum(_times(a, d), _times(b, c))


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
            return _sum(*(part[0] for part in parts)), _sum(*(part[1] for part in parts))
        case "neg", _:
            return _sum(negative(real)), _sum(negative(imaginary))
        case "mul", _:
            for factor in parts[1:]:
                real, imaginary = _product((real, imaginary), factor)
            return real, imaginary
        case "div", _:
            conjugate = parts[1][0], _sum(negative(parts[1][1]))
            size = _product(parts[1], conjugate)[0]
            real, imaginary = _product(parts[0], conjugate)
            return Node("div", (real, size)), Node("div", (imaginary, size))
        case "function", "exp":
            return _times(apply("exp", real), apply("cos", imaginary)), _times(
                apply("exp", real), apply("sin", imaginary)
            )
        case "function", "abs":
            return apply("sqrt", _sum(_times(real, real), _times(imaginary, imaginary))), ZERO
    raise InputError("complex numbers are checked only in sums, products, whole powers, exp and moduli")
