"""The normal form of an expectation, with a certificate.

Sums and known factors come out, independent factors come apart, a member of an iid family gives way to the first, and
a named law gives a closed form. An expectation whose parts cannot be shown to be integrable stays as it is.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import combinations

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule
from symgeo.kernel.probability.facts import in_range, moved, said, sure_facts
from symgeo.kernel.probability.independence import are_independent, is_known
from symgeo.kernel.rules import expectation, logic, named_laws, outcomes
from symgeo.kernel.rules.expectation import combination, factored, factors_of, product_of_means, summed
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.kernel.rules.outcomes import at_index, exchanged, over_range
from symgeo.strategies.probability import laws
from symgeo.strategies.probability.handing_over import pointwise
from symgeo.strategies.probability.monomials import Expansion, Monomial
from symgeo.strategies.probability.steps import Equality, continued, equation, pairs_of, restating
from symgeo.strategies.probability.vectors import as_one_form, of_a_trace
from symgeo.strategies.search import OutOfTime, Plan, Proof, Search
from symgeo.terms import BINDERS, ONE, ZERO, Term, call, is_random, mul, subterms
from symgeo.terms.probability import (
    FAMILIES,
    PROPOSITIONS,
    RANGES,
    atoms,
    average,
    given_in,
    has_chance,
    indices,
    mean,
    put,
)

_REDUCIBLE = frozenset({"mean", "expectation", "law_entropy", "divergence"})


def _mentions_expectations(term: Term) -> bool:
    return any(node.op in _REDUCIBLE for node in subterms(term, bound=True))


def reducible(term: Term) -> Iterator[Term]:
    """The outermost expectations, and sums and products of them."""
    if term.op in _REDUCIBLE or (term.op in RANGES - {"forall"} and _mentions_expectations(term)):
        yield term
    elif term.op not in BINDERS and term.op not in PROPOSITIONS - {"almost_surely"} and term.op != "is_finite":
        yield from (found for part in term.args for found in reducible(part))


def normal_forms(search: Search, context: Context, terms: Iterable[Term]) -> list[Equality]:
    parts = dict.fromkeys(part for term in terms for part in reducible(term))
    return list(filter(None, (normal(search, context, part) for part in parts)))


def in_normal_form(search: Search, context: Context, term: Term) -> Term:
    return exchanged(term, pairs_of(normal_forms(search, context, [term])))


def normal(search: Search, context: Context, term: Term) -> Equality | None:
    """None if the term is in normal form. While it is under way it has no result."""
    key = __name__, context, term
    if key not in search.memory:
        search.memory[key] = None
        try:
            step = _Reducer(search, context, term).step()
            search.memory[key] = step and continued(step, normal_forms(search, context, [step.new]))
        except Rejected:
            return None
        except (OutOfTime, RecursionError):
            del search.memory[key]
            raise
    found: Equality | None = search.memory[key]
    return found


def _definitions(context: Context, body: Term) -> dict[Term, Term]:
    """Random variables that a fact gives a formula, and of whose law nothing else is said."""
    facts = said(context, body)
    placed = {
        atom for fact in facts if fact.op in ("has_law", "is_independent") for a in fact.args for atom in atoms(a)
    }
    placed |= {atom for fact in facts if fact.op in FAMILIES for atom in fact.free}
    found: dict[Term, Term] = {}
    for fact in sure_facts(context, body):
        name = fact.args[0] if fact.op == "==" else ZERO
        if name.op == "random_variable" and name not in placed and name not in found:
            value = put(fact.args[1], found)
            if name not in value.free:
                found = {old: put(new, {name: value}) for old, new in found.items()} | {name: value}
    return found | {fact.args[0]: fact.args[1] for fact in _conditional_means(context)}


def _conditional_means(context: Context) -> list[Term]:
    """The facts that give the conditional expectation of a matrix."""
    equations = (fact for fact in context.facts if fact.op == "is_equal")
    return [fact for fact in equations if fact.args[0].op == "matrix_expectation" and is_random(fact.args[0])]


class _Reducer:
    """One step towards the normal form of one term."""

    def __init__(self, search: Search, context: Context, term: Term) -> None:
        self.search, self.context, self.term = search, context, term
        self.body = term.args[0]
        self.given = given_in(term)

    def step(self) -> Equality | None:
        if self.term.op in RANGES:
            return self._in_range()
        if self.term.op in ("law_entropy", "divergence"):
            return self._by(named_laws.log_density_form(self.term)[0], named_laws.by_log_density, depth=1)
        if found := self._by_fact():
            return found
        inner = self._inner_forms()
        parts = self._parts(inner)
        if [(monomial.term, weight) for monomial, weight in parts.items()] != [(self.body, ONE)]:
            return self._linear(parts, inner) or self._by_law(None)
        (monomial,) = parts
        steps = (
            partial(of_a_trace, self.search, self.context, self.term),
            self._as_one_form,
            self._apart,
            self._through_sum,
            self._of_product,
            self._to_first_member,
            self._by_tower,
        )
        return self._by_law(monomial) or next(filter(None, (step() for step in steps)), None) or self._by_joint_law()

    def _by(
        self, value: Term, rule: Rule, *args: Hashable, depth: int = 0, last: Plan | None = None
    ) -> Equality | None:
        goal = equation(self.context, self.term, value)
        proof = self.search.by(rule, goal, *args, depth=depth, plans=None if last is None else {-1: last})
        return proof and Equality(self.term, value, proof)

    def _identity(self, goal: Goal) -> Proof:
        return pointwise(self.search, goal, 0)

    def _by_fact(self) -> Equality | None:
        """The value that a fact gives, unless it can wait until the expectations are plain numbers."""
        points = {fact.args[0] for fact in self.context.facts if fact.op == "is_point"}
        is_iid = any(fact.op == "is_iid" for fact in self.context.facts)
        if not self.given and (is_iid or points.isdisjoint(self.term.free)):
            return None
        for fact in self.context.facts:
            relation = fact.args[0] if fact.op == "almost_surely" else fact
            if relation.op == "==" and relation.args[0] is self.term and not _mentions_expectations(relation.args[1]):
                return Equality(self.term, relation.args[1], Certificate(logic.assumption))
        return None

    def _inner_forms(self) -> list[Equality]:
        """Inner conditional expectations in normal form, and those inner numbers that have a closed form."""
        found = normal_forms(self.search, self.context, [self.body])
        return [equality for equality in found if is_random(equality.old) or not has_chance(equality.new)]

    def _parts(self, inner: list[Equality]) -> dict[Monomial, Term]:
        body = exchanged(self.body, pairs_of(inner))
        body = put(body, _definitions(self.context, body))
        return Expansion(self.context, body, lambda part: is_known(part, self.given)).of(body)

    def _linear(self, parts: dict[Monomial, Term], inner: list[Equality]) -> Equality | None:
        constant = parts.get(Monomial(), ZERO)
        weighted = tuple((weight, monomial.term) for monomial, weight in parts.items() if monomial != Monomial())
        value = combination(self.given, weighted, constant)

        def identity(goal: Goal) -> Proof:
            return restating(self.search, goal, inner, self._identity)

        return self._by(value, expectation.averaged, self.given, weighted, constant, last=identity)

    def _by_law(self, monomial: Monomial | None) -> Equality | None:
        return None if self.given else laws.of_one_variable(self.search, self.context, self.term, monomial)

    def _by_joint_law(self) -> Equality | None:
        def simplified(context: Context, term: Term) -> Equality | None:
            return normal(self.search, context, term)

        return laws.of_several_variables(self.search, self.context, self.term, simplified)

    def _as_one_form(self) -> Equality | None:
        if (form := as_one_form(self.context, self.body)) is None:
            return None
        weighted = ((ONE, form),)
        value = combination(self.given, weighted, ZERO)
        return self._by(value, expectation.averaged, self.given, weighted, ZERO, last=self._identity)

    def _apart(self) -> Equality | None:
        factors = factors_of(self.body)
        for size in range(1, len(factors) + bool(self.given)):
            for chosen in combinations(range(len(factors)), size):
                apart = mul(*(factors[place] for place in chosen))
                rest = mul(*(factor for place, factor in enumerate(factors) if place not in chosen))
                if are_independent(self.context, [apart], [rest, *self.given]):
                    value = factored(apart, rest, self.given)
                    return self._by(value, expectation.independent_factors, apart, rest, last=self._identity)
        return None

    def _value(self, context: Context, term: Term) -> tuple[Term, Plan]:
        """The normal form, and a plan for the goal that the term has it."""
        found = normal(self.search, context, term)
        return (found.new, found.proof) if found else (term, self._identity)

    def _through_sum(self) -> Equality | None:
        others = list(factors_of(self.body))
        position = next((place for place, factor in enumerate(others) if factor.op == "summation"), None)
        if position is None:
            return None
        total = others.pop(position)
        inside, index = at_index(Goal(self.context, ZERO), total, self.term)
        points = self._exceptions(total, [*others, *self.given])
        inside = inside.given(*(call("!=", index, point) for point in points))

        def member(point: Term) -> Term:
            return average(mul(*others, body_at(total, point)), self.given)

        general, plan = self._value(inside, member(index))
        special = [self._value(self.context, member(point)) for point in points]
        exceptions = tuple((point, value) for point, (value, _) in zip(points, special, strict=True))
        plans = {-1: plan} | {2 * (place - len(points)) - 1: own for place, (_, own) in enumerate(special)}
        value = summed(total, general, index, exceptions)
        goal = equation(self.context, self.term, value)
        proof = self.search.by(expectation.through_sum, goal, position, general, exceptions, plans=plans)
        return proof and Equality(self.term, value, proof)

    def _exceptions(self, total: Term, others: list[Term]) -> list[Term]:
        """The indices at which a term of the sum is not independent of the other factors, if any others are."""
        if not any(fact.op in FAMILIES for fact in self.context.facts):
            return []
        points: list[Term] = []
        for point in dict.fromkeys(index for other in others for index in indices(other)):
            is_new = all(self.context.known.shows(call("!=", point, other)) for other in points)
            if is_new and in_range(self.context, point, *total.args[2:]):
                points.append(point)
        return points

    def _of_product(self) -> Equality | None:
        binder, weight = self.body, ONE
        if self.body.op == "exp":
            factors = factors_of(self.body.args[0])
            binder = next((factor for factor in factors if factor.op == "summation" and is_random(factor)), ZERO)
            weight = mul(*(factor for factor in factors if factor is not binder))
        elif self.body.op != "product":
            return None
        if self.given or binder is ZERO:
            return None
        index = at_index(Goal(self.context, ZERO), binder, self.term, weight)[1]
        value = product_of_means(binder, weight, index)[2]
        return self._by(value, expectation.independent_product, binder, weight, None, last=self._identity)

    def _in_range(self) -> Equality | None:
        inside, index = at_index(Goal(self.context, ZERO), self.term)
        body = body_at(self.term, index)
        inner = normal_forms(self.search, inside, [body])
        new = exchanged(body, pairs_of(inner))
        if not inner and index in body.free:
            return None

        def identity(goal: Goal) -> Proof:
            return restating(self.search, goal, inner, self._identity)

        return self._by(over_range(self.term, new, index), outcomes.inside_range, new, last=identity)

    def _to_first_member(self) -> Equality | None:
        for family in (fact for fact in said(self.context, self.term) if fact.op == "is_iid" and not self.given):
            first = family.args[2]
            for source in indices(self.body):
                if source is not first and (body := moved(family, self.body, source, first)):
                    return self._by(mean(body), expectation.same_law, source, first)
        return None

    def _by_tower(self) -> Equality | None:
        """Condition where a fact or another factor does; otherwise drop a conditioning that changes nothing."""
        factors = factors_of(self.body)
        stated = [node for fact in sure_facts(self.context, self.body) for node in reducible(fact) if is_random(node)]
        for fact in _conditional_means(self.context) if not self.given else ():
            inner = average(self.body, fact.args[0].args[1:])
            if fact.args[0].args[0] in atoms(self.body) and normal(self.search, self.context, inner):
                return self._by(mean(inner), expectation.tower, ONE, inner, False)
        own = [atom for atom in atoms(self.body) if atom.op == "expectation"]
        for level in dict.fromkeys(given_in(node) for node in own + stated if node.op == "expectation"):
            if level == self.given or not all(is_known(part, level) for part in self.given):
                continue
            known = mul(*(factor for factor in factors if is_known(factor, level)))
            rest = mul(*(factor for factor in factors if not is_known(factor, level)))
            inner = average(rest, level)
            if rest is not ONE and (inner in stated or any(given_in(atom) == level for atom in own)):
                return self._by(average(known * inner, self.given), expectation.tower, known, inner, False)
        if len(own) == 1 and own[0] in factors and own[0] not in stated:
            known = mul(*(factor for factor in factors if factor is not own[0]))
            if own[0] not in atoms(known):
                return self._by(average(known * own[0].args[0], self.given), expectation.tower, known, own[0], True)
        return None
