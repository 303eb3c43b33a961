"""Whether a series converges, from the expansion of its summand."""

from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.rules import domains, series, series_convergence
from symgeo.kernel.rules.series import Sum, moved
from symgeo.strategies.points.numeric import is_explicit, value
from symgeo.strategies.points.sampling import samples
from symgeo.strategies.scalar.expansion_signs import settling, with_enough_terms
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import replacing
from symgeo.terms import INFINITY, MINUS_INFINITY, PI, RELATIONS, ZERO, Term, is_infinite, subterms


def _effort(goal: Goal) -> tuple[int, bool]:
    total = Sum.of(goal.context, goal.proposition.args[0])
    return with_enough_terms(lambda *effort: series_convergence.unsummed(total, *effort))[:2]


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    total = Sum.of(goal.context, term)
    if total.first is MINUS_INFINITY:
        both = total.last is INFINITY
        other = series.halves(total, ZERO) if both else series.reflected(total)
        same = Goal(goal.context, evaluates(term, other))
        proof = search.by(series.cut_at, same, ZERO) if both else search.by(series.reindex, same, -1, ZERO)
        return proof and replacing(search, goal, term, (other, proof), depth)
    if total.last is not INFINITY:
        return None
    return settling(
        search, goal, depth, lambda case: search.by(series_convergence.convergent, case, *_effort(case), depth=depth)
    )


def _suspect_indices(total: Sum) -> list[Term]:
    """The ends of the range, and where an argument in the summand leaves its domain."""
    indices = [
        moved(end, n) for end, n in ((total.first, 0), (total.last, 0), (total.first, 1)) if not is_infinite(end)
    ]
    for node in subterms(total.body):
        for violation in domains.violations(node) if total.k in node.free else ():
            if violation.op in RELATIONS:
                indices += solutions(total.context, violation.args[0] - violation.args[1], total.k)
    return list(dict.fromkeys([*indices, ZERO]))


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    total = Sum.of(goal.context, goal.proposition.args[0])

    def looks_undefined(index: Term) -> bool:
        term = total.at(index)
        return not is_explicit(term) or not any(
            value(term, point).is_finite() for point in samples(goal.context, term)[:3]
        )

    def attempt(case: Goal) -> Proof:
        effort = _effort(case)
        return first(search.by(series_convergence.divergent, case, *effort, angle, depth=depth) for angle in (ZERO, PI))

    gaps = (
        search.by(domains.undefined_summand, goal, n, depth=depth)
        for n in _suspect_indices(total)
        if looks_undefined(n)
    )
    return first(gaps) or (settling(search, goal, depth, attempt) if total.last is INFINITY else None)
