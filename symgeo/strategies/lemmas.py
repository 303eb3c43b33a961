"""Starts a claim's proof from its steps, and from the claims and theorems that it uses."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from symgeo import library
from symgeo.claims.claim import Claim, Theorem, Use, theorem
from symgeo.kernel.derivatives import written_out
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import algebra, logic
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.operators import operators_in
from symgeo.strategies.scalar.facts import with_instances
from symgeo.strategies.scalar.guided import by_outline, is_outlined
from symgeo.strategies.scalar.steps import having
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.theorems import instances
from symgeo.terms import ONE, RELATIONS, Term, call, conjuncts, unfold

_MOST_SINGLY = 4


def prove_claim(search: Search, claim: Claim, depth: int) -> Proof:
    if is_outlined(search):
        return by_outline(search, truth_goal(claim), _listed(claim), depth)
    proof = _using(search, claim, truth_goal(claim), _listed(claim), depth)
    return proof or (by_library(search, claim, depth - 1) if depth else None)


def by_library(search: Search, claim: Claim, depth: int) -> Proof:
    """With the theorems that fit, unasked. One with a certificate is preferred, since a cited one is an assumption."""
    goal = truth_goal(claim)
    fitting = instances(goal, (theorem(id) for id in claim.theorem_ids if "applies_to" in library.entries()[id]))
    proved = [use for use in fitting if isinstance(use.lemma, Theorem) and not use.lemma.is_cited]
    choices = dict.fromkeys([*((use,) for use in fitting[:_MOST_SINGLY]), tuple(proved), tuple(fitting)])
    listed, ranked = _listed(claim), sorted(filter(None, choices), key=_cites)
    return first(_using(search, claim, goal, [*listed, *more], depth) for more in ranked)


def _listed(claim: Claim) -> list[Use]:
    named = [use.lemma for use in claim.uses if isinstance(use.lemma, Theorem) and not use.values]
    return [*instances(truth_goal(claim), named), *claim.uses, *map(Use, claim.steps)]


def _using(search: Search, claim: Claim, goal: Goal, uses: Sequence[Use], depth: int) -> Proof:
    for index, use in enumerate(uses):
        subgoals = search.subgoals(logic.lemma, goal, use)
        # A lemma whose conditions cannot be shown here is left out.
        if subgoals and all(search.prove(condition, depth) for condition in subgoals[:-1]):
            onward = partial(_using, search, claim, uses=uses[index + 1 :], depth=depth)
            return search.by(logic.lemma, goal, use, depth=depth, plans={-1: onward})
    return _by_chain(search, goal, claim.steps) or _with_derivatives(search, goal, depth)


def _cites(uses: Sequence[Use]) -> bool:
    return any(isinstance(use.lemma, Theorem) and use.lemma.is_cited for use in uses)


def _by_chain(search: Search, goal: Goal, steps: Sequence[Claim]) -> Proof:
    """If the steps lead from one side of the statement to the other, add them up."""
    links, (statement,) = [unfold(step.statement) for step in steps], goal.proposition.args
    if not links or not all(link.op in RELATIONS for link in [statement, *links]):
        return None
    falling = statement.op[0] == "<"
    weighted = tuple((link, -ONE if falling and link.op == "==" else ONE) for link in links)
    strict = next((index for index, link in enumerate(links) if link.op in ("<", ">")), None)
    strict = strict if statement.op in ("<", ">") else None

    def summed(bare: Goal) -> Proof:
        return search.by(
            algebra.combine, bare, weighted, strict, plans={-1: lambda rest: search.by(algebra.evident, rest)}
        )

    return search.by(logic.well_formed, goal, plans={1: summed})


def _with_derivatives(search: Search, goal: Goal, depth: int) -> Proof:
    """Facts about derivatives become usable once those are written out."""
    equations: list[Term] = []
    for term in (term for fact in goal.context.facts for part in conjuncts(fact) for term in operators_in(part)):
        if term.op == "diff":
            with suppress(Rejected):
                equations.append(call("==", term, written_out(term)))
    return (with_instances(search, goal, 0) if equations else None) or having(
        search, goal, equations, depth, lambda more: with_instances(search, more, depth)
    )
