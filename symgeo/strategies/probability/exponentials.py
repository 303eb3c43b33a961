"""Bounds on moment generating functions: from a named law, from a fact about all rates, or from a bounded range."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from symgeo.claims.claim import Use, theorem
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.probability.facts import law_of, said
from symgeo.kernel.probability.laws import Law
from symgeo.kernel.rules import connectives, expectation, logic
from symgeo.kernel.rules.expectation import factors_of
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.kernel.rules.outcomes import at_index, exchanged, over_range
from symgeo.strategies.probability.finiteness import ends_of
from symgeo.strategies.probability.monomials import Expansion, Monomial
from symgeo.strategies.probability.normal_form import in_normal_form
from symgeo.strategies.probability.steps import Lemma
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Plan, Search
from symgeo.terms import ONE, ZERO, Term, call, fresh, is_random, mul, substitute, subterms, unfold
from symgeo.terms.probability import has_chance, mean

KINDS = ("law", "fact", "range")


def affine(context: Context, term: Term) -> tuple[Term, Term, Term]:
    """The term as a constant plus a weight times one random quantity."""
    parts = Expansion(context, term, lambda part: not is_random(part)).of(term)
    constant = parts.pop(Monomial(), ZERO)
    require(len(parts) == 1, "not affine in one quantity")
    ((monomial, weight),) = parts.items()
    return constant, weight, monomial.term


def _exponentials(terms: Iterable[Term]) -> list[Term]:
    """The exponents of the exponentials whose means the terms hold."""
    means = (
        node for term in terms for node in subterms(term, bound=True) if node.op == "mean" and node.free <= term.free
    )
    return list(dict.fromkeys(node.args[0].args[0] for node in means if node.args[0].op == "exp"))


def _symbols(term: Term) -> set[Term]:
    return {symbol for symbol in term.free if is_random(symbol)}


def _matches(context: Context, variable: Term, rate: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each fact about exp(l*variable + c) for every l, with the l that gives this rate, and the c there."""
    for fact in said(context, variable):
        for exponent in _exponentials(fact.args[:1]) if fact.op == "for_every" else ():
            constant, weight, own = affine(context, exponent)
            slope = context.simplified(weight / fact.args[1]) if fact.args[1].op == "var" else ZERO
            if _symbols(own) == _symbols(variable) and slope is not ZERO and fact.args[1] not in slope.free:
                value = context.simplified(rate / slope)
                yield fact, value, substitute(constant, {fact.args[1]: value})


def instances(search: Search, context: Context, statement: Term) -> Iterator[Lemma]:
    """The facts about every rate, at the rates of the statement."""
    for exponent in _exponentials([statement]) if any(fact.op == "for_every" for fact in context.facts) else ():
        with suppress(Rejected):
            _, rate, variable = affine(context, exponent)
            for fact, value, _ in _matches(context, variable, rate):
                found = body_at(fact, value)
                last = Certificate(logic.assumption) if found.op != "implies" else _concluding(search, found)
                found = found.args[1] if found.op == "implies" else found
                if proof := search.by(connectives.at_value, Goal(context, valid(found)), fact, value, plans={-1: last}):
                    yield Lemma(found, proof)


def _concluding(search: Search, implication: Term) -> Plan:
    plans: dict[int, Plan] = {1: Certificate(logic.assumption), 2: lambda empty: search.by(logic.absurd, empty)}
    return lambda goal: search.by(connectives.by_alternatives, goal, implication, plans=plans)


def stated_means(context: Context) -> Pairs:
    equations = (fact.args for fact in context.facts if fact.op == "==")
    return tuple((left, right) for left, right in equations if left.op == "mean" and not has_chance(right))


def _range(context: Context, variable: Term) -> tuple[Term, Term]:
    ends = {relation[0]: end for relation, end in ends_of(context, variable)}
    require(len(ends) == 2, "the variable is not known to be bounded")
    return ends[">"], ends["<"]


def _hoeffding(context: Context, variable: Term, rate: Term) -> tuple[Use, Term]:
    """The library's lemma for a bounded variable, and what it says there."""
    lemma, (low, high) = theorem("hoeffding-lemma"), _range(context, variable)
    values = {"X": variable, "s": rate, "a": low, "b": high}
    use = Use(lemma, tuple((symbol, values[symbol.data]) for symbol in lemma.symbols))
    return use, substitute(unfold(lemma.statement), dict(logic.lemma_values(use)))


def hoeffding_lemmas(search: Search, context: Context, statement: Term) -> Iterator[Lemma]:
    """The lemma is cited, so it is not used where a fact gives a bound."""
    bounded = _exponentials(fact.args[0] for fact in context.facts if fact.op == "<=" and fact.args[0].op == "mean")
    for exponent in (exponent for exponent in _exponentials([statement]) if exponent not in bounded):
        with suppress(Rejected):
            _, rate, variable = affine(context, exponent)
            use, fact = _hoeffding(context, variable, rate)
            if proof := search.by(logic.lemma, Goal(context, valid(fact)), use):
                yield Lemma(fact, proof)


class Part(NamedTuple):
    """`lemma` bounds the mean of `body`, so that `weight` times that mean is at most `bound`."""

    weight: Term
    body: Term
    lemma: Lemma
    bound: Term


class Exponential:
    """A bound of one kind on the mean of exp(rate*excess), for an excess that is affine in a variable or a sum."""

    def __init__(self, search: Search, context: Context, excess: Term, kind: str, rate: Term | None = None) -> None:
        self.search, self.context = search, context
        self.constant, self.weight, self.variable = affine(context, excess)
        self.rate = rate or fresh("rate", excess, *context.facts)
        self.inside, member = context, self.variable
        if self.variable.op == "summation":
            self.inside, self.index = at_index(Goal(context, ZERO), self.variable, excess)
            member = body_at(self.variable, self.index)
        shift, scale, leaf = affine(self.inside, member)
        rate = self.rate * self.weight
        exponent = rate * shift + self._cumulant(kind, leaf, rate * scale)
        stated = tuple(pair for pair in stated_means(context) if pair[0] not in subterms(self.constant))
        self.exponent = self.inside.simplified(exchanged(exponent, stated))

    def _cumulant(self, kind: str, variable: Term, rate: Term) -> Term:
        inside = self.inside.given(call(">", self.rate, 0))
        if kind == "range":
            return in_normal_form(self.search, self.inside, _hoeffding(inside, variable, rate)[1].args[1].args[0])
        if kind == "fact":
            for fact, value, constant in _matches(inside, variable, rate):
                found = body_at(fact, value)
                found = found.args[1] if found.op == "implies" else found
                if found.op in ("<=", "=="):
                    bound = found.args[1] if found.args[0].op == "log" else _logarithm(found.args[1])
                    return bound - constant
            for fact in inside.facts:
                for exponent in _exponentials(fact.args[:1]) if fact.op == "<=" and fact.args[0].op == "mean" else ():
                    if inside.equal(exponent, rate * variable):
                        return _logarithm(fact.args[1])
            raise Rejected("no fact bounds it")
        law = law_of(inside, variable)
        if law is None or "t*x" not in (Law(law).family.moments or ("",))[0]:
            raise Rejected("it has no law with a moment generating function")
        return _logarithm(Law(law).moment(variable, "", t=rate)[1])

    def _total(self, exponent: Term) -> Term:
        return over_range(self.variable, exponent, self.index) if self.variable.op == "summation" else exponent

    def _best_rate(self) -> Term:
        slope = self.inside.simplified(derivative(self.exponent, self.rate))
        curve = self.inside.simplified(derivative(slope, self.rate))
        if self.rate not in curve.free:
            start = self.inside.simplified(substitute(slope, {self.rate: ZERO}))
            return self.context.simplified(-(self.constant + self._sum_of(start)) / self._sum_of(curve))
        roots = solutions(self.context, self.constant + self._total(slope), self.rate)
        require(bool(roots), "the best rate has no closed form")
        return roots[0]

    def _sum_of(self, term: Term) -> Term:
        """With the constant factors outside."""
        if self.variable.op != "summation" or self.index not in term.free:
            return self._total(term)
        above, below = term.args if term.op == "div" and self.index not in term.args[1].free else (term, ONE)
        fixed = [factor for factor in factors_of(above) if self.index not in factor.free]
        return mul(*fixed) / below * self._total(mul(*(f for f in factors_of(above) if f not in fixed)))

    def bounded(self, depth: int) -> Part:
        """At the rate that was given, or else at the best."""
        rate = self._best_rate() if self.rate.op == "var" else self.rate
        scale = self.context.simplified(rate * self.weight)
        exponent = self.inside.simplified(
            self.exponent if rate is self.rate else substitute(self.exponent, {self.rate: rate})
        )
        body = call("exp", scale * self.variable)
        fact = call("<=", mean(body), call("exp", self._total(exponent)))
        goal = Goal(self.context, valid(fact))
        if self.variable.op == "summation":
            proof = self.search.by(expectation.independent_product, goal, self.variable, scale, exponent, depth=depth)
        else:
            proof = self.search.prove(goal, depth)
        if proof is None:
            raise Rejected("the bound could not be shown")
        total = self.context.simplified(rate * self.constant + self._total(exponent))
        return Part(call("exp", rate * self.constant), body, Lemma(fact, proof), call("exp", total))


def of_sums(search: Search, context: Context, statement: Term, depth: int) -> Iterator[Lemma]:
    """Bounds on the exponential moments of sums that the statement holds."""
    for exponent, kind in product(_exponentials([statement]), KINDS[1:]):
        with suppress(Rejected):
            if affine(context, exponent)[2].op == "summation":
                yield Exponential(search, context, exponent, kind, ONE).bounded(depth).lemma


def _logarithm(term: Term) -> Term:
    return term.args[0] if term.op == "exp" else call("log", term)
