"""A term in one variable as a function on complex balls, for Arb's integrator.

The result is finite only if the term has a holomorphic extension to the whole ball.
"""

from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg, truediv

from flint import acb

from symgeo.kernel.enclosure import Enclosures
from symgeo.terms import Term, subterms

_NAN = acb("nan")


def _guarded(function: Callable[[acb], acb], off_cuts: Callable[[acb], bool]) -> Callable[[acb], acb]:
    return lambda z: function(z) if off_cuts(z) else _NAN


def _within_unit(z: acb) -> bool:
    return abs(z.real) < 1


def _off_imaginary_cuts(z: acb) -> bool:
    return abs(z.imag) < 1 or z.real != 0


def _larger(a: acb, b: acb) -> acb:
    return a if a.real > b.real else b if b.real > a.real else _NAN


def _whole_power(z: acb, exponent: int) -> acb:
    # Arb's own power gives up on some balls around 0.
    if exponent <= 1:
        return z if exponent == 1 else acb(1) if exponent == 0 else 1 / _whole_power(z, -exponent)
    half = _whole_power(z, exponent // 2)
    return half * half * z if exponent % 2 else half * half


_FUNCTIONS: dict[str, Callable[..., acb]] = {
    **{op: getattr(acb, op) for op in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc")},
    **{op: _guarded(getattr(acb, op), _within_unit) for op in ("asin", "acos", "atanh")},
    **{op: _guarded(getattr(acb, op), _off_imaginary_cuts) for op in ("atan", "asinh")},
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "neg": neg,
    "div": truediv,
    "log": lambda z: z.log(analytic=True),
    "pow": lambda z, exponent: (z.log(analytic=True) * exponent).exp(),
    "abs": lambda z: _larger(z, -z),
    "max": lambda *parts: reduce(_larger, parts),
    "min": lambda *parts: -reduce(_larger, map(neg, parts)),
    "floor": lambda z: z.real_floor(analytic=True),
    "gamma": acb.gamma,
    "factorial": lambda z: (z + 1).gamma(),
    "digamma": acb.digamma,
    "loggamma": _guarded(acb.lgamma, lambda z: z.real > 0),
    "acosh": _guarded(acb.acosh, lambda z: z.real > 1),
    "LambertW": _guarded(acb.lambertw, lambda z: z.real > -0.36),
    "polylog": lambda order, z: z.polylog(order) if z.real < 1 else _NAN,
}


def holomorphic(term: Term, x: Term, bits: int) -> Callable[[acb], acb]:
    constants = Enclosures({}, bits)
    nodes = list(subterms(term))
    place = {node: index for index, node in enumerate(nodes)}
    start = [_NAN if x in node.free else acb(constants(node).ball) for node in nodes]
    steps: list[tuple[int, Callable[..., acb], list[int]]] = []
    for node in nodes:
        if x not in node.free or node is x:
            continue
        function, args = _FUNCTIONS.get(node.op, lambda *_: _NAN), node.args
        if node.op == "pow" and args[1].op == "num" and args[1].data.denominator == 1 and abs(args[1].data) < 1 << 30:
            function, args = (lambda z, exponent=int(args[1].data): _whole_power(z, exponent)), args[:1]
        steps.append((place[node], function, [place[arg] for arg in args]))

    def value(z: acb) -> acb:
        values = start.copy()
        if x in place:
            values[place[x]] = z
        for index, function, arguments in steps:
            values[index] = result = function(*[values[argument] for argument in arguments])
            if not result.is_finite():
                return _NAN
        return values[-1]

    return value
