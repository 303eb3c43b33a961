"""The search for certificates about O, o, ~ and infinite limits."""

from functools import partial

from symgeo.kernel.asymptotics.scale import Imprecise
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import finite_sums, limits, orders
from symgeo.kernel.rules.orders import Order
from symgeo.strategies.limits import indirect
from symgeo.strategies.limits.differences import two_values
from symgeo.strategies.limits.values import ANGLES
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import once_defined
from symgeo.strategies.sums import comparison
from symgeo.terms import ZERO, Term, substitute


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried on every goal; returns at once if it is not about an order."""
    proposition = goal.proposition
    statement = proposition.args[0] if proposition.op in ("valid", "fails") else proposition
    if statement.op != "as_tends":
        return None
    proof = (_refute if proposition.op == "fails" else _prove)(search, goal, Order.of(statement), depth)
    require(proof, "no other method knows of orders")
    return proof


def _is_explicit(order: Order) -> bool:
    return not indirect.moving_operators(order.limit(order.ratio))


def _prove(search: Search, goal: Goal, order: Order, depth: int) -> Proof:
    def by_sizes(case: Goal) -> Proof:
        if proof := search.by(orders.no_gap, case, depth=depth) if case is not goal else None:
            return proof
        own = Order.of(case.proposition.args[0] if case.proposition.op == "valid" else case.proposition)

        def precise(terms: int, simplify: bool) -> None:
            expansion, series = limits.series_of(case.context, own.limit(own.ratio), terms, simplify)
            if any(expansion.trend(error) >= (own.kind == "O") for error in series.errors):
                raise Imprecise("the error is too large")

        terms, simplify, _ = expansion_signs.with_enough_terms(precise)
        return search.by(orders.by_sizes, case, terms, simplify, depth=depth)

    if (
        order.kind != "oo"
        and _is_explicit(order)
        and (proof := expansion_signs.settling(search, goal, depth, by_sizes))
    ):
        return proof
    direct = (search.by(rule, goal, depth=depth) for rule in (orders.no_gap, orders.by_ratio, orders.far_below))
    return first(direct) or (_by_tangent if _is_explicit(order) else _by_bounds)(search, goal, order, depth)


def _tangent(term: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """A lower bound that has one storey less of exponentials, by the convexity of exp, and the exponents in it."""
    if term.op == "exp":
        return term.args[0], term.args
    if term.op == "div" and all(part.op == "exp" for part in term.args):
        (a,), (b,) = (part.args for part in term.args)
        return a - b, (a, b)
    if (pair := two_values(term)) and pair[0].op == "exp":
        (a,), (b,) = (part.args for part in pair)
        return pair[1] * (a - b), (a, b)
    return None


def _by_tangent(search: Search, goal: Goal, order: Order, depth: int) -> Proof:
    """A tower of exponentials has no series unless its exponents are known to within a vanishing error."""
    limit = order.limit(order.ratio)
    name = indirect.new_name(goal.context, limit)
    found = _tangent(substitute(order.ratio, {limit.args[1]: name})) if order.kind == "oo" else None
    if not found:
        return None

    def for_any_exponents(plain: Goal) -> Proof:
        compound = tuple(part for part in found[1] if part.args)
        return search.by(finite_sums.generalise, plain, compound, depth=max(depth, 2))

    plans = {-1: partial(once_defined, search, depth=depth, then=for_any_exponents)}
    reaches = indirect.reaches_of(goal.context, limit)
    return first(search.by(orders.by_bounds, goal, name, r, found[:1], depth=depth, plans=plans) for r in reaches)


def _by_bounds(search: Search, goal: Goal, order: Order, depth: int) -> Proof:
    """For a ratio that is affine in one sum, by the bounds that are known for the sum."""
    form = indirect.Affine.of(goal.context, order.limit(order.ratio))
    require(form.operator.op == "summation", "not a sum")
    rises = -1 not in form.inside.signs(form.slope)

    def useful(side: str) -> Term | None:
        bounds = comparison.bounds(search, form.inside, form.operator, rises == (side == "<="), depth)
        values = (form.slope * bound.value + form.intercept for bound in bounds)
        return next((v for v in values if search.shows(goal.context, order.of_bound(side, v, form.name), depth)), None)

    def compared(inner: Goal) -> Proof:
        return once_defined(search, inner, depth, then=lambda g: comparison.by_bounds(search, g, form.operator, depth))

    values = tuple(filter(None, map(useful, order.comparisons)))
    plans = dict.fromkeys(range(-len(values), 0), compared)
    return search.by(orders.by_bounds, goal, form.name, form.reach, values, depth=depth, plans=plans)


def _refute(search: Search, goal: Goal, order: Order, depth: int) -> Proof:
    def by_leading_term(case: Goal) -> Proof:
        def leads(terms: int, simplify: bool) -> None:
            expansion, series = limits.series_of(case.context, order.limit(order.ratio), terms, simplify)
            if not series.terms and any(expansion.trend(error) >= 0 for error in series.errors):
                raise Imprecise("no term leads")

        terms, simplify, _ = expansion_signs.with_enough_terms(leads)
        angles = dict.fromkeys([ZERO, *(angle for angle, _ in ANGLES), -ANGLES[2][0]])
        return first(search.by(orders.too_large, case, terms, simplify, angle, depth=depth) for angle in angles)

    return (
        (expansion_signs.settling(search, goal, depth, by_leading_term, left=0) if _is_explicit(order) else None)
        or first(search.by(orders.wrong_limit, goal, side, depth=depth) for side in (0, 1, -1))
        or indirect.undefined_nearby(search, goal, depth)
    )
