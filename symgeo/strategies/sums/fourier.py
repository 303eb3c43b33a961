"""Reads off a summand which of the kernel's Fourier series it may be."""

from collections.abc import Iterator
from itertools import product
from typing import Literal

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.rules.series import Sum
from symgeo.kernel.rules.series_fourier import HIGHEST_ORDER, Fourier
from symgeo.strategies.sums import summands
from symgeo.terms import INFINITY, ONE, substitute, subterms

_FREQUENCIES: tuple[Literal["all", "odd", "alternating"], ...] = ("all", "alternating", "odd")


def matches(total: Sum) -> Iterator[Fourier]:
    context, k = total.inside, total.k
    waves = [node for node in subterms(total.body) if node.op in ("sin", "cos") and k in node.free]
    if len(waves) != 1 or total.last is not INFINITY:
        return
    speed = context.simplified(derivative(waves[0].args[0], k))
    power = len(summands.factored(context, substitute(total.body, {waves[0]: ONE}), k).below)
    if k in speed.free or not 0 < power <= HIGHEST_ORDER:
        return
    for frequencies, side in product(_FREQUENCIES, (1, -1)):
        angle = side * speed / (2 if frequencies == "odd" else 1)
        series = Fourier("sin" if waves[0].op == "sin" else "cos", frequencies, power, angle, ONE)
        if k not in (weight := context.simplified(total.body / series.term(total))).free:
            yield series._replace(weight=weight)
