"""A projection that is interior to its family matches the means of the statistic, which gives Theorem 1."""

from sympy import Eq

from symgeo import Claim

from . import exponential_families as families
from .exponential_families import EXAMPLE, along, model_error, to_model
from .papers import kl_paper

pythagoras = Claim(
    "pythagoras",
    Eq(to_model(), model_error() + along()),
    where=list(families.matched.conditions),
    uses=families.matched,
    example=EXAMPLE,
    expect="proved",
    source=kl_paper("Theorem 1, eq. 7"),
    about="The projection is taken to match the means of the statistic, as an interior one does.",
)
