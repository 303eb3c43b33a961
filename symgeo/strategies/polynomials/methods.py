"""The order in which methods are tried on a polynomial system: cheap ones, with small certificates, first."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symgeo.kernel.errors import Rejected
from symgeo.strategies.polynomials.derivations import Ending
from symgeo.strategies.polynomials.isolation import by_isolation
from symgeo.strategies.polynomials.products import by_products
from symgeo.strategies.polynomials.systems import Method, System
from symgeo.strategies.search import Search


def _methods(system: System, effort: int) -> Iterator[Method]:
    if len(system.used) <= 1:
        yield partial(by_isolation, work=10**10)
    yield partial(by_products, slack=0, most=3000)
    yield partial(by_isolation, work=10**8)
    if effort >= 1:
        yield partial(by_products, slack=1, most=10_000)
        yield lambda system: by_products(system.solved(), slack=1, most=10_000)
    if effort >= 2:
        yield partial(by_isolation, work=10**10)
        yield partial(by_products, slack=2, most=20_000)


def refute(search: Search, system: System, effort: int) -> Ending | None:
    system = system.solved(only_linear=True)
    for method in _methods(system, effort):
        search.check_time()
        with suppress(Rejected):
            if (ending := method(system)) is not None:
                return ending
    return None
