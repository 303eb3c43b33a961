"""Proves a goal about expectations and entropies: normal forms, then lemmas, then the search for plain numbers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.rules import logic, measures
from symgeo.kernel.rules.measure_ranges import body_at, enter
from symgeo.kernel.rules.outcomes import exchanged
from symgeo.strategies.probability import bounds
from symgeo.strategies.probability.entropies import Entropies
from symgeo.strategies.probability.exponentials import hoeffding_lemmas, instances, of_sums, stated_means
from symgeo.strategies.probability.handing_over import plainly, pointwise
from symgeo.strategies.probability.normal_form import in_normal_form, normal_forms, reducible
from symgeo.strategies.probability.steps import Equality, Lemma, pairs_of, restating, with_lemmas
from symgeo.strategies.probability.tails import Tail
from symgeo.strategies.probability.tangents import tangent_planes
from symgeo.strategies.probability.vectors import at_stated_means, means_that_exist
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import at_once, carried, once_defined, subtracting
from symgeo.terms import RELATIONS, Term, call, conjuncts, is_random, subterms
from symgeo.terms.operators.logic import opposite
from symgeo.terms.probability import event_of, has_chance, indicator, mean


def _stated(goal: Goal) -> Term:
    statement = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    return statement.args[0] if statement.op == "almost_surely" else statement


def _numeric_facts(context: Context) -> list[Term]:
    return [fact for fact in context.facts if fact.op in RELATIONS | {"almost_surely"} and has_chance(fact)]


def _expectations(formulas: Iterable[Term]) -> list[Term]:
    found = dict.fromkeys(term for formula in formulas for term in reducible(formula))
    return [term for term in found if term.op in ("mean", "expectation") and is_random(term.args[0])]


def _is_numeric_family(fact: Term) -> bool:
    return fact.op == "forall" and has_chance(fact) and all(part.op in RELATIONS for part in conjuncts(fact.args[0]))


def _first_members(context: Context, fact: Term) -> list[Term]:
    """The first index of each iid family that the fact is about. Normal forms speak of that member alone."""
    families = (other for other in context.facts if other.op == "is_iid")
    return [family.args[2] for family in families if any(map(is_random, family.free & fact.free))]


def _at_first_members(search: Search, context: Context) -> Iterator[Lemma]:
    for fact in context.facts:
        is_usable = _is_numeric_family(fact) or (fact.op == "forall" and fact.args[0].op == "for_every")
        for index in _first_members(context, fact) if is_usable else ():
            for part in conjuncts(body_at(fact, index)):
                if part not in context.facts and (
                    proof := search.by(logic.instance, Goal(context, valid(part)), fact, index)
                ):
                    yield Lemma(part, proof)


def _of_families(search: Search, goal: Goal) -> Iterator[Lemma | None]:
    """Facts about all indices, in normal form."""
    context = goal.context
    for fact in context.facts:
        if _is_numeric_family(fact) and not _first_members(context, fact):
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

    def finish(
        self, lemmas: Iterable[Lemma | None] = (), *, normalised: bool = True, keep: tuple[Term, ...] = ()
    ) -> Proof:
        """`keep` has the expectations to be left as they are written."""
        used = [lemma for lemma in dict.fromkeys(lemmas) if lemma]
        formulas = [self.statement, *self.facts, *(lemma.fact for lemma in used)] if normalised else []
        terms = (term for formula in formulas for term in reducible(formula) if term not in keep)
        found = normal_forms(self.search, self.context, terms)

        def restated(goal: Goal) -> Proof:
            equalities = [e._replace(proof=carried(e.proof, self.context, goal.context)) for e in found]
            return restating(self.search, goal, equalities, with_values)

        def with_values(goal: Goal) -> Proof:
            stated = [Equality(*pair, Certificate(logic.assumption)) for pair in stated_means(goal.context)]
            stated += at_stated_means(self.search, goal.context, _stated(goal))
            return restating(self.search, goal, stated, lambda plain: pointwise(self.search, plain, self.depth))

        return with_lemmas(self.search, self.goal, used, restated)

    def _normal(self, formula: Term) -> Term:
        return in_normal_form(self.search, self.context, formula)

    def by_tangents(self, relation: Term, *, normalised: bool) -> Proof:
        planes = tangent_planes(self.search, self.context, relation, self.depth)
        return first(self.finish([lemma], normalised=normalised) for lemma in planes if lemma)

    def _bodies(self, *, normal: bool) -> list[Term]:
        formulas = [self.statement, *self.facts]
        terms = _expectations(map(self._normal, formulas) if normal else formulas)
        return [term.args[0] for term in terms if term.op == "mean"]

    def by_lemmas(self, known: list[Lemma | None]) -> Proof:
        search, context = self.search, self.context
        written = _expectations([self.statement, *self.facts])
        atomic = _expectations(map(self._normal, [self.statement, *self.facts]))
        bodies = self._bodies(normal=True)
        every = list(dict.fromkeys([*self._bodies(normal=False), *bodies]))
        groups = (
            bounds.ranges(search, context, [term for term in atomic if term not in written]),
            bounds.of_conditional_facts(search, context),
            bounds.cells(search, context, bodies),
            bounds.comparisons(search, context, every),
            bounds.variances(search, context, every),
            bounds.chords(search, context, bodies, self.depth),
        )
        for group in groups:
            with suppress(Rejected):
                new = list(filter(None, group))
                known = known + new
                if new and (proof := self.finish(known)):
                    return proof
        products = list(filter(None, bounds.products(search, context, every)))
        choices: list[list[Lemma | None]] = [[lemma] for lemma in products]
        choices += bounds.on_events(search, context, every)
        return first(self.finish([*known, *choice]) for choice in choices)

    def _by_tails(self, known: list[Lemma | None], bounds_of: Callable[[Tail], Iterator[Lemma | None]]) -> Proof:
        """Bound each event that is on the smaller side, and the opposite of each on the larger."""
        small, large = self.statement.args[::-1] if self.statement.op[0] == ">" else self.statement.args
        for term in _expectations([small, large]):
            if event := event_of(term.args[0]):
                is_small = term in _expectations([small])
                with suppress(Rejected):
                    body = indicator(event if is_small else opposite(event))
                    link: list[Lemma | None] = (
                        [] if is_small else [bounds.complement(self.search, self.context, body, term.args[0])]
                    )
                    lemmas = filter(None, bounds_of(Tail(self.search, self.context, body, self.depth)))
                    keep = (term, mean(body))
                    if proof := first(self.finish([*known, *link, lemma], keep=keep) for lemma in lemmas):
                        return proof
        return None

    def by_chernoff(self) -> Proof:
        """Worth trying where the bound is an exponential."""
        nodes = subterms(self.statement, bound=True)
        if not any(node.op in ("exp", "log") or (node.op == "pow" and node.args[1].free) for node in nodes):
            return None
        hoeffding = chain(
            hoeffding_lemmas(self.search, self.context, self.statement),
            of_sums(self.search, self.context, self.statement, self.depth),
        )
        is_exponential = any(node.op == "exp" for node in subterms(self.statement))
        proof = first(self.finish([lemma]) for lemma in hoeffding) if is_exponential else None
        return proof or self._by_tails([], Tail.by_exponentials)

    def by_markov(self, known: list[Lemma | None]) -> Proof:
        return self._by_tails(known, lambda tail: tail.by_moments(self._bodies(normal=False)))

    def by_shannon(self) -> Proof:
        lemmas, multiples = Entropies(self.search, self.context, self.statement).lemmas()

        def added_up(goal: Goal) -> Proof:
            return subtracting(self.search, goal, multiples, then=lambda rest: at_once(self.search, rest))

        def summed(goal: Goal) -> Proof:
            return with_lemmas(self.search, goal, lemmas, added_up)

        if not multiples:
            return self.finish(lemmas)
        is_valid = self.goal.proposition.op == "valid"
        return once_defined(self.search, self.goal, 0, then=summed) if is_valid else summed(self.goal)

    def _by_gathered_tangents(self) -> Proof:
        """A sum of expectations is the expectation of a sum."""
        sums = [term for term in reducible(self.statement) if term.op == "summation" and term.args[0].op == "mean"]
        pairs = tuple((term, mean(Term(term.op, (term.args[0].args[0], *term.args[1:])))) for term in sums)
        return self.by_tangents(exchanged(self.statement, pairs), normalised=True) if pairs else None

    def _below_exponential(self) -> Proof:
        """An expectation is at most exp(u) if it is at most 1 + u, which is linear where u is."""
        small, large = self.statement.args[::-1] if self.statement.op[0] == ">" else self.statement.args
        if large.op != "exp" or not has_chance(large):
            return None
        line = 1 + large.args[0]
        plane = next(filter(None, tangent_planes(self.search, self.context, call("<=", small, line), self.depth)), None)
        tangent = call("<=", line, large)
        proof = plane and plainly(self.search, Goal(self.context, valid(tangent)), 1)
        return proof and self.finish([plane, Lemma(tangent, proof)], normalised=False)

    def run(self) -> Proof:
        known = list(_of_families(self.search, self.goal))
        if self.statement.op not in RELATIONS:
            return self.finish(known) or self.by_lemmas(known)
        if any(node.op == "joint_entropy" for node in subterms(self.statement)):
            return self.by_shannon()
        if self.statement.op in ("==", "!="):
            return self.finish(known) or self.by_tangents(self.statement, normalised=False) or self.by_lemmas(known)
        if proof := self.by_chernoff() or self.finish(known):
            return proof
        normal = self._normal(self.statement)
        if not has_chance(normal):
            return self.by_markov(known) if normal.free else None
        return (
            self._by_gathered_tangents()
            or self._below_exponential()
            or self.by_markov(known)
            or self.by_tangents(self.statement, normalised=False)
            or (self.by_tangents(normal, normalised=True) if normal is not self.statement else None)
            or self.by_lemmas(known)
        )


def about_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """For any goal whose random terms stand inside expectations and entropies, or that is an almost sure one."""
    statement = _stated(goal)
    if is_random(statement) and not any(reducible(statement)):
        return pointwise(search, goal, depth)
    found = [*_at_first_members(search, goal.context), *instances(search, goal.context, statement)]
    found += means_that_exist(search, goal.context, statement)
    if new := [lemma for lemma in found if lemma.fact not in goal.context.facts]:
        return with_lemmas(search, goal, new, depth)
    attempt = _Attempt(search, goal, depth)
    if goal.proposition.op == "defined" and (proof := attempt.finish(normalised=False)):
        return proof
    if statement.op == "==" and (proof := attempt.finish(_of_families(search, goal))):
        return proof
    has_laws = any(
        node.op in ("has_law", "draw") for f in (statement, *goal.context.facts) for node in subterms(f, bound=True)
    )
    if not (statement.free or any(map(has_chance, goal.context.facts))) and statement.op in RELATIONS:
        # At an explicit example there is nothing to go on but the values.
        return attempt.finish()
    inner = [node for node in subterms(statement, bound=True) if node.op == "mean" and node.free <= statement.free]
    terms = _expectations([statement, *attempt.facts, *inner])
    terms = [term for term in terms if has_chance(in_normal_form(search, goal.context, term))] if has_laws else terms
    signs = [lemma for lemma in bounds.ranges(search, goal.context, terms) if lemma]
    return with_lemmas(search, goal, signs, lambda signed: _Attempt(search, signed, depth).run())
