"""The search for certificates about O, o, ~ and infinite limits."""

from symgeo.kernel.asymptotics.scale import Imprecise
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import limits, orders
from symgeo.kernel.rules.orders import Order
from symgeo.strategies.limits import indirect
from symgeo.strategies.limits.values import ANGLES
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import once_defined
from symgeo.strategies.sums import comparison
from symgeo.terms import ZERO, Term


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
    return first(direct) or (None if _is_explicit(order) else _by_bounds(search, goal, order, depth))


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
