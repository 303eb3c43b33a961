"""Proves a goal about expectations and entropies: normal forms, then lemmas, then the search for plain numbers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.rules import measures
from symgeo.kernel.rules.measure_ranges import body_at, enter
from symgeo.kernel.rules.outcomes import exchanged
from symgeo.strategies.probability import bounds
from symgeo.strategies.probability.entropies import Entropies
from symgeo.strategies.probability.normal_form import in_normal_form, normal_forms, reducible
from symgeo.strategies.probability.steps import Lemma, carried, pairs_of, pointwise, restating, with_lemmas
from symgeo.strategies.probability.tails import Tail
from symgeo.strategies.probability.tangents import tangent_planes
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import RELATIONS, Term, is_random, subterms
from symgeo.terms.probability import has_chance


def _stated(goal: Goal) -> Term:
    statement = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    return statement.args[0] if statement.op == "almost_surely" else statement


def _numeric_facts(context: Context) -> list[Term]:
    return [fact for fact in context.facts if fact.op in RELATIONS | {"almost_surely"} and has_chance(fact)]


def _expectations(formulas: Iterable[Term]) -> list[Term]:
    found = dict.fromkeys(term for formula in formulas for term in reducible(formula))
    return [term for term in found if term.op in ("mean", "expectation") and is_random(term.args[0])]


def _of_families(search: Search, goal: Goal) -> Iterator[Lemma | None]:
    """Facts about all indices: in normal form, and at the indices in sight."""
    context = goal.context
    for fact in context.facts:
        if fact.op == "forall" and fact.args[0].op in RELATIONS and has_chance(fact):
            inside, index = enter(context, fact.args[2:], fact)
            old = body_at(fact, index)
            found = normal_forms(search, inside, [old])
            new = Term("forall", (exchanged(old, pairs_of(found)), index, *fact.args[2:]))
            if any(has_chance(equality.new) for equality in found):
                plans = {-1: lambda there, found=found: restating(search, there, found, 0)}
                proof = search.by(measures.at_any_point, Goal(context, valid(new)), plans=plans)
                yield proof and Lemma(new, proof)


class _Attempt:
    """Lemmas and normal forms are all shown in the goal's own context, so that each is found once."""

    def __init__(self, search: Search, goal: Goal, depth: int) -> None:
        self.search, self.goal, self.context, self.depth = search, goal, goal.context, depth
        self.statement = _stated(goal)
        self.facts = _numeric_facts(self.context)

    def finish(self, lemmas: Iterable[Lemma | None] = (), *, normalised: bool = True) -> Proof:
        used = [lemma for lemma in dict.fromkeys(lemmas) if lemma]
        formulas = [self.statement, *self.facts, *(lemma.fact for lemma in used)]
        found = normal_forms(self.search, self.context, formulas) if normalised else []

        def restated(goal: Goal) -> Proof:
            equalities = [e._replace(proof=carried(e.proof, self.context, goal.context)) for e in found]
            return restating(self.search, goal, equalities, lambda plain: pointwise(self.search, plain, self.depth))

        return with_lemmas(self.search, self.goal, used, restated)

    def _normal(self, formula: Term) -> Term:
        return in_normal_form(self.search, self.context, formula)

    def by_tangents(self, relation: Term, *, normalised: bool) -> Proof:
        planes = tangent_planes(self.search, self.context, relation, self.depth)
        return first(self.finish([lemma], normalised=normalised) for lemma in planes if lemma)

    def by_lemmas(self, known: list[Lemma | None]) -> Proof:
        search, context = self.search, self.context
        written = _expectations([self.statement, *self.facts])
        atomic = _expectations(map(self._normal, [self.statement, *self.facts]))
        bodies = [term.args[0] for term in atomic if term.op == "mean"]
        every = list(dict.fromkeys([*(term.args[0] for term in written if term.op == "mean"), *bodies]))
        groups = (
            bounds.ranges(search, context, [term for term in atomic if term not in written]),
            bounds.of_conditional_facts(search, context),
            bounds.cells(search, context, bodies),
            bounds.comparisons(search, context, every),
            bounds.squares(search, context, every),
            bounds.chords(search, context, bodies, self.depth),
        )
        for group in groups:
            with suppress(Rejected):
                new = list(filter(None, group))
                known += new
                if new and (proof := self.finish(known)):
                    return proof
        return first(self.finish([*known, lemma]) for lemma in self._tails(every) if lemma)

    def _tails(self, bodies: list[Term]) -> Iterator[Lemma | None]:
        for term in _expectations([self.statement]):
            with suppress(Rejected):
                tail = Tail(self.search, self.context, term.args[0], self.depth)
                yield from tail.by_moments(bodies)
                yield from tail.by_exponentials()

    def run(self) -> Proof:
        known = list(_of_families(self.search, self.goal))
        if proof := self.finish(known):
            return proof
        if self.statement.op not in RELATIONS:
            return self.by_lemmas(known)
        if any(node.op == "joint_entropy" for node in subterms(self.statement)):
            return self.finish(Entropies(self.search, self.context, self.statement).lemmas())
        normal = self._normal(self.statement)
        return (
            self.by_tangents(self.statement, normalised=False)
            or (self.by_tangents(normal, normalised=True) if normal is not self.statement else None)
            or self.by_lemmas(known)
        )


def about_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """For any goal whose random terms stand inside expectations and entropies, or that is an almost sure one."""
    statement = _stated(goal)
    if not any(reducible(statement)) and goal.proposition.args[0].op == "almost_surely":
        return pointwise(search, goal, depth)
    attempt = _Attempt(search, goal, depth)
    if goal.proposition.op == "defined" and (proof := attempt.finish(normalised=False)):
        return proof
    if statement.op == "==" and (proof := attempt.finish(_of_families(search, goal))):
        return proof
    inner = [node for node in subterms(statement, bound=True) if node.op == "mean" and node.free <= statement.free]
    terms = _expectations([statement, *attempt.facts, *inner])
    signs = [lemma for lemma in bounds.ranges(search, goal.context, terms) if lemma]
    return with_lemmas(search, goal, signs, lambda signed: _Attempt(search, signed, depth).run())
