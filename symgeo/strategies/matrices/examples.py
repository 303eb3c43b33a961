"""Explicit points of the domain of a claim about matrices, and whether the statement seems to hold at them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, islice, product
from random import Random
from typing import TypeAlias

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import defined
from symgeo.kernel.linear import SIGNS, difference
from symgeo.kernel.matrices.entries import Entries, literal
from symgeo.strategies.matrices.pools import Pools
from symgeo.strategies.points.numeric import sign_of, value
from symgeo.terms import (
    HALF,
    RELATIONS,
    Term,
    add,
    build,
    call,
    conjunction,
    num,
    order,
    substitute,
    subterms,
    unfold,
    variables,
)
from symgeo.terms.matrices import PROPERTIES, explicit, has_matrices, is_matrix, is_random, sizes

Point: TypeAlias = dict[Term, Term]
_BITS = 192
_ROUNDS = 60
_FEWEST_POINTS = 20
_MOST_TRIES = 150
_MOST_WORK = 200_000
_MOST_BITS_OF_OUTCOME = 5
_LONGEST_RANGE = 50


def _listed(term: Term) -> Term:
    """The term with its short sums and ranges of conditions written out."""
    if term.op in ("summation", "forall") and all(end.op == "num" for end in term.args[2:]):
        body, index, first, last = term.args
        require(-1 <= last.data - first.data < _LONGEST_RANGE, "not a short range")
        parts = [_listed(substitute(body, {index: first + k})) for k in range(int(last.data - first.data) + 1)]
        return add(*parts) if term.op == "summation" else conjunction(parts)
    return build(term.op, tuple(map(_listed, term.args)), term.data)


def _relations(proposition: Term, entries: Entries) -> list[Term]:
    """Propositions about numbers that together say the same."""
    if proposition.op == "and":
        return [found for part in proposition.args for found in _relations(part, entries)]
    return entries.relations(proposition) if proposition.op in PROPERTIES else [entries.scalar(proposition)]


def _seems_true(proposition: Term) -> bool:
    """For a relation, `integer` or `defined`, about explicit numbers."""
    with ctx.workprec(_BITS):
        if proposition.op in RELATIONS:
            gap, relation = difference(proposition)
            return sign_of(value(gap, {})) in SIGNS[relation]
        number = value(proposition.args[0], {})
        return number.is_finite() and (proposition.op != "integer" or number.contains_integer())


def holds(proposition: Term) -> bool | None:
    """For a proposition without symbols; None if it cannot be evaluated. It does not hold where it is undefined."""
    conditions: Iterable[Term] = ()
    with suppress(Rejected):
        listed = _listed(proposition)
        entries = Entries(Context(), listed)
        conditions = entries.conditions
        relations = _relations(listed, entries)
        return all(map(_seems_true, [*conditions, *relations]))
    return None if all(map(_seems_true, conditions)) else False


class _Sampler:
    """Gives values to the symbols one after another, and goes back when a condition fails."""

    def __init__(self, claim: Claim, seed: int, start: Point) -> None:
        self.rng, self.start = Random(seed), start
        self.conditions = [unfold(condition) for condition in claim.conditions]
        self.nodes = [n for f in [unfold(claim.statement), *self.conditions] for n in subterms(f, bound=True)]
        self.whole = {condition.args[0] for condition in self.conditions if condition.op == "integer"}
        matrices = filter(is_matrix, self.nodes)
        self.sizes = [x for x in variables(*(size for m in matrices for size in sizes(m))) if x not in start]
        sides = {side for c in self.conditions if c.op in ("is_equal", "==") for side in c.args}
        sums = [c.args[0] for c in self.conditions if c.op.startswith("is_positive") and c.args[0].op == "matrix_add"]
        sides |= {gap.args[0] for gap in sums}
        others = [unfold(s) for s in claim.symbols if unfold(s) not in start and s not in self.sizes]
        # A symbol that an equation gives or a condition bounds, or a number, comes after those that it depends on.
        self.others = sorted(others, key=lambda s: (s in sides, s.op == "var", not is_random(s), order(s)))
        self.tries = self.work = 0

    def _fits(self, point: Point, new: set[Term] | None) -> bool:
        due = (c for c in self.conditions if c.free <= point.keys() and (new is None or not new.isdisjoint(c.free)))
        return all(self.holds(condition, point) for condition in due)

    def holds(self, proposition: Term, point: Point) -> bool | None:
        explicit_form = substitute(proposition, point)
        self.work += explicit_form.size
        return holds(explicit_form)

    def shapes(self) -> list[Point]:
        """Values of the sizes, smallest first."""
        choices = product(range(5 if len(self.sizes) < 4 else 4), repeat=min(len(self.sizes), 6))
        points = ({**self.start, **dict(zip(self.sizes, map(num, c), strict=False))} for c in sorted(choices, key=sum))
        return list(islice((point for point in points if self._fits(point, None)), 40))

    def _equations_for(self, symbol: Term, point: Point) -> list[Term]:
        """The equations in which only this symbol is open, and is a number or a whole side."""
        return [
            condition
            for condition in self.conditions
            if condition.op in ("is_equal", "==")
            and condition.free - point.keys() == {symbol}
            and (symbol.op == "var" or [side for side in condition.args if symbol in side.free] == [symbol])
        ]

    def _lower_bound(self, symbol: Term, point: Point) -> Term | None:
        """The B of a condition that `symbol - B` is definite, so that values close to it can be tried."""
        for condition in self.conditions:
            gap = condition.args[0]
            is_bound = condition.op.startswith("is_positive") and gap.op == "matrix_add" and gap.args[0] is symbol
            if is_bound and (rest := Term("matrix_add", gap.args[1:])).free <= point.keys() and not is_random(rest):
                return call("matrix_scale", -1, substitute(rest, point))
        return None

    def _values(self, symbol: Term, point: Point, pools: Pools) -> Iterator[Term]:
        equations = self._equations_for(symbol, point)
        if symbol.op == "var":
            for equation in equations[:1]:
                with suppress(Rejected):
                    yield from _roots(_listed(substitute(equation, point)), symbol)
            yield from islice(pools.numbers(symbol in self.whole), 0 if any(map(has_matrices, equations)) else None)
        elif symbol.op == "function":
            yield from pools.functions(next(len(n.args) - 1 for n in self.nodes if n.args[:1] == (symbol,)))
        elif equations:
            with suppress(Rejected):
                found = _worked_out(_listed(substitute(next(s for s in equations[0].args if s is not symbol), point)))
                yield from [found] * (is_random(symbol) or not is_random(found))
        elif symbol.op == "matrix" and not is_random(symbol):
            bound = self._lower_bound(symbol, point)
            for matrix in pools.matrices(*_shape_at(symbol, point)):
                yield _worked_out(Term("matrix_add", (matrix, _listed(bound)))) if bound else matrix
        elif symbol.op == "matrix":
            randoms = list(filter(is_random, self.others))
            ends = [0, *accumulate((r * c).bit_length() for r, c in (_shape_at(each, point) for each in randoms))]
            require(ends[-1] <= _MOST_BITS_OF_OUTCOME, "too many outcomes")
            place = randoms.index(symbol)
            yield from pools.random_matrices(*_shape_at(symbol, point), range(*ends[place : place + 2]), 2 ** ends[-1])

    def _complete(self, point: Point, pools: Pools) -> Point | None:
        rest = [symbol for symbol in self.others if symbol not in point]
        if not rest:
            return point
        symbol, seen = next((symbol for symbol in rest if self._equations_for(symbol, point)), rest[0]), set()
        is_free = not any(symbol in condition.free for condition in self.conditions)
        for candidate in islice(self._values(symbol, point, pools), 1 if is_free else None):
            self.tries += 1
            require(self.tries <= _MOST_TRIES and self.work <= _MOST_WORK, "no point was found")
            more = {**point, symbol: candidate}
            if candidate not in seen and self._fits(more, {symbol}) and (done := self._complete(more, pools)):
                return done
            seen.add(candidate)
        return None

    def points(self) -> Iterator[Point]:
        """Distinct points, with sizes and entries that grow."""
        shapes, seen = self.shapes(), set()
        for count in range(_ROUNDS if shapes else 0):
            self.tries, point = 0, None
            shape = shapes[min(count // 4, len(shapes) - 1)] if count < _ROUNDS // 2 else self.rng.choice(shapes)
            with suppress(Rejected):
                spread = min(1 + count // 8 + count % 2, 5)
                point = self._complete(shape, Pools(self.rng, spread, plainest_first=count % 12 == 0))
            if point is not None and (key := tuple(point.values())) not in seen:
                seen.add(key)
                yield point
            if self.work > _MOST_WORK:
                return


def _shape_at(symbol: Term, point: Point) -> tuple[int, int]:
    rows, cols = (literal(substitute(size, point)) for size in sizes(symbol))
    return rows, cols


def _worked_out(matrix: Term) -> Term:
    entries = Entries(Context(), matrix)
    values = [explicit(entries.matrix(matrix, outcome)) for outcome in entries.outcomes]
    return Term("matrix_outcomes", tuple(values)) if len(set(values)) > 1 else values[0]


def _roots(equation: Term, x: Term) -> Iterator[Term]:
    """The solution of the first entry that holds x, if that is linear in x or in its square."""
    found = (relation for relation in _relations(equation, Entries(Context(), equation)) if x in relation.free)
    for relation in islice(found, 1):
        at_1, at_2 = (Context().expanded(substitute(difference(relation)[0], {x: num(k)})) for k in (1, 2))
        share = at_1 / (at_1 - at_2)
        for root in (1 + share, (1 + 3 * share) ** HALF):
            yield from [Context().expanded(root)] if _seems_true(defined(root)) else []


def _is_about_matrices(claim: Claim) -> bool:
    return any(has_matrices(unfold(formula)) for formula in (claim.statement, *claim.conditions))


def instances(claim: Claim) -> Iterator[Point]:
    """A point of the domain, then points at which the statement seems to fail, simplest first."""
    if _is_about_matrices(claim):
        example = {unfold(symbol): unfold(given) for symbol, given in claim.example}
        yield from islice(_Sampler(claim, 0, example).points(), 1)
        statement, sampler = unfold(claim.statement), _Sampler(claim, 0, {})
        yield from (point for point in sampler.points() if sampler.holds(statement, point) is False)


def evidence(claim: Claim, seed: int) -> Verdict | None:
    """`supported` or `undecided` from a numerical attempt to refute the claim; None if it is not of this subject."""
    if not _is_about_matrices(claim):
        return None
    statement, passed, largest = unfold(claim.statement), 0, 1
    sampler = _Sampler(claim, seed, {})
    for point in sampler.points():
        result = sampler.holds(statement, point)
        if result is False:
            place = ", ".join(f"{symbol} = {given}" for symbol, given in point.items())
            reason = f"the statement seems false{f' at {place}' * bool(place)}, but this could not be certified"
            return Verdict(claim, "undecided", reason)
        if result:
            passed += 1
            largest = max([largest, *(n for symbol in point if is_matrix(symbol) for n in _shape_at(symbol, point))])
    if passed < _FEWEST_POINTS:
        return Verdict(claim, "undecided", f"no proof was found, and only {passed} points could be evaluated")
    reason = f"no proof was found; no counterexample at {passed} points, with unknown matrices of size up to {largest}"
    return Verdict(claim, "supported", reason, claim.assumes, effort={"points": passed, "precision_bits": _BITS})
