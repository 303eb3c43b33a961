"""Replaces each part of unknown meaning by a variable: what holds for all its values holds for the true one."""

import re
from collections.abc import Iterable
from enum import Enum

from symgeo.refereeing.kinds import COLUMN, MATRIX, NUMBER, ROW, Kinds, family, letter_of
from symgeo.refereeing.matching import canonical, match
from symgeo.refereeing.moments import law_of
from symgeo.refereeing.premises import places, throughout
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
from symgeo.syntax.latex_reading.writing import bound_variables, describe, fill, is_plain_moment

_UNKNOWN = ("opaque", "call", "over", "size", "grad")
_ANALYTIC = frozenset({*BINDERS, *MOMENTS, "diff", "norm", "dot"}) - {"all"}
_HALF = Node("div", (ONE, TWO))
_DISCRETE = ("sum", "product", "all")
Bound = tuple[tuple[Node, str], ...]  # each running variable, with the operator that binds it


class Detail(Enum):
    COARSE = "sums, integrals, expectations and norms are unknowns too"
    SUMMED = "the same, but for sums"
    AVERAGED = "the same, but for expectations and probabilities"
    EXACT = "each value of an unknown function is an unknown of its own"
    INFORMED = "a function with a stated property stays a function, and H and I are Shannon's"


_HIDDEN = {Detail.COARSE: _ANALYTIC, Detail.SUMMED: _ANALYTIC - {"sum"}, Detail.AVERAGED: _ANALYTIC - MOMENTS}


class Abstraction:
    """Names last from one formula to the next. The first formula is the goal."""

    def __init__(self, kinds: Kinds, formulas: Iterable[Node], detail: Detail) -> None:
        self.kinds, self.detail = kinds, detail
        self.coarse, self._hidden = detail in _HIDDEN, _HIDDEN.get(detail, frozenset())
        self.unknowns: dict[Node, Node] = {}  # each new symbol, with the part that it stands for
        self.arrays: dict[Node, tuple[str, Node]] = {}  # each vector and matrix, with its kind and its name as written
        self._symbols: dict[Node, Node] = {}
        self._sequences: set[Node] = set()
        formulas = list(formulas)
        parts = [part for formula in formulas for part in formula.walk()]
        self._laws = {law_of(part) for part in formulas[0].walk() if part.op in MOMENTS} or {None}
        moments = [part for part in formulas[0].walk() if part.op in MOMENTS]
        self._keeps_conditions = len(self._laws) > 1 and all(map(_is_plainly_conditional, moments))
        self._whole = {part for formula in formulas for part in _outside_scripts(formula)}
        self._rooted = {part.args[0] for part in parts if self._is_root(part)}
        self.sizes = dict(kinds.sizes)
        for total in (part for part in parts if part.op == "sum" and part.args[2] == ONE):
            for part in total.args[0].walk():  # a vector has as many entries as are summed
                if part.op == "index" and part.args[1:] == (total.args[1],) and kinds.of(part.head) == COLUMN:
                    self.sizes.setdefault(part.head, total.args[3:])
        if self.keeps_sums:
            running = set().union(*map(bound_variables, formulas))
            self._sequences = {family(part) for part in parts if part.op == "index" and part.free & running}
        terms = ((part, bound) for formula in formulas for part, bound in _terms(formula))
        self._members: list[tuple[Node, tuple[Node, ...]]] = []  # unknown parts of sums, with their running indices
        for part, indices in sorted(terms if self.keeps_sums else (), key=lambda term: term[0].size):
            bound = tuple((index, "sum") for index in indices)
            is_array = part.op == "index" and kinds.of(part) != NUMBER
            if (is_array or self._is_unknown(part, bound)) and part.op != "mul" and not self._member(part):
                self._members.append((part, indices))

    @property
    def keeps_sums(self) -> bool:
        return "sum" not in self._hidden

    @property
    def is_conditional(self) -> bool:
        return self._laws != {None} and not self._keeps_conditions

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
        if node.op == "mul" and any(factor.op == "symbol" and letter_of(factor) == "0" for factor in node.args):
            return ZERO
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
            case op if op in MOMENTS and self._keeps_conditions and law_of(node):
                return node.with_args(self(node.args[0], bound), Node("given", node.args[1].args))
            case op if op in MOMENTS:
                return node.with_args(*(self(arg, bound) for arg in node.args[: 1 + (op == "Cov")]))
            case "function" if node.text == "abs" and self.kinds.of(node.args[0]) != NUMBER:
                is_matrix = self.kinds.of(node.args[0]) == MATRIX
                return apply("det", self(node.args[0], bound)) if is_matrix else self._unknown(node, bound)
            case "pow" if self.kinds.of(node.args[0]) == MATRIX and node.args[1] == number(-1):
                return apply("inv", self(node.args[0], bound))
        return node.map(lambda arg: self(arg, bound))

    def _shannon(self, call: Node) -> Node:
        groups = [
            arg.args if re.fullmatch(r"\(( ?#,?)+\)", arg.text) and arg.op == "opaque" else (arg,)
            for arg in call.args[1:]
        ]
        variables = tuple(x if x.op == "symbol" else self._unknown(x, ()) for group in groups for x in group)
        layout = fill(
            shannon_layout(call) or "", ("#" if len(g) == 1 else f"({', '.join('#' * len(g))})" for g in groups)
        )
        nats, base = Node("shannon", variables, layout), self.kinds.vocabulary.log_base
        return Node("div", (nats, apply("log", number(base)))) if base else nats

    def _is_unknown(self, node: Node, bound: Bound) -> bool:
        kinds = self.kinds
        if node.op in ("call", "grad") and node.args[0] in kinds.functions and len(node.args) == 2:
            return self.detail is not Detail.INFORMED
        if node.op in _UNKNOWN or node.op in self._hidden:
            return True
        if node.op in MOMENTS:
            is_of_its_law = self._laws == {law_of(node)} or (self._keeps_conditions and _is_plainly_conditional(node))
            return not is_of_its_law or not is_plain_moment(node.with_args(*node.args[: 1 + (node.op == "Cov")]))
        if node.op in ("norm", "dot"):
            shapes = {kinds.of(arg) for arg in node.args}
            return shapes != {COLUMN} and not (shapes == {MATRIX} and node.text in ("2", "fro"))
        if node.op == "div":
            return kinds.of(node.args[1]) != NUMBER
        if node.op == "diff":
            return (
                node.args[1] not in node.args[0].free or node.args[0].has(*_UNKNOWN) or kinds.of(node.args[0]) != NUMBER
            )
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
        is_whole = all(map(_is_whole, indices))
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
        indices = tuple(running)
        if all(op in _DISCRETE for op in running.values()) and (member := self._member(node)):
            node, indices = member[0], member[2]
            running = dict.fromkeys(member[1], "sum")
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
            name = Node("index", (name, *indices), "_{" + ",".join("#" * len(running)) + "}")
        elif running:
            name = Node("call", (name, *running), "(" + ",".join("#" * len(running)) + ")")
        return Node("transpose", (name,)) if kind == ROW else name

    def _member(self, node: Node) -> tuple[Node, tuple[Node, ...], tuple[Node, ...]] | None:
        """f(x_{t+1}) and f(x_1) are members of the sequence f(x_t). Returns that, its indices and their values."""
        for term, indices in self._members:
            binding = match(term, node, indices, {})
            if binding is not None and all(map(_is_whole, binding.values())):
                return term, indices, tuple(binding[index] for index in indices)
        return None

    def signs(self, formulas: Iterable[Node]) -> list[Node]:
        """What is known of the unknowns in these formulas from their form: a norm is not negative."""
        known = []
        for part, ranges in (place for formula in formulas for place in places(formula)):
            node = self.unknowns.get(part.head) if part.op in ("symbol", "index") else None
            if node is not None and self._is_root(node):
                known.append(Node("property", (part,), "pd"))
            elif node is not None and self.kinds.of(node) == NUMBER:
                if self._is_nonnegative(node):
                    known.append(throughout(relation(">=", part, ZERO), ranges))
                if node.op == "P" or node.text == "indicator":
                    known.append(throughout(relation("<=", part, ONE), ranges))
        return list(dict.fromkeys(known))

    def _is_nonnegative(self, node: Node) -> bool:
        match node.op:
            case "call":
                return family(node.args[0]) in self.kinds.laws
            case "pow":
                return node.args[1] == TWO and self.kinds.of(node.args[0]) == NUMBER
            case "E" | "sum":
                return self._is_nonnegative(node.args[0])
        return node.op in ("norm", "size", "P", "Var") or (
            node.op == "function" and node.text in ("abs", "indicator", "exp")
        )


def _is_plainly_conditional(moment: Node) -> bool:
    """As E[X] and Var[X | Y, Z] are, which the prover takes as they stand."""
    law = law_of(moment)
    return law is None or (moment.op in ("E", "Var") and bool(re.fullmatch(r"\|( ?#,?)+", law.text)))


def _is_whole(index: Node) -> bool:
    return all(part.op in ("symbol", "number", "add", "neg", "mul") and "." not in part.text for part in index.walk())


def _terms(node: Node, running: tuple[Node, ...] = ()) -> Iterable[tuple[Node, tuple[Node, ...]]]:
    """The parts that run through a sequence, with the indices of the sums that they have."""
    own = tuple(index for index in running if index in node.free)
    subscripts = {name for part in node.walk() if part.op == "index" for name in part.free} if own else set()
    if own and subscripts.issuperset(own):
        yield node, own
    if node.op in _DISCRETE:
        yield from _terms(node.args[0], (*running, node.args[1]))
    elif node.op not in (*_UNKNOWN, *BINDERS, "index"):
        for arg in node.args:
            yield from _terms(arg, running)


def _outside_scripts(node: Node) -> Iterable[Node]:
    """The symbols that are written without an index."""
    if node.op == "symbol":
        yield node
    elif node.op not in ("index", "shape"):
        for arg in node.args:
            yield from _outside_scripts(arg)
