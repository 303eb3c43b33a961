"""A product of positive factors is the exponential of a sum."""

from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.linearity import Equality, rewriting
from symgeo.strategies.measures.scopes import folds
from symgeo.strategies.search import Proof, Search, Tactic
from symgeo.strategies.sequences.finishing import finish
from symgeo.strategies.sequences.signs import for_each_member, in_sight, member_signs, up_to, with_signs
from symgeo.strategies.sequences.stepping import Induction
from symgeo.strategies.steps import forgetting, having, in_cases
from symgeo.terms import Term, call


def _as_exponential(search: Search, context: Context, product: Term, depth: int) -> Equality | None:
    so_far, m = up_to(product, context)
    logs = Term("summation", (call("log", so_far.args[0]), *so_far.args[1:]))
    statement = Term(
        "forall", (call("==", so_far, call("exp", logs)), m, collected(product.args[2] - 1), product.args[3])
    )
    lemma = Induction(search, statement, depth).at_last(context)
    return lemma and Equality(product, lemma.fact.args[1], lemma.proof)


def by_logarithms(search: Search, goal: Goal, depth: int, then: Tactic) -> Proof:
    context = goal.context
    products = [part for part in in_sight(goal) if part.op == "product" and -1 not in member_signs(context, part)]
    for product in products:
        if 0 in member_signs(context, product):
            return _unless_a_factor_vanishes(search, goal, product, depth, then)
    found = list(filter(None, (_as_exponential(search, context, product, depth) for product in products)))
    if not found:
        return None

    def onward(rest: Goal) -> Proof:
        stale = tuple(fact for fact in rest.context.facts if set(products) & set(folds([fact])))
        return forgetting(search, rest, stale, then=lambda bare: then(search, bare, depth))

    return rewriting(search, goal, found, onward)


def _unless_a_factor_vanishes(search: Search, goal: Goal, product: Term, depth: int, then: Tactic) -> Proof:
    def positive(case: Goal) -> Proof:
        lemma = for_each_member(
            search, case.context, product, lambda index: call(">", member(product, index), 0), depth
        )
        onward = partial(by_logarithms, search, depth=depth, then=then)
        return lemma and having(search, case, lemma.fact, shown=lemma.proof, then=onward)

    zero = partial(with_signs, search, then=partial(finish, search, depth=depth))
    return in_cases(search, goal, call("==", product, 0), if_so=zero, if_not=positive)
