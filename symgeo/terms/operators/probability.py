"""Random variables, laws, expectations and Shannon's quantities. Nothing is independent unless it is said to be."""

from collections.abc import Callable, Iterable
from typing import Any

from symgeo.terms.table import FUNCTION, LAW, MARK, MATRIX, NUMBER, PROPOSITION, VALUE, Sort, a_name, declare, one_of
from symgeo.terms.term import ZERO, Term, call, conjunction, order
from symgeo.terms.unfolding import unfold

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
    "Pareto": (NUMBER, NUMBER),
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


def _unpaired(args: tuple[Term, ...], name: str) -> str | None:
    return None if len(args) % 2 else "each outcome is a probability and a value"


def _sort_drawn(law: Term) -> Sort:
    return MATRIX if law.data == "MultivariateNormal" else NUMBER


def _positive(*parameters: Term) -> list[Term]:
    return [call(">", parameter, 0) for parameter in parameters]


def _chance(p: Term) -> list[Term]:
    return [call(">=", p, 0), call("<=", p, 1)]


_ADMISSIBLE: dict[str, Callable[..., list[Term]]] = {
    "Normal": lambda m, s: _positive(s),
    "LogNormal": lambda m, s: _positive(s),
    "Laplace": lambda m, b: _positive(b),
    "Uniform": lambda a, b: [call("<", a, b)],
    "Exponential": _positive,
    "Gamma": _positive,
    "Beta": _positive,
    "Pareto": _positive,
    "Poisson": _positive,
    "ChiSquared": lambda k: [call("integer", k), call(">=", k, 1)],
    "Bernoulli": _chance,
    "Rademacher": _positive,
    "Binomial": lambda n, p: [call("integer", n), call(">=", n, 0), *_chance(p)],
    "Geometric": lambda p: [call(">", p, 0), call("<=", p, 1)],
    "MultivariateNormal": lambda m, covariance: [Term("is_positive_definite", (covariance,))],
}


def admissible(law: Term) -> list[Term]:
    """What a named law asks of its parameters, besides that they are defined."""
    return _ADMISSIBLE[law.data](*law.args)


def mean(body: Term) -> Term:
    return Term("mean", (body,))


def average(body: Term, given: tuple[Term, ...]) -> Term:
    """The expectation: a number if nothing is given, and otherwise a random quantity."""
    return Term("expectation", (body, *sorted(set(given), key=order))) if given else mean(body)


def indicator(event: Term) -> Term:
    return unfold(call("indicator", event))


def joint_entropy(parts: Iterable[Term]) -> Term:
    listed = tuple(sorted(set(parts), key=order))
    return Term("joint_entropy", listed) if listed else ZERO


def information(first: Iterable[Term], second: Iterable[Term], given: Iterable[Term]) -> Term:
    a, b, c = set(first), set(second), set(given)
    return joint_entropy(a | c) + joint_entropy(b | c) - joint_entropy(a | b | c) - joint_entropy(c)


def _probability(event: Term, *conditions: Term) -> Term:
    if not conditions:
        return mean(indicator(event))
    return _probability(conjunction([event, *conditions])) / _probability(conjunction(conditions))


def _averaging(name: str, takes: tuple[Sort, ...], gives: Sort, **options: Any) -> None:
    """An operator that speaks of its arguments at all outcomes, and not of their values at one."""
    declare(name, takes, gives, **({"lazy": True, "random_through": slice(0)} | options))


declare("random_variable", (), NUMBER, data=a_name, symbol=True)
# A sequence of random variables, whose members are made with `apply`.
declare("random_function", (), FUNCTION, data=a_name, symbol=True)
# What a condition or a statement about random quantities is read as.
_averaging("almost_surely", (PROPOSITION,), PROPOSITION)

# (quantity, *given). With nothing given it is a `mean`, which is a number.
_averaging(
    "expectation",
    (NUMBER,),
    NUMBER,
    more=VALUE,
    random_through=slice(1, None),
    unfolds=lambda body, *given: average(body, given),
)
_averaging("mean", (NUMBER,), NUMBER)
_averaging(
    "variance",
    (NUMBER,),
    NUMBER,
    more=VALUE,
    random_through=slice(1, None),
    unfolds=lambda body, *given: average((body - average(body, given)) ** 2, given),
)
_averaging("covariance", (NUMBER, NUMBER), NUMBER, unfolds=lambda x, y: mean((x - mean(x)) * (y - mean(y))))
# (event), or (event, the event that is given).
_averaging("probability", (PROPOSITION,), NUMBER, more=PROPOSITION, unfolds=_probability)

declare("law", (), LAW, more=VALUE, data=one_of(*LAWS), objection=_wrong_parameters)
# Each includes that the parameters are admissible. The first says so apart too, where the scalar rules can read it.
_averaging(
    "is_distributed",
    (VALUE, LAW),
    PROPOSITION,
    unfolds=lambda body, law: conjunction([*admissible(law), Term("has_law", (body, law))]),
)
_averaging("has_law", (VALUE, LAW), PROPOSITION)
_averaging("law_entropy", (LAW,), NUMBER)
_averaging("divergence", (LAW, LAW), NUMBER, spellings=("KL",), latex=r"\mathrm{KL}\left(#0 \,\|\, #1\right)")

# The explicit random variables of an example. For each name and index there is one uniform variable, and these are
# independent. A draw (law, index) is the law's quantile at it. A table (index, mass, value, mass, value, ...) cuts the
# unit interval into pieces of those masses. Each is defined where its law is one.
declare("draw", (LAW, NUMBER), lambda args, name: _sort_drawn(args[0]), data=a_name, lazy=True)
declare("outcomes", (NUMBER,) * 3, NUMBER, more=NUMBER, data=a_name, objection=_unpaired, lazy=True)

# Several variables taken as one.
declare("group", (), MARK, more=VALUE)
# Mutually. The families are (member, index, first, last).
_averaging("is_independent", (VALUE | MARK, VALUE | MARK), PROPOSITION, more=VALUE | MARK)
for _name, _spelling in (("is_independent_family", "independent"), ("is_iid", "iid")):
    declare(_name, (VALUE, *[NUMBER] * 3), PROPOSITION, binds=True, random_through=slice(0), spellings=(_spelling,))

# It has finitely many values.
_averaging("is_discrete", (NUMBER,), PROPOSITION)
# Of groups, the last of which is given and may be empty. In nats.
_averaging(
    "entropy",
    (MARK, MARK),
    NUMBER,
    unfolds=lambda own, given: joint_entropy(own.args + given.args) - joint_entropy(given.args),
)
_averaging("information", (MARK,) * 3, NUMBER, unfolds=lambda *groups: information(*(group.args for group in groups)))
_averaging("joint_entropy", (NUMBER,), NUMBER, more=NUMBER)
