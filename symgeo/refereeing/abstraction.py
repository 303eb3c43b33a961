"""Replaces each part of unknown meaning by a variable: what holds for all its values holds for the true one."""

from collections.abc import Iterable
from enum import Enum

from symgeo.refereeing.kinds import COLUMN, MATRIX, NUMBER, ROW, Kinds, family, letter_of
from symgeo.refereeing.shannon import shannon_layout
from symgeo.syntax.latex_reading.tree import (
    BINDERS,
    MOMENTS,
    ONE,
    TWO,
    ZERO,
    Node,
    apply,
    combine,
    negative,
    number,
    relation,
    substitute,
    symbol,
)
from symgeo.syntax.latex_reading.writing import bound_variables, describe, is_plain_moment

_UNKNOWN = ("opaque", "call", "over", "size", "grad")
_ANALYTIC = frozenset({*BINDERS, *MOMENTS, "diff", "norm", "dot"}) - {"all"}
_HALF = Node("div", (ONE, TWO))
_DISCRETE = ("sum", "product", "all")
Bound = tuple[tuple[Node, str], ...]  # each running variable, with the operator that binds it


def canonical(node: Node, depth: int = 0) -> Node:
    """One form for those that differ in the names of bound variables, or in the order or grouping of a sum."""
    if node.op in BINDERS:
        name = symbol(f"@{depth}")
        body, variable, *rest = node.args
        ends = rest if node.op == "integrate" else [substitute(arg, {variable: name}) for arg in rest]
        node = node.with_args(substitute(body, {variable: name}), name, *ends)
    node = node.map(lambda arg: canonical(arg, depth + (node.op in BINDERS)))
    if node.op in ("add", "mul"):
        parts = [inner for arg in node.args for inner in (arg.args if arg.op == node.op else (arg,))]
        return node.with_args(*(sorted(parts, key=describe) if node.op == "add" else parts))
    return node


def law_of(moment: Node) -> Node | None:
    """What tells E_p from E_q. A subscript that only names the one thing that is random does not."""
    count = 2 if moment.op == "Cov" else 1
    law = moment.args[count] if len(moment.args) > count else None
    is_redundant = law is not None and law.text == "_{#}" and law.args[0] in moment.args[0].free
    return None if is_redundant else law


class Detail(Enum):
    COARSE = "sums, integrals, expectations and norms are unknowns too"
    EXACT = "each value of an unknown function is an unknown of its own"
    INFORMED = "a function with a stated property stays a function, and H and I are Shannon's"


class Abstraction:
    """Names last from one formula to the next."""

    def __init__(self, kinds: Kinds, formulas: Iterable[Node], detail: Detail) -> None:
        self.kinds, self.detail = kinds, detail
        self.coarse = detail is Detail.COARSE
        self.unknowns: dict[Node, Node] = {}  # each new symbol, with the part that it stands for
        self.arrays: dict[Node, tuple[str, Node]] = {}  # each vector and matrix, with its kind and its name as written
        self._symbols: dict[Node, Node] = {}
        self._sequences: set[Node] = set()
        formulas = list(formulas)
        parts = [part for formula in formulas for part in formula.walk()]
        self._laws = {law_of(part) for part in parts if part.op in MOMENTS}
        self._whole = {part for formula in formulas for part in _outside_scripts(formula)}
        self._rooted = {part.args[0] for part in parts if self._is_root(part)}
        self.sizes = dict(kinds.sizes)
        for total in (part for part in parts if part.op == "sum" and part.args[2] == ONE):
            for part in total.args[0].walk():  # a vector has as many entries as are summed
                if part.op == "index" and part.args[1:] == (total.args[1],) and kinds.of(part.head) == COLUMN:
                    self.sizes.setdefault(part.head, total.args[3:])
        if not self.coarse:
            running = set().union(*map(bound_variables, formulas))
            self._sequences = {family(part) for part in parts if part.op == "index" and part.free & running}

    @property
    def is_conditional(self) -> bool:
        return self._laws - {None} != set()

    def _is_root(self, node: Node) -> bool:
        is_half = node.op == "pow" and node.args[1] in (_HALF, negative(_HALF))
        return is_half and node.args[0].op == "symbol" and self.kinds.of(node.args[0]) == MATRIX

    def _with_root(self, node: Node) -> Node:
        """Where A^(1/2) occurs, it is the unknown, and A is its square."""
        matrix = node if node in self._rooted else node.args[0]
        root = self._unknown(Node("pow", (matrix, _HALF)), ())
        if node == matrix:
            return Node("mul", (root, root))
        return root if node.args[1] == _HALF else apply("inv", root)

    def __call__(self, node: Node, bound: Bound = ()) -> Node:
        if self._rooted and (node in self._rooted or self._is_root(node)):
            return self._with_root(node)
        if (
            self.detail is Detail.INFORMED
            and not bound
            and self.kinds.vocabulary.has_entropies
            and shannon_layout(node)
        ):
            return self._shannon(node)
        if self._is_unknown(node, bound):
            return self._unknown(node, bound)
        match node.op:
            case "symbol":
                return self._symbol(node)
            case "index":
                return self._indexed(node, bound)
            case "property" if node.args[0] in self.kinds.functions:
                return node
            case "call" | "grad":
                return node.with_args(node.args[0], self(node.args[1], bound))
            case op if op in BINDERS:
                inside = (*bound, (node.args[1], op))
                ends = (self(arg, inside if op in ("sup", "inf") else bound) for arg in node.args[2:])
                return node.with_args(self(node.args[0], inside), node.args[1], *ends)
            case "diff":
                return self._derivative(node, bound)
            case op if op in MOMENTS:
                return node.with_args(*(self(arg, bound) for arg in node.args[: 1 + (op == "Cov")]))
            case "function" if node.text == "abs" and self.kinds.of(node.args[0]) != NUMBER:
                is_matrix = self.kinds.of(node.args[0]) == MATRIX
                return apply("det", self(node.args[0], bound)) if is_matrix else self._unknown(node, bound)
            case "pow" if self.kinds.of(node.args[0]) == MATRIX and node.args[1] == number(-1):
                return apply("inv", self(node.args[0], bound))
        return node.map(lambda arg: self(arg, bound))

    def _shannon(self, call: Node) -> Node:
        variables = tuple(arg if arg.op == "symbol" else self._unknown(arg, ()) for arg in call.args[1:])
        nats, base = Node("shannon", variables, shannon_layout(call) or ""), self.kinds.vocabulary.log_base
        return Node("div", (nats, apply("log", number(base)))) if base else nats

    def _is_unknown(self, node: Node, bound: Bound) -> bool:
        kinds = self.kinds
        if node.op in ("call", "grad") and node.args[0] in kinds.functions and len(node.args) == 2:
            return self.detail is not Detail.INFORMED
        if node.op in _UNKNOWN or (self.coarse and node.op in _ANALYTIC):
            return True
        if node.op in MOMENTS:
            return len(self._laws) > 1 or not is_plain_moment(node.with_args(*node.args[: 1 + (node.op == "Cov")]))
        if node.op in ("norm", "dot"):
            shapes = {kinds.of(arg) for arg in node.args}
            return shapes != {COLUMN} and not (shapes == {MATRIX} and node.text in ("2", "fro"))
        if node.op == "div":
            return kinds.of(node.args[1]) != NUMBER
        if node.op == "diff":
            return node.args[0].has(*_UNKNOWN) or kinds.of(node.args[0]) != NUMBER
        if node.op == "pow" and kinds.of(node.args[0]) != NUMBER:
            exponent = node.args[1]
            return kinds.of(node.args[0]) != MATRIX or not (exponent.text.isdigit() or exponent == number(-1))
        if node.op == "function" and node.text == "indicator":
            return node.args[0].op == "opaque"
        if node.op == "function" and node.text == "abs":
            return kinds.is_set(node.args[0])
        if node.op == "function" and node.text not in ("det", "trace"):
            return any(kinds.of(arg) != NUMBER for arg in node.args)
        return self.coarse and self._is_number_from_arrays(node)

    def _is_number_from_arrays(self, node: Node) -> bool:
        if node.op == "function":
            return node.text in ("det", "trace")
        return node.op == "mul" and self.kinds.of(node) == NUMBER and ROW in map(self.kinds.of, node.args)

    def _symbol(self, node: Node) -> Node:
        kind = self.kinds.of(node)
        if kind != NUMBER and letter_of(node) == "0":
            return ZERO
        if kind == MATRIX and letter_of(node) == "I":
            return Node("identity")
        if kind != NUMBER:
            self.arrays[node] = kind, node
        return node

    def _indexed(self, node: Node, bound: Bound) -> Node:
        base, *indices = node.args
        if self.kinds.of(node) == MATRIX and letter_of(node) == "I":
            return Node("identity")
        is_whole = all(part.op in ("symbol", "number", "add", "neg", "mul") for each in indices for part in each.walk())
        runs_on_reals = any(variable in node.free and op not in _DISCRETE for variable, op in bound)
        kind = self.kinds.of(node)
        is_entry = kind == NUMBER and base in self._whole and base in self.sizes and not self.coarse
        if is_entry and is_whole and len(indices) == len(self.sizes[base]):
            return Node("entry", (self._symbol(base), *indices))
        if family(node) not in self._sequences or not is_whole or runs_on_reals or kind != NUMBER:
            return self._unknown(node, bound)
        return node

    def _derivative(self, node: Node, bound: Bound) -> Node:
        body, variable, point = node.args
        if point != variable:
            return self._unknown(node, bound)
        return node.with_args(self(body, (*bound, (variable, "diff"))), variable, variable)

    def _unknown(self, node: Node, bound: Bound) -> Node:
        kind = self.kinds.of(node)
        if node.op == "mul":  # the numbers in x.T*A*x stay outside it
            numbers = [factor for factor in node.args if self.kinds.of(factor) == NUMBER]
            if numbers:
                rest = combine("mul", [factor for factor in node.args if factor not in numbers])
                return Node("mul", tuple(self(factor, bound) for factor in (*numbers, rest)))
        running = {variable: op for variable, op in bound if variable in node.free}
        key = canonical(substitute(node, {variable: symbol(f"@@{k}") for k, variable in enumerate(running)}))
        if key not in self._symbols:
            name = symbol(describe(node))
            while name in self.unknowns:
                name = symbol(name.text + "'")
            self._symbols[key], self.unknowns[name] = name, node
        name = self._symbols[key]
        if kind != NUMBER:
            self.arrays[name] = (COLUMN if kind == ROW else kind), node
        if running and all(op in _DISCRETE for op in running.values()):
            name = Node("index", (name, *running), "_{" + ",".join("#" * len(running)) + "}")
        elif running:
            name = Node("call", (name, *running), "(" + ",".join("#" * len(running)) + ")")
        return Node("transpose", (name,)) if kind == ROW else name

    def signs(self, used: frozenset[Node]) -> list[Node]:
        """What is known of the unknowns that stand alone, from their form: a norm is not negative."""
        known = []
        for name, node in self.unknowns.items():
            if name in used and self._is_root(node):
                known.append(Node("property", (name,), "pd"))
            elif name in used and self.kinds.of(node) == NUMBER:
                kind = node.text if node.op == "function" else node.op
                if kind in ("norm", "size", "P", "Var", "abs", "indicator"):
                    known.append(relation(">=", name, ZERO))
                if kind in ("P", "indicator"):
                    known.append(relation("<=", name, ONE))
        return known


def _outside_scripts(node: Node) -> Iterable[Node]:
    """The symbols that are written without an index."""
    if node.op == "symbol":
        yield node
    elif node.op not in ("index", "shape"):
        for arg in node.args:
            yield from _outside_scripts(arg)
