"""Tactics that settle the signs of a goal's parts."""

from fractions import Fraction
from math import prod
from typing import TypeAlias

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import RELATION_OF, SIGNS, Signs, difference, linear
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import Term, call, subterms, variables

Factors: TypeAlias = tuple[tuple[Term, int], ...]
_MOST_FACTS = 40


def _is_decided(signs: Signs) -> bool:
    return not {-1, 1} <= signs


def _sign_change(context: Context, term: Term) -> Term:
    """A condition that separates the term's signs: a plain bound on one variable, if there is one."""
    for x in variables(term) if not is_algebraic(term) else ():
        for root in solutions(context, term, x):
            halves = [context.given(call(relation, x, root)) for relation in (">=", "<")]
            if root.size < term.size and all(len(seen_signs(half, term) - {0}) == 1 for half in halves):
                return call(">=", x, root)
    return call(">=", term, 0)


def _by_vanishing_factor(search: Search, goal: Goal, factors: Factors, depth: int) -> Proof:
    zeros = [part for part, power in factors if power > 0 and seen_signs(goal.context, part) <= {0}]
    choices = (tuple("==" if part is zero and power > 0 else None for part, power in factors) for zero in zeros)
    return first(search.by(algebra.by_factors, goal, choice, depth=depth) for choice in choices)


def _likely_signs(context: Context, part: Term) -> Signs:
    """The factor's signs, zero apart: those that are known or else those that are seen, which may be none."""
    known = context.signs(part)
    return (known - {0} or SIGNS[">"]) if _is_decided(known) else seen_signs(context, part) - {0}


def _factor_relations(factors: Factors, relation: str, sides: dict[Term, int]) -> tuple[str | None, ...]:
    """What to show of each factor. `sides` has the sign of each odd power whose sign matters."""
    relations: list[str | None] = []
    for part, power in factors:
        is_strict = relation != ">=" and power > 0
        if power % 2 and part in sides:
            relations.append(RELATION_OF[frozenset([sides[part]] if is_strict else [sides[part], 0])])
        else:
            relations.append("!=" if is_strict else None)
    return tuple(relations)


def _by_signs(search: Search, goal: Goal, constant: Fraction, factors: Factors, depth: int) -> Proof:
    context, relation = goal.context, difference(goal.proposition)[1]
    likely = {part: _likely_signs(context, part) for part, power in factors if power % 2 and relation != "!="}
    mixed = [part for part, signs in likely.items() if len(signs) > 1]
    if mixed and len(context.facts) >= _MOST_FACTS:
        return None
    if len(mixed) > 1:
        part = min(mixed, key=lambda term: (not is_algebraic(term), term.size))
        is_worth_it = depth or is_algebraic(part)
        return search.by(logic.cases, goal, _sign_change(context, part), depth=depth) if is_worth_it else None
    if mixed and all(map(is_explicit, context.facts)):
        return None
    # The samples ignore some facts, so a doubtful factor may still have the sign that the others leave for it.
    doubtful = [part for part, signs in likely.items() if not signs] + mixed
    sides = {part: min(signs, default=1) for part, signs in likely.items()}
    if doubtful and constant * prod(sides.values()) < 0:
        sides[doubtful[-1]] *= -1
    return search.by(algebra.by_factors, goal, _factor_relations(factors, relation, sides), depth=depth)


def by_factor_signs(search: Search, goal: Goal, depth: int) -> Proof:
    expression, relation = difference(goal.proposition)
    constant, factors = factorised(goal.context.known, expression)
    is_single = len(factors) == 1 and factors[0][1] == 1
    if is_single and (depth or linear(factors[0][0]).keys() == linear(expression).keys()):
        return None
    if relation == "==":
        return _by_vanishing_factor(search, goal, factors, depth)
    return _by_signs(search, goal, constant, factors, depth)


def _branches(normal: Term) -> list[tuple[Term, bool]]:
    """Terms whose sign would simplify the normal form, and whether what matters is only their being zero."""
    found = []
    for node in subterms(normal):
        if node.op == "abs":
            found.append((node.args[0], False))
        elif node.op == "pow" and node.args[1].op != "num" and node.args[0].op != "num":
            found.append((node.args[0], True))
        elif node.op == "binomial":
            found += [(part, False) for part in (node.args[1], node.args[0] - node.args[1])]
    return found


def by_resolving_branches(search: Search, goal: Goal, depth: int) -> Proof:
    """Show the sign of what is inside an absolute value or under a power, or split on it."""
    context = goal.context
    if len(context.facts) > _MOST_FACTS:
        return None
    expression = difference(goal.proposition)[0]
    remaining = _branches(context.expanded(expression))
    # A split on a term as it was written is usually simpler than one on its factors.
    written = [(node.args[0], False) for node in subterms(expression) if node.op == "abs" and remaining]
    for inner, about_zero in [*written, *remaining]:
        known, seen = context.signs(inner), seen_signs(context, inner)
        if _is_decided(known) and not (about_zero and len(known) > 1):
            continue
        for relation in (">", "<", ">=", "<="):
            fact = call(relation, inner, 0)
            worth_trying = seen <= SIGNS[relation] and not known <= SIGNS[relation] and (seen or depth)
            if worth_trying and search.shows(context, call("valid", fact), depth):
                return search.by(logic.have, goal, fact, depth=depth)
        split = call("==", inner, 0) if _is_decided(known) else _sign_change(context, inner)
        if split in context.facts or not (is_algebraic(inner) or not _is_decided(seen) or not seen):
            return None
        return search.by(logic.cases, goal, split, depth=depth)
    return None
