"""A term in one variable as a function on complex balls, for Arb's integrator.

The result is finite only if the term has a holomorphic extension to the whole ball.
"""

from collections.abc import Callable

from flint import acb

from symgeo.kernel.enclosure import Enclosures
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.powers import whole_complex_power
from symgeo.kernel.functions.record import COMPLEX_NAN
from symgeo.terms import Term, subterms


def _raising_to(exponent: int) -> Callable[..., acb]:
    return lambda z: whole_complex_power(z, exponent)


def holomorphic(term: Term, x: Term, bits: int) -> Callable[[acb], acb]:
    constants = Enclosures({}, bits)
    nodes = list(subterms(term))
    place = {node: index for index, node in enumerate(nodes)}
    start = [COMPLEX_NAN if x in node.free else acb(constants(node).ball) for node in nodes]
    steps: list[tuple[int, Callable[..., acb], list[int]]] = []
    for node in nodes:
        if x not in node.free or node is x:
            continue
        record, args = FUNCTIONS.get(node.op), node.args
        function = record.holomorphic if record and record.holomorphic else lambda *_: COMPLEX_NAN
        if node.op == "pow" and args[1].op == "num" and args[1].data.denominator == 1 and abs(args[1].data) < 1 << 30:
            function, args = _raising_to(int(args[1].data)), args[:1]
        steps.append((place[node], function, [place[arg] for arg in args]))

    def value(z: acb) -> acb:
        values = start.copy()
        if x in place:
            values[place[x]] = z
        for index, function, arguments in steps:
            values[index] = result = function(*[values[argument] for argument in arguments])
            if not result.is_finite():
                return COMPLEX_NAN
        return values[-1]

    return value
