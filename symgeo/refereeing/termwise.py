"""Compares sums, integrals and expectations term by term. A verdict names this step, which is the referee's own."""

from symgeo.refereeing.kinds import USUALLY_RANDOM, Kinds, letter_of
from symgeo.refereeing.matching import canonical, member_of
from symgeo.refereeing.moments import averaged, conditioned, law_of, outside_moments
from symgeo.refereeing.reductions import Reduction, inside, of_an_antiderivative, range_of
from symgeo.syntax.latex_reading.tree import ONE, ZERO, Node, apply, relation, substitute, symbol

LINEARITY = "sums and integrals that exist are linear and monotone in their terms"
EXPECTATION = "expectations that exist are linear and monotone"
PRODUCTS = "logarithms and exponentials exchange sums with products of positive factors"
_ARITHMETIC = ("add", "neg", "mul", "div")


def within(goal: Node, kinds: Kinds) -> Reduction | None:
    """Inside the part in which the sides differ, and then term by term."""
    if derivative := of_an_antiderivative(goal):
        return derivative
    if goal.has("product") and (found := _through_products(goal, kinds)):
        return found
    return _inside_and_termwise(goal, kinds)


def _through_products(goal: Node, kinds: Kinds) -> Reduction | None:
    rewritten = _as_sums(goal)
    if rewritten == goal:
        return None
    found = _inside_and_termwise(rewritten, kinds) or Reduction(rewritten)
    return found._replace(principles=(PRODUCTS, *found.principles))


def _as_sums(node: Node) -> Node:
    node = node.map(_as_sums)
    if node.op == "function" and node.text == "log" and node.args[0].op == "product":
        factor, *span = node.args[0].args
        return Node("sum", (node.with_args(factor, *node.args[1:]), *span))
    if node.op == "product" and (node.args[0].op, node.args[0].text) == ("function", "exp"):
        return apply("exp", Node("sum", (*node.args[0].args, *node.args[1:])))
    return node


def _inside_and_termwise(goal: Node, kinds: Kinds) -> Reduction | None:
    inner = inside(goal)
    terms = _termwise(inner.goal if inner else goal, kinds)
    if inner and terms:
        return Reduction(terms.goal, inner.conditions + terms.conditions, inner.principles + terms.principles)
    return inner or terms


def _termwise(goal: Node, kinds: Kinds) -> Reduction | None:
    """The relation between the terms of sums and integrals over the same range, or within expectations."""
    if goal.op != "relation" or goal.text not in ("==", "<=", ">="):
        return None
    if goal.has("E") and any(part.text == "indicator" for part in goal.walk()):
        goal = _with_indicators(goal)
    means = [part for part in goal.walk() if part.op == "E"]
    laws = {law_of(mean) for mean in means} if _only_constants_are_outside(goal, means, kinds) else set()
    rewrite = _Termwise(laws)
    reduced = rewrite(goal)
    if rewrite.sums <= len(rewrite.ranges) and not rewrite.means:
        return None
    principles = [LINEARITY] * bool(rewrite.sums) + [EXPECTATION] * bool(rewrite.means)
    return Reduction(reduced, tuple(dict.fromkeys(rewrite.conditions)), tuple(principles))


def _with_indicators(node: Node) -> Node:
    if node.op == "P":
        return Node("E", (apply("indicator", node.args[0]), *node.args[1:]))
    return node.map(_with_indicators)


def _only_constants_are_outside(goal: Node, means: list[Node], kinds: Kinds) -> bool:
    """Each expectation must also be left with something to average over, or E[x] = x would pass."""
    outside = outside_moments(goal)
    random = {name.head for name in kinds.random} | {name for name in outside if letter_of(name) in USUALLY_RANDOM}
    for mean in means:
        inside = outside_moments(mean.args[0])
        if (outside - conditioned(mean)) & (random | averaged(mean)):
            return False
        if inside and inside <= outside - conditioned(mean) and not averaged(mean):
            return False
    return True


class _Termwise:
    """Writes each sum or integral as its term times a positive weight, which is the same for the same range.

    If the relation then holds for every weight, it holds for the terms alone and for the rest alone. Expectations under
    one law need no weight, since that of a constant is the constant.
    """

    def __init__(self, laws: set[Node | None]) -> None:
        self.laws = laws
        self.ranges: dict[tuple[Node, int], tuple[Node, dict[Node, Node]]] = {}
        self.conditions: list[Node] = []
        self.sums = self.means = 0
        self._weights: dict[Node | None, Node] = {}
        self._is_within_a_mean = False

    def __call__(self, node: Node, open_ranges: tuple[Node, ...] = ()) -> Node:
        linear = [k for k, arg in enumerate(node.args) if self._has_linear_part(arg)]
        if self._is_linear(node):
            return self._mean(node, open_ranges) if node.op == "E" else self._term(node, open_ranges)
        if node.op in ("add", "neg", "relation") or (node.op in ("mul", "div") and len(linear) == 1):
            changed = linear if node.op != "div" else [0]
            return node.with_args(*(self(arg, open_ranges) if k in changed else arg for k, arg in enumerate(node.args)))
        return node

    def _is_linear(self, node: Node) -> bool:
        if node.op == "E":
            return bool(self.laws) and not self._is_within_a_mean
        return node.op in ("sum", "integrate") or (node.op == "over" and node.text in ("sum", "int"))

    def _has_linear_part(self, node: Node) -> bool:
        return self._is_linear(node) or (node.op in _ARITHMETIC and any(map(self._has_linear_part, node.args)))

    def _weight(self, name: str) -> Node:
        weight = symbol(rf"\mathrm{{{name}}}")
        self.conditions.append(relation(">", weight, ZERO))
        return weight

    def _mean(self, node: Node, open_ranges: tuple[Node, ...]) -> Node:
        self.means += 1
        self._is_within_a_mean = True
        body = self(node.args[0], open_ranges)
        self._is_within_a_mean = False
        if self.laws == {law_of(node)}:
            return body
        if law_of(node) not in self._weights:
            self._weights[law_of(node)] = self._weight(f"law{len(self._weights) + 1}")
        return Node("mul", (self._weights[law_of(node)], body))

    def _term(self, node: Node, open_ranges: tuple[Node, ...]) -> Node:
        self.sums += 1
        extent = canonical(node.with_args(ONE, *node.args[1:]))
        key = extent, open_ranges.count(extent)
        member = member_of(node)
        running = [member] if member else sorted(node.args[1].free, key=lambda name: name.text)
        if key not in self.ranges:
            number = len(self.ranges) + 1
            copies = {variable: symbol(f"{variable.text}_{{any{number}}}") for variable in running}
            self.ranges[key] = self._weight(f"weight{number}"), copies
            self.conditions += range_of(node, next(iter(copies.values()), ONE))
        weight, copies = self.ranges[key]
        body = substitute(node.args[0], dict(zip(running, copies.values(), strict=True)))
        return Node("mul", (weight, self(body, (*open_ranges, extent))))
