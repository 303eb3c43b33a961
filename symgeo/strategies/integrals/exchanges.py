"""Writes an integrand as a series, or as an integral over a parameter, and integrates under that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, evaluates
from symgeo.kernel.rules import integrals
from symgeo.kernel.rules.integral_exchange import Range, along, exchange
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies import operators
from symgeo.strategies.integrals.products import Product, natural, product, summands
from symgeo.strategies.integrals.tasks import Task
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import replacing
from symgeo.strategies.subjects import SUBJECTS, Evaluation
from symgeo.terms import INFINITY, ONE, ZERO, Term, call, fresh, substitute, subterms, variables


class _Kernel(NamedTuple):
    """The integrand is the sum or the integral of `weight * shape` over the span."""

    op: str
    span: Range
    weight: Term
    shape: Term


def _power_series(task: Task, part: Product, j: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The product as the sum of coefficient * rest * u**j over j >= 0, where only u and rest hold the variable."""
    for base, exponent in part.powers.items():
        rest = part.without(base).term
        if base.op == "log" and exponent is ONE and _is_small(task, u := task.tidy(1 - base.args[0])):
            yield -1 / (j + 1), rest * u, u
        elif base.op == "atan" and exponent is ONE and _is_small(task, u := base.args[0]):
            yield 1 / (2 * j + 1), rest * u, -(u**2)
        elif natural(-exponent) and len(pieces := summands(task, base)) == 2:
            for large, small in (pieces, pieces[::-1]):
                if _is_small(task, u := task.tidy(-small.term / large.term)):
                    yield call("binomial", j - exponent - 1, -exponent - 1), rest * large.term**exponent, u
    if part.growth is not ZERO and task.hi is not INFINITY:
        yield 1 / call("factorial", j), Product(part.weight, part.powers).term, part.growth


def _is_small(task: Task, u: Term) -> bool:
    return seen_signs(task.inside, 1 - u**2) == {1}


def _signed(task: Task, term: Term) -> tuple[Term, Term] | None:
    """A constant, and a factor that is not negative."""
    part = product(task, term)
    sign = task.sign(part.shape)
    return (task.tidy(sign * part.weight), sign * part.shape) if sign else None


def _series(task: Task, k: Term, start: Term) -> Iterator[_Kernel]:
    j = k - start
    for coefficient, rest, u in _power_series(task, product(task, task.body), j):
        if (outside := _signed(task, rest)) and (ratio := _signed(task, u)):
            weight = coefficient * outside[0] * (ONE if ratio[0] is ONE else ratio[0] ** j)
            yield _Kernel("summation", (k, start, INFINITY), weight, outside[1] * ratio[1] ** j)


def _families(task: Task, t: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Integrands that vanish at one value of t and are the given one at another, with a simpler derivative in t."""
    inverses = [node for node in subterms(task.body) if node.op in ("log", "atan") and not task.is_constant(node)]
    parameters = [name for name in variables(task.body) if name is not task.x]
    for name in parameters:
        if any(name in node.free for node in inverses):
            family = substitute(task.body, {name: t})
            starts = (ZERO, ONE, *(other for other in parameters if other is not name))
            yield from ((family, start, name) for start in starts)
    for node in inverses if len(inverses) == 1 else ():
        inner = t * node.args[0] if node.op == "atan" else 1 + t * (node.args[0] - 1)
        yield substitute(task.body, {node: call(node.op, inner)}), ZERO, ONE


def _parametrised(task: Task, t: Term) -> Iterator[_Kernel]:
    for family, start, end in _families(task, t):
        with suppress(Rejected):
            if task.tidy(substitute(family, {t: start})) is not ZERO or not (way := task.needed_sign(end - start)):
                continue
            lo, hi = (start, end)[::way]
            between = Integral(task.context, family, t, lo, hi).inside
            inner = Task(task.search, task.integral._replace(context=between), task.depth)
            slope = inner.tidy(derivative(family, t))
            is_simpler = all(node.op not in ("log", "atan") or inner.is_constant(node) for node in subterms(slope))
            if is_simpler and (sign := inner.sign(slope)):
                yield _Kernel("integrate", (t, lo, hi), way * sign * ONE, sign * slope)


def _exchanged(task: Task, term: Term, kernel: _Kernel, expansion: Evaluation = None) -> Evaluation:
    """`expansion` is the integrand's value as a series, where the search would not find that."""
    search, context = task.search, task.context
    outer = along(context, kernel.op, kernel.shape, kernel.span).inside
    if not (found := operators.evaluate(search, outer, task.integral.over(kernel.shape), task.depth)):
        return None
    total = call(kernel.op, kernel.weight * found[0], *kernel.span)

    def side(goal: Goal) -> Proof:
        (part, *_), op = goal.proposition.args, goal.proposition.op
        if op == "defined" and part.op == "summation":
            return SUBJECTS["summation"].converges(search, goal, task.depth + 1)
        if expansion and op == "valid" and part.op == "==" and part.args[0] is task.body:
            return replacing(search, goal, task.body, expansion, 1)
        return search.prove(goal, task.depth + 1)

    goal = Goal(context, evaluates(term, total))
    left = search.subgoals(exchange, goal, *kernel, found[0]) or []
    plans = {**dict.fromkeys(range(len(left) - 1), side), -1: Certificate(integrals.identical)}
    proof = search.by(exchange, goal, *kernel, found[0], plans=plans)  # type: ignore[arg-type]
    return (total, proof) if proof else None


def _under_inner_integral(task: Task, term: Term, k: Term, start: Term) -> Evaluation:
    """For a double integral: the inner one becomes a series, which is then integrated term by term."""
    inner = Task(task.search, Integral.of(task.inside, task.body), task.depth)
    for kernel in _series(inner, k, start):
        if found := _exchanged(inner, task.body, kernel):
            indexed = along(task.context, "summation", ONE, kernel.span).inside
            parts = _signed(Task(task.search, task.integral._replace(context=indexed), task.depth), found[0].args[0])
            return parts and _exchanged(task, term, _Kernel("summation", kernel.span, *parts), found)
    return None


def exchanges(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[tuple[Term, Certificate]]:
    """Series and integrals that equal an integral in the goal. A series starts where one in the goal does."""
    task = Task(search, Integral.of(goal.context, term), depth)
    k = fresh("k", task.x, task.body, goal.proposition, *goal.context.facts)
    others = [node for node in subterms(goal.proposition) if node.op == "summation" and node.args[2].op == "num"]
    start = others[0].args[2] if others else ZERO
    if task.body.op == "integrate":
        yield from filter(None, [_under_inner_integral(task, term, k, start)])
    elif not operators.operators_in(task.body):
        for kernels in (_parametrised(task, k), _series(task, k, start))[:: -1 if others else 1]:
            yield from filter(None, (_exchanged(task, term, kernel) for kernel in kernels))
