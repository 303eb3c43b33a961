"""Optima over a vector. The best point is guessed from the same problem in one dimension."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.rules import optima
from symgeo.kernel.rules.optima import Optimum, squared_length
from symgeo.strategies.optima.attained import attained
from symgeo.strategies.optima.contenders import contenders, leaders_at_samples
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import in_cases, replacing
from symgeo.terms import HALF, ONE, RELATIONS, ZERO, Sort, Term, call, substitute, subterms, var
from symgeo.terms.operators.calculus import OPTIMA

_MOST_POINTS = 4


def _in_one_dimension(op: str, args: list[Term]) -> Term | None:
    match op:
        case "matrix_add":
            return call("add", *args)
        case "matrix_mul" | "matrix_scale":
            return call("mul", *args)
        case "matrix_transpose" | "matrix_explicit" | "trace":
            return args[0]
        case "matrix_inverse":
            return 1 / args[0]
        case "matrix_power":
            return args[0] ** args[1]
        case "matrix_identity":
            return ONE
        case "matrix_zero":
            return ZERO
        case "vector_norm":
            return call("abs", *args)
        case "is_positive_definite":
            return call(">", *args, 0)
        case "is_positive_semidefinite":
            return call(">=", *args, 0)
    return None


def _on_a_line(term: Term) -> Term:
    """The term with a number of the same name for each vector and matrix."""
    if term.op == "matrix":
        return var(term.data)
    require(term.op != "matrix_explicit" or len(term.args) == 1, "more than one dimension")
    args = [_on_a_line(arg) for arg in term.args]
    if (number := _in_one_dimension(term.op, args)) is not None:
        return number
    require(all(arg.sort is not Sort.MATRIX for arg in term.args) or term.op in OPTIMA, "no such term on a line")
    return call(term.op, *args, data=term.data)


class _Lifting(NamedTuple):
    optimum: Optimum
    line: Optimum

    @property
    def matrices(self) -> list[Term]:
        return sorted((symbol for symbol in self.optimum.term.free if symbol.op == "matrix"), key=str)

    @property
    def vectors(self) -> list[Term]:
        return [symbol for symbol in self.matrices if symbol.args[:2] == self.optimum.x.args[:2]]

    def _weighted(self, weight: Term, vector: Term) -> Term:
        """A multiple of the vector, or of the inverse of one matrix applied to it."""
        for matrix in self.matrices:
            if var(matrix.data) in weight.free and matrix not in self.vectors:
                weight = self.line.context.simplified(weight * var(matrix.data))
                vector = call("matrix_mul", call("matrix_inverse", matrix), vector)
        require(weight.free.isdisjoint(var(matrix.data) for matrix in self.matrices), "not linear")
        return call("matrix_scale", weight, vector)

    def points(self, place: Term) -> Iterator[Term]:
        """Vectors that are the place in one dimension."""
        x, simplified = self.optimum.x, self.line.context.simplified
        names = {var(vector.data): vector for vector in self.vectors if var(vector.data) in place.free}
        if x.args[:2] == (ONE, ONE) and not self.matrices:
            yield call("matrix_explicit", place, data=1)
        elif names:
            zeros = dict.fromkeys(names, ZERO)
            weights = {vector: simplified(substitute(place, zeros | {name: ONE})) for name, vector in names.items()}
            yield call("matrix_add", *(self._weighted(weight, vector) for vector, weight in weights.items()))
        elif place is ZERO:
            yield call("matrix_zero", *x.args[:2])
        else:
            yield from (call("matrix_scale", place / squared_length(vector) ** HALF, vector) for vector in self.vectors)


def _guesses(optimum: Optimum) -> list[Term]:
    facts = []
    for fact in optimum.context.facts:
        with suppress(Rejected):
            facts.append(_on_a_line(fact))
    line = Optimum.of(Context.of(facts), _on_a_line(optimum.term))
    best = [each for _, leaders in leaders_at_samples(line) for each in leaders]
    found: list[Term] = []
    for contender in dict.fromkeys([*best, *(each for each in contenders(line) if each.place is ZERO)]):
        with suppress(Rejected):
            found += _Lifting(optimum, line).points(contender.place) if contender.n is None else ()
    return list(dict.fromkeys(found))[:_MOST_POINTS]


def likely_value(context: Context, term: Term) -> Term | None:
    """Of an optimum over a vector, or of its place."""
    optimum = Optimum.of(context, term)
    return next((point if optimum.is_place else optimum.at(point) for point in _guesses(optimum)), None)


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried on every goal; returns at once unless it asks for a relation with an optimum over a vector."""
    if goal.proposition.op != "valid" or goal.proposition.args[0].op not in (*RELATIONS, "is_equal"):
        return None
    (relation,) = goal.proposition.args
    term = next((node for node in subterms(relation) if node.op in OPTIMA and node.args[1].op == "matrix"), None)
    if term is None or any(term in subterms(fact) for fact in goal.context.facts):
        return None
    optimum = Optimum.of(goal.context, term)
    claimed = [side for side in relation.args if term in relation.args and side is not term]
    is_general = bool(term.free and claimed) and relation.op in ("==", "is_equal")
    if optimum.is_place:
        places = claimed if is_general else _guesses(optimum)
        return first(_with_value(search, goal, term, place, depth) for place in places)
    points = _guesses(optimum)
    values = [(claimed[0] if is_general else optimum.at(point), point) for point in points]
    return (
        first(_with_value(search, goal, term, value, depth, point) for value, point in values)
        or first(search.by(optima.between, goal, term, *pair, depth=depth) for pair in product(points[-1:], claimed))
        or first(_by_length(search, goal, vector, depth) for vector in _directions(optimum, points))
    )


def _with_value(search: Search, goal: Goal, term: Term, value: Term, depth: int, point: Term | None = None) -> Proof:
    """The value is a place, or else is attained at the point."""
    wanted = Goal(goal.context, evaluates(term, value))
    proof = attained(search, wanted, point, depth) if point else search.by(optima.unique_best, wanted, depth=depth)
    return replacing(search, goal, term, (value, proof), depth) if proof else None


def _directions(optimum: Optimum, points: list[Term]) -> list[Term]:
    """The vectors by whose lengths some point divides."""
    parts = {node for point in points for node in subterms(point)}
    return [vector for vector in _Lifting(optimum, optimum).vectors if squared_length(vector) in parts]


def _by_length(search: Search, goal: Goal, vector: Term, depth: int) -> Proof:
    """A direction needs a vector that is not zero."""
    cases = call(">", squared_length(vector), 0), call("<=", squared_length(vector), 0)
    if any(case in goal.context.facts for case in cases):
        return None
    return in_cases(search, goal, cases[0], if_so=depth, if_not=depth)
