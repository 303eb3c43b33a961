"""The moves that every tactic of probability makes: to one outcome, and from expectations to plain numbers."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules import connectives, logic, outcomes, ranges
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.kernel.rules.outcomes import asserted, exchanged, plain_numbers
from symgeo.strategies.points.numeric import is_condition, sign_of, truth, value
from symgeo.strategies.points.sampling import BITS, samples
from symgeo.strategies.search import OutOfMoves, Plan, Proof, Search, first
from symgeo.strategies.sequences.signs import member_bounds
from symgeo.strategies.steps import at_once, forgetting, having, once_defined
from symgeo.terms import Term, call, fresh, is_random, subterms
from symgeo.terms.probability import event_of, has_chance

_MOVES_FOR_A_GUESS = 400


class Equality(NamedTuple):
    """`proof` is for `asserted(old == new)`."""

    old: Term
    new: Term
    proof: Certificate


class Lemma(NamedTuple):
    """`proof` is for `valid(fact)`."""

    fact: Term
    proof: Certificate


def equation(context: Context, old: Term, new: Term) -> Goal:
    return Goal(context, asserted(call("==", old, new)))


def pairs_of(equalities: Iterable[Equality]) -> Pairs:
    return tuple((old, new) for old, new, _ in equalities)


def continued(start: Equality, equalities: Sequence[Equality]) -> Equality:
    """The equality with parts of its right side replaced."""
    if not equalities:
        return start
    pairs, proofs = pairs_of(equalities), (start.proof, *(equality.proof for equality in equalities))
    return Equality(
        start.old, exchanged(start.new, pairs), Certificate(outcomes.through_equal, (start.new, pairs), proofs)
    )


def carried(proof: Certificate, source: Context, target: Context) -> Certificate:
    """A proof in one context, as a proof in another that has further facts after those."""
    return proof if source == target else Certificate(logic.forget, (target.facts[len(source.facts) :],), (proof,))


def with_lemmas(search: Search, goal: Goal, lemmas: Sequence[Lemma], then: Plan) -> Proof:
    """Each lemma was shown in the goal's own context."""
    contexts = [goal.context]
    for lemma in lemmas:
        contexts.append(contexts[-1].given(lemma.fact))
    proof = _following(search, Goal(contexts[-1], goal.proposition), then)
    for lemma, context in reversed(list(zip(lemmas, contexts, strict=False))):
        proof = proof and Certificate(logic.have, (lemma.fact,), (carried(lemma.proof, goal.context, context), proof))
    return proof


def _following(search: Search, goal: Goal, plan: Plan) -> Proof:
    if isinstance(plan, Certificate):
        return plan
    return search.prove(goal, plan) if isinstance(plan, int) else plan(goal)


def restating(search: Search, goal: Goal, equalities: Sequence[Equality], then: Plan) -> Proof:
    if not equalities:
        return _following(search, goal, then)
    plans: dict[int, Plan] = {index: equality.proof for index, equality in enumerate(equalities)}
    return search.by(outcomes.restate, goal, pairs_of(equalities), plans={**plans, -1: then})


def _uncluttered(search: Search, goal: Goal, depth: int) -> Proof:
    """Forget the facts that share no symbol with the goal, even through other facts."""
    facts, reached = goal.context.facts, set(goal.proposition.free)
    while reached and (near := [fact for fact in facts if fact.free & reached and not fact.free <= reached]):
        reached.update(*(fact.free for fact in near))
    idle = [fact for fact in facts if reached and fact.free and fact.free.isdisjoint(reached)]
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


def briefly(search: Search, attempt: Callable[[], Proof], moves: int = _MOVES_FOR_A_GUESS) -> Proof:
    """A guess, which may take only a few of the moves that are left."""
    spare = max(search.moves_left - moves, 0)
    search.moves_left = min(search.moves_left, moves)
    try:
        return attempt()
    except OutOfMoves:
        if not spare:
            raise
        return None
    finally:
        search.moves_left += spare
