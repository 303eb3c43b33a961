"""Closed forms of expectations under named laws: from their moments, or piece by piece from their densities."""

from collections.abc import Callable, Hashable, Iterator
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, Rule, valid
from symgeo.kernel.linear import collected, linear, negation
from symgeo.kernel.probability.facts import law_of, said
from symgeo.kernel.probability.independence import are_independent
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.kernel.rules import expectation, named_laws
from symgeo.kernel.rules.named_laws import as_function, by_masses, by_pieces, edges, on_piece
from symgeo.kernel.rules.outcomes import exchanged
from symgeo.strategies import operators
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.probability.monomials import Monomial
from symgeo.strategies.probability.steps import Equality, continued, equation
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Search
from symgeo.terms import (
    HALF,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    build,
    call,
    is_infinite,
    is_random,
    num,
    subterms,
)
from symgeo.terms.probability import atoms, average, event_of, given_in, has_chance, has_law, mean, put

Normaliser: TypeAlias = Callable[[Context, Term], Equality | None]
_MOST_CUTS = 6


def of_one_variable(search: Search, context: Context, term: Term, monomial: Monomial | None) -> Equality | None:
    """For a body that is a formula in one quantity with a law. `monomial` is the body, if that is one."""
    stated = [fact.args[0] for fact in said(context, term) if fact.op == "has_law"]
    for variable in dict.fromkeys([*atoms(term.args[0])[:1], *stated]):
        law = law_of(context, variable)
        if law is not None and law.data in FAMILIES and not is_random(put(term.args[0], {variable: ZERO})):
            return _Evaluation(search, context, term, variable, law).value(monomial)
    return None


class _Evaluation:
    def __init__(self, search: Search, context: Context, term: Term, variable: Term, law: Term) -> None:
        self.search, self.context, self.term, self.variable, self.law = search, context, term, variable, Law(law)
        self.body, self.x = as_function(context, term, variable, law)

    def value(self, monomial: Monomial | None) -> Equality | None:
        if self.law.masses() is not None:
            return self._by(by_masses(self.term, self.variable, self.law.term), named_laws.listed_values)
        letters = self._letters(monomial) if monomial and self.law.family.moments else None
        if letters is None:
            return self._by_density()
        orders, t, u, v = letters
        value = self.law.moment(self.x, orders, t=t, u=u, v=v)[1]
        return self._by(value, named_laws.known_moment, orders, t, u, v)

    def _by(self, value: Term, rule: Rule, *args: Hashable) -> Equality | None:
        goal = equation(self.context, self.term, value)
        proof = self.search.by(rule, goal, self.variable, self.law.term, *args, depth=1)
        return proof and self._tidied(Equality(self.term, value, proof))

    def _tidied(self, found: Equality) -> Equality:
        simpler = self.context.simplified(found.new) if is_explicit(found.new) else found.new
        proof = self.search.prove(equation(self.context, found.new, simpler)) if simpler.size < found.new.size else None
        return continued(found, [Equality(found.new, simpler, proof)]) if proof else found

    def _letters(self, monomial: Monomial) -> tuple[str, Term, Term, Term] | None:
        """The derivatives and the values of t, u and v at which the law's `Moments` have this body."""
        assert self.law.family.moments is not None
        letters = {"t": ZERO, "u": ZERO, "v": ZERO}
        available, orders = self.law.family.moments.body, ""
        powers = {"u": linear(self.variable), "v": linear(1 - self.variable)}
        for part, rate in monomial.rates:
            letter = "t" if part is self.variable else "u" if part is call("log", self.variable) else "?"
            if letter not in available:
                return None
            letters[letter] += rate
        for base, power in monomial.powers:
            inner, exponent = (base.args[0], base.args[1] * power) if base.op == "pow" else (base, num(power))
            inner = inner.args[0] if inner.op == "log" else inner
            letter = next((name for name, form in powers.items() if form == linear(inner)), "?")
            is_natural = power.denominator == 1 and power > 0
            if base.op == "log" and is_natural and letter in available:
                orders += letter * int(power)
            elif base.op != "log" and f"^{letter}" in available and not is_random(exponent):
                letters[letter] += exponent
            elif base is self.variable and is_natural and "t*x" in available:
                orders += "t" * int(power)
            else:
                return None
        return orders, letters["t"], letters["u"], letters["v"]

    def _shows(self, context: Context, proposition: Term) -> bool:
        return context.known.shows(proposition) or self.search.shows(context, proposition)

    def _roots(self) -> Iterator[Term]:
        for node in subterms(self.body, bound=True):
            is_comparison = node.op in RELATIONS or (node.op in ("min", "max") and len(node.args) == 2)
            gap = node.args[0] - node.args[1] if is_comparison else node.args[0] if node.op == "abs" else ZERO
            for root in solutions(self.context, gap, self.x) if self.x in gap.free else ():
                if not self.law.family.whole:
                    yield root
                elif self.context.known.is_integer(root):
                    yield from (collected(root - 1), root)
                else:
                    yield from (collected(-call("floor", -root) - 1), call("floor", root))

    def _cuts(self) -> list[Term]:
        """The points of the support where the body may change its formula, in rising order."""
        low, high = edges(self.law, ())[0]
        cuts: list[Term] = []
        for root in dict.fromkeys(self._roots()):
            if any(
                not is_infinite(end) and self._at_most(*pair)
                for end, pair in ((low, (root, low)), (high, (high, root)))
            ):
                continue
            cut = root if is_infinite(low) or self._at_most(low, root) else call("max", root, low)
            cut = cut if is_infinite(high) or self._at_most(cut, high) else call("min", cut, high)
            cuts += [] if any(self.context.equal(cut, other) for other in cuts) else [cut]
        require(len(cuts) <= _MOST_CUTS, "too many pieces")
        return sorted(cuts, key=lambda cut: sum(self._at_most(other, cut) for other in cuts if other is not cut))

    def _at_most(self, first: Term, second: Term) -> bool:
        return self._shows(self.context, call("<=", first, second))

    def _truth(self, inside: Context, event: Term) -> bool | None:
        if event.op in ("and", "either"):
            parts = [self._truth(inside, part) for part in event.args]
            decisive = event.op == "either"
            return decisive if decisive in parts else None if None in parts else not decisive
        if event.op not in RELATIONS:
            return None
        ways = ((True, event), (False, negation(event)))
        return next((truth for truth, way in ways if self._shows(inside, way)), None)

    def _resolved(self, inside: Context, term: Term) -> Term:
        """The formula that the term has all over a piece."""
        if self.x not in term.free or term.operator.binds:
            return term
        term = build(term.op, tuple(self._resolved(inside, part) for part in term.args), term.data)
        args = term.args
        if event := event_of(term):
            options = [(event, ONE, ZERO)]
        elif term.op == "abs":
            options = [(call(">=", args[0], 0), args[0], -args[0]), (call("<=", args[0], 0), -args[0], args[0])]
        elif term.op in ("min", "max") and len(args) == 2:
            relation = "<=" if term.op == "min" else ">="
            options = [(call(relation, a, b), a, b) for a, b in (args, args[::-1])]
        elif term.op == "piecewise":
            options = [(args[1], args[0], args[2] if len(args) == 4 and not args[3].args else term)]
        else:
            return ZERO if term.op == "mul" and ZERO in args else term
        for event, if_so, if_not in options:
            if (truth := self._truth(inside, event)) is not None:
                return if_so if truth else if_not
        return term

    def _by_density(self) -> Equality | None:
        cuts, bodies = self._cuts(), list[Term]()
        for low, high in edges(self.law, tuple(cuts)):
            bodies.append(self._resolved(self.context.given(*on_piece(self.law, self.x, low, high)), self.body))
        if self.law.family.whole:
            kept = [place for place in range(len(cuts)) if bodies[place] is not bodies[place + 1]]
            cuts, bodies = [cuts[place] for place in kept], [*(bodies[place] for place in kept), bodies[-1]]
        # An infinite sum of a constant is better had from the total mass.
        is_tail = self.law.family.whole and not self.law.family.cdf and self.x not in bodies[-1].free
        level = bodies[-1] if is_tail else ZERO
        pieces = tuple(collected(body - level) if is_tail else body for body in bodies)
        value = by_pieces(self.law, self.x, tuple(cuts), pieces, level)
        return self._by(value, named_laws.by_density, tuple(cuts), pieces, level)


def _smallest_holding_all(body: Term) -> Term:
    """The innermost part through which alone the body is random."""
    holding = (node for node in subterms(body, bound=True) if is_random(node) and node.op not in RELATIONS)
    return next((node for node in holding if node.sort is body.sort and not is_random(put(body, {node: ZERO}))), body)


def _family_of(context: Context, variable: Term) -> set[str]:
    stated = [fact for fact in said(context, variable) for fact in subterms(fact, bound=True) if fact.op == "has_law"]
    laws = [fact.args[1] for fact in stated if fact.args[0].free & variable.free]
    return {law.data for law in [*laws, *(atom.args[0] for atom in atoms(variable) if atom.op == "draw")]}


def _law_of_sum(context: Context, variable: Term, normal: Normaliser) -> Term:
    """The member of the summands' family that has the mean and the variance of their sum."""
    families = _family_of(context, variable)
    found = [normal(context, mean(body)) for body in (variable, variable**2)]
    require(all(found) and not any(has_chance(equality.new) for equality in found if equality), "no known moments")
    first, second = (context.simplified(equality.new) for equality in found if equality)
    spread = context.simplified(second - first**2)
    if families == {"Normal"}:
        name, parameters = "Normal", [first, spread**HALF]
    elif families == {"Poisson"}:
        name, parameters = "Poisson", [first]
    elif families <= {"Exponential", "Gamma", "ChiSquared"}:
        name, parameters = "Gamma", [first**2 / spread, spread / first]
    else:
        require(families <= {"Bernoulli", "Binomial"}, "the family is not closed under sums")
        name, parameters = "Binomial", [first**2 / (first - spread), 1 - spread / first]
    return Term("law", tuple(map(context.simplified, parameters)), name)


def of_several_variables(search: Search, context: Context, term: Term, normal: Normaliser) -> Equality | None:
    """Through the law of a sum, or else by integrating out one variable."""
    body, given = term.args[0], given_in(term)
    variable = _smallest_holding_all(body)
    if not given and variable.op in ("add", "summation") and _family_of(context, variable):
        try:
            law = _law_of_sum(context, variable, normal)
            if search.shows(context, valid(has_law(variable, law))):
                return _Evaluation(search, context, term, variable, law).value(None)
        except Rejected:
            pass
    sources = atoms(body)
    for source in sources if len(sources) > 1 or given else ():
        frozen = tuple(other for other in sources if other is not source)
        is_apart = law_of(context, source) and are_independent(context, [source], [*frozen, *given])
        if is_apart and (found := _integrated_out(search, context, term, frozen, normal)):
            return found
    return None


def _evaluated(search: Search, context: Context, found: Equality) -> Equality:
    """With closed forms for its integrals and sums."""
    values = []
    for part in operators.operators_in(found.new):
        value = operators.evaluate(search, context, part, 0)
        if value and (proof := search.prove(equation(context, part, value[0]))):
            values.append(Equality(part, value[0], proof))
    return continued(found, values)


def _integrated_out(
    search: Search, context: Context, term: Term, frozen: tuple[Term, ...], normal: Normaliser
) -> Equality | None:
    outcome, inner = expectation.frozen_at(Goal(context, ZERO), term.args[0], frozen)
    found = normal(outcome.context, inner)
    found = found and _evaluated(search, outcome.context, found)
    if found is None or has_chance(found.new) or any(node.op == "integrate" for node in subterms(found.new)):
        return None
    partial = exchanged(found.new, tuple(outcome.meanings.items()))
    value = average(partial, given_in(term))
    proof = search.by(expectation.integrate_out, equation(context, term, value), frozen, plans={-1: found.proof})
    return proof and Equality(term, value, proof)
