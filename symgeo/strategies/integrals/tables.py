"""Reads off an integrand which entry of the kernel's table it may be, and with what values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import floor
from typing import NamedTuple

from symgeo.kernel.errors import Rejected
from symgeo.kernel.rules.integral_table import from_table, table_instance
from symgeo.strategies.integrals.products import (
    Product,
    binomial,
    coefficients,
    line,
    monomial,
    natural,
    product,
    root,
    summands,
    whole,
)
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.terms import HALF, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, Term, call, is_infinite, mul, num

_MOST_DERIVATIVES = 12


class Match(NamedTuple):
    name: str
    values: dict[str, Term]
    orders: str = ""


def table_moves(task: Task) -> Iterator[Move]:
    part = product(task, task.body)
    if any(abs(whole(exponent) or 0) > _MOST_DERIVATIVES for base, exponent in part.powers.items() if base.op == "log"):
        return
    for reader in (_gaussian, _half_line, _beta, _arcsine, _poisson, _digamma, _quartic):
        for name, letters, orders in reader(task, part):
            with suppress(Rejected):
                values = tuple((letter, task.tidy(value)) for letter, value in letters.items())
                body, *_ = table_instance(task.integral, name, values, orders)
                weight = task.inside.simplified(task.body / body)
                if task.is_constant(weight):
                    yield Move(from_table, (name, values, orders, weight))


def _small(exponent: Term) -> int:
    return min(natural(exponent), _MOST_DERIVATIVES + 1)


def _gaussian(task: Task, part: Product) -> Iterator[Match]:
    growth = coefficients(task, part.growth)
    if not growth or len(growth) != 3 or task.hi is not INFINITY:
        return
    bell, k = {"a": -growth[2], "b": growth[1]}, _small(part.powers.get(task.x, ZERO))
    others = [base for base, e in part.without(task.x).powers.items() for _ in range(_small(e) or 3)]
    lines = [line(task, base.args[0]) if base.op in ("erfc", "cos", "sin") else None for base in others]
    if None in lines:
        return
    if not others:
        yield Match("gaussian" if task.lo is MINUS_INFINITY else "gaussian tail", bell, "b" * k)
    elif len(others) == 1 and lines[0]:
        u, v = lines[0]
        if task.lo is not MINUS_INFINITY and others[0].op != "erfc":
            yield Match("gaussian cosine", {"a": bell["a"], "v": v}, "v" * k)
        elif task.lo is not MINUS_INFINITY:
            yield Match("erfc half", {"a": bell["a"], "v": v}, "a" * (k // 2))
        elif others[0].op == "erfc":
            yield Match("erfc", {**bell, "u": u, "v": v}, "b" * k)
        else:
            yield Match("gaussian wave", {**bell, "u": u - HALF * PI if others[0].op == "sin" else u, "v": v}, "b" * k)
    elif len(others) == 2 and lines[0] and lines[1]:
        yield Match("erfc pair", {"a": bell["a"], "u": lines[0][1], "v": lines[1][1]}, "a" * (k // 2))


def _shared(task: Task, part: Product) -> tuple[Term, Term] | None:
    """The product of the bases and their exponent, if they all have the same."""
    exponents = set(part.powers.values())
    return (mul(*part.powers), exponents.pop()) if len(exponents) == 1 else None


def _logs(task: Task, part: Product) -> tuple[str, Product]:
    """The derivatives in s that bring down log(x), and in r for other logarithms; and the other factors."""
    logs = [base for base, exponent in part.powers.items() if base.op == "log" and natural(exponent)]
    near = [base for base in logs if root(task, base.args[0]) is task.tidy(task.lo)]
    orders = "".join(("s" if base in near else "r") * _small(part.powers[base]) for base in logs)
    return "".join(sorted(orders)), part.without(*logs)


def _half_line(task: Task, part: Product) -> Iterator[Match]:
    if task.lo is not ZERO or task.hi is not INFINITY:
        return
    s = task.tidy(part.powers.get(task.x, ZERO) + 1)
    orders, rest = _logs(task, part.without(task.x))
    if not rest.powers and rest.growth is not ZERO:
        if found := monomial(task, rest.growth):
            yield Match("gamma", {"s": s, "b": -found[0], "p": found[1]}, orders)
        rates = {piece.powers.get(task.x): -piece.weight for piece in summands(task, rest.growth)}
        if rates.keys() == {ONE, num(-1)} and (k := whole(s - HALF)) is not None and abs(k) <= _MOST_DERIVATIVES:
            yield Match("inverse gaussian", {"a": rates[ONE], "b": rates[num(-1)]}, "a" * k + "b" * -k)
    turns = [base for base in rest.powers if base.op in ("sin", "cos")]
    if (shared := _shared(task, rest.without(*turns))) is None:
        return
    base, r = shared[0], task.tidy(-shared[1])
    if (found2 := binomial(task, base)) is None:
        yield from _bose(task, base, s, _small(r))
        return
    c, b, p = found2
    if turns:
        if (found := monomial(task, turns[0].args[0])) and natural(r):
            name = "cauchy cosine" if turns[0].op == "cos" else "cauchy sine"
            yield Match(name, {"v": found[0], "c": c / b}, "c" * (_small(r) - 1))
        return
    u, letters = task.tidy(s / p), {"c": c, "b": b, "p": p}
    if natural(r) and "r" not in orders and not (u.op == "num" and u.data.denominator <= 2):
        for j in [floor(u.data)] if u.op == "num" else range(_small(r)):
            if 0 <= j < _small(r) and task.shows(call(">", u, j)) and task.shows(call("<", u, j + 1)):
                yield Match("reflection", {**letters, "s": s - j * p}, orders + "b" * j + "c" * (_small(r) - 1 - j))
    yield Match("beta prime", {**letters, "s": s, "r": r}, orders)


def _bose(task: Task, base: Term, s: Term, order: int) -> Iterator[Match]:
    pieces = summands(task, base)
    constants = [piece for piece in pieces if piece.shape is ONE]
    others = [piece for piece in pieces if not piece.powers and line(task, piece.growth)]
    if order and len(pieces) == 2 and constants and others:
        b, z = (line(task, others[0].growth) or (ZERO, ONE))[1], task.tidy(-constants[0].weight / others[0].weight)
        if z is ONE:
            yield Match("zeta", {"s": s - (order - 1), "b": b}, "b" * (order - 1))
        else:
            yield Match("polylog", {"s": s, "b": b, "z": z}, "z" * (order - 1))


def _end_powers(task: Task, part: Product) -> tuple[Term, Term, Product]:
    """The exponents of the lines that vanish at the two ends, and the other factors."""
    exponents, used = [], []
    for end in (task.lo, task.hi):
        bases = [base for base in part.powers if (zero := root(task, base)) and task.context.equal(zero, end)]
        exponents.append(sum((part.powers[base] for base in bases), ZERO))
        used += bases
    return exponents[0], exponents[1], part.without(*used)


def _beta(task: Task, part: Product) -> Iterator[Match]:
    if is_infinite(task.lo) or is_infinite(task.hi) or part.growth is not ZERO:
        return
    orders, powers = _logs(task, part)
    s, r, rest = _end_powers(task, powers)
    if not rest.powers:
        yield Match("beta", {"s": s + 1, "r": r + 1}, orders)
    elif task.lo is ZERO and (shared := _shared(task, powers.without(task.x))) and (found := binomial(task, shared[0])):
        yield Match("beta power", {"s": s + 1, "r": shared[1] + 1, "p": found[2]}, orders)


def on_arc(task: Task, part: Product) -> Product | None:
    """What multiplies the arcsine density of the range, if the product has a half-integer power at each end."""
    if is_infinite(task.lo) or is_infinite(task.hi):
        return None
    s, r, _ = _end_powers(task, part)
    if whole(s + HALF) is None or whole(r + HALF) is None:
        return None
    return part.times(product(task, arc(task)))


def arc(task: Task) -> Term:
    return ((task.x - task.lo) * (task.hi - task.x)) ** HALF


def _arcsine(task: Task, part: Product) -> Iterator[Match]:
    rest = on_arc(task, part)
    if rest is None or rest.growth is not ZERO:
        return
    logs = [line(task, base.args[0]) for base in rest.powers if base.op == "log"]
    poles = [(line(task, base), _small(-exponent)) for base, exponent in rest.powers.items() if base.op != "log"]
    pole, order = poles[0] if poles else ((ONE, ZERO), 1)
    if len(poles) > 1 or len(logs) > 1 or None in logs or pole is None or not order:
        return
    sign = task.sign(pole[0] + pole[1] * task.x) or 1
    letters = {"p": sign * pole[0], "q": sign * pole[1]}
    if logs and logs[0]:
        yield Match("potential", {**letters, "u": logs[0][0], "v": logs[0][1]}, "p" * (order - 1))
    else:
        yield Match("stieltjes", letters, "p" * (order - 1))


def _vertex_form(task: Task, term: Term) -> tuple[Term, Term, Term] | None:
    """a, u and s, if the term is a*(x - u)**2 + s."""
    found = coefficients(task, term)
    if not found or len(found) != 3:
        return None
    c, b, a = found
    return a, -b / (2 * a), c - b**2 / (4 * a)


def _poisson(task: Task, part: Product) -> Iterator[Match]:
    logs = [base for base in part.powers if base.op == "log"]
    if task.hi is not INFINITY or len(logs) != 1 or len(part.powers) != 2:
        return
    ((base, exponent),) = part.without(*logs).powers.items()
    inner, outer = _vertex_form(task, logs[0].args[0]), _vertex_form(task, base)
    if inner and outer and natural(-exponent):
        letters, orders = {"r": inner[0], "s": inner[2], "c": outer[2] / outer[0]}, "c" * (_small(-exponent) - 1)
        if task.lo is MINUS_INFINITY:
            yield Match("cauchy log", {**letters, "u": inner[1], "v": outer[1]}, orders)
        else:
            yield Match("cauchy log half", letters, orders)


def _digamma(task: Task, part: Product) -> Iterator[Match]:
    if task.lo is ZERO and task.hi is ONE and any(root(task, base) is ONE for base in part.powers):
        pieces = summands(task, task.body * (1 - task.x))
        if len(pieces) == 2:
            first, second = (piece.powers.get(task.x, ZERO) for piece in pieces)
            yield Match("digamma", {"r": first + 1, "s": second - first})


def _quartic(task: Task, part: Product) -> Iterator[Match]:
    """With parameters, the denominator's factors depend on the case, and the integral does not."""
    rest = part.without(task.x)
    is_rational = part.growth is ZERO and all(natural(-exponent) for exponent in rest.powers.values())
    if task.lo is not ZERO or task.hi is not INFINITY or not is_rational or rest.shape.free <= {task.x}:
        return
    found = coefficients(task, mul(*(base**-exponent for base, exponent in rest.powers.items())))
    if found and len(found) == 5:
        letters = {"b": found[2] / found[4], "c": found[0] / found[4]}
        yield Match("quartic moment" if task.x in part.powers else "quartic", letters)
