"""Tactics that settle the signs of a goal's parts."""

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


def by_factor_signs(search: Search, goal: Goal, depth: int) -> Proof:
    context = goal.context
    expression, relation = difference(goal.proposition)
    constant, factors = factorised(context.known, expression)
    if (
        len(factors) == 1
        and factors[0][1] == 1
        and (depth or linear(factors[0][0]).keys() == linear(expression).keys())
    ):
        return None
    if relation == "==":
        vanishing = [
            index for index, (part, power) in enumerate(factors) if power > 0 and seen_signs(context, part) <= {0}
        ]
        choices = [tuple("==" if index == chosen else None for index in range(len(factors))) for chosen in vanishing]
        return first(search.by(algebra.by_factors, goal, choice, depth=depth) for choice in choices)
    relations: list[str | None] = []
    unseen, mixed, sign = [], [], 1 if constant > 0 else -1
    for part, power in factors:
        strict = relation != ">=" and power > 0
        if power % 2 == 0 or relation == "!=":
            relations.append("!=" if strict else None)
            continue
        signs = context.signs(part)
        signs = signs if _is_decided(signs) else seen_signs(context, part) - {0}
        unseen += [len(relations)] * (not signs)
        mixed += [part] * (not _is_decided(signs))
        sign *= -1 if -1 in signs else 1
        relations.append(("<" if -1 in signs else ">") + ("" if strict else "="))
    if mixed:
        part = min(mixed, key=lambda term: (not is_algebraic(term), term.size))
        if len(mixed) == 1 and len(context.facts) < _MOST_FACTS and not all(map(is_explicit, context.facts)):
            # The samples ignore some facts, so the one doubtful factor must have the sign that the others leave.
            unseen.append([factor for factor, _ in factors].index(part))
        else:
            splits = len(mixed) > 1 and len(context.facts) < _MOST_FACTS and (depth or is_algebraic(part))
            return search.by(logic.cases, goal, _sign_change(context, part), depth=depth) if splits else None
    if sign < 0 and unseen:
        relations[unseen[-1]] = RELATION_OF[frozenset(-s for s in SIGNS[relations[unseen[-1]] or ">"])]
    return search.by(algebra.by_factors, goal, tuple(relations), depth=depth)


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
