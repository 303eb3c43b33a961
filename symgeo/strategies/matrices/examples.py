"""Explicit points of the domain of a claim about matrices or unknown functions, and whether it seems to hold there."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import NamedTuple

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.strategies.matrices import exact, floats
from symgeo.strategies.matrices.drawing import Case, Drawer, Point, shape_of
from symgeo.strategies.matrices.members import RANGED, listable
from symgeo.strategies.matrices.pools import Pools
from symgeo.strategies.vectors.properties import described
from symgeo.terms import Sort, Term, call, conjuncts, num, substitute, subterms, unfold, variables
from symgeo.terms.matrices import has_matrices, is_matrix, is_random, sizes

_EXACT_ROUNDS, _ROUNDS = 60, 200
_LARGE_SIZES, _ROUNDS_EACH = (5, 6, 8, 12, 16, 24, 30), 10
_CLIMBS, _STEPS = 5, 70
_FEWEST_POINTS, _MOST_SUSPECTS = 20, 8
_MOST_WORK = 250_000  # at the small sizes; each later stage gets a share of it
_CHANGES = [Fraction(1, 2), Fraction(1, 2), Fraction(2), Fraction(3, 4), Fraction(5, 4), Fraction(1, 4), Fraction(-1)]


class Trial(NamedTuple):
    drawer: Drawer
    case: Case

    @property
    def margin(self) -> float:
        """How narrowly the inequalities hold. Equality counts as wide, since it is usually a trivial case."""
        parts = [part for part in conjuncts(self.drawer.statement) if part.op[0] in "<>"]
        with suppress(Rejected, floats.Undefined):
            return min((floats.margin(part, self.case.numbers) or 1.0 for part in parts), default=1.0)
        return 1.0


class _Sampler:
    def __init__(self, claim: Claim, seed: int, start: Point) -> None:
        self.rng, self.start = Random(seed), start
        self.statement = unfold(claim.statement)
        self.conditions = [part for condition in claim.conditions for part in conjuncts(unfold(condition))]
        formulas = [self.statement, *self.conditions]
        nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
        self.is_exact = any(map(is_random, nodes))
        self.sequences = set() if self.is_exact else listable(formulas) - start.keys()
        dimensions = [size for node in nodes if is_matrix(node) or node.op == "field" for size in sizes(node)]
        indices = [end for node in nodes if node.op in RANGED for end in node.args[2:]]
        indices += [node.args[1] for node in nodes if node.operator.applies and node.args[0] in self.sequences]
        free = {x for formula in formulas for x in formula.free} - start.keys()
        self.dimensions = [x for x in variables(*dimensions) if x in free]
        self.lengths = [x for x in variables(*indices) if x in free and x not in self.dimensions]
        self._most_work = 8 * _MOST_WORK if self.is_exact else _MOST_WORK
        self._drawers: dict[tuple[int, ...], Drawer | None] = {}

    def _drawer(self, counts: tuple[int, ...]) -> Drawer | None:
        """For these values of the dimensions and then the lengths, if the conditions allow them."""
        if counts not in self._drawers:
            self._drawers[counts] = None
            fixed = {**self.start, **dict(zip([*self.dimensions, *self.lengths], map(num, counts), strict=True))}
            due = (substitute(condition, fixed) for condition in self.conditions if condition.free <= fixed.keys())
            with suppress(Rejected):
                if all(exact.holds(condition) is not False for condition in due):
                    self._drawers[counts] = Drawer(self.statement, self.conditions, fixed, self.sequences)
        return self._drawers[counts]

    def _small(self) -> list[Drawer]:
        count = len(self.dimensions) + len(self.lengths)
        ranges = [range(5 if count < 4 else 4)] * len(self.dimensions) + [range(7)] * len(self.lengths)
        choices = sorted(islice(product(*ranges), 20_000), key=sum)
        return list(islice(filter(None, map(self._drawer, choices)), 40))

    def _large(self) -> Iterator[Drawer | None]:
        """Each dimension or length is large or small. The first choice has every dimension large."""
        for size, turn in product(_LARGE_SIZES, range(_ROUNDS_EACH)):
            dimensions = [size if turn < 4 else self.rng.choice([1, size]) for _ in self.dimensions]
            lengths = [self.rng.choice([1, 2, size if max(dimensions, default=0) < size else 3]) for _ in self.lengths]
            yield self._drawer((*dimensions, *lengths))

    def _work(self) -> int:
        return sum(drawer.work for drawer in self._drawers.values() if drawer)

    def _drawn(self, drawer: Drawer | None, count: int, liked: Point) -> Trial | None:
        if drawer is None or self._work() > self._most_work:
            return None
        pools = Pools(self.rng, min(1 + count // 8 + count % 2, 5), plainest_first=count % 12 == 0)
        case = drawer.case(pools, liked)
        return None if case is None else Trial(drawer, case)

    def _changed(self, trial: Trial) -> Trial | None:
        """With one value scaled or drawn again. A length may move too, as a recurrence then needs another start."""
        drawer, liked = trial.drawer, dict(trial.case.formulas)
        counts = [int(drawer.fixed[x].data) for x in (*self.dimensions, *self.lengths)]
        free = [x for x, formula in liked.items() if not formula.free]
        starts = [x for x in free if x in drawer.members.places]
        chosen = self.rng.choice(free + starts * 3)
        if self.lengths and self.rng.random() < 0.5:
            counts[self.rng.randrange(len(self.dimensions), len(counts))] += self.rng.choice([-1, 1, 1, 1])
        if chosen.sort is Sort.FUNCTION or self.rng.random() < 0.2:
            del liked[chosen]
        elif liked[chosen].op == "matrix_explicit" and self.rng.random() < 0.5:
            entries = list(liked[chosen].args)
            entries[self.rng.randrange(len(entries))] *= self.rng.choice(_CHANGES)
            liked[chosen] = Term("matrix_explicit", tuple(entries), liked[chosen].data)
        elif chosen.sort is Sort.MATRIX:
            liked[chosen] = exact.worked_out(call("matrix_scale", self.rng.choice(_CHANGES), liked[chosen]))
        else:
            liked[chosen] *= self.rng.choice(_CHANGES)
        return self._drawn(self._drawer(tuple(counts)), 25, liked)

    def _width(self, trial: Trial) -> list[Term]:
        return [trial.drawer.fixed[x] for x in self.dimensions]

    def _climbing(self, seen: list[Trial]) -> Iterator[Trial]:
        """Small changes to the narrowest cases, each kind of function by itself, while they narrow further."""
        starts: dict[object, Trial] = {}
        # The iterates of a recurrence are long to write down, so they are kept to the lowest dimension.
        short = [t for t in seen if not self.sequences or self._width(t) == self._width(seen[0])]
        for trial in sorted((trial for trial in short if trial.margin < 1), key=lambda trial: trial.margin):
            functions = (formula for formula in trial.case.formulas.values() if formula.op == "lambda")
            kind = frozenset(node.op for f in functions for node in subterms(f, bound=True)) - {
                "add",
                "mul",
                "div",
                "neg",
            }
            starts.setdefault(kind or len(starts), trial)
        for best in islice(starts.values(), _CLIMBS):
            self._most_work = self._work() + _MOST_WORK // 3
            for _ in range(_STEPS if any(not formula.free for formula in best.case.formulas.values()) else 0):
                if changed := self._changed(best):
                    yield changed
                    best = changed if changed.margin <= best.margin else best

    def trials(self) -> Iterator[Trial]:
        """Sizes and entries grow."""
        small, seen = self._small(), list[Trial]()
        if small and self.sequences:
            # A recurrence may well stay at zero.
            zeros = {x: exact.worked_out(call("matrix_zero", *x.args)) for x in small[0].open if x.op == "matrix"}
            yield from filter(None, [self._drawn(small[0], 0, zeros)])
        for count in range((_EXACT_ROUNDS if self.is_exact else _ROUNDS) if small else 0):
            drawer = small[min(count // 4, len(small) - 1)] if count < 30 else self.rng.choice(small)
            if trial := self._drawn(drawer, count, {}):
                seen.append(trial)
                yield trial
        if self.is_exact:
            return
        self._most_work = self._work() + _MOST_WORK // 2
        for count, large in enumerate(self._large() if self.dimensions or self.lengths else ()):
            yield from filter(None, [self._drawn(large, count % _ROUNDS_EACH, {})])
        yield from self._climbing(seen)


def _is_of_this_subject(claim: Claim) -> bool:
    formulas = [unfold(formula) for formula in (claim.statement, *claim.conditions)]
    return any(map(has_matrices, formulas)) or bool(described(Context.of(formulas)))


def _points(trials: Iterator[Trial]) -> Iterator[Point]:
    seen = []
    for drawer, case in trials:
        with suppress(Rejected):
            if (point := drawer.point(case)) not in seen:
                seen.append(point)
                yield point


def instances(claim: Claim) -> Iterator[Point]:
    """A point of the domain, then points at which the statement seems to fail, simplest first."""
    if _is_of_this_subject(claim):
        example = {unfold(symbol): unfold(given) for symbol, given in claim.example}
        yield from islice(_points(_Sampler(claim, 0, example).trials()), 1)
        failing = (trial for trial in _Sampler(claim, 0, {}).trials() if trial.drawer.seems_to_fail(trial.case))
        yield from islice(_points(failing), _MOST_SUSPECTS)


def evidence(claim: Claim, seed: int) -> Verdict | None:
    """`supported` or `undecided` from a numerical attempt to refute the claim; None if it is not of this subject."""
    if not _is_of_this_subject(claim):
        return None
    passed, largest, sampler = set(), 0, _Sampler(claim, seed, {})
    for drawer, case in sampler.trials():
        if drawer.holds(drawer.statement, case):
            passed.add((*drawer.fixed.values(), *case.formulas.values()))
            largest = max([largest, *(size for x in case.formulas if is_matrix(x) for size in shape_of(x))])
        elif drawer.seems_to_fail(case):
            place = ", ".join(f"{symbol} = {given}" for symbol, given in drawer.point(case).items())
            reason = f"the statement seems false{f' at {place}' if place else ''}, but this could not be certified"
            return Verdict(claim, "undecided", reason)
    if len(passed) < _FEWEST_POINTS:
        return Verdict(claim, "undecided", f"no proof was found, and only {len(passed)} points could be evaluated")
    reason = f"no proof was found; no counterexample at {len(passed)} points"
    reason += f", with unknown matrices of size up to {largest}" if largest else ""
    effort = {"points": len(passed), "precision_bits": exact.BITS if sampler.is_exact else 53}
    return Verdict(claim, "supported", reason, claim.assumes, effort=effort)
