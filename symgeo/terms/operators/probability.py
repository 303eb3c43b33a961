"""Random variables, laws, expectations and Shannon's quantities. Nothing is independent unless it is said to be."""

from typing import Any

from symgeo.terms.table import FUNCTION, LAW, MARK, MATRIX, NUMBER, PROPOSITION, VALUE, Sort, a_name, declare, one_of
from symgeo.terms.term import Term

# The parameters are those of `sympy.stats`.
LAWS: dict[str, tuple[Sort, ...]] = {
    "Normal": (NUMBER, NUMBER),
    "Uniform": (NUMBER, NUMBER),
    "Exponential": (NUMBER,),
    "Laplace": (NUMBER, NUMBER),
    "Gamma": (NUMBER, NUMBER),
    "Beta": (NUMBER, NUMBER),
    "ChiSquared": (NUMBER,),
    "LogNormal": (NUMBER, NUMBER),
    "Bernoulli": (NUMBER,),
    "Rademacher": (),
    "Binomial": (NUMBER, NUMBER),
    "Poisson": (NUMBER,),
    "Geometric": (NUMBER,),
    "MultivariateNormal": (MATRIX, MATRIX),
}


def _wrong_parameters(args: tuple[Term, ...], family: str) -> str | None:
    if tuple(arg.sort for arg in args) == LAWS[family]:
        return None
    return f"{family} takes {len(LAWS[family])} parameter(s): {', '.join(map(str, LAWS[family])) or 'none'}"


def _averaging(name: str, takes: tuple[Sort, ...], gives: Sort, **options: Any) -> None:
    """An operator that speaks of its arguments at all outcomes, and not of their values at one."""
    declare(name, takes, gives, **({"lazy": True, "random_through": slice(0)} | options))


declare("random_variable", (), NUMBER, data=a_name, symbol=True)
# A sequence of random variables, whose members are made with `apply`.
declare("random_function", (), FUNCTION, data=a_name, symbol=True)
# What a condition or a statement about random quantities is read as.
_averaging("almost_surely", (PROPOSITION,), PROPOSITION)

# (quantity, *given). An expectation is defined where it is absolutely convergent.
_averaging("expectation", (NUMBER,), NUMBER, more=VALUE, random_through=slice(1, None))
_averaging("variance", (NUMBER,), NUMBER, more=VALUE, random_through=slice(1, None))
_averaging("covariance", (NUMBER, NUMBER), NUMBER)
# (event), or (event, the event that is given).
_averaging("probability", (PROPOSITION,), NUMBER, more=PROPOSITION)

declare("law", (), LAW, more=VALUE, data=one_of(*LAWS), objection=_wrong_parameters)
# It includes that the parameters are admissible.
_averaging("is_distributed", (VALUE, LAW), PROPOSITION)
_averaging("law_entropy", (LAW,), NUMBER)
_averaging("divergence", (LAW, LAW), NUMBER, spellings=("KL",), latex=r"\mathrm{KL}\left(#0 \,\|\, #1\right)")

# Several variables taken as one.
declare("group", (), MARK, more=VALUE)
# Mutually. The families are (member, index, first, last).
_averaging("is_independent", (VALUE | MARK, VALUE | MARK), PROPOSITION, more=VALUE | MARK)
for _name, _spelling in (("is_independent_family", "independent"), ("is_iid", "iid")):
    declare(_name, (VALUE, *[NUMBER] * 3), PROPOSITION, binds=True, random_through=slice(0), spellings=(_spelling,))

# It has finitely many values.
_averaging("is_discrete", (NUMBER,), PROPOSITION)
# Of groups, the last of which is given and may be empty. In nats.
_averaging("entropy", (MARK, MARK), NUMBER)
_averaging("information", (MARK, MARK, MARK), NUMBER)
