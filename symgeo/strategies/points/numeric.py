"""Fast, untrusted evaluation of a term at a point, at Arb's current precision. Undefined or unknown is nan."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from importlib import import_module
from operator import add, mul, neg, truediv

from flint import acb, arb

from symgeo.kernel.derivatives import written_out
from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import Rejected
from symgeo.kernel.intervals import ball
from symgeo.terms import Term, is_infinite, subterms

Point = Mapping[Term, arb]
SUBJECTS = {"integrate": "integrals", "summation": "sums", "limit": "limits"}
_NAN = arb.nan()


@lru_cache(maxsize=20_000)
def is_explicit(term: Term) -> bool:
    """Whether the term is built from numbers, variables and known functions alone, and so is quick to evaluate."""
    return (term.op in ELEMENTARY or term.op[0] in "<>=!") and all(map(is_explicit, term.args))


def _whole_power(base: arb, exponent: int) -> arb:
    if exponent > 0 and not base.is_zero() and base.contains(0):
        return arb(0, base.abs_upper() ** exponent)
    return base**exponent if base.is_finite() else _NAN


def _power(base: arb, exponent: arb) -> arb:
    if exponent.is_integer() and abs(exponent) < 2**40:
        return _whole_power(base, int(exponent.unique_fmpz()))
    if exponent > 0 and base.is_finite() and base.contains(0):
        return base if base.is_zero() else arb(0, base.abs_upper() ** exponent)
    return base**exponent


def _binomial(n: arb, k: arb) -> arb:
    if k.is_integer() and k < 10_000:
        return n.bin(int(k.unique_fmpz())) if k >= 0 else arb(0)
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _polylog(order: arb, z: arb) -> arb:
    if not (order.is_finite() and z.is_finite() and abs(order) < 1000):
        return _NAN
    return (order.zeta() if order > 1 else _NAN) if z == 1 else z.polylog(order)


def _on_edge(x: arb, function: Callable[[arb], arb]) -> arb:
    """A ball around 1 or -1 reaches outside the function's domain, where the true argument is unlikely to be."""
    for edge in (1, -1):
        if x.is_finite() and x.contains(edge) and x.rad() < 1e-9:
            return function(arb(edge)) + arb(0, 3 * x.rad().sqrt())
    return function(x)


def _polygamma(order: arb, x: arb) -> arb:
    return acb(x).polygamma(acb(order)).real if x.is_finite() and x > -1e6 else _NAN


_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "pi": arb.pi,
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "neg": neg,
    "div": truediv,
    "pow": _power,
    "abs": abs,
    "max": lambda *parts: reduce(arb.max, parts),
    "min": lambda *parts: reduce(arb.min, parts),
    "loggamma": arb.lgamma,
    "factorial": lambda x: (x + 1).gamma(),
    "LambertW": arb.lambertw,
    # Arb's own error propagation loses all relative accuracy in the tail.
    "erfc": lambda x: x.lower().erfc().union(x.upper().erfc()) if x > 4 else x.erfc(),
    "asin": lambda x: _on_edge(x, arb.asin),
    "acos": lambda x: _on_edge(x, arb.acos),
    "acosh": lambda x: _on_edge(x, arb.acosh),
    "binomial": _binomial,
    "polylog": _polylog,
    "polygamma": _polygamma,
    "imag_dilog": lambda u, v: acb(u, v).polylog(2).imag if u < 1 and v.is_finite() else _NAN,
}
_FUNCTIONS |= {op: getattr(arb, op) for op in ELEMENTARY - _FUNCTIONS.keys() - {"num", "var"}}


def _opaque(term: Term, point: Point) -> arb:
    if term in point:
        return point[term]
    if term.op == "diff":
        try:
            return value(written_out(term), point)
        except Rejected:
            return _NAN
    if term.op in SUBJECTS and all(symbol in point for symbol in term.free):
        return import_module(f"symgeo.strategies.{SUBJECTS[term.op]}").approximate(term, point)
    return _NAN


@lru_cache(maxsize=5000)
def _program(term: Term) -> list[tuple[Term, Callable[..., arb] | None, list[int]]]:
    slots: dict[Term, int] = {}
    program: list[tuple[Term, Callable[..., arb] | None, list[int]]] = []

    def emit(node: Term) -> int:
        if node not in slots:
            function = _FUNCTIONS.get(node.op)
            inputs = [emit(arg) for arg in node.args] if function else []
            slots[node] = len(program)
            program.append((node, function, inputs))
        return slots[node]

    emit(term)
    return program


def value(term: Term, point: Point) -> arb:
    if is_infinite(term):
        return arb.pos_inf() if term.op == "oo" else arb.neg_inf()
    values: list[arb] = []
    for node, function, inputs in _program(term):
        if function:
            values.append(function(*[values[slot] for slot in inputs]))
        else:
            values.append(ball(node.data) if node.op == "num" else _opaque(node, point))
    return values[-1]


def sign_of(number: arb) -> int | None:
    """0 for a ball that cannot be told from zero, and None for one that says nothing."""
    if number > 0 or number < 0:
        return 1 if number > 0 else -1
    return 0 if number.is_finite() and number.rad() < 1e-12 else None


def holds_operator(term: Term) -> bool:
    return any(node.op in SUBJECTS for node in subterms(term, bound=True))


def simplest_between(lo: Fraction, hi: Fraction) -> Fraction:
    """The rational of smallest denominator, then size, in a closed interval."""
    if lo <= 0 <= hi:
        return Fraction(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    above, below, earlier_above, earlier_below = 1, 0, 0, 1
    while (whole := -(-lo // 1)) > hi:
        whole -= 1
        above, earlier_above = whole * above + earlier_above, above
        below, earlier_below = whole * below + earlier_below, below
        lo, hi = 1 / (hi - whole), 1 / (lo - whole)
    return Fraction(whole * above + earlier_above, whole * below + earlier_below)
