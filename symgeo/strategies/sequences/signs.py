"""What is plain about a fold from its members: its sign, and how it compares with each of them."""

from collections.abc import Callable, Iterator
from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import Signs, collected
from symgeo.kernel.rules import measures, ranges
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.kernel.rules.ranges import EXTREMES, member
from symgeo.strategies.measures.scopes import folds, nest, nesting, table, unknowns
from symgeo.strategies.measures.splitting import cut_at
from symgeo.strategies.measures.termwise import with_signs as with_signs_of_sums
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.sequences.finishing import finish
from symgeo.strategies.sequences.lemmas import Lemma, knowing, shown
from symgeo.strategies.sequences.stepping import Induction, Then
from symgeo.strategies.steps import carried, once_defined
from symgeo.terms import RELATIONS, Term, call, conjunction, fresh


def member_signs(context: Context, term: Term, less: int = 0) -> Signs:
    """The signs that the members of a fold can have, each less a number."""
    inside, point = enter(context, term.args[2:], term)
    return inside.signs(member(term, point) - less)


def in_sight(goal: Goal) -> list[Term]:
    """The folds of the goal, and those of the facts that are about its sequences."""
    own = unknowns(goal.proposition)
    return folds([goal.proposition, *(f for f in goal.context.facts if f.op in RELATIONS and unknowns(f) & own)])


def up_to(term: Term, context: Context) -> tuple[Term, Term]:
    """The fold as far as a new index, and that index."""
    m = fresh("m", term, *context.facts)
    return Term(term.op, (*term.args[:3], m)), m


def _product_bounds(search: Search, context: Context, product: Term, depth: int) -> Lemma | None:
    signs, beyond_one = member_signs(context, product), member_signs(context, product, less=1)
    if -1 in signs:
        return None
    partial_product, m = up_to(product, context)
    bounds = [call(">=" if 0 in signs else ">", partial_product, 0)]
    if not {-1, 1} <= beyond_one:
        bounds.append(call(">=" if 1 in beyond_one else "<=", partial_product, 1))
    statement = Term("forall", (conjunction(bounds), m, collected(product.args[2] - 1), product.args[3]))
    return Induction(search, statement, depth).at_last(context)


def _own(goal: Goal) -> list[Term]:
    return folds([goal.proposition])


def with_signs(search: Search, goal: Goal, then: Then, parts: Callable[[Goal], list[Term]] = _own) -> Proof:
    """Go on with the evident signs of the goal's sums and products, and how each product compares with 1."""
    products = [part for part in parts(goal) if part.op == "product"]
    unsigned = [part for part in products if -1 in goal.context.signs(part)]
    lemmas = [_product_bounds(search, goal.context, part, 1) for part in unsigned]
    sums = [part for part in parts(goal) if part.op == "summation"]
    return knowing(search, goal, lemmas, lambda more: with_signs_of_sums(search, more, sums, then))


def with_extremes(search: Search, goal: Goal, depth: int, then: Then) -> Proof:
    """Go on with a place where each maximum and minimum in sight is attained."""
    placed = {fact.args[0] for fact in goal.context.facts if fact.op == "==" and fact in table(search, "attained")}
    term = next((part for part in in_sight(goal) if part.op in EXTREMES and part not in placed), None)
    if term is None:
        return then(goal)
    place = fresh("j", goal.proposition, *goal.context.facts)
    table(search, "attained")[call("==", term, member(term, place))] = True

    def onward(more: Goal) -> Proof:
        nest(search, goal.context, more.context, place)
        return with_extremes(search, more, depth, then)

    return search.by(ranges.attained, goal, term, place, depth=depth, plans={-1: onward})


def for_each_member(
    search: Search, context: Context, term: Term, claim: Callable[[Term], Term], depth: int
) -> Lemma | None:
    """A relation about each member, which follows once the fold is cut just before and just after it."""
    index = fresh("i", term, *context.facts)
    statement = Term("forall", (claim(index), index, *term.args[2:]))

    def by_cutting(goal: Goal) -> Proof:
        point = next(fact.args[0] for fact in reversed(goal.context.facts) if fact.op == "is_point")
        cut = cut_at(search, goal.context, term, (point - 1, point), depth)
        if cut is None:
            return None
        whole = Lemma(call("==", cut.old, cut.new), cut.proof)

        def added_up(signed: Goal) -> Proof:
            lemma = whole._replace(proof=carried(whole.proof, goal.context, signed.context))
            return knowing(search, signed, [lemma], partial(finish, search, depth=depth))

        return with_signs(search, goal, added_up, parts=lambda _: folds([cut.new]))

    pointwise = partial(once_defined, search, depth=depth, then=by_cutting)
    return shown(context, statement, lambda goal: nesting(search, measures.at_any_point, goal, plans={-1: pointwise}))


def _at_most(total: Term, index: Term) -> Term:
    return call("<=", member(total, index), total)


def member_bounds(search: Search, goal: Goal, parts: list[Term], depth: int) -> Iterator[Lemma | None]:
    """No term of a sum exceeds it, if none is negative."""
    for part in parts:
        if part.op == "summation" and -1 not in member_signs(goal.context, part):
            yield for_each_member(search, goal.context, part, partial(_at_most, part), depth)
