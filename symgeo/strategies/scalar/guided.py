"""Proofs that follow the author's outline. Any one of three hints asks for this.

    "split"    conditions to split on, in order; the lemmas are tried anew in each case
    "between"  [t, a, b]: the mean value theorem, for a new variable t that runs from the part a of the statement to b
    "keep"     formulas whose integrals are reasoned about as they stand; no closed form is sought for any integral

Lemmas and splits that mention t are used on the derivative.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import partial

from symgeo.claims.claim import Use
from symgeo.errors import InputError
from symgeo.kernel.derivatives import written_out
from symgeo.kernel.goals import FALSE, Goal, Rule
from symgeo.kernel.linear import Linear, as_term, combined, difference, linear, negation
from symgeo.kernel.rules import algebra, domains, logic
from symgeo.kernel.rules.integral_convergence import continuous_integrand
from symgeo.kernel.rules.monotone import Segment, monotone
from symgeo.strategies.scalar.facts import by_subtraction
from symgeo.strategies.scalar.signs import by_factor_signs
from symgeo.strategies.scalar.steps import Continuation, applying, evidently
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import forgetting, normalising
from symgeo.terms import ONE, RELATIONS, Term, call, conjunction, num, order, substitute, subterms, up_to_renaming

Weighted = tuple[tuple[Term, Term], ...]
_MOST_CHAINS = 60
_LARGE = 150  # nodes; such a relation is far sooner matched with a lemma than proved afresh


def is_outlined(search: Search) -> bool:
    return any(map(search.hints, ("split", "between", "keep")))


def by_outline(search: Search, goal: Goal, uses: Sequence[Use], depth: int) -> Proof:
    return _Outline(search, depth + 1).follow(goal, tuple(uses))


def _by_chain(search: Search, goal: Goal) -> Proof:
    """Add up facts with rational weights, each chosen to cancel the largest part that is left."""
    expression, relation = difference(goal.proposition)
    if relation == "!=":
        return None
    usable = [fact for fact in goal.context.facts if fact.op == "==" or (fact.op[0] in "<>" and relation[0] == ">")]
    pending: list[tuple[Linear, Weighted]] = [(linear(expression), ())]
    for _ in range(_MOST_CHAINS):
        if not pending:
            break
        form, weighted = pending.pop(0)
        strict = next((i for i, (fact, _) in enumerate(weighted) if relation == ">" and fact.op in ("<", ">")), None)
        if weighted and goal.context.known.shows(call(relation if strict is None else ">=", as_term(form), 0)):
            return applying(search, algebra.combine, goal, weighted, strict, then=evidently(search))
        part = max(form, key=lambda part: (part is not ONE, order(part)), default=ONE)
        for fact in usable if part is not ONE else ():
            given = linear(difference(fact)[0])
            weight = form[part] / given[part] if part in given else Fraction(0)
            if (weight > 0 or (weight and fact.op == "==")) and fact not in dict(weighted):
                pending.append((combined(form, given, -weight), (*weighted, (fact, num(weight)))))
    return None


def _integrands(term: Term) -> set[Term]:
    """Those of the integrals that depend on a variable. The others are numbers, which quadrature bounds."""
    integrals = (node for node in subterms(term, bound=True) if node.op == "integrate" and node.free)
    return {up_to_renaming(Term("lambda", node.args[:2])) for node in integrals}


def _values(use: Use) -> dict[Term, Term]:
    return {symbol: symbol for symbol in use.lemma.symbols} | dict(logic.lemma_values(use))


def _substituted(use: Use, x: Term, value: Term) -> Use:
    return Use(use.lemma, tuple((symbol, substitute(old, {x: value})) for symbol, old in _values(use).items()))


class _Outline:
    def __init__(self, search: Search, depth: int) -> None:
        self.search, self.depth = search, depth
        self.path = search.hints("between")
        if self.path and (len(self.path) != 3 or self.path[0].op != "var"):
            raise InputError('the hint "between" lists a new variable and the two values that it runs between')
        self.splits = [hint for hint in search.hints("split") if hint.op in RELATIONS]
        self.kept = {integrand for hint in search.hints("keep") for integrand in _integrands(hint)}
        self._settled: dict[Goal, Proof] = {}

    def follow(self, goal: Goal, uses: tuple[Use, ...], done: frozenset[Term] = frozenset()) -> Proof:
        """Bring in the lemmas that apply, then make the next split or, after the last, conclude."""
        scope = goal.context.free | goal.proposition.free
        for use in uses:
            in_scope = all(value.free <= scope for value in _values(use).values())
            subgoals = self.search.subgoals(logic.lemma, goal, use) if in_scope else None
            if subgoals and all(map(self._condition, reversed(subgoals[:-1]))):
                onward = partial(self.follow, uses=tuple(other for other in uses if other is not use), done=done)
                return applying(self.search, logic.lemma, goal, use, conditions=self._condition, then=onward)
        split = next((hint for hint in self.splits if hint not in done and hint.free <= scope), None)
        if split is None:
            return self._concluded(goal, uses, done)

        onward = partial(self.follow, uses=uses, done=done | {split})

        def substituted(case: Goal) -> Proof:
            there = tuple(_substituted(use, *split.args) for use in uses)
            return self._by(logic.eliminate, case, *split.args, last=partial(onward, uses=there))

        if any(map(goal.context.known.shows, (split, negation(split)))):
            return onward(goal)
        holds = substituted if split.op == "==" and split.args[0].op == "var" else onward
        return self._each(goal, self._at_once) or self._cases(goal, split, holds, onward)

    def _condition(self, goal: Goal) -> Proof:
        """Most conditions fail in some of the cases, so those with variables get no search."""
        if goal.proposition.op != "valid" or not goal.proposition.free:
            return self._settle(goal)
        return self._each(goal, lambda bare: self._at_once(bare) or normalising(self.search, bare, then=self._at_once))

    def _concluded(self, goal: Goal, uses: tuple[Use, ...], done: frozenset[Term]) -> Proof:
        def relation(bare: Goal) -> Proof:
            if proof := self._at_once(bare) or self._by_contradiction(bare):
                return proof
            if self.path and self.path[0] in bare.context.free:
                # A derivative is swollen as it comes, and the lemmas have now given the signs that shrink it.
                return self._by(algebra.normalise, bare)
            if self.path and self.path[1] in subterms(bare.proposition):
                return self._between(bare, partial(self.follow, uses=uses, done=done))
            return self._settle(bare)

        return self._each(goal, relation)

    def _each(self, goal: Goal, then: Continuation) -> Proof:
        """Take the goal apart into bare relations."""
        if goal.proposition.op != "valid":
            return then(goal)
        parts = goal.proposition.args[0]
        if parts.op == "and":
            each = partial(self._each, then=then)
            return applying(self.search, logic.each, goal, conditions=each, then=each)
        return self.search.by(logic.assumption, goal) or self._by(logic.well_formed, goal, last=then)

    def _between(self, goal: Goal, on_slope: Continuation) -> Proof:
        t, start, stop = self.path
        falling = call(">=", start, stop)
        side = -1 if self._at_once(goal.then(falling)) else 1
        if side > 0 and not self._at_once(goal.then(call("<=", start, stop))):
            ordered = partial(self._between, on_slope=on_slope)
            return self._cases(goal, falling, ordered, ordered)
        segment = Segment(t, *((stop, start) if side < 0 else (start, stop)), True, True)

        def moving(inner: Goal) -> Proof:
            at_end = inner.then(substitute(inner.proposition, {t: stop}))
            strict = inner.proposition.op in ("<", ">") and not self._at_once(at_end)
            return self._by(monotone, inner, segment, side, strict, last=on_slope)

        return self._by(
            logic.introduce, goal, t, start, last=lambda g: self._by(logic.replace, g, start, t, last=moving)
        )

    def _by(self, rule: Rule, goal: Goal, *args: Hashable, last: Continuation | None = None) -> Proof:
        return applying(self.search, rule, goal, *args, conditions=self._settle, then=last or self._settle)

    def _cases(self, goal: Goal, condition: Term, if_so: Continuation, if_not: Continuation) -> Proof:
        return self.search.by(logic.cases, goal, condition, plans=dict(enumerate((self._settle, if_so, if_not))))

    def _at_once(self, goal: Goal) -> Proof:
        if goal.proposition.op not in RELATIONS:
            return None
        return self.search.by(algebra.evident, goal) or _by_chain(self.search, goal)

    def _by_contradiction(self, goal: Goal) -> Proof:
        relations = (fact for fact in reversed(goal.context.facts) if fact.op in RELATIONS)
        doubtful = (fact for fact in relations if self._at_once(goal.then(negation(fact))))
        empty = goal.then(FALSE)
        proof = first(applying(self.search, logic.contradicts, empty, fact, then=self._at_once) for fact in doubtful)
        return proof and applying(self.search, logic.absurd, goal, then=proof)

    def _is_kept(self, term: Term) -> bool:
        return not self.kept.isdisjoint(_integrands(term))

    def _settle(self, goal: Goal) -> Proof:
        """A goal that needs no more of the outline."""
        if goal not in self._settled:
            self.search.check_time()
            self._settled[goal] = self.search.by(logic.assumption, goal) or self._at_once(goal) or self._by_kind(goal)
        return self._settled[goal]

    def _by_kind(self, goal: Goal) -> Proof:
        search, wanted = self.search, goal.proposition
        if wanted.op == "and" or (wanted.op == "valid" and wanted.args[0].op == "and"):
            return self._by(logic.each, goal)
        if wanted.op == "valid" and wanted.free:
            return self._by(logic.well_formed, goal)
        if wanted.op == "evaluates":
            return self._by(domains.differentiate, goal) or self._by(logic.by_equality, goal)
        if wanted.op == "defined" and (proof := self._defined(goal)):
            return proof
        if wanted.op in (">", ">=") and wanted.args[0].op == "mul" and (proof := self._by_factors(goal)):
            return proof
        if not self._is_kept(wanted):
            # Without the facts that they cannot evaluate, the general methods can see what is false and give up.
            idle = tuple(fact for fact in goal.context.facts if self._is_kept(fact) or not wanted.free)
            return forgetting(search, goal, idle, then=self._explicitly)
        return self._with_integrals(goal) if wanted.op in RELATIONS else None

    def _explicitly(self, goal: Goal) -> Proof:
        is_large = goal.proposition.op in RELATIONS and goal.proposition.size > _LARGE
        return (by_subtraction(self.search, goal, 1, 0) if is_large else None) or self.search.prove(goal, self.depth)

    def _with_integrals(self, goal: Goal) -> Proof:
        """Differentiate them away or put in values that the facts give; what stays is an unknown number."""
        search, wanted = self.search, goal.proposition
        if slope := next((node for node in subterms(wanted) if node.op == "diff"), None):
            return self._by(logic.replace, goal, slope, written_out(slope))
        integrals = [node for node in subterms(wanted) if node.op == "integrate"]
        for fact in goal.context.facts:
            if fact.op == "==" and fact.args[0] in integrals and not self._is_kept(fact.args[1]):
                return self._by(logic.replace, goal, *fact.args)
        normal = goal.context.expanded(difference(wanted)[0])
        if not self._is_kept(normal):
            return self._by(algebra.normalise, goal)
        return (
            by_subtraction(search, goal, 1, 0) or by_factor_signs(search, goal, 0) or by_subtraction(search, goal, 2, 0)
        )

    def _by_factors(self, goal: Goal) -> Proof:
        """For a product as it is written, each of whose factors is positive by a chain of facts."""
        signs = conjunction(call(goal.proposition.op, factor, 0) for factor in goal.proposition.args[0].args)
        return applying(self.search, logic.have, goal, signs, conditions=self._condition, then=self._at_once)

    def _defined(self, goal: Goal) -> Proof:
        (term,) = goal.proposition.args
        if proof := self.search.by(domains.part_of_fact, goal):
            return proof
        if term.op == "diff" and self._is_kept(term):
            return self._by(logic.replace, goal, term, written_out(term))
        if term.op == "integrate":
            return self._by(continuous_integrand, goal, (None, None)) if self._is_kept(term) else None
        return self._by(domains.by_conditions, goal)
