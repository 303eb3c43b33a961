"""The search for certificates about integrals."""

from symgeo.strategies.integrals.approximation import approximate
from symgeo.strategies.integrals.closed_forms import evaluate
from symgeo.strategies.integrals.comparisons import attack
from symgeo.strategies.integrals.convergence import converges, diverges
from symgeo.strategies.integrals.enclosures import enclose
from symgeo.strategies.integrals.parameters import differentiate, holds_throughout

__all__ = ["approximate", "attack", "converges", "differentiate", "diverges", "enclose", "evaluate", "holds_throughout"]
