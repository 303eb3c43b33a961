"""A quick finder of antiderivatives. It may be wrong about signs and branches: the kernel differentiates the result."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import comb, perm

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies.integrals.fractions import log_size, partial_fractions, rational_part
from symgeo.strategies.integrals.products import (
    Product,
    coefficients,
    degree,
    line,
    natural,
    product,
    root,
    summands,
    whole,
)
from symgeo.strategies.integrals.tasks import Task
from symgeo.strategies.integrals.waves import waves
from symgeo.terms import HALF, INFINITY, ONE, PI, ZERO, Term, add, call, mul, num, substitute, subterms

_SIMPLER_DERIVATIVE = ("log", "atan", "asin", "erfc", "polylog")
_LINEAR = ("mul", "div", "neg")
_MOST_NESTING = 5
_MOST_POWER = 24


def primitive(task: Task, term: Term, nesting: int = 0) -> Term | None:
    key = "primitive", task.inside, task.x, term, task.depth
    if key not in task.search.memory and nesting <= _MOST_NESTING:
        task.search.check_time()
        task.search.memory[key] = None
        try:
            task.search.memory[key] = _primitive(task, term, nesting)
        except Rejected:
            return None
    return task.search.memory.get(key)


def _primitive(task: Task, term: Term, nesting: int) -> Term | None:
    part = product(task, term)
    if part.weight is ZERO or part.shape is ONE:
        return ZERO if part.weight is ZERO else part.weight * task.x
    bare = Product(ONE, part.powers, part.growth)
    for method in (_rational, _power_of_base, _radical, _exponential, _dilogarithm, _inverse_tangent_integral):
        if (found := method(task, bare)) is not None:
            return part.weight * found
    if (found := _stein(task, term)) is not None:
        return found
    pieces = summands(task, term, keep_polynomials=True)
    if len(pieces) > 1 and (found := _each(task, [piece.term for piece in pieces], nesting)) is not None:
        return found
    found = _by_parts(task, bare, nesting) or _composite(task, bare, nesting)
    if found is not None:
        return part.weight * found
    if (found := _incomplete_gamma(task, bare)) is not None:
        return part.weight * found
    expansion = separated(task, part)
    return _each(task, [piece.term for piece in expansion], nesting + 1) if len(expansion) > 1 else None


def _as_written(term: Term) -> list[Term]:
    """The summands of a sum, or of a product that has a sum among its factors."""
    if term.op == "add":
        return list(term.args)
    for index, arg in enumerate(term.args[: 1 if term.op in ("div", "neg") else None] if term.op in _LINEAR else ()):
        if len(pieces := _as_written(arg)) > 1:
            return [call(term.op, *term.args[:index], piece, *term.args[index + 1 :]) for piece in pieces]
    return [term]


def _stein(task: Task, term: Term) -> Term | None:
    """(h' + h*g')*exp(g), as in Stein's identity."""
    pieces = _as_written(term)
    for piece in pieces if 1 < len(pieces) <= 4 else ():
        for node in subterms(piece):
            if node.op == "exp" and degree(task, node.args[0]) in (1, 2):
                found = task.tidy(piece / derivative(node.args[0], task.x))
                if task.inside.equal(derivative(found, task.x), term):
                    return found
    return None


def _each(task: Task, terms: list[Term], nesting: int) -> Term | None:
    found = []
    for term in terms:
        if (piece := primitive(task, term, nesting)) is None:
            return None
        found.append(piece)
    return add(*found)


def separated(task: Task, part: Product, origin: Term | None = None) -> list[Product]:
    """The product with its rational part in partial fractions, about the root of another factor if there is one."""
    rational = rational_part(task, part)
    rest = part.without(*rational)
    roots = [root(task, base) for base in rest.powers]
    origin = origin or (task.lo if task.tidy(task.lo) in roots else next(filter(None, roots), ZERO))
    expansion = partial_fractions(task, rational, origin)
    if expansion is None:
        return []
    terms = [weight * (task.x - origin) ** k for k, weight in enumerate(expansion[0]) if weight is not ZERO]
    for pole in expansion[1]:
        numerators = [(pole.constant, ONE), (pole.slope, task.x)]
        terms += [weight * power / pole.base**pole.order for weight, power in numerators if weight is not ZERO]
    return [rest.times(product(task, term)) for term in terms]


def _rational(task: Task, part: Product) -> Term | None:
    rational = rational_part(task, part)
    if part.without(*rational).shape is not ONE or (expansion := partial_fractions(task, rational)) is None:
        return None
    found = [weight * task.x ** (k + 1) / (k + 1) for k, weight in enumerate(expansion[0]) if weight is not ZERO]
    for pole in expansion[1]:
        if straight := line(task, pole.base):
            found.append(pole.constant * _power_rule(task, pole.base, num(-pole.order)) / straight[1])
            continue
        _, b, a = coefficients(task, pole.base) or []
        weights = [task.tidy(pole.constant - pole.slope * b / (2 * a)), pole.slope]
        if (piece := _quadratic(task, weights, pole.base, Fraction(-pole.order))) is None:
            return None
        found.append(piece)
    return add(*found)


def _power_rule(task: Task, base: Term, exponent: Term) -> Term:
    raised = task.tidy(exponent + 1)
    return log_size(task, base) if raised is ZERO else base**raised / raised


def _quadratic(task: Task, weights: list[Term], base: Term, exponent: Fraction) -> Term | None:
    """Of a polynomial in y times base**exponent, where base = a*y**2 + d and twice the exponent is whole."""
    c, b, a = coefficients(task, base) or []
    y, d = task.x + task.tidy(b / (2 * a)), task.tidy(c - b**2 / (4 * a))
    odd: dict[Fraction, Term] = {}
    even: dict[Fraction, Term] = {}
    for n, weight in enumerate(weights):
        for k in range(n // 2 + 1) if weight is not ZERO else ():
            shares = odd if n % 2 else even
            share = weight * comb(n // 2, k) * (-d) ** (n // 2 - k) / a ** (n // 2)
            shares[exponent + k] = shares.get(exponent + k, ZERO) + share
    found = [share * _power_rule(task, base, num(e)) / (2 * a) for e, share in odd.items()]
    last = Fraction(-1) if exponent.denominator == 1 else Fraction(-1, 2)
    while others := sorted(even.keys() - {last}, key=lambda e: abs(e - last)):
        e = others[-1]
        share = even.pop(e)
        if e > last:
            found.append(share * y * base**e / (2 * e + 1))
            even[e - 1] = even.get(e - 1, ZERO) + share * 2 * e * d / (2 * e + 1)
        else:
            found.append(-share * y * base ** (e + 1) / (2 * (e + 1) * d))
            even[e + 1] = even.get(e + 1, ZERO) + share * (2 * e + 3) / (2 * (e + 1) * d)
    share = task.tidy(even.get(last, ZERO))
    if share is ZERO:
        return add(*found)
    sign = task.needed_sign(a * d if last == -1 else a)
    if not sign:
        return None
    size = task.tidy((sign * a * d if last == -1 else sign * a) ** HALF)
    if last == -1:
        ratio = log_size(task, size - a * y) - log_size(task, size + a * y)
        basic = call("atan", a * y / size) if sign > 0 else ratio / 2
    elif sign > 0 and not task.shows(call(">", d, 0)):
        basic = log_size(task, size * y + base**HALF)
    else:
        basic = call("asinh" if sign > 0 else "asin", task.tidy(size / d**HALF) * y)
    return add(*found, share * basic / size)


def quadratic_root(task: Task, part: Product) -> tuple[Term, Fraction, Product] | None:
    """A quadratic, the half-integer power of it that the product holds, and the other factors."""
    halves = {base: e.data for base, e in part.powers.items() if e.op == "num" and e.data.denominator == 2}
    if not halves or degree(task, mul(*halves)) != 2:
        return None
    exponent = min(*halves.values(), Fraction(-1, 2))
    return mul(*halves), exponent, part.times(Product(powers=dict.fromkeys(halves, num(-exponent))))


def _radical(task: Task, part: Product) -> Term | None:
    if (found := quadratic_root(task, part)) is None:
        return None
    base, exponent, rest = found
    rational = rational_part(task, rest)
    if rest.without(*rational).shape is not ONE or min(rational.values(), default=0) < 0:
        return None
    _, b, a = coefficients(task, base) or []
    expansion = partial_fractions(task, rational, task.tidy(-b / (2 * a)))
    return _quadratic(task, expansion[0], base, exponent) if expansion else None


def _power_of_base(task: Task, part: Product) -> Term | None:
    """The product is a power of one base, or an exponential, times the derivative of that."""
    for base, exponent in part.powers.items():
        if base.op != "abs" and task.is_constant(
            ratio := task.tidy(part.without(base).shape / derivative(base, task.x))
        ):
            return ratio * _power_rule(task, base, exponent)
    if part.growth is not ZERO:
        ratio = task.tidy(Product(powers=part.powers).shape / derivative(part.growth, task.x))
        if task.is_constant(ratio):
            return ratio * call("exp", part.growth)
    return None


def _exponential(task: Task, part: Product) -> Term | None:
    """A polynomial times sines, cosines and the exponential of a line, or times the exponential of a quadratic."""
    x, growth = task.x, coefficients(task, part.growth)
    if growth and len(growth) == 3:
        weights = coefficients(task, Product(powers=part.powers).shape)
        return _bell(task, list(weights), part.growth) if weights else None
    found = []
    for wave in waves(task, part.shape) or [None]:
        if wave is None or wave.p is not ONE or not 0 < natural(wave.s) <= _MOST_POWER:
            return None
        a, n = task.tidy(-wave.decay), natural(wave.s) - 1
        for w, weight in wave.harmonics(task.context).items():
            if a is ZERO and w is ZERO:
                found.append(weight * x ** (n + 1) / (n + 1))
                continue
            c, s = (ZERO, weight) if len(wave.sines) % 2 else (weight, ZERO)
            for k in range(n + 1):
                c, s = task.tidy((a * c - w * s) / (a**2 + w**2)), task.tidy((w * c + a * s) / (a**2 + w**2))
                turn = c if w is ZERO else c * call("cos", w * x) + s * call("sin", w * x)
                found.append((-1) ** k * perm(n, k) * x ** (n - k) * turn * (ONE if a is ZERO else call("exp", a * x)))
    return add(*found)


def _incomplete_gamma(task: Task, part: Product) -> Term | None:
    """Of x**(s - 1) * exp(-rate*x), on a range that is not all of the positive axis."""
    x, growth = task.x, line(task, part.growth)
    if list(part.powers) != [x] or not growth or (task.lo is ZERO and task.hi is INFINITY):
        return None
    s, rate = task.tidy(part.powers[x] + 1), task.tidy(-growth[1])
    if s.op == "num" and s.data.denominator <= 2:
        return None  # It is elementary or an error function, which other methods find.
    if not (task.shows(call(">", rate, 0)) and task.shows(call(">", x, 0))):
        return None
    return -call("exp", growth[0]) * call("uppergamma", s, rate * x) / rate**s


def _bell(task: Task, weights: list[Term], growth: Term) -> Term | None:
    c, b, a = coefficients(task, growth) or []
    found = []
    for n in range(len(weights) - 1, 0, -1):
        share = task.tidy(weights[n] / (2 * a))
        found.append(share * task.x ** (n - 1) * call("exp", growth))
        weights[n - 1] -= share * b
        weights[max(n - 2, 0)] -= share * (n - 1)
    if task.tidy(weights[0]) is not ZERO:
        if task.sign(a) >= 0:
            return None
        size = task.tidy(weights[0] * (PI / -a) ** HALF * call("exp", c - b**2 / (4 * a)) / 2)
        found.append(-size * call("erfc", (-a) ** HALF * (task.x + task.tidy(b / (2 * a)))))
    return add(*found)


def _dilogarithm(task: Task, part: Product) -> Term | None:
    """A power of the logarithm of a line, or a polylogarithm, over a line."""
    poles = [base for base, exponent in part.powers.items() if whole(exponent) == -1 and line(task, base)]
    if len(poles) != 1 or len(part.powers) != 2 or part.growth is not ZERO:
        return None
    ((other, exponent),) = part.without(*poles).powers.items()
    inner, (r, slope), k = (
        line(task, other.args[-1]) if other.args else None,
        line(task, poles[0]) or (ZERO, ONE),
        natural(exponent),
    )
    if not (inner and k and other.op in ("log", "polylog")):
        return None
    u, c = other.args[-1], task.tidy(inner[1] * r / slope - inner[0])
    if other.op == "polylog":
        return call("polylog", other.args[0] + 1, u) / slope if c is ZERO and k == 1 else None
    sign = task.needed_sign(c) * task.sign(poles[0]) * task.sign(inner[1] / slope)
    if c is ZERO or not sign:
        return None
    z = -u / c if sign > 0 else -c / u
    orders = [-call("log", 1 - z), *(call("polylog", j + 1, z) for j in range(1, k + 1))]
    tail = add(*((-sign) ** j * perm(k, j) * other ** (k - j) * value for j, value in enumerate(orders)))
    return (-tail if sign > 0 else other ** (k + 1) / (k + 1) - tail) / slope


def _inverse_tangent_integral(task: Task, part: Product) -> Term | None:
    """atan(b*x)/x, whose integral from 0 to 1/b is Catalan's constant."""
    others = list(part.without(task.x).powers.items())
    if part.powers.get(task.x) is not -ONE or len(others) != 1 or part.growth is not ZERO:
        return None
    ((base, exponent),) = others
    found = line(task, base.args[0]) if base.op == "atan" and exponent is ONE else None
    return call("imag_dilog", 0, base.args[0]) if found and found[0] is ZERO else None


def parts_to_differentiate(task: Task, part: Product, nesting: int = 0) -> Iterator[tuple[Term, Term]]:
    """A factor that differentiation simplifies, and an antiderivative of the others."""
    for base, exponent in part.powers.items():
        # Against a Gaussian, only erfc has a derivative that can be integrated again.
        is_simpler = base.op in _SIMPLER_DERIVATIVE and natural(exponent)
        is_simpler = is_simpler and (base.op == "erfc" or degree(task, part.growth) != 2)
        if is_simpler and (others := primitive(task, part.without(base).term, nesting + 1)):
            yield base**exponent, others


def _by_parts(task: Task, part: Product, nesting: int) -> Term | None:
    for factor, others in parts_to_differentiate(task, part, nesting):
        if (rest := primitive(task, others * derivative(factor, task.x), nesting + 1)) is not None:
            return others * factor - rest
    return None


def _composite(task: Task, part: Product, nesting: int) -> Term | None:
    """The product is a function of one of its parts, times the derivative of that."""
    x, t = task.x, task.new_variable()
    plain = task.inside.simplified(part.shape)
    kinds = ("log", "atan", "asin", "erfc", "cos", "sin")
    inners = [node for node in subterms(plain) if node.op in kinds and not task.is_constant(node)]
    for inner in [*inners[:4], x**2]:
        quotient = task.inside.simplified(part.shape / derivative(inner, x))
        if inner.op == "pow":
            outer = task.context.given(call(">", t, 0)).expanded(substitute(quotient, {x: t**HALF}))
            if t**HALF in subterms(outer) or not task.inside.equal(substitute(quotient, {x: -x}), quotient):
                continue
        elif inner.op == "sin":
            quotient, cosine = task.inside.expanded(quotient), call("cos", *inner.args)
            squares = [n for n in subterms(quotient) if n.op == "pow" and n.args[0] is cosine and natural(n.args[1])]
            even = {n: (1 - t**2) ** (natural(n.args[1]) // 2) for n in squares if natural(n.args[1]) % 2 == 0}
            outer = substitute(quotient, {**even, inner: t})
        else:
            outer = substitute(quotient, {inner: t})
        if x in outer.free:
            continue
        lo = ZERO if task.inside.signs(inner) <= {0, 1} else call("neg", Term("oo"))
        other = Task(task.search, Integral(task.context, outer, t, lo, Term("oo")), task.depth)
        if (found := primitive(other, outer, nesting + 2)) is not None:
            return substitute(found, {t: inner})
    return None
