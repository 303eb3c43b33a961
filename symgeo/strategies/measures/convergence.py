"""Shows that an integral over a measure converges, from the integrals that the facts mention."""

from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.rules import domains, measures
from symgeo.kernel.rules.measure_ranges import is_total
from symgeo.strategies.measures.linearity import Equality, can_move, exchanging, normal_forms, spread
from symgeo.strategies.measures.monomials import factors_of, shape
from symgeo.strategies.measures.scopes import home, nesting, reach, totals, unknowns
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import as_part_of, carried, replacing
from symgeo.terms import Term, call, subterms

_MOST_BOUNDS = 4


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    if proof := search.by(domains.part_of_fact, goal):
        return proof
    if (source := home(search, goal.context, term)) != goal.context:
        proof = search.prove(Goal(source, goal.proposition), depth)
        return proof and carried(proof, source, goal.context)
    if term.op == "summation":
        return search.by(domains.by_conditions, goal, depth=depth)
    known = sorted(totals(goal.context.facts), key=lambda part: part.size)
    return (
        first(_from(search, goal, found) for found in normal_forms(search, source, [term]) if found.old is term)
        or first(_as_part(search, goal, whole) for whole in known if unknowns(term) <= reach(source, whole))
        or _in_other_order(search, goal)
        or _dominated(search, goal, [bound for bound in known if bound.args[2:] == term.args[2:]], depth)
    )


def _from(search: Search, goal: Goal, equality: Equality) -> Proof:
    """The integral is a part of one side of an equation between finite numbers."""
    fact = call("==", equality.old, equality.new)
    return as_part_of(search, goal, fact, equality.proof)


def _as_part(search: Search, goal: Goal, whole: Term) -> Proof:
    if whole.op != "integral_over":
        return None
    wanted = shape(goal.proposition.args[0])

    def using(found: Equality | None) -> Proof:
        return _from(search, goal, found) if found and wanted in map(shape, totals([found.new])) else None

    return using(spread(search, goal.context, whole)) or first(map(using, normal_forms(search, goal.context, [whole])))


def _in_other_order(search: Search, goal: Goal) -> Proof:
    (term,) = goal.proposition.args
    for position, factor in enumerate(factors_of(term.args[0])):
        is_inner = factor.op == "integral_over" and term.args[1] in factor.free and can_move(factor, term.args[1])
        if is_inner and (found := exchanging(search, goal.context, term, position)):
            return _from(search, goal, found)
    return None


def _bare(search: Search, goal: Goal, bound: Term) -> Term:
    found = spread(search, goal.context, bound)
    return found.new.args[-1] if found and found.new.op == "mul" else bound


def _dominated(search: Search, goal: Goal, known: list[Term], depth: int) -> Proof:
    (term,) = goal.proposition.args
    related = [bound for bound in known if unknowns(bound) <= unknowns(term)][-_MOST_BOUNDS:]
    # A constant factor must not spoil the comparison, so each bound is taken without it.
    related = [_bare(search, goal, bound) for bound in related]
    hinted = [hint for hint in search.hints("bound") if is_total(hint) and hint is not term]
    options: list[tuple[Term, ...]] = [(bound,) for bound in [*hinted, *related]]
    if len(related) > 1:
        options.append(tuple(related))
    options.sort(key=lambda bounds: bounds[0] not in hinted and unknowns(*bounds) != unknowns(term))
    return first(nesting(search, measures.dominated, goal, bounds, depth=depth) for bounds in options)


def derivatives(term: Term) -> list[Term]:
    """The derivatives of formulas in integrals over a measure."""
    found = (node for node in subterms(term) if node.op == "diff")
    return [node for node in found if any(part.op == "integral_over" for part in subterms(node.args[0]))]


def differentiated(search: Search, goal: Goal, depth: int) -> Proof:
    """Replace one such derivative by its value. The hints give a `radius` and an integrable `bound` on the slopes."""
    term = derivatives(goal.proposition)[0]
    value = measures.slope_through_integrals(term)[0]
    step = goal.then(evaluates(term, value))
    proof = first(
        search.by(measures.under_the_integral, step, radius, bound, depth=max(depth, 2))
        for radius in search.hints("radius")
        for bound in search.hints("bound")
    )
    return proof and replacing(search, goal, term, (value, proof), depth)
