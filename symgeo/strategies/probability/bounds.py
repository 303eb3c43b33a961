"""Inequalities between expectations, each of which is the average of one that holds at every outcome."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, permutations, product

from symgeo.kernel.context import Context
from symgeo.kernel.goals import FALSE, Goal, valid
from symgeo.kernel.linear import difference, negation
from symgeo.kernel.probability.facts import sure_facts
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules import expectation
from symgeo.kernel.rules.expectation import combination, factors_of
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.outcomes import asserted
from symgeo.strategies.probability.finiteness import ends_of
from symgeo.strategies.probability.handing_over import plainly, pointwise, seen_at_outcomes
from symgeo.strategies.probability.steps import Lemma, briefly, with_lemmas
from symgeo.strategies.search import Search
from symgeo.terms import HALF, ONE, RELATIONS, ZERO, Term, add, call, conjunction, is_random, num, subterms
from symgeo.terms.matrices import normed_part, squared_part
from symgeo.terms.probability import atoms, event_of, given_in, indicator, mean, put, size_of

_MOST_EVENTS = 4
_MOST_COMPARED = 6
_MOST_SQUARES = 3


def averaging(
    search: Search,
    context: Context,
    weighted: Pairs,
    constant: Term,
    depth: int,
    relation: str = "<=",
    given: tuple[Term, ...] = (),
) -> Lemma | None:
    """That 0 is at most the combination of the bodies' expectations, since it is so at each outcome."""
    if -1 in seen_at_outcomes(context, add(*(weight * body for weight, body in weighted), constant)):
        return None
    goal = Goal(context, asserted(call(relation, ZERO, combination(given, weighted, constant))))
    left = search.subgoals(expectation.averaged, goal, given, weighted, constant)
    there = pointwise(search, left[-1], depth) if left else None
    proof = there and search.by(expectation.averaged, goal, given, weighted, constant, depth=depth, plans={-1: there})
    return proof and Lemma(goal.proposition.args[0], proof)


def ranges(search: Search, context: Context, terms: Iterable[Term]) -> Iterator[Lemma | None]:
    """An expectation has the evident sign and the stated bounds of its body."""
    for term in terms:
        body, given = term.args[0], given_in(term)
        outcome = Outcome(context, body)
        ends = list(ends_of(context, body)) + [("<=", ONE)] * all(map(event_of, factors_of(body)))
        signs = outcome.context.signs(outcome.value(body))
        if not {-1, 1} <= signs:
            ends.append((("<" if -1 in signs else ">") + "=" * (0 in signs), ZERO))
        for relation, end in dict.fromkeys(ends):
            sign = ONE if relation[0] == ">" else -ONE
            yield averaging(search, context, ((sign, body),), -sign * end, 0, relation.replace(">", "<"), given)


def complement(search: Search, context: Context, one: Term, other: Term) -> Lemma | None:
    """For the indicators of an event and of its opposite."""
    return averaging(search, context, ((ONE, one), (ONE, other)), -ONE, 0, "==")


def of_conditional_facts(search: Search, context: Context) -> Iterator[Lemma | None]:
    """A sure relation between conditional expectations holds between their means."""
    for fact in sure_facts(context):
        if fact.op in RELATIONS - {"!="} and any(node.op == "expectation" for node in subterms(fact)):
            gap, relation = difference(fact)
            yield averaging(search, context, ((ONE, gap),), ZERO, 0, relation.replace(">", "<"))


def seems_positive(context: Context, body: Term) -> bool:
    seen = seen_at_outcomes(context, body)
    return bool(seen) and -1 not in seen


def comparisons(search: Search, context: Context, bodies: list[Term]) -> Iterator[Lemma | None]:
    """One body, or its negative, is below another."""
    for small, large in permutations(bodies[:_MOST_COMPARED], 2):
        for sign in (ONE, -ONE) if set(atoms(small)) & set(atoms(large)) or sure_facts(context) else ():
            is_trivial = sign is -ONE and seems_positive(context, small)
            if not is_trivial and seems_positive(context, large - sign * small):
                yield averaging(search, context, ((ONE, large), (-sign, small)), ZERO, 0)


def cells(search: Search, context: Context, bodies: list[Term]) -> Iterator[Lemma | None]:
    """Each way for some events to happen or fail has a probability of at least 0, and of 0 if it cannot be."""
    events = [event_of(factor) for body in bodies for factor in factors_of(body)]
    basic = [event for event in dict.fromkeys(events) if event and event.op in RELATIONS]
    if not 1 < len(basic) <= _MOST_EVENTS:
        return
    outcome = Outcome(context, *basic)
    for literals in product(*((event, negation(event)) for event in basic)):
        there = Goal(outcome.context.given(*map(outcome.value, literals)), FALSE)
        relation = "==" if briefly(search, partial(plainly, search, there, 0)) else "<="
        yield averaging(search, context, ((ONE, indicator(conjunction(literals))),), ZERO, 0, relation)


def _square_root(body: Term) -> Term | None:
    if body.op == "pow" and not normed_part(body.args[0]) and body.args[1].op == "num" and body.args[1].data % 2 == 0:
        return body.args[0] ** num(body.args[1].data / 2)
    return None


def cauchy_schwarz(search: Search, context: Context, first: Term, second: Term) -> Lemma | None:
    """From two averages of squares. The second serves where the first factor is 0 almost surely."""
    bodies = first**2, first * second, second**2
    a, b, c = map(mean, bodies)
    squares = [(ONE, ZERO), (b, a), (c + 1, 2 * b)]
    lemmas = [
        averaging(search, context, tuple(zip((u**2, -2 * u * v, v**2), bodies, strict=True)), ZERO, 0)
        for u, v in squares
    ]
    fact = call("<=", b**2, a * c)
    if not all(lemmas):
        return None
    proof = with_lemmas(search, Goal(context, valid(fact)), list(filter(None, lemmas)), lambda g: plainly(search, g, 0))
    return proof and Lemma(fact, proof)


def _roots(bodies: list[Term]) -> list[Term]:
    return list(filter(None, map(_square_root, bodies)))[:_MOST_SQUARES]


def variances(search: Search, context: Context, bodies: list[Term]) -> Iterator[Lemma | None]:
    """No variance is negative: of the root of a square in sight, of a size, of a difference of roots."""
    roots = _roots(bodies)
    sizes = [body for body in bodies if body.op == "abs" or (body.op == "pow" and body.args[1] is HALF)]
    for form in dict.fromkeys([*roots, *sizes]):
        yield averaging(search, context, ((ONE, form**2), (-2 * mean(form), form)), mean(form) ** 2, 0)
    for vector in filter(None, map(squared_part, bodies)):
        centred = call("matrix_add", vector, call("matrix_scale", -1, call("matrix_expectation", vector)))
        yield averaging(search, context, ((ONE, size_of(centred) ** 2),), ZERO, 0)
    for one, other in combinations(roots, 2):
        if any(atom.op == "expectation" for atom in atoms(one - other)):
            yield averaging(search, context, ((ONE, (one - other) ** 2),), ZERO, 0)


def products(search: Search, context: Context, bodies: list[Term]) -> Iterator[Lemma | None]:
    """The inequality of Cauchy and Schwarz for the squares in sight, each pair by itself."""
    roots = _roots(bodies)
    has_sizes = any(node.op == "abs" for body in bodies for node in subterms(body))
    for one, other in combinations(roots, 2):
        yield cauchy_schwarz(search, context, one, other)
        if has_sizes:
            yield cauchy_schwarz(search, context, call("abs", one), call("abs", other))


def on_events(search: Search, context: Context, bodies: list[Term]) -> Iterator[list[Lemma | None]]:
    """The second moment method: on an event by Cauchy and Schwarz, and off it by the event's own bound."""
    for root, body in product(_roots(bodies), filter(event_of, bodies)):
        event = event_of(body)
        if event is not None and event.op in (">", ">=") and event.args[0] is root and not is_random(event.args[1]):
            off = averaging(search, context, ((ONE, root * body), (-ONE, root)), event.args[1], 0)
            yield [off, cauchy_schwarz(search, context, root, body)]


def chords(search: Search, context: Context, bodies: list[Term], depth: int) -> Iterator[Lemma | None]:
    """A convex or concave formula in a bounded variable lies on one side of its chord."""
    for body in bodies:
        variable, *others = atoms(body)
        ends = {relation[0]: end for relation, end in ends_of(context, variable)}
        if others or body is variable or len(ends) < 2 or event_of(body):
            continue
        low, high = ends[">"], ends["<"]
        at_low, at_high = (put(body, {variable: end}) for end in (low, high))
        if body is variable**2:
            yield averaging(search, context, ((low + high, variable), (-ONE, body)), -low * high, 0)
            continue
        gap = (at_high - at_low) * variable + at_low * high - at_high * low - (high - low) * body
        for sign in (ONE, -ONE):
            if seems_positive(context, sign * gap):
                weighted = ((sign * (at_high - at_low), variable), (sign * (low - high), body))
                yield averaging(search, context, weighted, sign * (at_low * high - at_high * low), depth + 1)
