"""The normal form of a sum or an integral, with a certificate.

Constants are taken out, and each total has one product as its body. Finite sums stand outside integrals, and a sequence
is summed over its bare index. An integral whose parts cannot be shown to converge stays as it is.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, defined, evaluates, valid
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.rules import domains, finite_sums, logic, series
from symgeo.kernel.rules.finite_sums import Pairs, combination, rewritten
from symgeo.kernel.rules.measure_ranges import Span, body_at, enter, is_total, total
from symgeo.strategies.measures.monomials import factors_of, separated, shape
from symgeo.strategies.measures.scopes import home, nest, nesting, table, totals
from symgeo.strategies.search import OutOfTime, Plan, Proof, Search, first
from symgeo.strategies.steps import at_once, carried, having, once_defined, replacing
from symgeo.terms import ONE, ZERO, Term, call, subterms, up_to_renaming


class Equality(NamedTuple):
    """`proof` is for `valid(old == new)`."""

    old: Term
    new: Term
    proof: Certificate


Step = Callable[[Search, Context, Term], Equality | None]


def equation(context: Context, old: Term, new: Term) -> Goal:
    return Goal(context, valid(call("==", old, new)))


def pairs_of(equalities: Iterable[Equality]) -> Pairs:
    return tuple((old, new) for old, new, _ in equalities)


def rewriting(search: Search, goal: Goal, equalities: list[Equality], then: Callable[[Goal], Proof]) -> Proof:
    if not equalities:
        return then(goal)
    plans: dict[int, Plan] = {index: equality.proof for index, equality in enumerate(equalities)}
    return nesting(search, finite_sums.rewrite, goal, pairs_of(equalities), plans={**plans, -1: then})


def continued(search: Search, context: Context, start: Equality, equalities: list[Equality]) -> Equality:
    """The equality with parts of its right side replaced, where that leaves its left side alone."""
    if not equalities:
        return start
    fact, value = call("==", start.old, start.new), rewritten(start.new, pairs_of(equalities))

    def replaced(goal: Goal) -> Proof:
        moved = [found._replace(proof=carried(found.proof, context, goal.context)) for found in equalities]
        return rewriting(search, goal, moved, partial(search.by, logic.assumption))

    proof = having(search, equation(context, start.old, value), fact, shown=start.proof, then=replaced)
    return Equality(start.old, value, proof) if proof else start


def _once(step: Step, search: Search, context: Context, term: Term) -> Equality | None:
    """The step, taken in the term's own context and remembered. While it is under way it has no result."""
    source, done = home(search, context, term), table(search, step.__name__)
    if (source, term) not in done:
        done[source, term] = None
        try:
            done[source, term] = step(search, source, term)
        except Rejected:
            return None
        except (OutOfTime, RecursionError):
            del done[source, term]
            raise
    found = done[source, term]
    return found and found._replace(proof=carried(found.proof, source, context))


def normal_forms(search: Search, context: Context, terms: list[Term]) -> list[Equality]:
    """For each total in the terms that is not in normal form, and each unknown value that a fact gives a formula."""
    calls = {node for term in terms for node in subterms(term) if node.op == "apply"}
    formulas = {
        fact.args[0]: fact.args[1]
        for fact in context.facts
        if fact.op == "==" and fact.args[0] in calls and fact.args[0].args[0] not in fact.args[1].free
    }
    given = (Equality(old, new, Certificate(logic.assumption)) for old, new in formulas.items())
    spelled_out = [continued(search, context, found, _of_totals(search, context, [found.new])) for found in given]
    return spelled_out + _of_totals(search, context, terms)


def _of_totals(search: Search, context: Context, terms: list[Term]) -> list[Equality]:
    found = (_once(_normal, search, context, part) or _number(context, part) for part in totals(terms))
    return list(filter(None, found))


def _number(context: Context, term: Term) -> Equality | None:
    """The value that a fact gives, such as the mass of a density."""
    for fact in context.facts:
        if fact.op == "==" and fact.args[1].op == "num" and up_to_renaming(fact.args[0]) is up_to_renaming(term):
            return Equality(term, fact.args[1], Certificate(logic.assumption))
    return None


def spread(search: Search, context: Context, term: Term) -> Equality | None:
    """The first step alone: the total as a combination of totals of products."""
    return None if shape(term) in table(search, "products") else _once(_spread, search, context, term)


def _normal(search: Search, context: Context, term: Term) -> Equality | None:
    step = spread(search, context, term)
    if step is None and shape(term) in table(search, "products"):
        step = _exchanged(search, context, term) or _shifted(search, context, term)
    return step and continued(search, context, step, normal_forms(search, context, [step.new]))


def _spread(search: Search, context: Context, term: Term) -> Equality | None:
    span = term.args[2:]
    inside, x = enter(context, span, term)
    body = body_at(term, x)
    inner = normal_forms(search, nest(search, context, inside), [body])
    if inner:
        inside = (search.subgoals(finite_sums.rewrite, Goal(inside, defined(body)), pairs_of(inner)) or [])[-1].context
    weights = separated(inside, rewritten(body, pairs_of(inner)), x)
    constant = weights.pop(ONE, ZERO) if len(span) == 2 else ZERO
    weighted = tuple((weight, total(part, x, span)) for part, weight in weights.items())
    table(search, "products").update({shape(part): True for _, part in weighted})
    value = combination(span, weighted, constant)
    if up_to_renaming(value) is up_to_renaming(term):
        return None

    def pointwise(goal: Goal) -> Proof:
        return rewriting(search, goal, inner, partial(once_defined, search, depth=0, then=partial(at_once, search)))

    goal = equation(context, term, value)
    proof = first(
        nesting(search, finite_sums.termwise, goal, weighted, constant, special, plans={-1: pointwise})
        for special in _solved_for(search, context, term, [part for _, part in weighted])
    )
    return proof and Equality(term, value, proof)


def is_given(search: Search, context: Context, term: Term) -> bool:
    return search.by(domains.part_of_fact, Goal(context, defined(term))) is not None


def _solved_for(search: Search, context: Context, term: Term, parts: list[Term]) -> list[Term | None]:
    """Which integral may take its convergence from the others."""
    if term.op == "summation" or not is_given(search, context, term):
        return [term]
    return [*(part for part in reversed(parts) if not is_given(search, context, part)), None][:3]


def _rank(span: Span) -> tuple[bool, str]:
    return len(span) == 1, str(span)


def can_move(inner: Term, x: Term) -> bool:
    """An integral of a size stays: it is what Fubini's theorem asks about, so it must not need that theorem."""
    if not is_total(inner) or any(x in end.free for end in inner.args[2:]):
        return False
    return inner.op == "summation" or all(factor.op != "abs" for factor in factors_of(inner.args[0]))


def _belongs_outside(inner: Term, outer: Term) -> bool:
    x, span = outer.args[1], outer.args[2:]
    if not can_move(inner, x):
        return False
    if inner.args[2:] != span:
        return _rank(inner.args[2:]) < _rank(span)
    # Over one range, the index that an array takes first is the outer one.
    both = {x, inner.args[1]}
    arrays = [node for node in subterms(inner.args[0]) if node.op == "apply" and both <= set(node.args)]
    if not arrays or x is inner.args[1]:
        return False
    leading = min(arrays, key=lambda array: array.args[0].data)
    alike = {array for array in arrays if array.args[0] is leading.args[0]}
    return len(alike) == 1 and leading.args.index(inner.args[1]) < leading.args.index(x)


def _exchanged(search: Search, context: Context, term: Term) -> Equality | None:
    factors = enumerate(factors_of(term.args[0]))
    moves = (exchanging(search, context, term, place) for place, factor in factors if _belongs_outside(factor, term))
    return next(filter(None, moves), None)


def exchanging(search: Search, context: Context, term: Term, position: int) -> Equality | None:
    def absolutely(goal: Goal) -> Proof:
        """Fubini's theorem takes either order. Try those in which a fact integrates a size."""
        sizes = (part for part in totals(context.facts) if any(node.op == "abs" for node in subterms(part, bound=True)))
        spans = {part.args[2:] for part in sizes}
        orders = sorted(enumerate(goal.proposition.args), key=lambda pair: pair[1].args[0].args[2:] not in spans)
        return first(search.by(logic.pick, goal, index) for index, _ in orders)

    value = finite_sums.exchanged(term, position)
    plans: dict[int, Plan] = {-1: absolutely} if term.op == value.op == "integral_over" else {}
    proof = nesting(search, finite_sums.exchange, equation(context, term, value), position, plans=plans)
    return proof and Equality(term, value, proof)


def _shifted(search: Search, context: Context, term: Term) -> Equality | None:
    body, x = term.args[:2]
    calls = [node for node in subterms(body, bound=True) if node.op == "apply"]
    indices = {collected(arg) for node in calls for arg in node.args[1:] if x in arg.free}
    if term.op != "summation" or len(indices) != 1 or x in indices:
        return None
    (index,) = indices
    sign = int(linear(index).get(x, 0))
    offset = collected(sign * (sign * x - index))
    if abs(sign) != 1 or not offset.free <= term.free - {x}:
        return None
    value = series.reindexed(series.Sum.of(context, term), sign, offset)
    back = search.by(series.reindex, Goal(context, evaluates(value, term)), sign, offset)
    itself = partial(once_defined, search, depth=0, then=partial(at_once, search))
    proof = back and replacing(search, equation(context, term, value), value, (term, back), 0, then=itself)
    return proof and Equality(term, value, proof)
