"""The sizes of vectors and matrices: those that the text states, and otherwise the most general that fit."""

from collections.abc import Iterable, Mapping
from copy import copy
from itertools import count

from symgeo.errors import InputError
from symgeo.refereeing.kinds import COLUMN
from symgeo.syntax.latex_reading.tree import ONE, Node, substitute, symbol

Shape = tuple[Node, Node] | None  # rows and columns; None for a number
_OPEN = r"\mathrm{dim}"
_SQUARE = ("det", "trace", "inv", "symmetric", "pd", "psd", "orthogonal", "invertible")


class Shapes:
    """`kinds` has each array's name, and `stated` the sizes of some."""

    def __init__(self, kinds: Mapping[Node, str], stated: Mapping[Node, tuple[Node, ...]]):
        self._same: dict[Node, Node] = {}
        self._numbers = count(1)
        self._arguments: dict[Node, Shape] = {}  # of each function of a vector
        self._shapes: dict[Node, tuple[Node, Node]] = {}
        for name, kind in kinds.items():
            sizes = stated.get(name) or [self._open() for _ in range(1 if kind == COLUMN else 2)]
            self._shapes[name] = sizes[0], sizes[1] if len(sizes) > 1 else ONE
        self._kinds = kinds
        self._has_a_row = any(ONE in sizes for sizes in stated.values())

    def fits(self, formula: Node) -> bool:
        """If it does, the sizes are made to agree with it from now on."""
        before = dict(self._same)
        try:
            self._walk(formula)
        except InputError:
            self._same = before
            return False
        return True

    def of(self, name: Node) -> tuple[Node, ...]:
        return tuple(map(self._root, self._shapes[name][: 1 if self._kinds[name] == COLUMN else 2]))

    def sized(self, formula: Node) -> Node:
        """With the size of each identity matrix."""
        if not formula.has("identity"):
            return formula
        trial = copy(self)
        trial._same, trial._numbers = dict(self._same), count(100)
        formula = trial._walk(formula)[0]
        return substitute(formula, {size: trial._root(size) for size in trial._same})

    def _open(self) -> Node:
        position = next(self._numbers)
        return symbol(_OPEN if position == 1 else f"{_OPEN}_{{{position}}}")

    def _root(self, size: Node) -> Node:
        while size in self._same:
            size = self._same[size]
        return size

    def _equate(self, first: Node, second: Node) -> None:
        kept, dropped = sorted(map(self._root, (first, second)), key=_precedence)
        is_degenerate = kept == ONE and not self._has_a_row  # an array that must be a number was misread
        if kept != dropped and (is_degenerate or not dropped.text.startswith(_OPEN)):
            raise InputError("the sizes of its vectors and matrices do not fit")
        if kept != dropped:
            self._same[dropped] = kept

    def _alike(self, shapes: Iterable[Shape]) -> Shape:
        arrays = [shape for shape in shapes if shape]
        for other in arrays[1:]:
            self._equate(arrays[0][0], other[0])
            self._equate(arrays[0][1], other[1])
        return arrays[0] if arrays else None

    def _product(self, shapes: Iterable[Shape]) -> Shape:
        result: Shape = None
        for shape in shapes:
            if result and shape:
                self._equate(result[1], shape[0])
                shape = result[0], shape[1]
            result = shape or result
            if result and set(map(self._root, result)) == {ONE}:
                result = None
        return result

    def _walk(self, node: Node) -> tuple[Node, Shape]:
        if node.op == "identity":
            size = self._open()
            return node.with_args(size), (size, size)
        if node.op in ("symbol", "index", "entry"):
            return node, None if node.op == "entry" else self._shapes.get(node.head)
        walked = [self._walk(arg) for arg in node.args]
        return node.with_args(*(arg for arg, _ in walked)), self._result(node, [shape for _, shape in walked])

    def _result(self, node: Node, shapes: list[Shape]) -> Shape:
        first = shapes[0] if shapes else None
        if first and (node.op == "pow" or node.text in _SQUARE):
            self._equate(*first)
        match node.op:
            case "mul":
                return self._product(shapes)
            case "add" | "cases":
                return self._alike(shapes)
            case "relation" | "dot":
                self._alike(shapes)
                return None
            case "transpose":
                return first and (first[1], first[0])
            case "call" | "grad" if not first:
                argument = self._alike([self._arguments.setdefault(node.args[0], shapes[1]), shapes[1]])
                return argument if node.op == "grad" else None
            case "diff":
                return first or shapes[1]
            case "norm" | "property" | "function":
                return first if node.text == "inv" else None
        return first


def _precedence(size: Node) -> tuple[bool, int, str]:
    return size.text.startswith(_OPEN), len(size.text), size.text
