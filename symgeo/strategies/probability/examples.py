"""Points of a claim's domain, counterexamples and evidence: a model turns the claim into one about plain numbers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, product
from random import Random
from typing import NamedTuple

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel import verdicts
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import defined
from symgeo.kernel.probability.tables import Tables, are_equal
from symgeo.kernel.rules.measures import written_out
from symgeo.strategies.points import candidates
from symgeo.strategies.points.charts import Chart, linear_bound
from symgeo.strategies.points.numeric import is_condition, is_explicit, truth
from symgeo.strategies.points.probing import Probe, Status
from symgeo.strategies.probability.models import Model, Reading, Shape, Values, filled, heavy_shapes, law
from symgeo.strategies.probability.normal_form import in_normal_form, reducible
from symgeo.strategies.probability.vectors import by_entries
from symgeo.strategies.search import OutOfMoves, Search
from symgeo.terms import (
    ONE,
    ZERO,
    IllFormed,
    Sort,
    Term,
    conjunction,
    conjuncts,
    is_random,
    num,
    substitute,
    subterms,
    transform,
    unfold,
    var,
    variables,
)
from symgeo.terms.matrices import has_matrices
from symgeo.terms.probability import FAMILIES, RANGES, has_chance

_SIZES = (1, 2, 3, 4, 6)
_MOST_MOVES = 6_000  # for one model
_LARGEST_CASE = 6_000
_PROBED_SIZE = 4_000  # nodes times points, for one model
_FEWEST_POINTS = 20
_PATTERNS = (24, 150)  # tables of labels, in the quick hunt and in the thorough one
# These hold of a model by its making.
_BY_CONSTRUCTION = FAMILIES | {"has_law", "is_independent"}


class Case(NamedTuple):
    """A claim under a model. `is_exact` unless a condition could not be put in plain numbers, and was left out."""

    values: Values
    context: Context
    statement: Term
    is_exact: bool


def is_about_chance(claim: Claim) -> bool:
    has_random = any(map(is_random, claim.symbols))
    kinds = {symbol.op for symbol in claim.symbols} - ({"matrix"} if has_random else set())
    is_mine = kinds <= {"var", "function", "random_variable", "random_function"}
    return is_mine and any(has_chance(unfold(part)) for part in (claim.statement, *claim.conditions))


def _is_plain(proposition: Term) -> bool:
    return is_condition(proposition) and not has_chance(proposition) and not has_matrices(proposition)


def _in_numbers(formula: Term) -> Term:
    return formula if has_chance(formula) else by_entries(formula)


def _are_same(first: Term, second: Term) -> bool:
    """Open parameters are taken to differ."""
    return are_equal(first, second) if not first.free | second.free else Context().equal(first, second)


def _holds(proposition: Term) -> bool | None:
    with ctx.workprec(candidates.BITS):
        return truth(proposition, {})


def _tidied(value: Term) -> Term:
    def step(node: Term) -> Term:
        is_arithmetic = node.op in ("add", "mul", "div", "pow") and not node.free and is_explicit(node)
        return candidates.tidy(node, {}) if is_arithmetic else ZERO if node.op == "mul" and ZERO in node.args else node

    return transform(value, step)


class Hunt:
    def __init__(self, search: Search, claim: Claim, seed: int) -> None:
        self.search, self.claim, self.seed, self.random = search, claim, seed, Random(seed)
        self.statement = unfold(claim.statement)
        self.conditions = [part for condition in claim.conditions for part in conjuncts(unfold(condition))]
        self.reading = Reading(self.statement, self.conditions)
        self.passed = self.models = 0
        self._seen: set[tuple[Term, ...]] = set()

    def _layouts(self) -> list[Values]:
        """Small values for the ends of the ranges."""
        nodes = (node for formula in self.reading.formulas for node in subterms(formula, bound=True))
        ends = [end for node in nodes if node.op in RANGES | FAMILIES for end in node.args[2:]]
        ends += [size for symbol in self.claim.symbols if symbol.op == "matrix" for size in symbol.args[:2]]
        ends = [x for x in variables(*ends) if x in self.claim.symbols]
        choices = sorted(product(_SIZES, repeat=len(ends)) if len(ends) < 4 else [], key=sum)
        layouts = [dict(zip(ends, map(num, choice), strict=True)) for choice in choices]
        plain = [fact for fact in self.conditions if fact.free <= set(ends) and _is_plain(fact)]
        fitting = [values for values in layouts if all(_holds(substitute(fact, values)) for fact in plain)]
        if not fitting:
            points = candidates.simple_points(Chart(Context.of(plain), ends))
            fitting = list(islice(points, 2))
        return fitting[: 2 if any(symbol.op == "matrix" for symbol in self.claim.symbols) else len(_SIZES)]

    def _sequences(self, model: Model, formula: Term) -> Values:
        """A list for each unknown sequence, or a parabola if it is not read at whole numbers alone."""
        values = {}
        for symbol in (symbol for symbol in self.claim.symbols if symbol.op == "function"):
            calls = [node for node in subterms(formula, bound=True) if node.op == "apply" and node.args[0] is symbol]
            places = [node.args[1].data for node in calls if len(node.args) == 2 and node.args[1].op == "num"]
            if (
                calls
                and len(places) == len(calls)
                and all(place.denominator == 1 and abs(place) < 9 for place in places)
            ):
                entries = [model.parameter("a") for _ in range(int(max(places) - min(places)) + 1)]
                values[symbol] = Term("listed", tuple(entries), int(min(places)))
            else:
                x, *more = arguments = [var(name) for name in "ijkl"[: self.reading.arity.get(symbol, 1)]]
                values[symbol] = (
                    model.parameter("a") + model.parameter("a") * sum(more, x) + model.parameter("a") * x**2
                )
                for argument in reversed(arguments):
                    values[symbol] = Term("lambda", (values[symbol], argument))
        return values

    def _case(self, layout: Values, shape: Shape) -> Case | None:
        model = Model(self.reading, shape, self.random, layout)
        constants = (symbol for symbol in self.claim.symbols if symbol.op == "matrix" and not is_random(symbol))
        layout = layout | {symbol: filled(symbol, layout, partial(model.parameter, "a")) for symbol in constants}
        values = {**{symbol: substitute(value, layout) for symbol, value in model.values.items()}, **layout}
        if tuple(values.values()) in self._seen:
            return None
        self._seen.add(tuple(values.values()))
        whole = written_out(substitute(conjunction([self.statement, *self.conditions]), values))
        values |= self._sequences(model, whole)
        self.search.moves_left = _MOST_MOVES
        with suppress(Rejected, IllFormed, OutOfMoves):
            return self._reduced(values)
        return None

    def _reduced(self, values: Values) -> Case | None:
        tables = Tables(_are_same)
        statement, *written = (tables.written(written_out(substitute(f, values))) for f in self.reading.formulas)
        facts = [part for fact in (*written, *tables.conditions) for part in conjuncts(_in_numbers(fact))]
        facts = [fact for fact in facts if fact.op not in _BY_CONSTRUCTION and not _is_trivial(fact)]
        if statement.size > _LARGEST_CASE:
            return None
        context = Context.of(filter(_is_plain, facts))
        facts = [part for fact in facts for part in conjuncts(self._plain(context, fact))]
        usable = [fact for fact in facts if _is_plain(fact)]
        is_exact = all(_is_plain(fact) or self.search.shows(context, Term("valid", (fact,))) for fact in facts)
        if not all(_holds(fact) for fact in usable if not fact.free):
            return None
        case = Case(values, Context.of(fact for fact in usable if fact.free), self._plain(context, statement), is_exact)
        return _solved(case)

    def _plain(self, context: Context, formula: Term) -> Term:
        if formula.op == "is_finite":
            formula = Term("==" if formula.args[0].sort is Sort.NUMBER else "is_equal", formula.args * 2)
        return _in_numbers(in_normal_form(self.search, context, formula) if has_chance(formula) else formula)

    def _at(self, case: Case, point: Values) -> Values:
        """Values for the claim's symbols. One that no longer matters is 1."""
        unused = {x: ONE for value in case.values.values() for x in value.free if x not in point}
        found = {symbol: case.values.get(symbol, symbol) for symbol in self.claim.symbols}
        rest = {**{symbol: ONE for symbol in found if symbol not in case.values}, **unused, **point}
        return {symbol: _tidied(substitute(value, rest)) for symbol, value in found.items()}

    def _shapes(self, thorough: bool) -> Iterator[Shape]:
        reading = self.reading
        if reading.free and reading.labels:
            for turn in range(_PATTERNS[thorough]):
                yield Shape((2, 4, 4, 3)[turn % 4], is_fair=turn % 5 < 4 or not thorough, coupling=turn % 8 // 4)
        elif reading.free:
            yield from (Shape(1), Shape(2), Shape(2, is_fair=False))
            if thorough:
                yield from (Shape(3), Shape(3, is_fair=False), Shape(4))
                yield Shape(law=law("Normal", 0, 1), formula=var("x"))
        else:
            yield Shape()
        if reading.laws:
            yield from (Shape(coupling=1), Shape(coupling=-1))

    def _cases(self, thorough: bool) -> Iterator[Case]:
        layouts = self._layouts()[: None if thorough else 2]
        return filter(None, (self._case(layout, shape) for shape in self._shapes(thorough) for layout in layouts))

    def in_domain(self) -> Iterator[Values]:
        for case in self._cases(thorough=True):
            chart = Chart(case.context, [case.statement])
            with suppress(Rejected):
                points = islice(candidates.simple_points(chart), 30)
                fitting = (p for p in points if all(_holds(substitute(fact, p)) for fact in case.context.facts))
                yield from (self._at(case, point) for point in islice(fitting, 1))

    def _probed(self, case: Case, thorough: bool) -> Iterator[Values]:
        probe = Probe(self.search, case.context, case.statement, self.seed)
        few = 4 if probe.is_slow else min(60, 1 + _PROBED_SIZE // case.statement.size) if probe.chart.axes else 1
        found = chain(probe.simple(0, few), probe.scattered(few // 2))
        if thorough and probe.chart.axes and not self.reading.labels:
            minima = probe.minima() if case.statement.size * len(probe.chart.axes) < _PROBED_SIZE // 8 else ()
            found = chain(found, probe.simple(few, 5 * few), probe.scattered(3 * few), minima)
        telling = (point for point, status in found if status is not Status.VAGUE)
        for values in (self._at(case, point) for point in islice(telling, 2)):
            if case.is_exact or self._is_counterexample(values):
                yield values
        self.passed += probe.passed * case.is_exact
        self.models += bool(probe.passed) and case.is_exact

    def _point_by_point(self, case: Case, most: int) -> Iterator[Values]:
        """Where the statement has no closed form for all parameters, as when it is undefined for some."""
        for point in islice(candidates.simple_points(Chart(case.context, [case.statement])), most):
            values = self._at(case, point)
            self.search.moves_left = _MOST_MOVES
            statement = self._plain(Context(), substitute(case.statement, point))
            outcome = _holds(statement) if _is_plain(statement) else None
            self.passed += bool(outcome) and case.is_exact
            if (outcome is False and case.is_exact) or (not outcome and self._is_counterexample(values)):
                yield values

    def _is_counterexample(self, values: Values) -> bool:
        self.search.moves_left = _MOST_MOVES
        ways = reversed(range(len(verdicts.failures(self.statement))))
        return any(self.search.prove(verdicts.counterexample_goal(self.claim, (*values.items(),), way)) for way in ways)

    def doubtful(self) -> list[Term]:
        """The expectations of the statement that are not known to exist."""
        self.search.moves_left = _MOST_MOVES
        context = verdicts.truth_goal(self.claim).context
        means = [term for term in dict.fromkeys(reducible(self.statement)) if term.op in ("mean", "expectation")]
        with suppress(OutOfMoves):
            return [term for term in means if not self.search.shows(context, defined(Term("mean", term.args[:1])))]
        return means

    def _without_moments(self) -> Iterator[Values]:
        shapes = heavy_shapes() if self.reading.free and self.doubtful() else ()
        for shape, layout in product(shapes, self._layouts()[:1]):
            with suppress(Rejected, IllFormed, OutOfMoves):
                if (case := self._case(layout, shape)) and not _is_plain(case.statement):
                    yield from self._point_by_point(case, 3)

    def suspects(self, thorough: bool) -> Iterator[Values]:
        """A statement that is false is more telling than one that is undefined, so heavy tails come last."""
        for case in self._cases(thorough):
            with suppress(Rejected, IllFormed, OutOfMoves):
                is_plain = _is_plain(case.statement)
                yield from self._probed(case, thorough) if is_plain else self._point_by_point(case, 4 + 12 * thorough)
        if not thorough:
            yield from self._without_moments()


def _is_trivial(fact: Term) -> bool:
    """What a table says of entries that are open parameters or numbers, and `has_law` under a quantifier."""
    while fact.op == "forall":
        fact = conjunction(part for part in conjuncts(fact.args[0]) if part.op not in _BY_CONSTRUCTION)
    return not fact.args or (fact.op == "==" and Context().equal(*fact.args) and not has_chance(fact))


def _solved(case: Case) -> Case:
    """Each equation that is linear in a variable removes it, since points are not drawn from several at once."""
    for fact in case.context.facts:
        for x in variables(fact) if fact.op == "==" else ():
            bound = linear_bound(fact, x)
            if bound and 0 not in case.context.signs(bound.slope) and not case.context.known.is_integer(x):
                end = {x: bound.end}
                values = {x: bound.end} | {symbol: substitute(value, end) for symbol, value in case.values.items()}
                facts = [substitute(other, end) for other in case.context.facts if other is not fact]
                context = Context.of(other for other in facts if not _is_trivial(other))
                return _solved(Case(values, context, substitute(case.statement, end), case.is_exact))
    return case


class Examples:
    """What `strategies.structures` asks of a subject. Reducing a case takes a search of its own."""

    def __init__(self, new_search: Callable[[], Search]) -> None:
        self._new_search = new_search

    def instances(self, claim: Claim) -> Iterator[Values]:
        if is_about_chance(claim):
            yield from islice(Hunt(self._new_search(), claim, 0).in_domain(), 3)

    def suspects(self, claim: Claim, seed: int, thorough: bool) -> Iterator[Values]:
        if is_about_chance(claim):
            yield from Hunt(self._new_search(), claim, seed).suspects(thorough)

    def evidence(self, claim: Claim, seed: int) -> Verdict | None:
        if not is_about_chance(claim):
            return None
        hunt = Hunt(self._new_search(), claim, seed)
        for values in hunt.suspects(thorough=False):
            place = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
            return Verdict(claim, "undecided", f"the statement looks false at {place}, but this could not be certified")
        needs = "".join(f"; add finite({term}) if that is meant" for term in hunt.doubtful()[:1])
        if hunt.passed < (_FEWEST_POINTS if variables(hunt.statement) or hunt.reading.free else 1):
            return Verdict(claim, "undecided", f"no proof was found, and too few laws met the conditions{needs}")
        if needs:
            return Verdict(claim, "undecided", f"no proof was found that each expectation exists{needs}")
        reason = f"no proof was found; no counterexample under {hunt.passed} explicit laws"
        return Verdict(claim, "supported", reason, claim.assumes, effort={"points": hunt.passed})
