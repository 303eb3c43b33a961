"""Optima over a number: find the best of the contenders, and prove that nothing beats it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice, product
from math import floor

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, evaluates, valid
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import optima
from symgeo.kernel.rules.optima import Optimum, eventual
from symgeo.strategies import operators
from symgeo.strategies.limits.joints import by_definition
from symgeo.strategies.optima.attained import attained
from symgeo.strategies.optima.contenders import Contender, contenders, leaders_at_samples
from symgeo.strategies.optima.numerical import approximate, best_found
from symgeo.strategies.points.candidates import near, recognised
from symgeo.strategies.points.numeric import Point, holds_operator, is_explicit, truth
from symgeo.strategies.points.sampling import BITS, samples
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import as_part_of, in_cases, replacing
from symgeo.strategies.subjects import Evaluation, Subject
from symgeo.strategies.sums.rewriting import without_operators
from symgeo.terms import PI, RELATIONS, Term, call, conjunction, num, subterms, variables
from symgeo.terms.operators.calculus import OPTIMA

_MOST_FACTS = 12
_COARSE_BITS = 16
_STARTS = (1, 1000)


def _explicit(search: Search, context: Context, term: Term, depth: int) -> Optimum:
    """With closed forms in the objective where they can be found. It guides the search; the rules see the original."""
    require(term.args[1].op == "var", "not over a number")
    optimum = Optimum.of(context, term)
    found = without_operators(search, optimum.inside, optimum.objective, depth)
    return optimum._replace(objective=found[0]) if found else optimum


@lru_cache(maxsize=256)
def _standings(optimum: Optimum) -> list[tuple[Point, list[Contender]]]:
    """Where there is no parameter, a scan may find a place that no equation gave."""
    with ctx.workprec(BITS):
        scanned = None if optimum.term.free or holds_operator(optimum.objective) else best_found(optimum, {})
        guesses = [Contender(recognised(scanned[0]))] if scanned and abs(scanned[0]) < 100 else []
    return leaders_at_samples(optimum, *guesses)


def _always_best(standings: list[list[Contender]]) -> list[Contender]:
    found = dict.fromkeys(standings[0]) if standings else ()
    return [each for each in found if all(each in best for best in standings)]


def _winners(optimum: Optimum) -> list[Contender]:
    return _always_best([best for _, best in _standings(optimum)])


def _tidied(context: Context, term: Term) -> Term:
    with suppress(Rejected):
        return context.simplified(term)
    return term


def _valued(search: Search, optimum: Optimum, winner: Contender, depth: int) -> Evaluation:
    context, term = optimum.context, optimum.term
    if winner.n is None:
        value = winner.place if optimum.is_place else _tidied(context, optimum.at(winner.place))
        goal = Goal(context, evaluates(term, value))
        if optimum.is_place:
            proof = search.by(optima.unique_best, goal, depth=depth)
        else:
            proof = attained(search, goal, winner.place, depth)
        return (value, proof) if proof else None
    for path in _paths(optimum, winner) if not optimum.is_place else ():
        if limit := operators.evaluate(search, context, eventual(optimum.at(path[2]), winner.n), depth):
            goal = Goal(context, evaluates(term, limit[0]))
            if proof := search.by(optima.approached, goal, *path, depth=depth):
                return limit[0], proof
    return None


def _paths(optimum: Optimum, sequence: Contender) -> Iterator[tuple[Term, int, Term]]:
    """The sequence from a late start, or made to begin inside a range whose ends hold parameters."""
    n, place = sequence.n, sequence.place
    assert n
    yield from ((n, start, place) for start in _STARTS)
    ends = [each.place for each in contenders(optimum) if each.n is None and each.place.free][:2]
    if place in (n, -n):
        yield from ((n, 1, end + place) for end in ends)
    else:
        target = collected(place - next(part * weight for part, weight in linear(place).items() if n in part.free))
        others = [*ends, num(0), num(1)]
        yield from ((n, 2, target + (end - target) / n) for end in others if end is not target)


def evaluate(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    optimum = _explicit(search, context, term, depth)
    return next(filter(None, (_valued(search, optimum, winner, depth) for winner in _winners(optimum)[:2])), None)


def _separations(optimum: Optimum) -> Iterator[Term]:
    """Conditions on the parameters, on one side of which a contender that is not always the best is so."""
    standings = _standings(optimum)
    rivals = list(dict.fromkeys(best[0] for _, best in standings))
    places = [each.place for each in rivals if each.n is None]
    sides = [*combinations(places, 2), *combinations(map(optimum.at, places), 2)]
    sides += [(x, num(0)) for x in variables(optimum.term)]
    with ctx.workprec(BITS):
        conditions: list[tuple[bool, int, int, int, Term]] = []
        for (left, right), relation in product(sides, "><"):
            condition = call(relation, _tidied(optimum.context, left - right), 0)
            inside = [best for point, best in standings if truth(condition, point)]
            outside = [best for point, best in standings if not truth(condition, point)]
            if inside and outside and _always_best(inside):
                conditions.append((not _always_best(outside), -len(inside), condition.size, len(conditions), condition))
    return (condition for *_, condition in sorted(conditions))


def _members(optimum: Optimum, *others: Term) -> list[Term]:
    """Points that may be in the range."""
    points = [*others, *(each.place for each in contenders(optimum) if each.n is None)]
    means = [(a + b) / 2 for a, b in combinations(points[len(others) :][:3], 2)]
    return list(dict.fromkeys([*points, *means, *(point + step for point in points for step in (1, -1))]))


def _admitted(search: Search, optimum: Optimum, points: list[Term], depth: int) -> Iterator[Term]:
    return (point for point in points if all(search.prove(goal, depth) for goal in optimum.admits(point)))


def _by_claimed_side(search: Search, goal: Goal, optimum: Optimum, depth: int) -> Proof:
    """Where the relation is linear in the optimum, its other side is a bound to show, or the place to check."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if relation.op not in RELATIONS:
        return None
    gap, term = difference(relation)[0], optimum.term
    weight = linear(gap).get(term)
    claimed = weight and collected(term - gap / weight)
    if not weight or not claimed or term in subterms(claimed):
        return None
    if optimum.is_place:
        proof = search.by(optima.unique_best, Goal(goal.context, evaluates(term, claimed)), depth=depth)
        return replacing(search, goal, term, (claimed, proof), depth) if proof else None
    points = _admitted(search, optimum, _members(optimum, *variables(relation)), 0)
    if relation.op != "==" and weight * optimum.side < 0:
        return first(search.by(optima.between, goal, term, point, claimed, depth=depth) for point in islice(points, 1))
    if relation.op == "==":
        return first(search.by(optima.between, goal, term, point, claimed, depth=depth) for point in islice(points, 3))
    return first(search.by(optima.no_worse_than, goal, term, point, depth=depth) for point in islice(points, 5))


def _seems_false(goal: Goal) -> bool:
    """Whether a relation fails at a sample, with the best contender for each optimum."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if relation.op not in RELATIONS or not all(is_explicit(f) or f.op == "integer" for f in goal.context.facts):
        return False
    terms = [node for node in subterms(relation) if node.op in OPTIMA]
    with ctx.workprec(BITS):
        for point in samples(goal.context, relation)[2:10]:
            if truth(relation, {**point, **{term: approximate(term, point) for term in terms}}) is False:
                return True
    return False


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Split on where the optimum lies, or bound it."""
    if _seems_false(goal):
        return None
    for term in (node for node in subterms(goal.proposition) if node.op in OPTIMA):
        if any(term in fact.args for fact in goal.context.facts if fact.op in ("<=", ">=")):
            continue
        optimum = _explicit(search, goal.context, term, depth)
        if len(goal.context.facts) < _MOST_FACTS and not _winners(optimum):
            for condition in islice(_separations(optimum), 1):
                if proof := in_cases(search, goal, condition, if_so=depth, if_not=depth):
                    return proof
        return _by_claimed_side(search, goal, optimum, depth)
    return None


def enclose(search: Search, context: Context, term: Term, bits: int) -> Evaluation:
    optimum = _explicit(search, context, term, 0)
    with ctx.workprec(BITS):
        found = None if optimum.is_place or bits > BITS else best_found(optimum, {})
        if not (found and found[1].is_finite()):
            return None
        scale = 2 ** (bits // 3)
        point = near(found[0], bits // 8)
        bound = num(Fraction(floor(fraction(found[1].mid()) * scale) + 2, scale) * optimum.side)
    fact = conjunction([optimum.within(optimum.at(point), term), optimum.within(term, bound)])
    proof = search.by(optima.between, Goal(context, valid(fact)), term, point, bound, depth=2)
    return (fact, proof) if proof else None


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    if term.free:
        return attack(search, goal, depth)
    bounds = enclose(search, goal.context, term, _COARSE_BITS)
    return as_part_of(search, goal, *bounds) if bounds else None


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    optimum = _explicit(search, goal.context, goal.proposition.args[0], depth)
    winners = _winners(optimum)
    paths = [path for winner in winners if winner.n for path in islice(_paths(optimum, winner), 2)]
    if proof := first(search.by(optima.unbounded, goal, *path, depth=depth) for path in paths):
        return proof
    if not winners:
        return search.by(optima.empty_range, goal, depth=depth)
    if not optimum.is_place:
        return None
    points = [winner.place for winner in winners if winner.n is None]
    if points:
        pairs = [*islice(combinations(points, 2), 3), (points[0], points[0] + 2 * PI)]
        return first(search.by(optima.tied, goal, *pair, depth=depth) for pair in pairs)
    best = operators.evaluate(search, goal.context, optimum.best_value, depth)
    return search.by(optima.unattained, goal, best[0], depth=depth) if best else None


SUBJECT = Subject(
    evaluate=evaluate,
    converges=converges,
    diverges=diverges,
    attack=attack,
    approximate=approximate,
    enclose=enclose,
    differentiate=by_definition,
)
