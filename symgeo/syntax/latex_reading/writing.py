"""Writes a formula as formula text. Two things that were written differently never get one name."""

import re
from collections.abc import Hashable, Iterable

from symgeo.syntax.latex_reading.commands import DECORATIONS, FUNCTIONS
from symgeo.syntax.latex_reading.tree import BINDERS, INFINITY, MOMENTS, ONE, TWO, Node, negative, relation

_CONSTANTS = {"pi", "E", "oo", "and", "or", "not", "in", "R", "Integers", "True", "False", "EulerGamma", "Catalan"}
_BUILT_IN = {*FUNCTIONS.values(), *BINDERS, *MOMENTS} | {
    "gamma",
    "beta",
    "zeta",
    "Phi",
    "O",
    "o",
    "abs",
    "min",
    "max",
    "floor",
    "sqrt",
    "norm",
    "dot",
    "inv",
    "eye",
    "grad",
    "diff",
    "entropy",
    "information",
    "KL",
    "random",
    "convex",
    "Normal",
    "Uniform",
    "Exponential",
    "Laplace",
    "Gamma",
    "Beta",
    "Bernoulli",
    "Binomial",
    "Poisson",
    "Geometric",
    "sigmoid",
    "sinc",
    "function",
}
_OF_FUNCTIONS = (
    "function",
    "convex",
    "concave",
    "increasing",
    "smooth",
    "lipschitz",
    "strongly_convex",
    "differentiable",
)
_WORDS = {"'": "_prime", "*": "_star", "+": "p", "-": "m", "^": "_sup_", "|": "_given_"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_DEFAULT = relation("<", ONE, TWO)
_LONGEST_NAME = 32


def _identifier(latex: str) -> str:
    while decorated := re.search(r"(\\[a-z]+)\{([^{}]*)\}", latex):
        mark = DECORATIONS.get(decorated[1])
        latex = latex.replace(decorated[0], decorated[2] + (f"_{mark}" if mark else ""), 1)
    latex = re.sub(r"\^\{\*\}", "*", latex).replace(" + ", "+").replace(" - ", "-")
    latex = "".join(_WORDS.get(character, character) for character in latex)
    name = re.sub("[^A-Za-z0-9]+", "_", latex).strip("_")[:_LONGEST_NAME].rstrip("_")
    return name if name[:1].isalpha() else "q_" + name


def fill(layout: str, parts: Iterable[str]) -> str:
    remaining = iter(parts)
    return re.sub("#", lambda _: next(remaining, ""), layout)


def bound_variables(node: Node) -> set[Node]:
    return {part.args[1] for part in node.walk() if part.op in BINDERS}


class Writer:
    """Names hold for all the formulas that one writer writes.

    `formulas` show which symbols are sequences: those whose index runs in a sum. `arrays` share their name
    with their entries.
    """

    def __init__(self, formulas: Iterable[Node] = (), arrays: Iterable[Node] = ()) -> None:
        self._arrays = set(arrays)
        self.names: dict[Hashable, str] = {}
        self.legend: dict[str, str] = {}  # what the name of each opaque quantity stands for
        self.sequences: set[tuple[Node, str]] = set()
        self._bound: list[Node] = []
        for formula in formulas:
            running = bound_variables(formula)
            for part in formula.walk():
                if part.op == "index" and any(index.free & running for index in part.args[1:]):
                    self.sequences.add((part.args[0], part.text))

    def name(self, key: Hashable, latex: str, *, called: bool = False) -> str:
        if key not in self.names:
            name = _identifier(latex)
            while name in _CONSTANTS or (called and name in _BUILT_IN) or name in self.names.values():
                name += "_"
            self.names[key] = name
        return self.names[key]

    def text(self, node: Node, least: int = _SUM) -> str:
        """In brackets if it binds less tightly than `least`."""
        written, tightness = self._arithmetic(node) or (self._atom(node), _ATOM)
        return written if tightness >= least else f"({written})"

    def _listed(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self.text, nodes))

    def _arithmetic(self, node: Node) -> tuple[str, int] | None:
        args = node.args
        match node.op:
            case "add":
                written = self.text(args[0], _PRODUCT if args[0].op == "add" else _SUM)
                for term in args[1:]:
                    sign, term = (" - ", term.args[0]) if term.op == "neg" else (" + ", term)
                    written += sign + self.text(term, _PRODUCT)
                return written, _SUM
            case "neg":
                return "-" + self.text(args[0], _PRODUCT), _SUM
            case "mul":
                return "*".join(self.text(factor, _POWER) for factor in args), _PRODUCT
            case "div":
                return f"{self.text(args[0], _PRODUCT)}/{self.text(args[1], _POWER)}", _PRODUCT
            case "pow":
                return f"{self.text(args[0], _ATOM)}^{self.text(args[1], _ATOM)}", _POWER
            case "transpose":
                return self.text(args[0], _ATOM) + ".T", _POWER
        condition = self._condition(node)
        return None if condition is None else (condition, _SUM)

    def _condition(self, node: Node) -> str | None:
        args = node.args
        match node.op:
            case "relation":
                return f"{self.text(args[0])} {node.text} {self.text(args[1])}"
            case "and" | "or":
                return f" {node.op} ".join(self.text(arg, _ATOM if arg.op in ("and", "or") else _SUM) for arg in args)
            case "integer":
                return f"{self.text(args[0])} in Integers"
            case "real":
                return f"{self.text(args[0])} in (-oo, oo)"
            case "complex":
                return f"{self.text(args[0])} in Complexes"
            case "shape":
                sizes = self.text(args[1], _ATOM) if len(args) == 2 else f"({self._listed(args[1:])})"
                return f"{self.text(args[0])} in R^{sizes}"
            case "tends":
                return f"{self.text(args[0])} -> {self.text(args[1])}{node.text}"
            case "follows":
                return f"{self.text(args[0])} ~ {self.text(args[1])}"
        return None

    def _atom(self, node: Node) -> str:
        args = node.args
        match node.op:
            case "number":
                return (node.text.lstrip("0") or "0") if node.text.isdigit() else node.text
            case "constant":
                return "sqrt(-1)" if node.text == "i" else node.text
            case "symbol":
                return self.name(node, node.text)
            case "function" | "order":
                return f"{node.text}({self._listed(args)})"
            case "identity":
                return f"eye({self._listed(args)})"
            case "entry":
                return f"{self.text(args[0])}[{self._listed(args[1:])}]"
            case "shannon":
                return fill(node.text, map(self.text, args))
            case "range":
                return f"({self._listed(args)})"
            case "property" if node.text in _OF_FUNCTIONS:
                name = self.name((args[0], "(#)"), describe(args[0]), called=True)
                return f"{node.text}({', '.join([name, *map(self.text, args[1:])])})"
            case "dot" | "property":
                return f"{node.text or node.op}({self._listed(args)})"
            case "norm":
                kind = {"": "", "fro": ', "fro"'}.get(node.text, f", {node.text}")
                return f"norm({self.text(args[0])}{kind})"
            case "cases":
                guards = ["True" if guard == _DEFAULT else self.text(guard) for guard in args[1::2]]
                branches = (f"({self.text(value)}, {guard})" for value, guard in zip(args[::2], guards, strict=True))
                return f"Piecewise({', '.join(branches)})"
            case op if op in BINDERS:
                return self._binder(node)
            case "E" | "Var" if args[-1].op == "given":
                return f"{node.op}[{self.text(args[0])} | {self._listed(args[1].args)}]"
            case op if op in MOMENTS and is_plain_moment(node):
                return f"P({self._listed(args)})" if op == "P" else f"{op}[{self._listed(args)}]"
            case "diff" if args[1] == args[2] and args[1] in args[0].free:
                return f"diff({self._listed(args[:2])}{'' if node.text == '1' else ', ' + node.text})"
        return self._unknown(node)

    def _binder(self, node: Node) -> str:
        body, variable, *rest = node.args
        self._bound.append(variable)
        inside = self.text(body)
        self._bound.pop()
        if node.op == "limit":
            side = "" if INFINITY in (rest[0], negative(rest[0])) else f', "{node.text}"'
            return f"limit({inside}, {self._listed(node.args[1:])}{side})"
        if len(rest) == 2:
            return f"{'summation' if node.op == 'sum' else node.op}({inside}, ({self._listed(node.args[1:])}))"
        return f"{node.op}({inside}, {self._listed(node.args[1:])})"

    def _unknown(self, node: Node) -> str:
        if node.op == "index" and (node.args[0], node.text) in self.sequences:
            marks = re.sub(r"_\{[#, ]*\}", "", node.text).replace("#", "")
            key = node.args[0] if node.args[0] in self._arrays and not marks else (node.args[0], node.text)
            name = self.name(key, describe(node.args[0]) + marks)
            return f"{name}[{self._listed(node.args[1:])}]"
        if node.op in ("call", "grad") and not node.args[0].free & set(self._bound):
            bars = "|" * ("|" in node.text)
            layout = "(#)" if node.op == "grad" else re.sub(r"^\(#(, #)*\)$", "(#)", node.text)
            name = self.name((node.args[0], layout), describe(node.args[0]) + bars, called=True)
            inside = self._listed(node.args[1:])
            return f"grad({name}, {inside})" if node.op == "grad" else f"{name}({inside})"
        running = [variable for variable in dict.fromkeys(self._bound) if variable in node.free]
        name = self.name((node, *running), describe(node), called=bool(running))
        if node.op != "index":
            self.legend[name] = describe(node)
        return f"{name}({self._listed(running)})" if running else name


def is_plain_moment(node: Node) -> bool:
    """Whether it has no subscript and no condition, and its event is known."""
    return len(node.args) == 1 + (node.op == "Cov") and not (node.op == "P" and node.args[0].op == "opaque")


def describe(node: Node) -> str:
    """Rough LaTeX, for names and for messages."""
    parts = [describe(arg) for arg in node.args]
    match node.op:
        case "symbol" | "number" | "constant":
            return node.text
        case "index" | "call":
            return parts[0] + fill(node.text, parts[1:])
        case "opaque":
            return fill(node.text.replace("#", " #"), parts).strip()
        case "over":
            return f"{parts[1]} ({parts[0]})"
        case "add":
            return " + ".join(parts).replace("+ -", "- ")
    bracketed = [
        f"({part})" if arg.op in ("add", "neg", "div") else part for arg, part in zip(node.args, parts, strict=True)
    ]
    if node.op == "neg":
        return "-" + bracketed[0]
    if node.op == "relation":
        return f" {node.text} ".join(parts)
    if sign := {"mul": " ", "div": "/", "pow": "^"}.get(node.op):
        return sign.join(bracketed)
    return f"{node.text if node.op == 'function' else node.op}({', '.join(parts)})"
