"""An integrand as a product of powers, however it was written. The kernel checks whatever is read off it."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.errors import require
from symgeo.kernel.linear import collected, linear
from symgeo.strategies.integrals.tasks import Task
from symgeo.terms import HALF, ONE, ZERO, Term, add, call, mul, order, substitute, subterms

_MOST_SUMMANDS = 80
_MOST_DEGREE = 40


def whole(term: Term) -> int | None:
    return int(term.data) if term.op == "num" and term.data.denominator == 1 else None


def natural(term: Term) -> int:
    """The term's value if it is a positive whole number, and otherwise 0."""
    return max(whole(term) or 0, 0)


@dataclass
class Product:
    """weight * exp(growth) * base**exponent * ..., where only the bases and the growth hold the variable."""

    weight: Term = ONE
    powers: dict[Term, Term] = field(default_factory=dict)
    growth: Term = ZERO

    @property
    def shape(self) -> Term:
        factors = [base ** self.powers[base] for base in sorted(self.powers, key=order)]
        return mul(*factors) if self.growth is ZERO else mul(*factors, call("exp", self.growth))

    @property
    def term(self) -> Term:
        return self.weight * self.shape

    def without(self, *bases: Term) -> Product:
        return Product(self.weight, {b: e for b, e in self.powers.items() if b not in bases}, self.growth)

    def times(self, other: Product) -> Product:
        powers = dict(self.powers)
        for base, exponent in other.powers.items():
            powers[base] = collected(powers.get(base, ZERO) + exponent)
        kept = {base: exponent for base, exponent in powers.items() if exponent is not ZERO}
        return Product(self.weight * other.weight, kept, collected(self.growth + other.growth))


def product(task: Task, term: Term) -> Product:
    key = "product", task.inside, task.x, term
    if key not in task.search.memory:
        found = _read(task, term, ONE)
        exponents = ((base, task.tidy(exponent)) for base, exponent in found.powers.items())
        found.powers = {base: exponent for base, exponent in exponents if exponent is not ZERO}
        found.growth = task.inside.expanded(found.growth)
        found = _with_conjugates_joined(task, found)
        task.search.memory[key] = found
    return task.search.memory[key]


def _with_conjugates_joined(task: Task, part: Product) -> Product:
    """Beside sqrt(x), the normal form writes 4 - x as (2 - sqrt(x))*(2 + sqrt(x))."""
    surds = [base for base in part.powers if base.op == "add" and task.x**HALF in subterms(base)]
    for first, second in combinations(surds, 2):
        if part.powers[first] is part.powers[second] and coefficients(
            task, joined := task.inside.expanded(first * second)
        ):
            return _with_conjugates_joined(
                task, part.without(first, second).times(_read(task, joined, part.powers[first]))
            )
    return part


def _read(task: Task, term: Term, exponent: Term) -> Product:
    """term**exponent. Unless the exponent is whole, it is |term| that is raised."""
    op, args = term.op, term.args
    if task.is_constant(term):
        sign = 1 if task.context.known.is_integer(exponent) else task.sign(term)
        return Product((sign * term if sign else call("abs", term)) ** exponent)
    if op in ("mul", "div", "neg"):
        parts = [(arg, exponent) for arg in ((-ONE, *args) if op == "neg" else args)]
        parts[-1] = (args[1], -exponent) if op == "div" else parts[-1]
        return _multiplied([_read(task, *part) for part in parts])
    if op == "pow" and task.is_constant(args[1]):
        return _read(task, args[0], args[1] * exponent)
    if op == "pow" and task.sign(args[0]) == 1:
        return _exponential(task, args[1] * call("log", args[0]) * exponent)
    if op == "exp":
        return _exponential(task, args[0] * exponent)
    if op == "tan":
        return _read(task, call("sin", *args) / call("cos", *args), exponent)
    if op == "var" or ((op in ("sin", "cos") or (op == "add" and natural(exponent))) and _has_waves(task, term)):
        return _base(task, term, exponent)
    constant, factors = factorised(task.inside.known, term)
    found = [_read(task, mul(constant), exponent)]
    for factor, count in factors:
        splits = factor.op in ("exp", "pow", "mul") and factor is not term
        found.append((_read if splits or task.is_constant(factor) else _base)(task, factor, exponent * count))
    return _multiplied(found)


def _has_waves(task: Task, term: Term) -> bool:
    """Such a term stays as written, since the normal form would expand multiple angles."""
    ops = {node.op for node in subterms(term) if not task.is_constant(node)}
    return not ops.isdisjoint(("sin", "cos")) and ops.isdisjoint(("asin", "acos", "atan"))


def _multiplied(products: list[Product]) -> Product:
    total = Product()
    for factor in products:
        total = total.times(factor)
    return total


def _base(task: Task, term: Term, exponent: Term) -> Product:
    """A base is made positive where its sign is known, so that its powers meet."""
    if term.op == "log" and term.args[0].op == "abs" and (sign := task.sign(term.args[0].args[0])):
        term = call("log", collected(sign * term.args[0].args[0]))
    is_whole = task.context.known.is_integer(exponent)
    if is_whole and term.op not in ("add", "var"):
        return Product(powers={term: exponent})
    signs = task.inside.signs(term)
    sign = 1 if -1 not in signs else -1 if 1 not in signs else 0 if is_whole else task.sign(term)
    if sign < 0:
        flipped = collected(-term) if _has_waves(task, term) else task.inside.expanded(-term)
        return Product((-ONE) ** exponent if is_whole else ONE, {flipped: exponent})
    return Product(powers={term if sign or is_whole else call("abs", term): exponent})


def _exponential(task: Task, argument: Term) -> Product:
    found = []
    for part in summands(task, argument):
        bases = list(part.powers.items())
        if not bases and part.growth is ZERO:
            found.append(Product(call("exp", part.weight)))
        elif part.growth is ZERO and len(bases) == 1 and bases[0][0].op == "log" and bases[0][1] is ONE:
            found.append(_read(task, bases[0][0].args[0], task.tidy(part.weight)))
        else:
            found.append(Product(growth=part.term))
    return _multiplied(found)


def summands(task: Task, term: Term, *, keep_polynomials: bool = False) -> list[Product]:
    """The term multiplied out, with like products collected."""
    weights: dict[Term, list[Product]] = {}
    pending = [product(task, term)] if term.op != "add" else [product(task, part) for part in term.args]
    for _ in range(20 * _MOST_SUMMANDS):
        if not pending:
            break
        part = pending.pop()
        sums = [base for base, exponent in part.powers.items() if natural(exponent) and len(linear(base)) > 1]
        sums = [base for base in sums if not (keep_polynomials and coefficients(task, base))]
        if sums:
            rest = part.times(Product(powers={sums[0]: -ONE}))
            pending += [rest.times(product(task, weight * piece)) for piece, weight in linear(sums[0]).items()]
            pending = _gathered(task, pending)
        else:
            weights.setdefault(part.shape, []).append(part)
    require(not pending and len(weights) <= _MOST_SUMMANDS, "too many summands")
    parts = _gathered(task, [part for group in weights.values() for part in group])
    tidied = (Product(task.tidy(part.weight), part.powers, part.growth) for part in parts)
    return sorted((part for part in tidied if part.weight is not ZERO), key=lambda part: order(part.shape))


def _gathered(task: Task, parts: list[Product]) -> list[Product]:
    """Like products are added, and the one with the most left to multiply out comes last."""
    groups: dict[Term, Product] = {}
    for part in parts:
        if (other := groups.get(part.shape)) is not None:
            part = Product(task.tidy(other.weight + part.weight), part.powers, part.growth)
        groups[part.shape] = part
    return sorted(groups.values(), key=lambda p: sum(natural(e) * b.size for b, e in p.powers.items() if b.op == "add"))


def coefficients(task: Task, term: Term) -> list[Term] | None:
    """Of a polynomial in the variable, from the constant up."""
    key = "coefficients", task.context, task.x, term
    if key not in task.search.memory:
        found = _coefficients(task.x, term)
        tidied = [task.tidy(part) for part in found or ()]
        while len(tidied) > 1 and tidied[-1] is ZERO:
            tidied.pop()
        task.search.memory[key] = tidied or None
    return task.search.memory[key]


def _coefficients(x: Term, term: Term) -> list[Term] | None:
    if x not in term.free or term is x:
        return [ZERO, ONE] if term is x else [term]
    op, args = term.op, term.args
    if op == "neg" or (op == "div" and x not in args[1].free):
        op, args = "mul", (args[0], -ONE if op == "neg" else 1 / args[1])
    elif op == "pow" and 0 < natural(args[1]) <= _MOST_DEGREE:
        op, args = "mul", args[:1] * natural(args[1])
    if op not in ("add", "mul"):
        return None
    total = [ZERO if op == "add" else ONE]
    for arg in args:
        part = _coefficients(x, arg)
        if part is None or len(total) + len(part) > 2 * _MOST_DEGREE:
            return None
        if op == "add":
            total = [add(*total[k : k + 1], *part[k : k + 1]) for k in range(max(len(total), len(part)))]
        else:
            pairs = [(i + j, a * b) for i, a in enumerate(total) for j, b in enumerate(part) if ZERO not in (a, b)]
            total = [collected(add(*(c for n, c in pairs if n == k))) for k in range(len(total) + len(part) - 1)]
    return total


def degree(task: Task, term: Term) -> int | None:
    found = coefficients(task, term)
    return len(found) - 1 if found else None


def line(task: Task, term: Term) -> tuple[Term, Term] | None:
    """The constant and the slope of a polynomial of degree one."""
    found = coefficients(task, term)
    return (found[0], found[1]) if found and len(found) == 2 else None


def root(task: Task, term: Term) -> Term | None:
    found = line(task, term)
    return task.tidy(-found[0] / found[1]) if found else None


def monomial(task: Task, term: Term) -> tuple[Term, Term] | None:
    """c and p, if the term is c * x**p."""
    found = product(task, term)
    if found.growth is ZERO and found.powers.keys() == {task.x}:
        return task.tidy(found.weight), found.powers[task.x]
    return None


def binomial(task: Task, term: Term) -> tuple[Term, Term, Term] | None:
    """c, b and p, if the term is c + b * x**p."""
    parts = summands(task, task.inside.expanded(term))
    constants = [part for part in parts if part.shape is ONE]
    others = [monomial(task, part.term) for part in parts if part.shape is not ONE]
    return (constants[0].weight, *others[0]) if len(parts) == 2 and constants and others[0] else None


def at(task: Task, term: Term, point: Term | int | Fraction) -> Term:
    return substitute(term, {task.x: add(point)})
