"""Proves an inequality as a weighted sum of facts, of lemmas at the points in sight, and of squares."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import in_cases, once_defined
from symgeo.strategies.vectors import geometry, norms
from symgeo.strategies.vectors.forms import Form, Forms
from symgeo.strategies.vectors.geometry import Family
from symgeo.strategies.vectors.lemmas import Lemma, from_few, taking
from symgeo.strategies.vectors.multipliers import Multipliers, squares
from symgeo.strategies.vectors.programs import Column
from symgeo.strategies.vectors.properties import Properties, described
from symgeo.terms import ONE, RELATIONS, ZERO, Term, call, is_random, num, subterms, variables

_MOST_COLUMNS = 700


class Squares(Enum):
    """Which vectors may be combined under a square."""

    NONE = auto()
    IN_SIGHT = auto()
    WIDER = auto()


class Supply(NamedTuple):
    lemmas: list[Lemma]
    squares: Squares


class Combination(NamedTuple):
    """`divisors` are those of the weights that may be zero."""

    weighted: list[tuple[Lemma, Term]]
    divisors: list[Term]


def _is_summand(x: Term, form: Form) -> bool:
    """Whether the variable occurs in the form at most as a summand of its own."""
    others = [*(c for monomial, c in form.items() if monomial), *linear(form.get((), ZERO)).keys() - {x}]
    return not any(x in other.free for other in others)


def _promoted(form: Form, names: list[Term]) -> Form:
    constant = form.get((), ZERO)
    weights = {x: num(weight) for x, weight in linear(constant).items() if x in names}
    for x, weight in weights.items():
        constant = collected(constant - weight * x)
    return {**form, **{(x,): weight for x, weight in weights.items()}, (): constant} if weights else form


class Combiner:
    """The attempts on one goal, each with more lemmas than the last."""

    def __init__(self, search: Search, goal: Goal) -> None:
        self.search, self.goal = search, goal
        self.forms = Forms(goal, described(goal.context))
        self.properties = Properties(search, goal, self.forms)
        self._found: list[Combination] = []
        self._attempts = self._combinations()

    @staticmethod
    def of(search: Search, goal: Goal) -> "Combiner":
        """What was found serves every depth."""
        if (Combiner, goal) not in search.memory:
            search.memory[Combiner, goal] = Combiner(search, goal)
        combiner: Combiner = search.memory[Combiner, goal]
        return combiner

    def given(self) -> list[Lemma]:
        usable = (fact for fact in self.goal.context.facts if fact.op in RELATIONS - {"!="} and not is_random(fact))
        return [Lemma(fact, cost=0.5) for fact in usable]

    def _supplies(self) -> Iterator[Supply]:
        context, properties, forms = self.goal.context, self.properties, self.forms
        plain = [*self.given(), *geometry.products_of_definite(context), *geometry.positive_forms(context)]
        formulas = [self.goal.proposition, *(lemma.fact for lemma in self.given())]
        vectors = geometry.vectors_in_sight(formulas)
        plain += norms.other_norms(forms, formulas, vectors)
        usual = [*plain, *properties.first_order()]
        has_norms = bool(geometry.magnitudes(forms, [self.goal.proposition, *(lemma.fact for lemma in usual)]))
        yield from self._with_magnitudes(usual, has_norms)
        if finer := list(properties.finer(has_norms)):
            yield from self._with_magnitudes([*usual, *finer], has_norms)
        if properties.add_gradient_steps():
            yield from self._with_magnitudes([*plain, *properties.first_order()], has_norms)
        if any(len(m) > 1 and m[-1].op == "trace" for m in forms.of(difference(self.goal.proposition)[0])):
            yield Supply([*usual, *geometry.cauchy_schwarz(forms, vectors, roots=False)], Squares.NONE)
        if any(node.op == "matrix" and ONE not in node.args for node in self._in_sight()):
            yield Supply(usual, Squares.WIDER)

    def _in_sight(self) -> list[Term]:
        return [node for formula in (self.goal.proposition, *self.goal.context.facts) for node in subterms(formula)]

    def _with_magnitudes(self, lemmas: list[Lemma], has_norms: bool) -> Iterator[Supply]:
        """Cauchy-Schwarz between norms is tried before squares, since it needs no division."""
        forms, formulas = self.forms, [self.goal.proposition, *(lemma.fact for lemma in lemmas)]
        stretches = norms.stretches(forms, formulas)
        formulas = [formulas[0], *(lemma.fact for lemma in stretches), *formulas[1:]]
        terms = geometry.magnitudes(forms, formulas)
        squared = [square for lemma in lemmas for square in geometry.squared(forms, lemma)]
        simple = [*lemmas, *squared, *geometry.about_magnitudes(terms)]
        if not has_norms:
            yield Supply(simple, Squares.IN_SIGHT)
            return
        bounds = [*geometry.cauchy_schwarz(forms, geometry.vectors_in_sight(formulas)), *geometry.dual_norms(formulas)]
        bounds += [*stretches, *(square for lemma in stretches for square in geometry.squared(forms, lemma))]
        full = [*simple, *bounds, *geometry.times_magnitudes(forms, [*lemmas, *stretches], terms)]
        yield from (Supply(full, Squares.NONE), Supply(simple, Squares.IN_SIGHT), Supply(full, Squares.IN_SIGHT))

    def _combinations(self) -> Iterator[Combination]:
        for lemmas, kind in self._supplies():
            with suppress(Rejected):
                if found := self._combination(lemmas, kind):
                    yield found

    def combinations(self) -> Iterator[Combination]:
        yield from list(self._found)
        for found in self._attempts:
            self._found.append(found)
            yield found

    def _forms_of(self, lemmas: list[Lemma]) -> dict[Lemma, Form]:
        found = {}
        for lemma in lemmas:
            with suppress(Rejected):
                found[lemma] = self.forms.of(difference(lemma.fact)[0])
        return found

    def _combination(self, lemmas: list[Lemma], kind: Squares) -> Combination | None:
        forms, (gap, relation) = self.forms, difference(self.goal.proposition)
        target, known = forms.of(gap), self._forms_of(lemmas)
        everything = [target, *known.values()]
        families = list(geometry.families(forms, everything, wider=kind is Squares.WIDER))
        if kind is Squares.NONE:
            families = [Family((member,)) for family in families if not family.weight for member in family.members]
        entries = {
            (block, i, j): forms.of(family.pair(family.members[i], family.members[j]) * (1 if i == j else 2))
            for block, family in enumerate(families)
            for i, j in combinations_with_replacement(range(len(family.members)), 2)
        }
        # A variable that only ever stands alone is one more unknown, since the facts about the others may bound it.
        everything += entries.values()
        names = variables(*(form.get((), ZERO) for form in everything))
        alone = [x for x in names if all(_is_summand(x, form) for form in everything) and not forms.is_whole(x)]
        known = {lemma: _promoted(form, alone) for lemma, form in known.items()}
        domain = self._domain(known)
        usable = [lemma for lemma, form in known.items() if any(form)]
        columns = [self._column(lemma, known[lemma]) for lemma in usable]
        columns += [Column({(): ONE}, ">", cost=0.01)]
        for place, form in entries.items():
            columns.append(Column(_promoted(form, alone), cost=0.1 if place[1] == place[2] else 0, place=place))
        if len(columns) > _MOST_COLUMNS:
            return None
        weights = Multipliers(self.search, domain, _promoted(target, alone), columns, relation == ">").find()
        if weights is None:
            return None
        weighted = [(lemma, weights[k]) for k, lemma in enumerate(usable) if k in weights]
        in_blocks = {at: weight for k, weight in weights.items() if (at := columns[k].place)}
        return self._written(domain, weighted, families, in_blocks)

    def _column(self, lemma: Lemma, form: Form) -> Column:
        relation = difference(lemma.fact)[1]
        return Column(form, relation, 0 if relation == "==" else lemma.cost)

    def _domain(self, known: dict[Lemma, Form]) -> Context:
        """The facts about the parameters alone."""
        plain = {lemma.fact: form for lemma, form in known.items() if form and not any(form) and not lemma.moves}
        facts = [call(difference(fact)[1], form[()], 0) for fact, form in plain.items()]
        others = (fact for fact in self.goal.context.facts if fact.op in ("integer", "!="))
        return Context.of([*facts, *(fact for fact in others if all(x.op == "var" for x in fact.free))])

    def _written(
        self,
        domain: Context,
        weighted: list[tuple[Lemma, Term]],
        families: list[Family],
        entries: dict[tuple[int, int, int], Term],
    ) -> Combination:
        formulas = [weight for _, weight in weighted]
        for block, family in enumerate(families):
            rows = [i for i in range(len(family.members)) if (block, i, i) in entries]
            table = [[entries.get((block, min(i, j), max(i, j)), ZERO) for j in rows] for i in rows]
            used = family._replace(members=tuple(family.members[i] for i in rows))
            for weight, ratios in squares(domain, table):
                weighted.append((used.square(list(map(self.forms.restored, ratios))), weight))
                formulas += [weight, *ratios]
        below = (formula.args[1] for formula in formulas if formula.op == "div")
        factors = (factor for divisor in below for factor, _ in factorised(domain.known, divisor)[1])
        doubtful = [factor for factor in dict.fromkeys(factors) if not self.search.shows(domain, call("!=", factor, 0))]
        restored = self.forms.restored
        return Combination([(lemma, restored(weight)) for lemma, weight in weighted], list(map(restored, doubtful)))

    def is_needless(self, fact: Term) -> bool:
        """Whether a fact has no more to say once the unknowns have cancelled. An equation may yet be a rewrite rule."""
        return fact.op in RELATIONS - {"=="} and any(map(self.forms.has_unknowns, fact.args))


def _summed(search: Search, goal: Goal, combiner: Combiner, found: Combination, depth: int) -> Proof:
    weighted = tuple((lemma.fact, weight) for lemma, weight in found.weighted)

    def is_needless(fact: Term) -> bool:
        return (fact.op != "==" and fact not in goal.context.facts) or combiner.is_needless(fact)

    settled = partial(from_few, search, depth=depth, needless=is_needless)
    signs = partial(once_defined, search, depth=depth, then=settled)
    plans = {k: signs for k, (fact, _) in enumerate(weighted) if fact.op != "=="} | {-1: settled}
    strict = [k for k, (fact, _) in enumerate(weighted) if fact.op in "<>" and goal.proposition.op in "<>"]

    def summed(full: Goal) -> Proof:
        return first(search.by(algebra.combine, full, weighted, k, depth=depth, plans=plans) for k in (*strict, None))

    return taking(search, goal, (move for lemma, _ in found.weighted for move in lemma.moves), depth, summed)


def _at_zero(search: Search, goal: Goal, divisor: Term, depth: int) -> Proof:
    """Where a weight has no value, the goal is solved afresh with one parameter fewer."""
    for x, weight in linear(divisor).items():
        rest = collected(x - divisor / weight)
        if x.op == "var" and x not in rest.free:
            return search.by(logic.eliminate, goal, x, rest, depth=depth)
    return search.prove(goal, depth)


def _in_cases(search: Search, goal: Goal, combiner: Combiner, found: Combination, depth: int) -> Proof:
    if not found.divisors:
        return _summed(search, goal, combiner, found, depth)
    divisor, *rest = found.divisors
    if call("==", divisor, 0) in goal.context.facts:
        return None
    at_zero = partial(_at_zero, search, divisor=divisor, depth=depth)
    elsewhere = partial(_in_cases, search, combiner=combiner, found=found._replace(divisors=rest), depth=depth)
    return in_cases(search, goal, call("==", divisor, 0), if_so=at_zero, if_not=elsewhere)


def by_combination(search: Search, goal: Goal, depth: int) -> Proof:
    combiner = Combiner.of(search, goal)
    return first(_in_cases(search, goal, combiner, found, depth) for found in combiner.combinations())
