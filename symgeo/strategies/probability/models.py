"""Explicit random variables to put in the place of a claim's symbols. Their parameters are left open."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple, TypeAlias

from symgeo.kernel.matrices.entries import literal
from symgeo.terms import ZERO, Term, call, conjuncts, fresh, is_random, mul, num, order, substitute, subterms, var
from symgeo.terms.matrices import explicit
from symgeo.terms.probability import FAMILIES

Values: TypeAlias = dict[Term, Term]
_MOST_JOINT_COORDINATES = 3
_COLUMNS = {
    2: ["01", "01", "10", "00"],
    3: ["012", "001", "010", "011", "100", "000"],
    4: ["0011", "0101", "0110"] * 3 + ["0000", "0001", "0111", "0123", "0012", "1000"],
}


class Shape(NamedTuple):
    """How the variables without a named law are chosen, and how those with one depend on each other."""

    outcomes: int = 2
    is_fair: bool = True
    law: Term | None = None  # in place of a table
    formula: Term | None = None  # of `x`, a draw from the law
    coupling: int = 0  # variables that need not be independent share a draw: as it is (1) or mirrored (-1)


def law(name: str, *parameters: int) -> Term:
    return Term("law", tuple(map(num, parameters)), name)


def filled(matrix: Term, layout: Values, entry: Callable[[], Term]) -> Term:
    rows, columns = (literal(substitute(size, layout)) for size in matrix.args[:2])
    return explicit([[entry() for _ in range(columns)] for _ in range(rows)])


def heavy_shapes() -> Iterator[Shape]:
    """Laws under which some moment, or the mean of a logarithm or a reciprocal, is missing."""
    x = var("x")
    yield from (Shape(law=law("Pareto", 1, index), formula=x, coupling=1) for index in (1, 2, 3, 4))
    yield from (Shape(law=law("Pareto", 1, index), formula=-x, coupling=1) for index in (1, 2))
    yield Shape(law=law("Pareto", 1, 2), formula=x - 2, coupling=1)
    yield Shape(law=law("Uniform", 0, 1), formula=x, coupling=1)
    yield Shape(law=law("Pareto", 1, 1), formula=call("exp", -x), coupling=1)


def _opened(fact: Term) -> Iterator[Term]:
    """The fact's parts, inside quantifiers and `almost_surely` too."""
    for part in conjuncts(fact):
        yield from _opened(part.args[0]) if part.op in ("forall", "almost_surely") else [part]


def _symbol_of(term: Term) -> Term:
    return term.args[0] if term.op == "apply" else term


def _random_symbols(*terms: Term) -> list[Term]:
    return sorted({symbol for term in terms for symbol in term.free if is_random(symbol)}, key=order)


class Reading:
    """What the conditions say of each random symbol."""

    def __init__(self, statement: Term, conditions: Sequence[Term]) -> None:
        self.formulas = [statement, *conditions]
        facts = [part for condition in conditions for part in _opened(condition)]
        nodes = [node for formula in self.formulas for node in subterms(formula, bound=True)]
        self.symbols = _random_symbols(*self.formulas)
        self.arity = {node.args[0]: len(node.args) - 1 for node in nodes if node.op == "apply"}
        self.laws = {_symbol_of(fact.args[0]): fact.args for fact in facts if fact.op == "has_law"}
        self.families = {symbol: fact.op for fact in facts if fact.op in FAMILIES for symbol in _random_symbols(fact)}
        self.blocks = [_random_symbols(block) for fact in facts if fact.op == "is_independent" for block in fact.args]
        self.listed = {
            _symbol_of(fact.args[0].args[0]): [part.args[1] for part in fact.args]
            for fact in facts
            if fact.op == "either" and all(part.op == "==" and not is_random(part.args[1]) for part in fact.args)
        }
        placed = {*self.laws, *(symbol for block in self.blocks for symbol in block)}
        self.definitions = {
            fact.args[0]: fact.args[1]
            for fact in facts
            if fact.op == "=="
            and fact.args[0].op == "random_variable"
            and fact.args[0] not in placed | fact.args[1].free
        }
        compared = [
            part for node in nodes if node.op in ("expectation", "matrix_expectation") for part in node.args[1:]
        ]
        compared += [node for node in nodes if node.op == "joint_entropy"]
        compared += [node for node in subterms(statement, bound=True) if node.op in ("is_independent", "has_law")]
        # Their values are only told apart, so they get small whole numbers.
        self.labels = {*_random_symbols(*compared), *self.listed}
        self.labels |= {x for name in self.labels & self.definitions.keys() for x in self.definitions[name].free}
        self.free = [symbol for symbol in self.symbols if symbol not in self.laws and symbol not in self.definitions]

    def coordinate(self, symbol: Term) -> int | None:
        """Symbols with different coordinates are independent."""
        places = [place for place, block in enumerate(self.blocks) if symbol in block]
        return min(places, key=lambda place: len(self.blocks[place]), default=None)


class Model:
    """`values` has a term for each random symbol, and `conditions` what its new parameters must meet."""

    def __init__(self, reading: Reading, shape: Shape, random: Random, layout: Values) -> None:
        self._reading, self._shape, self._random = reading, shape, random
        self.parameters: list[Term] = []
        self._masses: dict[object, list[Term]] = {}
        self._indices = [fresh(name, *reading.formulas) for name in "ijkl"]
        self.values: Values = {}
        for symbol in reading.symbols:
            if symbol not in reading.definitions:
                if symbol in reading.laws:
                    value = self._named(symbol)
                elif symbol.op == "matrix":
                    value = filled(symbol, layout, partial(self._free, symbol))
                else:
                    value = self._free(symbol)
                for index in reversed(self._indices[: reading.arity.get(symbol, 0)]):
                    value = Term("lambda", (value, index))
                self.values[symbol] = value
        for _ in reading.definitions:
            for symbol, formula in reading.definitions.items():
                self.values[symbol] = substitute(formula, self.values)

    def parameter(self, stem: str) -> Term:
        self.parameters.append(fresh(f"{stem}_", *self._reading.formulas, *self.parameters))
        return self.parameters[-1]

    def _source(self, symbol: Term) -> tuple[str, Term]:
        """The name and the index of the randomness that a symbol has to itself, or shares."""
        reading = self._reading
        if symbol in reading.families:
            return symbol.data, self._indices[0]
        # The conditions are then tested, which finds variables that are independent only in pairs.
        is_tested = self._shape.coupling and symbol in reading.labels and symbol in reading.free
        if (place := reading.coordinate(symbol)) is not None and not is_tested:
            return reading.blocks[place][0].data, ZERO
        if symbol in reading.laws and not self._shape.coupling:
            return symbol.data, self._indices[0] if symbol in reading.arity else ZERO
        return "Z", ZERO

    def _named(self, symbol: Term) -> Term:
        variable, given = self._reading.laws[symbol]
        if variable.op == "apply":
            bound = (index for index in variable.args[1:] if not any(index in f.free for f in self._reading.formulas))
            given = substitute(given, {i: new for i, new in zip(bound, self._indices, strict=False) if i.op == "var"})
        name, index = self._source(symbol)
        if name == "Z" and given.data == "Normal" and self._shape.coupling:
            sign = self._shape.coupling ** len(self.values)
            return given.args[0] + sign * given.args[1] * Term("draw", (law("Normal", 0, 1), index), name)
        return Term("draw", (given, index), name)

    def _free(self, symbol: Term) -> Term:
        shape, (name, index) = self._shape, self._source(symbol)
        if shape.law is not None and shape.formula is not None:
            return substitute(shape.formula, {var("x"): Term("draw", (shape.law, index), name)})
        if shape.outcomes == 1:
            return self._column(symbol, 1)[0]
        if self._is_joint and symbol not in self._reading.families:
            return self._in_product(symbol)
        rows = zip(self._table(name), self._column(symbol, shape.outcomes), strict=True)
        return Term("outcomes", (index, *(part for row in rows for part in row)), name)

    def _table(self, key: object, count: int = 0) -> list[Term]:
        count = count or self._shape.outcomes
        if key not in self._masses:
            masses = [num(Fraction(1, count)) if self._shape.is_fair else self.parameter("p") for _ in range(count - 1)]
            self._masses[key] = [*masses, 1 - call("add", *masses)]
        return self._masses[key]

    def _column(self, symbol: Term, count: int) -> list[Term]:
        reading = self._reading
        if symbol in reading.labels:
            options = reading.listed.get(symbol, [num(digit) for digit in range(4)])
            digits = self._random.choice(_COLUMNS[count]) if count in _COLUMNS else self._random.choices("01", k=count)
            return [options[int(digit) % len(options)] for digit in digits]
        varies = symbol in reading.arity and reading.families.get(symbol) != "is_iid" and not self._shape.is_fair
        return [
            self.parameter("x") + (self.parameter("x") * self._indices[0] if varies else ZERO) for _ in range(count)
        ]

    @property
    def _coordinates(self) -> list[int | None]:
        return list(dict.fromkeys(self._reading.coordinate(symbol) for symbol in self._reading.free))

    @property
    def _is_joint(self) -> bool:
        """Whether some variable may depend on several that are independent of each other."""
        return None in self._coordinates and 2 < len(self._coordinates) <= _MOST_JOINT_COORDINATES + 1

    def _in_product(self, symbol: Term) -> Term:
        axes = [place for place in self._coordinates if place is not None]
        cells = list(product((0, 1), repeat=len(axes)))
        masses = [mul(*(self._table(axis, 2)[side] for axis, side in zip(axes, cell, strict=True))) for cell in cells]
        if (place := self._reading.coordinate(symbol)) is None:
            column = self._column(symbol, len(cells))
        else:
            own = self._column(symbol, 2)
            column = [own[cell[axes.index(place)]] for cell in cells]
        return Term("outcomes", (ZERO, *(part for row in zip(masses, column, strict=True) for part in row)), "Z")
