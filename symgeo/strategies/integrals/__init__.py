"""The search for certificates about integrals."""

from collections.abc import Callable

from symgeo.strategies.integrals.approximation import Approximator, approximate
from symgeo.strategies.integrals.closed_forms import evaluate
from symgeo.strategies.integrals.comparisons import attack
from symgeo.strategies.integrals.convergence import converges, diverges
from symgeo.strategies.integrals.enclosures import enclose
from symgeo.strategies.integrals.parameters import differentiate, holds_throughout
from symgeo.strategies.search import Search
from symgeo.strategies.subjects import Subject

__all__ = ["approximate", "holds_throughout", "subject"]


def subject(new_search: Callable[[], Search]) -> Subject:
    """An integral that oscillates for ever is approximated through its closed form, which takes a search."""
    return Subject(
        evaluate=evaluate,
        converges=converges,
        diverges=diverges,
        attack=attack,
        approximate=Approximator(new_search),
        enclose=enclose,
        differentiate=differentiate,
    )
