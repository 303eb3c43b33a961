"""Positivstellensatz identities: products of the constraints, each times a sum of squares, that add up to zero.

A semidefinite program proposes Gram matrices. Where the inequality is tight they are singular, and rounding would
spoil them, so the directions in which they must vanish are found and removed first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product
from operator import le
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.polynomials.lines import is_homogeneous, sign
from symgeo.strategies.polynomials import gram
from symgeo.strategies.polynomials.derivations import Absurd, Ending, Monomial, Row, by_cases, summed
from symgeo.strategies.polynomials.products import Degrees, Product, products
from symgeo.strategies.polynomials.systems import Method, System, inequalities, settled

_MOST_BLOCKS = 80
_LARGEST_BASIS = 130
_MOST_ENTRIES = 20_000
_MOST_REDUCTIONS = 5
_COORDINATES = tuple(map(fmpq, (1, 2, 3, -1))) + tuple(fmpq(1, n) for n in (2, 3, 4, 5))


class Block(NamedTuple):
    """A product of constraints, and the polynomials whose combinations may be squared. The simplest comes last."""

    weight: Product
    basis: list[fmpq_mpoly]

    def within(self, vectors: list[list[fmpq]]) -> "Block":
        basis = [sum(c * poly for c, poly in zip(vector, self.basis, strict=True)) for vector in vectors]
        return Block(self.weight, sorted(basis, key=lambda poly: (len(poly), poly.total_degree()), reverse=True))


class Quotient:
    """Division by the equations, in an order of monomials that never raises the degree."""

    def __init__(self, system: System) -> None:
        self._plain, self._graded = system.ring, fmpq_mpoly_ctx.get(system.ring.names()[::-1], "deglex")
        self.equations = system.equations
        self._divisors = [row.poly.project_to_context(self._graded) for row in self.equations]

    def divided(self, poly: fmpq_mpoly) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """The multiple of each equation, and the remainder."""
        rest, multiples = poly.project_to_context(self._graded), [self._graded.constant(0)] * len(self._divisors)
        before = None
        while before is None or rest != before:
            before = rest
            for place, divisor in enumerate(self._divisors):
                multiple, rest = divmod(rest, divisor)
                multiples[place] += multiple
        return [part.project_to_context(self._plain) for part in multiples], rest.project_to_context(self._plain)

    def remainder(self, poly: fmpq_mpoly) -> fmpq_mpoly:
        return self.divided(poly)[1] if self._divisors else poly


def _blocks(system: System, quotient: Quotient, slack: int) -> list[Block]:
    degrees, one = Degrees.of(system, slack), Product(system.ring.constant(1), ())
    # The squares of a linear function need an even degree in each unknown.
    degrees = degrees._replace(each=tuple(degree + degree % 2 for degree in degrees.each))
    is_graded = all(is_homogeneous(row.poly) for row in system.rows)
    half = Degrees(degrees.total // 2, tuple(degree // 2 for degree in degrees.each))
    candidates = islice(products(one, [system.unknowns[i] for i in system.used], half), 8 * _LARGEST_BASIS)
    standard = [part.poly for part in candidates if quotient.remainder(part.poly) == part.poly]
    squares = [(poly, 2 * int(poly.total_degree()), [2 * int(n) for n in poly.degrees()]) for poly in standard]
    blocks = []
    for weight in islice(products(one, inequalities(system), degrees, repeats=False), _MOST_BLOCKS):
        if room := degrees.less(weight.poly):
            lowest = room.total if is_graded else 0
            basis = [
                poly for poly, total, each in squares if lowest <= total <= room.total and all(map(le, each, room.each))
            ]
            blocks.append(Block(weight, basis[:_LARGEST_BASIS][::-1]))
    return [block for block in blocks if block.basis]


def _entries(block: Block, quotient: Quotient) -> gram.Entries:
    pairs = combinations_with_replacement(range(len(block.basis)), 2)
    weighted = [block.weight.poly * poly for poly in block.basis]
    return {(i, j): quotient.remainder(weighted[i] * block.basis[j]).to_dict() for i, j in pairs}


def _cancellable(blocks: list[Block], quotient: Quotient) -> list[Block]:
    """Without the squares that have a monomial which nothing else could cancel."""
    sources = defaultdict(list)
    for place, block in enumerate(blocks):
        for (i, j), terms in _entries(block, quotient).items():
            for powers, weight in terms.items():
                sources[powers].append(((place, i), (place, j), sign(weight) if i == j else 0))
    useless: set[tuple[int, int]] = set()
    count = -1
    while count < len(useless):
        count = len(useless)
        for entries in sources.values():
            entries[:] = [entry for entry in entries if entry[0] not in useless and entry[1] not in useless]
            if {side for _, _, side in entries} in ({1}, {-1}):
                useless.update(entry[0] for entry in entries)
    kept = (
        [poly for i, poly in enumerate(block.basis) if (place, i) not in useless] for place, block in enumerate(blocks)
    )
    return [Block(block.weight, basis) for block, basis in zip(blocks, kept, strict=True) if basis]


def _tight_points(system: System) -> Iterator[list[fmpq]]:
    """Simple points at which every constraint holds, or all but holds. There each summand must vanish."""
    used, constraints = system.used, system.constraints[::-1]
    for value, pattern in product(_COORDINATES, islice(product((1, 0), repeat=len(used)), 64)):
        point = [fmpq(0)] * system.ring.nvars()
        for unknown, is_on in zip(used, pattern, strict=True):
            point[unknown] = value * is_on
        if all(sign(row.poly(*point)) in row.signs | {0} for row in constraints):
            yield point


def _vanishing_at(block: Block, points: list[list[fmpq]]) -> Block:
    values = [[poly(*point) for poly in block.basis] for point in points if block.weight.poly(*point)]
    return block.within(gram.null_vectors(fmpq_mat(values))) if values else block


def _solved(blocks: list[Block], quotient: Quotient, work: int) -> list[tuple[Block, list[gram.Square]]] | None:
    for _ in range(_MOST_REDUCTIONS):
        blocks = [block for block in blocks if block.basis]
        if not blocks or sum(len(block.basis) ** 6 for block in blocks) > work:
            return None
        program = gram.Program([_entries(block, quotient) for block in blocks])
        if (matrices := program.proposal()) is None:
            return None
        if squares := program.rounded(matrices):
            return list(zip(blocks, squares, strict=True))
        ranges = gram.ranges(matrices)
        if all(len(vectors) == len(block.basis) for block, vectors in zip(blocks, ranges, strict=True)):
            return None
        blocks = [block.within(vectors) for block, vectors in zip(blocks, ranges, strict=True)]
    return None


def _refuted(system: System, quotient: Quotient, terms: Sequence[Monomial], otherwise: Method) -> Ending | None:
    """The terms add up to zero and none is negative. So one that is positive is absurd, and else a factor vanishes."""

    def doubts(term: Monomial) -> tuple[int, int]:
        weak = [len(row.poly) for row, _ in term[1] if 0 in row.signs]
        return sum(weak), -sum(row.poly.total_degree() for row, power in term[1] if power == 1)

    total = summed(*terms)
    if weak := next((row for row, _ in min(terms, key=doubts)[1] if 0 in row.signs), None):

        def within(case: Row) -> Ending | None:
            if case.signs == SIGNS["=="]:
                return settled(lambda: otherwise(system.given(case)))
            firmer = [(weight, [(case if row is weak else row, n) for row, n in powers]) for weight, powers in terms]
            return _refuted(system, quotient, firmer, otherwise)

        return by_cases(weak, (SIGNS["!="], SIGNS["=="]), within)
    multiples = zip(quotient.equations, quotient.divided(total.poly)[0], strict=True)
    row = summed((Fraction(1), [(total, 1)]), *((Fraction(-1), [(e, 1), (system.spelled(q), 1)]) for e, q in multiples))
    return Absurd(row) if row.is_absurd else None


def by_squares(system: System, slack: int, work: int, otherwise: Method) -> Ending | None:
    """`otherwise` refutes the smaller systems in which a multiplier vanishes. `work` bounds the program's size."""
    if not system.rows or max(row.poly.total_degree() for row in system.rows) > 24:
        return None
    quotient = Quotient(system)
    blocks = _blocks(system, quotient, slack)
    if sum(len(block.basis) ** 2 * len(block.weight.poly) for block in blocks) > _MOST_ENTRIES:
        return None
    points = list(_tight_points(system))
    found = _solved([_vanishing_at(block, points) for block in _cancellable(blocks, quotient)], quotient, work)
    if found is None:
        return None
    terms: list[Monomial] = []
    for block, squares in found:
        for weight, vector in squares:
            (base,) = block.within([vector]).basis
            terms.append((rational(weight), [*block.weight.powers, (system.known(base), 2)]))
    return _refuted(system, quotient, terms, otherwise)
