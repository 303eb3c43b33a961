"""Hands goals to the general search: from all outcomes to one, and from expectations to plain numbers."""

from contextlib import suppress
from functools import lru_cache, partial
from itertools import product

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules import connectives, logic, outcomes, ranges
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.kernel.rules.monotone import Segment
from symgeo.kernel.rules.outcomes import plain_numbers
from symgeo.strategies.points.numeric import is_condition, is_explicit, sign_of, truth, value
from symgeo.strategies.points.sampling import BITS, samples
from symgeo.strategies.probability.steps import Equality, restating
from symgeo.strategies.scalar.concavity import by_concavity
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.search import Plan, Proof, Search, first
from symgeo.strategies.sequences.signs import member_bounds
from symgeo.strategies.steps import at_once, forgetting, having, once_defined
from symgeo.terms import ZERO, Term, call, fresh, is_random, substitute, subterms
from symgeo.terms.probability import event_of, has_chance


def _uncluttered(search: Search, goal: Goal, depth: int) -> Proof:
    """Forget the facts that share no symbol with the goal, even through other facts."""
    reached = set(goal.proposition.free)
    read = reached.union(*(fact.free for fact in goal.context.facts if fact.op != "forall"))
    # A fact about all members of a sequence that nothing else reads is of no use either.
    unread = [f for f in goal.context.facts if f.op == "forall" and not any(x.op != "var" for x in f.free & read)]
    unread = [fact for fact in unread if any(x.op != "var" for x in fact.free) and all(x.op == "var" for x in reached)]
    facts = [fact for fact in goal.context.facts if fact not in unread]
    while reached and (near := [fact for fact in facts if fact.free & reached and not fact.free <= reached]):
        reached.update(*(fact.free for fact in near))
    idle = unread + [fact for fact in facts if reached and fact.free and fact.free.isdisjoint(reached)]
    if not idle:
        return _listing(search, goal, depth)
    return forgetting(search, goal, idle, then=lambda less: _listing(search, less, depth))


def _listing(search: Search, goal: Goal, depth: int) -> Proof:
    """Put each of a variable's few values in its place."""
    for fact in goal.context.facts:
        if fact.op == "either" and all(
            p.op == "==" and (p.args[0].op, p.args[1].op) == ("var", "num") for p in fact.args
        ):
            plans: dict[int, Plan] = {
                place: partial(_with_value, search, fact=part, depth=depth) for place, part in enumerate(fact.args)
            }
            return search.by(connectives.by_alternatives, goal, fact, plans=plans)
    return (
        _at_extreme(search, goal, depth)
        or _below_chord(search, goal)
        or search.prove(goal, depth)
        or (None if goal.context.free else search.by(logic.absurd, goal))
    )


def _at_extreme(search: Search, goal: Goal, depth: int) -> Proof:
    """An event about a maximum is one about the member that attains it, whose term is at most a sum over all."""
    events = [node for node in subterms(goal.proposition) if event_of(node)]
    extreme = next((node for event in events for node in subterms(event.args[0]) if node.op in ranges.EXTREMES), None)
    sums = [node for node in subterms(goal.proposition) if node.op == "summation"]
    if extreme is None or not sums:
        return None
    bound = next(filter(None, member_bounds(search, goal, sums, depth)), None)
    if bound is None:
        return None
    place = fresh("j", goal.proposition, *goal.context.facts)
    same = Equality(extreme, body_at(extreme, place), Certificate(logic.assumption))

    def at_place(there: Goal) -> Proof:
        return search.by(logic.instance, there, bound.fact, place, plans={-1: without_extreme})

    def without_extreme(there: Goal) -> Proof:
        return restating(
            search, there, [same], lambda plain: once_defined(search, plain, 0, then=partial(at_once, search))
        )

    def attained(more: Goal) -> Proof:
        return search.by(ranges.attained, more, extreme, place, plans={-1: at_place})

    return having(search, goal, bound.fact, shown=bound.proof, then=attained)


def _below_chord(search: Search, goal: Goal) -> Proof:
    """A formula that vanishes at both ends of a variable's range may be concave between them."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if relation.op not in ("<=", ">=") or is_algebraic(relation) or not is_explicit(relation):
        return None
    gap = difference(relation)[0]
    bounds = [
        fact.args if fact.op == "<=" else fact.args[::-1] for fact in goal.context.facts if fact.op in ("<=", ">=")
    ]
    for (low, x), (same, high) in product(bounds, repeat=2):
        is_range = x is same and x.op == "var" and x in gap.free and x not in low.free | high.free
        with suppress(Rejected):
            if is_range and all(goal.context.equal(substitute(gap, {x: end}), ZERO) for end in (low, high)):
                concave = partial(
                    by_concavity, search, segment=Segment(x, low, high, True, True), strict=False, depth=1
                )
                return (
                    once_defined(search, goal, 0, then=concave) if relation is not goal.proposition else concave(goal)
                )
    return None


def _with_value(search: Search, goal: Goal, fact: Term, depth: int) -> Proof:
    return search.by(logic.eliminate, goal, *fact.args, plans={-1: lambda rest: _listing(search, rest, depth)})


def plainly(search: Search, goal: Goal, depth: int) -> Proof:
    """Hand the goal to the general search, with a plain name for each expectation."""
    if not (has_chance(goal.proposition) or any(map(has_chance, goal.context.facts))):
        return search.prove(goal, depth)
    left = search.subgoals(outcomes.as_numbers, goal)
    # The plain goal is the likelier to fail, and the cheaper.
    proof = _uncluttered(search, left[-1], depth) if left else None
    return proof and search.by(outcomes.as_numbers, goal, depth=depth, plans={-1: proof})


def pointwise(search: Search, goal: Goal, depth: int) -> Proof:
    """For an asserted proposition, random or not. Where an event or a size holds a sum, that is first one number."""
    if not search.subgoals(outcomes.at_any_outcome, goal, False):
        return plainly(search, goal, depth)
    cases = (node for node in subterms(goal.proposition, bound=True) if event_of(node) or node.op == "abs")
    has_sums = any(part.op == "summation" and is_random(part) for node in cases for part in subterms(node, bound=True))
    plans = {-1: lambda there: plainly(search, there, depth)}
    ways = (True, False) if has_sums else (False,)
    return first(search.by(outcomes.at_any_outcome, goal, names_sums, plans=plans) for names_sums in ways)


@lru_cache(maxsize=4096)
def seen_at_outcomes(context: Context, body: Term) -> frozenset[int]:
    """The signs that the body takes at some samples. Empty if those might break a fact, or give it no value."""
    outcome = Outcome(context, body)
    plain = plain_numbers(Goal(outcome.context, call(">=", outcome.value(body), 0)))[1]
    gap, facts = plain.proposition.args[0], plain.context.facts
    if not all(is_condition(fact) for fact in facts if fact.free & gap.free):
        return frozenset()
    with ctx.workprec(BITS):
        points = (point for point in samples(plain.context, gap) if all(truth(f, point) is not False for f in facts))
        return frozenset(sign for point in points if (sign := sign_of(value(gap, point))) is not None)
