"""Draws points of a claim's domain at given sizes: a value for each symbol in turn, going back at a failure."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, islice
from math import ceil, floor
from typing import NamedTuple, TypeAlias

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.linear import difference
from symgeo.kernel.matrices.entries import literal
from symgeo.kernel.rules import unknowns
from symgeo.strategies.matrices import exact, floats
from symgeo.strategies.matrices.members import Members, written_out
from symgeo.strategies.matrices.pools import Pools
from symgeo.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    Sort,
    Term,
    call,
    conjuncts,
    num,
    order,
    substitute,
    subterms,
    var,
)
from symgeo.terms.matrices import has_matrices, is_random, sizes

Point: TypeAlias = dict[Term, Term]
_MOST_TRIES = 150
_MOST_BITS_OF_OUTCOME = 5
_NEAR_BOUND = list(map(Fraction, ["1", "1/2", "3/4", "9/10", "3/2", "2"]))
_FARTHEST_EDGE, _LARGEST_VALUE = 200, 2000
_EQUATIONS = ("is_equal", "==")


class Case(NamedTuple):
    """The formula of a symbol that an equation gives is in terms of earlier symbols."""

    formulas: Point
    numbers: dict[Term, floats.Value]


def shape_of(symbol: Term) -> tuple[int, int]:
    rows, cols = map(literal, sizes(symbol))
    return rows, cols


def _fractions(number: float) -> list[Fraction]:
    """The number if it is a simple fraction, and otherwise one on each side of it."""
    near = Fraction(number).limit_denominator(256)
    return [near] if abs(near - number) < 1e-4 else [Fraction(rounded(number * 16), 16) for rounded in (ceil, floor)]


class Drawer:
    """`work` counts the nodes that have been evaluated, those in exact arithmetic at a higher rate."""

    def __init__(self, statement: Term, conditions: list[Term], fixed: Point, sequences: set[Term]) -> None:
        self.fixed, self.members = fixed, Members(sequences)
        self.symbols = {x for formula in (statement, *conditions) for x in formula.free}
        horizon = 2 + int(max([1, *(size.data for size in fixed.values() if size.op == "num")]))
        ranges = (node for condition in conditions for node in subterms(condition) if node.op == "forall")
        self.endless = {x for node in ranges if node.args[3] is INFINITY for x in node.free}
        whole = (self.members.named(written_out(substitute(f, fixed), horizon)) for f in (statement, *conditions))
        self.statement, *grounded = whole
        self.conditions = list(dict.fromkeys(part for condition in grounded for part in conjuncts(condition)))
        formulas = [self.statement, *self.conditions]
        self.nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
        self.is_exact = any(map(is_random, self.nodes))
        self.open = self._ordered({symbol for formula in formulas for symbol in formula.free})
        self._about = {x: [condition for condition in self.conditions if x in condition.free] for x in self.open}
        self._verdicts: dict[tuple[Term | None, ...], bool | None] = {}
        self._known_edges: dict[tuple[Term | None, ...], list[float]] = {}
        self.tries = self.work = 0

    def _ordered(self, symbols: set[Term]) -> list[Term]:
        """A symbol that an equation gives or a condition bounds, or a number, comes after those that it depends on."""
        sides = {side for c in self.conditions if c.op in _EQUATIONS for side in c.args}
        sums = [c.args[0] for c in self.conditions if c.op.startswith("is_positive") and c.args[0].op == "matrix_add"]
        sides |= {gap.args[0] for gap in sums}
        constants = {x for c in self.conditions if c.op in unknowns.PROPERTIES for x in c.free}
        defining = [c for c in self.conditions if c.op in _EQUATIONS and c.args[0] in symbols]
        given = {c.args[0] for c in defining if c.args[1].free - {c.args[0]}}

        def turn(x: Term) -> tuple[object, ...]:
            place = self.members.places.get(x, ("", 0))[1]
            return x not in constants, x in given, x in sides, x.op == "var", not is_random(x), place, order(x)

        return sorted(symbols, key=turn)

    def holds(self, proposition: Term, case: Case) -> bool | None:
        """None if it cannot be evaluated."""
        if self.is_exact:
            explicit = substitute(proposition, case.formulas)
            self.work += 10 * explicit.size
            return exact.holds(explicit)
        key = self._key(proposition, case)
        if key not in self._verdicts:
            self._verdicts[key] = None
            with suppress(Rejected):
                self._verdicts[key] = floats.holds(proposition, case.numbers)
            is_thorough = proposition.op == "for_every" and self._verdicts[key]
            self.work += self._cost(proposition, case) * (10 if is_thorough else 1)
        return self._verdicts[key]

    def _key(self, formula: Term, case: Case) -> tuple[Term | None, ...]:
        """What the value of a formula depends on."""
        values = tuple(map(case.formulas.get, formula.free))
        is_closed = not any(given and given.free for given in values)
        return formula, *(values if is_closed else case.formulas.values())

    def _cost(self, formula: Term, case: Case) -> int:
        functions = (case.formulas.get(x, x) for x in formula.free if x.sort is Sort.FUNCTION)
        return formula.size + 2 * sum(f.size for f in functions)

    def _equations_for(self, symbol: Term, case: Case) -> list[Term]:
        """The equations in which only this symbol is open, and is a number or a whole side."""
        return [
            condition
            for condition in self._about[symbol]
            if condition.op in _EQUATIONS
            and condition.free - case.formulas.keys() == {symbol}
            and (symbol.op == "var" or [side for side in condition.args if symbol in side.free] == [symbol])
        ]

    def _lower_bound(self, symbol: Term, case: Case) -> Term | None:
        """The B of a condition that `symbol - B` is definite, so that values close to it can be tried."""
        for condition in self._about[symbol]:
            gap = condition.args[0]
            is_bound = condition.op.startswith("is_positive") and gap.op == "matrix_add" and gap.args[0] is symbol
            if is_bound and (rest := Term("matrix_add", gap.args[1:])).free <= case.formulas.keys():
                return None if is_random(rest) else call("matrix_scale", -1, rest)
        return None

    def _edges(self, x: Term, condition: Term, case: Case) -> Iterator[float]:
        """Values that make a condition tight, if it is linear in the variable or in its square."""
        if condition.op in unknowns.PROPERTIES and condition.args[1:] == (x,):
            yield floats.best_constant(condition.op, case.numbers[condition.args[0]])
        elif condition.op == "for_every" and condition.args[0].op in RELATIONS:
            body, y = condition.args
            places = (
                case._replace(numbers={**case.numbers, y: point}) for point in floats.trial_points(y, case.numbers)
            )
            edges = [edge for place in places for edge in islice(self._edges(x, body, place), 1)]
            yield from (min(edges), max(edges)) if edges else ()
        elif condition.op in RELATIONS and len(condition.free) > 1:
            one, two, three = (
                floats.evaluate(difference(condition)[0], {**case.numbers, x: k}) for k in (1.0, 2.0, 3.0)
            )
            is_linear = abs(one + three - 2 * two) < 1e-9 * (1 + abs(two))
            if one != two:
                yield 1 + one / (one - two) if is_linear else abs(1 + 3 * one / (one - two)) ** 0.5

    def _near_edges(self, x: Term, case: Case, pools: Pools) -> Iterator[Term]:
        for condition in self._about[x] if not self.is_exact and pools.rng.random() < 0.85 else ():
            if condition.free - case.formulas.keys() == {x}:
                key = x, *self._key(condition, case)
                if key not in self._known_edges:
                    self._known_edges[key] = []
                    self.work += self._cost(condition, case) * (30 if condition.op == "for_every" else 3)
                    with suppress(Rejected, floats.Undefined):
                        self._known_edges[key] = [e for e in self._edges(x, condition, case) if abs(e) < _FARTHEST_EDGE]
                for edge in self._known_edges[key]:
                    shares = _NEAR_BOUND[:1] if pools.rng.random() < 0.6 else []
                    shares += pools.rng.sample(_NEAR_BOUND, 3)
                    yield from (num(near * share) for share in shares for near in _fractions(edge))

    def _numbers(self, x: Term, case: Case, pools: Pools) -> Iterator[Term]:
        equations = self._equations_for(x, case)
        for equation in equations[:1]:
            if not self.is_exact and equation.op == "==" and equation.args[0] is x and x not in equation.args[1].free:
                yield equation.args[1]
                return
            with suppress(Rejected):
                found = list(exact.roots(written_out(substitute(equation, self._resolved(case))), x))
                yield from _shuffled(found, pools)
        if not any(map(has_matrices, equations)):
            yield from self._near_edges(x, case, pools)
            yield from pools.numbers(call("integer", x) in self.conditions)

    def _functions(self, symbol: Term, pools: Pools) -> Iterator[Term]:
        # Untilted, a curve has its extremes where facts about every point are tried.
        curves = partial(pools.curves, may_tilt=all(c.op != "for_every" for c in self._about[symbol]))
        if symbol.op == "field":
            y, (rows, cols) = Term("matrix", symbol.args, "y"), shape_of(symbol)
            return curves(y, [call("entry", y, i, j) for i in range(rows) for j in range(cols)])
        calls = [node for node in self.nodes if node.op == "apply" and node.args[0] is symbol]
        if any(node.data or len(node.args) > 2 for node in calls):
            return pools.functions(len(calls[0].args) - 1)
        return curves(var("t"), [var("t")])

    def _values(self, symbol: Term, case: Case, pools: Pools) -> Iterator[Term]:
        if symbol.op == "var":
            yield from self._numbers(symbol, case, pools)
        elif symbol.op in ("function", "field"):
            yield from self._functions(symbol, pools)
        elif equations := self._equations_for(symbol, case):
            yield next(side for side in equations[0].args if side is not symbol)
        elif symbol.op == "matrix" and not is_random(symbol):
            bound = self._lower_bound(symbol, case)
            yield from (call("matrix_add", m, bound) if bound else m for m in pools.matrices(*shape_of(symbol)))
        elif symbol.op == "matrix":
            randoms = list(filter(is_random, self.open))
            ends = [0, *accumulate((rows * cols).bit_length() for rows, cols in map(shape_of, randoms))]
            require(ends[-1] <= _MOST_BITS_OF_OUTCOME, "too many outcomes")
            place = randoms.index(symbol)
            yield from pools.random_matrices(*shape_of(symbol), range(*ends[place : place + 2]), 2 ** ends[-1])

    def _with(self, case: Case, symbol: Term, formula: Term) -> Case | None:
        """None if the formula has no value, or a condition then fails."""
        try:
            if self.is_exact:
                formula, number = _explicit(formula, case.formulas), None
                require(is_random(symbol) or not is_random(formula), "a constant cannot take a random value")
            else:
                self.work += self._cost(formula, case)
                number = floats.evaluate(formula, case.numbers)
        except (Rejected, floats.Undefined):
            return None
        more = Case({**case.formulas, symbol: formula}, {**case.numbers, symbol: number})
        due = (condition for condition in self._about[symbol] if condition.free <= more.formulas.keys())
        return more if all(self.holds(condition, more) for condition in due) else None

    def _complete(self, case: Case, pools: Pools, liked: Point) -> Case | None:
        rest = [symbol for symbol in self.open if symbol not in case.formulas]
        if not rest:
            return case
        symbol, seen = next((symbol for symbol in rest if self._equations_for(symbol, case)), rest[0]), set()
        first = [liked[symbol]] if symbol in liked and not liked[symbol].free else []
        candidates = self._values(symbol, case, pools)
        candidates = candidates if self._equations_for(symbol, case) and not first else chain(first, candidates)
        descents = 0
        for candidate in islice(candidates, None if self._about[symbol] else 1):
            self.tries += 1
            require(self.tries <= _MOST_TRIES + 3 * len(self.open), "no point was found")
            if candidate not in seen and (more := self._with(case, symbol, candidate)):
                if done := self._complete(more, pools, liked):
                    return done
                # The fault may well lie with an earlier symbol.
                descents += 1
                if descents == 4 and case.formulas and not self.is_exact:
                    break
            seen.add(candidate)
        return None

    def case(self, pools: Pools, liked: Point) -> Case | None:
        """The values in `liked` are kept where the conditions allow."""
        self.tries, start = 0, Case({}, {})
        with suppress(Rejected):
            if all(self.holds(condition, start) for condition in self.conditions if not condition.free):
                return self._complete(start, pools, liked)
        return None

    def _resolved(self, case: Case) -> Point:
        values: Point = {}
        for symbol, formula in case.formulas.items():
            values[symbol] = _explicit(formula, values)
            require(values[symbol].size <= _LARGEST_VALUE or self.is_exact, "a value is too long to write down")
        return values

    def seems_to_fail(self, case: Case) -> bool:
        """Rounding is ruled out where exact arithmetic can follow."""
        if self.holds(self.statement, case) is not False:
            return False
        if self.is_exact:
            return True
        with suppress(Rejected):
            values = self._resolved(case)
            wanted = [(self.statement, True), *((condition, False) for condition in self.conditions)]
            return not any(exact.holds(substitute(formula, values)) is wrong for formula, wrong in wanted)
        return False

    def point(self, case: Case) -> Point:
        """Exact values for the claim's own symbols. What occurred only in an empty range may be anything."""
        values, point = self._resolved(case), dict(self.fixed)
        for symbol in self.symbols - point.keys():
            sized = substitute(symbol, self.fixed)
            filler = ONE if symbol.op in ("var", "function") else Term("matrix_zero", sized.args[:2])
            if symbol.data in self.members.names:
                point[symbol] = self.members.joined(symbol, values, filler, symbol in self.endless)
            elif symbol.sort is Sort.FUNCTION and sized not in values:
                point[symbol] = call("lambda", 0, Term("matrix", sized.args, "y") if sized.args else var("t"))
            else:
                point[symbol] = values.get(sized, filler)
        return point


def _shuffled(roots: list[Term], pools: Pools) -> list[Term]:
    """The second root is that of an equation in the square, which has two."""
    both = [*roots, *(-root for root in roots[1:])]
    return pools.rng.sample(both, len(both))


def _explicit(formula: Term, values: Point) -> Term:
    if not formula.free:
        return formula
    closed = written_out(substitute(formula, values))
    return (
        exact.worked_out(closed)
        if closed.sort is Sort.MATRIX
        else exact.worked_out(call("matrix_explicit", closed, data=1)).args[0]
    )
