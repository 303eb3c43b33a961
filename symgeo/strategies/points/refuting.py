"""Turns suspicious points into counterexamples that the kernel accepts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel import verdicts
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.rules.logic import replaced
from symgeo.strategies import operators
from symgeo.strategies.points import candidates
from symgeo.strategies.points.candidates import Exact
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.domain_points import unfolded
from symgeo.strategies.points.numeric import holds_operator, is_condition, is_explicit, sign_of, value
from symgeo.strategies.points.probing import Probe, Status
from symgeo.strategies.points.sampling import samples
from symgeo.strategies.probability.examples import is_about_chance
from symgeo.strategies.search import Search
from symgeo.strategies.structures import LAWS, structured_instances
from symgeo.terms import Term, conjuncts, substitute, unfold

_MOST_SUSPECTS = 8
_MOST_INSTANCES = 24


class Refuter:
    """Hunts for a counterexample to one claim, and keeps the points that stayed suspicious."""

    def __init__(self, search: Search, claim: Claim, seed: int) -> None:
        self.search, self.claim, self.seed = search, claim, seed
        self.context, self.statement = verdicts.truth_goal(claim).context, unfold(claim.statement)
        self.has_only_numbers = all(symbol.op == "var" for symbol in claim.symbols)
        self.is_scalar = self.has_only_numbers and is_condition(self.statement) and not is_about_chance(claim)
        self.suspects: list[tuple[Exact, Status]] = []
        self.probe = Probe(search, *_supposing(self.context, self.statement), seed)

    def certify(self, point: Exact, depth: int, status: Status | None = None) -> Verdict | None:
        point = {symbol: point.get(unfold(symbol)) for symbol in self.claim.symbols}  # type: ignore[misc]
        if None in point.values():
            return None
        ways = list(range(len(verdicts.failures(self.statement))))
        for way in ways[::-1] if status is Status.NO_VALUE else ways:
            with suppress(Rejected):
                values = tuple(point.items())
                if proof := self.search.prove(verdicts.counterexample_goal(self.claim, values, way), depth):
                    return verdicts.refuted(self.claim, values, way, proof)
        return None

    def _tried(self, found: Iterable[tuple[Exact, Status]]) -> Verdict | None:
        for point, status in found:
            crowded = sum(status is other for _, other in self.suspects) >= _MOST_SUSPECTS // (1 + self.probe.is_slow)
            if crowded and status is Status.FAILS:
                return None
            if not crowded and (point, status) not in self.suspects:
                self.suspects.append((point, status))
                if verdict := self.certify(point, 0, status) or self.certify(point, 1, status):
                    return verdict
        return None

    def _with_closed_forms(self) -> None:
        """Probe certified values of integrals and sums in their place, which is far quicker and more exact."""
        context, statement = _supposing(self.context, self.statement)
        for term in operators.operators_in(statement):
            if term.op != "diff" and (found := operators.evaluate(self.search, context, term, 0)):
                statement = replaced(statement, term, found[0])
        if statement is not self.probe.statement:
            self.probe = Probe(self.search, context, statement, self.seed)

    def suggested(self) -> Verdict | None:
        """The author's witness."""
        if not self.claim.witness:
            return None
        return next(filter(None, (self._at_instance(unfolded(self.claim.witness), depth) for depth in range(4))), None)

    def _at_instance(self, start: Exact, depth: int, most: int = 6) -> Verdict | None:
        facts = [substitute(fact, start) for fact in self.context.facts]
        statement = substitute(self.statement, start)
        for rest in islice(candidates.simple_points(Chart(Context.of(facts), [statement])), most):
            point = {**start, **rest}
            if not _seems_true(substitute(statement, rest)) and (verdict := self.certify(point, depth)):
                return verdict
        return None

    def _among_laws(self, thorough: bool) -> Verdict | None:
        suspects = islice(LAWS.suspects(self.claim, self.seed, thorough), _MOST_SUSPECTS)
        return next(filter(None, (self.certify(point, depth) for point in suspects for depth in (0, 1))), None)

    def balanced(self) -> Verdict | None:
        """A symmetric inequality fails first at such points. Samples miss them, so a proof would be sought in vain."""
        is_inequality = self.statement.op in ("<", "<=", ">", ">=")
        return (
            self._tried(self.probe.balanced()) if self.is_scalar and is_inequality and not self.probe.is_slow else None
        )

    def quick(self) -> Verdict | None:
        if is_about_chance(self.claim):
            return self._among_laws(thorough=False)
        if not self.is_scalar:
            instances = islice(structured_instances(self.claim), _MOST_INSTANCES)
            most = 1 if self.has_only_numbers and holds_operator(self.statement) else 6
            return next(filter(None, (self._at_instance(instance, 0, most) for instance in instances)), None)
        self._with_closed_forms()
        probe = self.probe
        few = 6 if probe.is_slow else 60
        return self._tried(chain(probe.simple(0, few), self._kinks(), probe.scattered(few // 2)))

    def _kinks(self) -> Iterator[tuple[Exact, Status]]:
        """Points where a written-out derivative has a value although the derivative may not exist."""
        for term in operators.operators_in(self.statement):
            if term.op == "diff" and not operators.evaluate(self.search, self.context, term, 0):
                special = candidates.critical_terms(term)
                points = islice(candidates.simple_points(self.probe.chart, special), 6)
                yield from ((point, Status.VAGUE) for point in points)

    def thorough(self) -> Verdict | None:
        if is_about_chance(self.claim):
            return self._among_laws(thorough=True)
        if not self.is_scalar:
            return self._at_instance({}, 1, _MOST_INSTANCES) or self._at_samples() if self.has_only_numbers else None
        probe = self.probe
        few, many = (6, 24) if probe.is_slow else (60, 700)
        return self._tried(
            chain(probe.simple(few, many), probe.scattered(many), probe.solved(), probe.poles(), probe.minima())
        )

    def _at_samples(self) -> Verdict | None:
        """For a statement that cannot be probed by numbers, such as an order: points near the ends, and others."""
        with ctx.workprec(candidates.BITS):
            found = samples(self.context, self.statement)[: _MOST_INSTANCES // 2]
            points = [{x: candidates.near(number, 4) for x, number in point.items()} for point in found if point]
        return next(filter(None, (self.certify(point, 1) for point in points)), None)

    def stubborn(self, depth: int) -> Verdict | None:
        """Try harder on the suspects; and on the simplest point, where the gap may be too small to have shown."""
        points = self.suspects[:3]
        if self.is_scalar and not points and (self.probe.is_slow or not self.statement.free):
            points = [(point, Status.VAGUE) for point in islice(candidates.simple_points(self.probe.chart), 1)]
        return next(filter(None, (self.certify(point, depth, status) for point, status in points)), None)


def _supposing(context: Context, statement: Term) -> tuple[Context, Term]:
    """An implication fails only where its premise holds, so points are sought there."""
    while statement.op == "implies" and is_condition(statement):
        context, statement = context.given(statement.args[0]), statement.args[1]
    return context, statement


def _seems_true(statement: Term) -> bool:
    with ctx.workprec(candidates.BITS):
        return all(
            is_explicit(part) and sign_of(value(part.args[0] - part.args[1], {})) in SIGNS[part.op]
            for part in conjuncts(statement)
        )
