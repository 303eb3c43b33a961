"""Inequalities between entropies. A linear program finds which of Shannon's are needed, and with what weights."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, Rule, valid
from symgeo.kernel.linear import Linear, difference, linear
from symgeo.kernel.probability.facts import sure_facts
from symgeo.kernel.probability.independence import are_independent
from symgeo.kernel.rules import information as rules
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.information import Information, counted, listed_entropy, weighted_sum
from symgeo.strategies.probability.finiteness import ends_of
from symgeo.strategies.probability.steps import Lemma, briefly
from symgeo.strategies.search import Search
from symgeo.terms import ONE, RELATIONS, ZERO, Term, call, num, order, subterms
from symgeo.terms.probability import atoms, event_of, joint_entropy

_MOVES_FOR_DEPENDENCE = 1_000
_MOST_VARIABLES = 7
_MOST_VARIABLES_IN_PRODUCTS = 3


def _subsets(items: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def _without(items: Sequence[Term], *gone: Term) -> tuple[Term, ...]:
    return tuple(item for item in items if item not in gone)


def _elemental(variables: Sequence[Term]) -> list[Information]:
    """Every inequality of Shannon's is a sum of these."""
    entropies = [Information((x,), (x,), _without(variables, x)) for x in variables]
    pairs = combinations(variables, 2)
    return entropies + [
        Information((x,), (y,), given) for x, y in pairs for given in _subsets(_without(variables, x, y))
    ]


def _values(context: Context, variable: Term) -> tuple[Term, ...]:
    """The numbers that a fact lists for a variable."""
    for fact in sure_facts(context, variable):
        if fact.op == "either" and all(part.op == "==" and part.args[0] is variable for part in fact.args):
            return tuple(part.args[1] for part in fact.args)
    return ()


class Entropies:
    """The variables of the entropies in a goal and its facts, with the events in sight as further variables."""

    def __init__(self, search: Search, context: Context, relation: Term) -> None:
        self.search, self.context, self.relation = search, context, relation
        self.facts = [fact for fact in context.facts if fact.op in RELATIONS]
        nodes = [node for formula in (relation, *self.facts) for node in subterms(formula, bound=True)]
        own = sorted({part for node in nodes if node.op == "joint_entropy" for part in node.args}, key=order)
        events = [node.args[0] for node in nodes if node.op == "mean" and event_of(node.args[0])]
        sources = [atom for part in own for atom in atoms(part) if atom.free <= part.free]
        self.variables = list(dict.fromkeys([*own, *events, *sources]))[: max(len(own), 5)]

    def _lemma(self, fact: Term, rule: Rule, *args: Hashable) -> Lemma | None:
        proof = self.search.by(rule, Goal(self.context, valid(fact)), *args)
        return proof and Lemma(fact, proof)

    def _vanishing(self, quantity: Information) -> Lemma | None:
        fact = call("==", ZERO, quantity.term)
        attempt = partial(self.search.by, rules.no_information, Goal(self.context, valid(fact)), quantity)
        proof = briefly(self.search, attempt, _MOVES_FOR_DEPENDENCE)
        return proof and Lemma(fact, proof)

    def _independence(self) -> Iterator[Lemma | None]:
        found: list[tuple[set[Term], set[Term]]] = []
        for first in sorted(filter(None, _subsets(self.variables)), key=len, reverse=True):
            for second in sorted(filter(None, _subsets(_without(self.variables, *first))), key=len, reverse=True):
                is_new = not any({*first} <= a and {*second} <= b for a, b in found)
                if is_new and are_independent(self.context, first, second):
                    found += [({*first}, {*second}), ({*second}, {*first})]
                    yield self._vanishing(Information(first, second, ()))

    def _dependence(self) -> Iterator[Lemma | None]:
        """The least sets that determine each variable."""
        links = [set(atoms(fact)) for fact in sure_facts(self.context, *self.variables) if fact.op == "=="]
        if not links and all(atoms(x) == [x] for x in self.variables):
            return
        for x in self.variables:
            found: list[set[Term]] = []
            for given in _subsets(_without(self.variables, x)):
                reached = {atom for part in given for atom in atoms(part)}
                is_linked = any(link & reached and link & set(atoms(x)) for link in [*links, reached])
                is_open = len(given) <= 2 and is_linked and not any(known <= {*given} for known in found)
                if is_open and (lemma := self._vanishing(Information((x,), (x,), given))):
                    found.append({*given})
                    yield lemma

    def _sizes(self) -> Iterator[Lemma | None]:
        for x in self.variables:
            with suppress(Rejected):
                yield self._lemma(call("==", joint_entropy([x]), listed_entropy(self.context, x)), rules.from_masses, x)
            ends = {relation[0]: end for relation, end in ends_of(self.context, x)}
            listed = (ZERO, ONE) if event_of(x) else _values(self.context, x)
            if listed or len(ends) == 2:
                values = listed or (ends[">"], ends["<"])
                bound = call("<=", joint_entropy([x]), counted(x, values, not listed)[1])
                yield self._lemma(bound, rules.few_values, x, values, not listed)

    def _shannon(self, weighted: tuple[tuple[Fraction, Information], ...]) -> Lemma | None:
        return self._lemma(call("<=", ZERO, weighted_sum(weighted)), rules.shannon, weighted)

    def lemmas(self) -> tuple[list[Lemma], Pairs]:
        """What the goal follows from by linear arithmetic; failing that, all that is known of a few variables.

        For an inequality, the second part has the multiple of each fact and lemma that it is the sum of.
        """
        if not 0 < len(self.variables) <= _MOST_VARIABLES:
            return [], ()
        known = list(filter(None, [*self._independence(), *self._dependence(), *self._sizes()]))
        elemental = _elemental(self.variables)
        gap, kind = difference(self.relation)
        facts = list(dict.fromkeys([*(lemma.fact for lemma in known), *(f for f in self.facts if f.op != "!=")]))
        needed: list[Lemma] = []
        multiples: list[tuple[Term, Term]] = []
        for side in (gap, -gap) if kind == "==" else (gap,):
            weights = _weights(linear(side), [linear(part.term) for part in elemental], facts)
            if weights is None:
                few = elemental if len(self.variables) <= _MOST_VARIABLES_IN_PRODUCTS else []
                return known + list(filter(None, (self._shannon(((Fraction(1), part),)) for part in few))), ()
            used = tuple((weight, part) for weight, part in zip(weights, elemental, strict=False) if weight)
            of_facts = dict(zip(facts, weights[len(elemental) :], strict=False))
            multiples = [(fact, num(weight)) for fact, weight in of_facts.items() if weight]
            needed += [lemma for lemma in known if of_facts[lemma.fact]]
            if used and (lemma := self._shannon(used)):
                needed.append(lemma)
                multiples.append((lemma.fact, ONE))
        return list(dict.fromkeys(needed)), () if kind == "==" else tuple(multiples)


def _weights(target: Linear, signed: list[Linear], facts: list[Term]) -> list[Fraction] | None:
    """Multipliers that make the target out of the signed forms, the facts and a constant that is not negative."""
    from scipy.optimize import linprog

    columns = [*signed, *(linear(difference(fact)[0]) for fact in facts), {ONE: Fraction(1)}]
    is_free = [False] * len(signed) + [fact.op == "==" for fact in facts] + [False]
    parts = sorted({part for form in (target, *columns) for part in form}, key=order)
    result = linprog(
        [0 if free else 1 for free in is_free],
        A_eq=[[float(column.get(part, 0)) for column in columns] for part in parts],
        b_eq=[float(target.get(part, 0)) for part in parts],
        bounds=[(None, None) if free else (0, None) for free in is_free],
        method="highs-ds",
    )
    return [Fraction(weight).limit_denominator(10_000) for weight in result.x] if result.success else None
