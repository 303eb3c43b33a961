"""The order in which methods are tried on a polynomial system: cheap ones, with small certificates, first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from symgeo.kernel.errors import Rejected
from symgeo.kernel.polynomials.cells import MOST_WORK
from symgeo.strategies.polynomials.cones import by_subdivision
from symgeo.strategies.polynomials.derivations import Ending
from symgeo.strategies.polynomials.homogeneous import as_homogeneous
from symgeo.strategies.polynomials.isolation import by_isolation
from symgeo.strategies.polynomials.powers import without_roots
from symgeo.strategies.polynomials.products import by_products
from symgeo.strategies.polynomials.squares import by_squares
from symgeo.strategies.polynomials.systems import Method, System, settled
from symgeo.strategies.search import Search

EFFORTS = range(3)
_HIGH_DEGREE = 16


def _first(search: Search, methods: Iterator[Method], system: System) -> Ending | None:
    for method in methods:
        search.check_time()
        with suppress(Rejected):
            if (ending := settled(partial(method, system))) is not None:
                return ending
    return None


def _direct(search: Search, system: System, effort: int) -> Iterator[Method]:
    """Each effort has its own methods, and does not repeat those of a lower one."""
    squares = partial(by_squares, otherwise=lambda smaller: refute(search, smaller, range(min(effort, 1) + 1)))
    is_linear = all(row.poly.total_degree() <= 1 for row in system.rows)
    if effort == 0:
        if len(system.used) <= 1:
            yield partial(by_isolation, work=MOST_WORK)
        if not is_linear:
            yield lambda system: by_subdivision(system.solved(), most=3000)
        yield partial(by_products, slack=0, most=3000)
        yield partial(by_isolation, work=10**8)
    elif effort == 1:
        yield lambda system: by_subdivision(system.solved(), most=100_000)
        yield partial(squares, slack=0, work=10**8)
        yield partial(by_products, slack=1, most=10_000)
        if max((row.poly.total_degree() for row in system.rows), default=0) < _HIGH_DEGREE:
            yield partial(by_isolation, work=10**9)
    else:
        yield lambda system: by_subdivision(system.solved(), most=400_000)
        yield partial(squares, slack=1, work=10**9)
        yield partial(squares, slack=2, work=10**9)
        yield partial(by_products, slack=2, most=20_000)
        yield partial(by_isolation, work=MOST_WORK // 2)


def _methods(search: Search, system: System, efforts: Sequence[int]) -> Iterator[Method]:
    def directly(effort: int, system: System) -> Ending | None:
        return _first(search, _direct(search, system, effort), system)

    def cleared(system: System) -> Ending | None:
        simpler = without_roots(system)
        return refute(search, simpler, efforts) if simpler else None

    def solving(effort: int, system: System) -> Ending | None:
        return directly(effort, system.solved(only_linear=True))

    yield cleared
    for effort in efforts:
        if not any(row.poly.total_degree() == 1 for row in system.equations):
            yield partial(as_homogeneous, method=partial(directly, effort))
        yield partial(solving, effort)


def refute(search: Search, system: System, efforts: Sequence[int]) -> Ending | None:
    return _first(search, _methods(search, system, efforts), system)
