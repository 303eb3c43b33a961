"""Tactics that derive a relation from the facts of its context."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.algebra.normal_form import Algebra, in_algebra
from symgeo.kernel.algebra.ring import Ratio
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.points.sampling import looks_false, samples, seen_signs
from symgeo.strategies.polynomials import by_polynomials
from symgeo.strategies.scalar.shapes import is_algebraic, transcendental_parts
from symgeo.strategies.scalar.steps import applying, evidently
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import at_once, forgetting
from symgeo.terms import RELATIONS, ZERO, Term, fresh, substitute, subterms

_MOST_INSTANCES = 12


def related_facts(context: Context, term: Term) -> tuple[Term, ...]:
    """The relations linked to the term through shared symbols or shared constants such as an integral."""

    def marks(formula: Term) -> set[Term]:
        return {*formula.free, *(part for part in transcendental_parts(formula) if not is_explicit(part))}

    relations = [fact for fact in context.facts if fact.op in RELATIONS]
    reached, chosen = marks(term), set()
    while new := [fact for fact in relations if fact not in chosen and not reached.isdisjoint(marks(fact))]:
        chosen.update(new)
        reached = reached.union(*map(marks, new))
    return tuple(fact for fact in relations if fact in chosen)


def by_real_algebra(search: Search, goal: Goal, depth: int) -> Proof:
    facts = related_facts(goal.context, goal.proposition)
    normal = goal.context.expanded(difference(goal.proposition)[0])
    unknowns = [part for part in transcendental_parts(normal) if part.free]
    if not unknowns:
        plain = tuple(filter(is_algebraic, facts))
        return first(by_polynomials(search, goal, some, depth) for some in dict.fromkeys([plain, facts]))
    if not all(map(is_explicit, unknowns)):
        return by_polynomials(search, goal, facts, depth)
    # Blind to what a function is, real algebra can succeed only from facts about it, from its bounds, or by squares.
    if not all(map(is_algebraic, facts)):
        return by_polynomials(search, goal, facts, min(depth, 1))
    # In one variable calculus does better, and makes many such goals.
    has_chance = len(normal.free) > 1 or all(part.op in ("exp", "sin", "cos") for part in unknowns)
    return by_polynomials(search, goal, facts, 0) if has_chance and normal.size < 300 else None


def _multipliers(context: Context, expression: Term, fact: Term) -> list[Term]:
    """Multiples of the fact whose removal rids the expression of one part, or of everything."""

    def work(ring: Algebra) -> list[Term]:
        given, wanted = ring.normal(difference(fact)[0]), ring.normal(expression)
        if given.is_zero:
            return []
        ratio: Ratio = wanted / given
        found = (
            [ring.factored_term(ratio)]
            if len(ratio.den) <= len(wanted.den) and len(ratio.num) <= len(wanted.num)
            else []
        )
        in_denominators = ring.generators_of(wanted.den, given.den)
        for generator in reversed(ring.generators_of(given.num)):
            if generator in in_denominators or (generator.term.op == "var" and fact.op != "=="):
                continue
            mine, theirs = wanted.num // generator.poly, given.num // generator.poly
            if not mine.is_zero() and generator not in ring.generators_of(theirs):
                found.append(ring.factored_term(ring.ratio(mine, wanted.den) / ring.ratio(theirs, given.den)))
        return list(dict.fromkeys(found))[:3]

    try:
        return in_algebra(context.known, work)
    except Rejected:
        return []


def _balancing(context: Context, expression: Term, fact: Term) -> list[Term]:
    """The multiple of the fact whose removal leaves logarithms of ratios only, so that homogeneity can be used."""
    scale = fresh("scale", expression, *context.facts)

    def excess(term: Term) -> Term:
        normal = context.expanded(term)
        logs = {node: node + scale for node in subterms(normal) if node.op == "log" and node.args[0].op == "var"}
        return context.expanded(substitute(normal, logs) - normal) if logs else ZERO

    if not all(any(node.op == "log" for node in subterms(term)) for term in (expression, fact)):
        return []
    mine, theirs = excess(expression), excess(difference(fact)[0])
    weight = ZERO if theirs is ZERO else context.simplified(mine / theirs)
    return [weight] if weight is not ZERO and weight.op == "num" else []


def _subtractions(goal: Goal) -> Iterator[tuple[Term, Term]]:
    expression, relation = difference(goal.proposition)
    for fact in reversed(related_facts(goal.context, goal.proposition)):
        simple_bound = fact.op != "==" and fact.size <= (5 if is_algebraic(expression) else 12) and is_algebraic(fact)
        if simple_bound or fact.op == "!=" or (fact.op != "==" and relation[0] != ">"):
            continue
        for weight in dict.fromkeys(
            [*_multipliers(goal.context, expression, fact), *_balancing(goal.context, expression, fact)]
        ):
            if fact.op == "==" or -1 not in seen_signs(goal.context, weight) & goal.context.signs(weight):
                yield fact, weight


def by_subtraction(search: Search, goal: Goal, steps: int, depth: int) -> Proof:
    """Subtract multiples of at most `steps` facts. What is left is evident, or at `depth` > 0 is proved afresh."""

    def rest(inner: Goal, fact: Term) -> Proof:
        if looks_false(inner):
            return None
        settled = at_once(search, inner)

        def onward(less: Goal) -> Proof:
            return search.prove(less, depth - 1) if depth else by_subtraction(search, less, steps - 1, 0)

        return settled or forgetting(search, inner, (fact,), then=onward)

    search.check_time()
    strict_goal = difference(goal.proposition)[1] == ">"
    for index, (fact, weight) in enumerate(_subtractions(goal) if steps else ()):
        if index == 6:
            break
        for strict in (0, None) if strict_goal and fact.op in ("<", ">") else (None,):
            if proof := applying(
                search, algebra.combine, goal, ((fact, weight),), strict, then=partial(rest, fact=fact)
            ):
                return proof
    return None


def from_facts(search: Search, goal: Goal, depth: int) -> Proof:
    return by_subtraction(search, goal, 2, 0) or by_real_algebra(search, goal, depth)


def by_contradiction(search: Search, goal: Goal, depth: int) -> Proof:
    context = goal.context
    relations = [fact for fact in reversed(context.facts) if fact.op in RELATIONS]
    if all(is_explicit(fact) for fact in relations) and samples(context):
        return None

    return (
        first(applying(search, logic.contradicts, goal, fact, then=evidently(search)) for fact in relations)
        or by_polynomials(search, goal, tuple(relations), depth)
        or first(search.by(logic.contradicts, goal, fact, depth=depth - 1) for fact in relations[:4] if depth)
    )


def with_instances(search: Search, goal: Goal, depth: int) -> Proof:
    """Use each `forall` fact at the indices at which the goal mentions its sequences, then prove the goal."""
    calls = [node for node in subterms(goal.proposition) if node.op == "apply"]
    pairs = dict.fromkeys(
        (fact, index)
        for fact in goal.context.facts
        if fact.op == "forall"
        for node in calls
        if node.args[0] in fact.free
        for index in node.args[1:]
    )

    def onward(inner: Goal, rest: list[tuple[Term, Term]]) -> Proof:
        for position, (fact, index) in enumerate(rest):
            subgoals = search.subgoals(logic.instance, inner, fact, index)
            if subgoals and subgoals[1] != inner and search.prove(subgoals[0]):
                later = partial(onward, rest=rest[position + 1 :])
                return applying(search, logic.instance, inner, fact, index, then=later)
        return search.prove(inner, depth)

    return onward(goal, list(pairs)[:_MOST_INSTANCES])
