"""Known series, recognised by the quotient of successive terms.

An entry has terms T(0) = 1, T(1), ... with `below(j) * T(j + 1) == above(j) * T(j)`, where `below` is not zero.
Multiples by a polynomial reduce to it: `(above(j) * X(j + 1) - below(j - 1) * X(j)) * T(j)` telescopes, and for a
polynomial X nothing is left at the far end, provided that the series ends or that its terms fall geometrically.
"""

from collections.abc import Callable, Iterator
from inspect import signature
from typing import NamedTuple

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules.series import Sum, asked, moved
from symgeo.terms import HALF, INFINITY, ONE, PI, ZERO, Operand, Term, add, call, is_infinite, lift, mul

_MOST_SKIPPED = 40


class Entry(NamedTuple):
    above: Callable[[Term], Term]
    below: Callable[[Term], Term]
    total: Term
    conditions: tuple[Term, ...] = ()
    last: Term = INFINITY
    takes_polynomials: bool = True


def _positive(*terms: Term) -> tuple[Term, ...]:
    return tuple(call(">", term, 0) for term in terms)


def _gammas(above: list[Term], below: list[Term]) -> Term:
    return mul(*(call("gamma", a) for a in above)) / mul(*(call("gamma", b) for b in below))


def _zeta(s: Operand) -> Term:
    return call("polylog", s, 1)


def _polylog(z: Term, s: Term) -> Entry:
    inside, boundary = call(">", z, -1), call(">", s, 0)
    ends = Term("or", (inside, boundary)), Term("or", (call("<", z, 1), call(">", s, 1)))
    conditions = call(">=", z, -1), call("<=", z, 1), *ends
    return Entry(
        lambda j: z * (j + 1) ** s, lambda j: (j + 2) ** s, call("polylog", s, z) / z, conditions, INFINITY, False
    )


def _even_or_odd(function: str, sign: int) -> Callable[[Term], Entry]:
    odd = int(function.startswith("sin"))
    return lambda x: Entry(
        lambda j: sign * x**2, lambda j: (2 * j + 1 + odd) * (2 * j + 2 + odd), call(function, x) / (x if odd else ONE)
    )


def _inverse_tangent(function: str, sign: int) -> Callable[[Term], Entry]:
    return lambda x: Entry(
        lambda j: sign * x**2 * (2 * j + 1),
        lambda j: 2 * j + 3,
        call(function, x) / x,
        (call("<" if sign > 0 else "<=", x**2, 1),),
        takes_polynomials=False,
    )


def _cotangent(a: Term) -> Entry:
    total = (1 + PI * a / call("tanh", PI * a)) / 2
    return Entry(lambda j: j**2 + a**2, lambda j: (j + 1) ** 2 + a**2, total, _positive(a), takes_polynomials=False)


def _euler(m: Term) -> Entry:
    """digamma(j + 1) / (j + 1)**m. Digamma has no zero at a whole number."""
    require(m.op == "num" and m.data in range(2, 40), "the power is not a small whole number")
    n, start = int(m.data), call("digamma", 1)
    total = (n * _zeta(n + 1) - add(*(_zeta(i + 1) * _zeta(n - i) for i in range(1, n - 1)))) / 2 + start * _zeta(n)
    return Entry(
        lambda j: call("digamma", j + 2) * (j + 1) ** m,
        lambda j: call("digamma", j + 1) * (j + 2) ** m,
        total / start,
        takes_polynomials=False,
    )


TABLE: dict[str, Callable[..., Entry]] = {
    "the exponential series": lambda z: Entry(lambda j: z, lambda j: j + 1, call("exp", z)),
    "the binomial series": lambda z, a: Entry(
        lambda j: z * (j + a), lambda j: j + 1, (1 - z) ** -a, _positive(1 - z, 1 + z)
    ),
    "the binomial theorem": lambda z, n: Entry(lambda j: z * (n - j), lambda j: j + 1, (1 + z) ** n, last=n),
    "Vandermonde's identity": lambda n, m, c: Entry(
        lambda j: (n - j) * (m - j),
        lambda j: (j + 1) * (j + c),
        _gammas([c, c + m + n], [c + m, c + n]),
        _positive(c, c + m),
        n,
    ),
    "the beta-binomial form of Vandermonde's identity": lambda n, a, b: Entry(
        lambda j: (n - j) * (j + a),
        lambda j: (j + 1) * (n - j - 1 + b),
        _gammas([a + b + n, b], [a + b, b + n]),
        _positive(a, b),
        n,
    ),
    "Gauss's hypergeometric theorem": lambda a, b, c: Entry(
        lambda j: (j + a) * (j + b),
        lambda j: (j + 1) * (j + c),
        _gammas([c, c - a - b], [c - a, c - b]),
        _positive(c, c - a - b),
        takes_polynomials=False,
    ),
    "the series of the polylogarithm": _polylog,
    "the series of cosh": _even_or_odd("cosh", 1),
    "the series of sinh": _even_or_odd("sinh", 1),
    "the series of cos": _even_or_odd("cos", -1),
    "the series of sin": _even_or_odd("sin", -1),
    "the series of atanh": _inverse_tangent("atanh", 1),
    "the series of atan": _inverse_tangent("atan", -1),
    "the partial fractions of coth": _cotangent,
    "Euler's sum of harmonic numbers over powers": _euler,
    "the generating function of the Catalan numbers": lambda z: Entry(
        lambda j: z * (j + HALF), lambda j: j + 2, 2 / (1 + (1 - z) ** HALF), (call("<=", z**2, 1),), INFINITY, False
    ),
}


class Match(NamedTuple):
    """The summand is `base` times a polynomial, and `base` is a multiple of the entry's terms from `skipped` on.

    The polynomial is `weight`, plus the telescoping one that is made from X, whose coefficients are `reducer`.
    """

    name: str
    parameters: tuple[Term, ...]
    skipped: int
    base: Term
    weight: Term
    reducer: tuple[Term, ...]

    @property
    def entry(self) -> Entry:
        require(self.name in TABLE and 0 <= self.skipped <= _MOST_SKIPPED, "no such entry")
        require(len(signature(TABLE[self.name]).parameters) == len(self.parameters), "not the entry's parameters")
        return TABLE[self.name](*self.parameters)

    def edge(self, j: Term) -> Term:
        return self.entry.below(j - 1) * _polynomial(self.reducer, j) if self.reducer else ZERO

    def factor(self, j: Term) -> Term:
        return self.weight + self.entry.above(j) * _polynomial(self.reducer, j + 1) - self.edge(j)

    def value(self, total: Sum) -> Term:
        entry, terms = self.entry, [ONE]
        for j in map(lift, range(self.skipped)):
            terms.append(terms[-1] * entry.above(j) / entry.below(j))
        rest = self.weight * (entry.total - add(*terms[:-1])) / terms[-1] - self.edge(lift(self.skipped))
        return total.at(total.first, self.base) * rest


def _polynomial(coefficients: tuple[Term, ...], x: Term) -> Term:
    return add(*(coefficient * mul(*[x] * degree) for degree, coefficient in enumerate(coefficients)))


@rule("a known series")
def from_table(goal: Goal, match: Match) -> Iterator[Obligation]:
    total, value = asked(goal)
    entry = match.entry
    require(entry.takes_polynomials or not match.reducer, "this series takes no polynomial factor")
    require(not is_infinite(total.first) and is_infinite(total.last) == is_infinite(entry.last), "not the range")
    require(value is match.value(total), "not the value of the series")
    yield from total.constants(*match.parameters, match.weight, *match.reducer)
    yield from map(goal.then, entry.conditions)
    yield from total.proper(1)
    if not is_infinite(entry.last):
        yield goal.then(call("==", entry.last, total.last - total.first + match.skipped))
    j = collected(total.k - total.first + match.skipped)
    following = entry.below(j) * total.at(total.k + 1, match.base)
    yield Goal(
        total._replace(last=moved(total.last, -1)).inside, valid(call("==", following, entry.above(j) * match.base))
    )
    yield Goal(total.inside, valid(call("==", total.body, match.factor(j) * match.base)))
    yield Cites(match.name)


def binomial_moments(n: Term, x: Term, y: Term, weights: tuple[Term, ...]) -> Term:
    return add(*(w * _falling(n, d) * mul(*[x] * d) * (x + y) ** (n - d) for d, w in enumerate(weights)))


def _falling(x: Term, count: int) -> Term:
    return mul(*(x - step for step in range(count)))


@rule("a known series")
def binomial_theorem(goal: Goal, x: Term, y: Term, weights: tuple[Term, ...]) -> Iterator[Obligation]:
    """For powers whose bases may vanish. `weights` go with the falling powers 1, k, k*(k - 1), ..."""
    total, value = asked(goal)
    n, k = total.last, total.k
    require(total.first is ZERO and not is_infinite(n) and value is binomial_moments(n, x, y, weights), "not the sum")
    yield from total.constants(x, y, *weights)
    yield from total.proper(1)
    factor = add(*(weight * _falling(k, degree) for degree, weight in enumerate(weights)))
    yield Goal(total.inside, defined(total.body))
    yield Goal(total.inside, call("==", total.body, factor * call("binomial", n, k) * x**k * y ** (n - k)))
    yield Cites("the binomial theorem")
