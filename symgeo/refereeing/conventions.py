"""The conditions that authors leave unsaid: that what they write is defined. Each is listed with the verdict."""

from collections.abc import Iterator

from symgeo.refereeing.premises import places, throughout
from symgeo.syntax.latex_reading.tree import INFINITY, ONE, ZERO, Node, apply, negative, relation

_POSITIVE_ARGUMENT = ("log", "gamma", "digamma", "beta")


def definedness(formula: Node, integers: frozenset[Node] = frozenset()) -> list[Node]:
    found = []
    for part, ranges in places(formula):
        running = {variable for variable, _, _ in ranges}
        exponent = part.args[1] if part.op == "pow" else None
        if exponent and exponent.free and exponent.free <= running | integers and not exponent.has("div", "function"):
            continue  # a whole power of anything is defined
        for condition in _of_part(part):
            if condition.free - running and not condition.has("integrate", "limit", "diff"):
                found.append(throughout(condition, ranges))
    return list(dict.fromkeys(found))


def without_repeats(conditions: list[Node], stated: list[Node]) -> list[Node]:
    """Leaves out x != 0 beside x > 0, and the like."""
    positive = set()
    for condition in (*conditions, *stated):
        if condition.op == "relation" and condition.text in ("<", "<=", ">", ">="):
            bound, quantity = condition.args if condition.text[0] == "<" else condition.args[::-1]
            is_strict = len(condition.text) == 1 or bound != ZERO
            if bound.op == "number" and is_strict:
                positive.add((quantity, condition))

    def is_repeat(condition: Node) -> bool:
        is_sign = condition.op == "relation" and condition.args[1] == ZERO
        if is_sign and condition.args[0].op == "product":
            factor, *span = condition.args[0].args
            return Node("all", (relation(">", factor, ZERO), *span)) in (*conditions, *stated)
        return is_sign and any(name == condition.args[0] and other != condition for name, other in positive)

    return [condition for condition in dict.fromkeys(conditions) if not is_repeat(condition)]


def _is_whole(node: Node) -> bool:
    return node.text.isdigit() or (node.op == "neg" and _is_whole(node.args[0]))


def _of_part(node: Node) -> Iterator[Node]:
    match node.op:
        case "div":
            yield from _nonzero(node.args[1])
        case "pow" if not _is_whole(node.args[1]):
            yield from _positive(node.args[0], ">")
        case "pow" if node.args[1].op == "neg":
            yield from _nonzero(node.args[0])
        case "function" if node.text in _POSITIVE_ARGUMENT:
            for argument in node.args:
                yield from _positive(argument, ">")
        case "function" if node.text == "sqrt":
            yield from _positive(node.args[0], ">=")
        case "function" if node.text == "factorial":
            yield from (Node("integer", (name,)) for name in node.free if node.args[0].op in ("symbol", "add"))
            yield relation(">=", node.args[0], ZERO)
        case "function" if node.text == "inv":
            yield Node("property", node.args, "invertible")
        case "grad":
            yield Node("property", node.args[:1], "differentiable")
        case "E" | "Var" if node.args[-1].op == "given":
            yield apply("finite", node.with_args(node.args[0]))
        case "E" | "Var" | "Cov" if not node.has("given"):
            yield apply("finite", node)
        case "sum" | "product" if INFINITY not in (node.args[3], negative(node.args[2])):
            low, high = node.args[2:]
            is_offset = high.op == "add" and len(high.args) == 2 and high.args[1] == negative(ONE) and low == ZERO
            yield relation(">=", high.args[0], ONE) if is_offset else relation(">=", high, low)


def _nonzero(node: Node) -> Iterator[Node]:
    if node.op in ("mul", "div", "neg"):
        for part in node.args:
            yield from _nonzero(part)
    elif node.op == "pow":
        yield from _nonzero(node.args[0])
    elif node.op == "function" and node.text == "sqrt":
        yield from _positive(node.args[0], ">")
    elif not (node.op == "function" and node.text in ("exp", "gamma", "factorial", "beta")):
        yield relation("!=", node, ZERO)


def _positive(node: Node, sign: str) -> Iterator[Node]:
    varying = [part for part in node.args if part.free] if node.op in ("mul", "div") else [node]
    is_scaled = (
        len(varying) == 1 and varying[0] != node and not any(p.has("neg", "function") for p in node.args if not p.free)
    )
    if is_scaled:
        yield from _positive(varying[0], sign)
    elif not (node.op == "function" and node.text in ("exp", "gamma", "factorial")):
        yield relation(sign, node, ZERO)
