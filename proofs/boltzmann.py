"""Theorem 2 for fully visible Boltzmann machines."""

from itertools import product
from typing import Any

from sympy import Expr, IndexedBase, Lambda, Sum, atanh, cosh, exp, symbols

from symgeo import Claim, Figure, Finite, ForAll, define

from .decomposition import DATA, FLAT_EXAMPLE, holder, matched
from .exponential_families import entropy, i, integral, model_error, mu, n, v
from .papers import equal, kl_paper

_spins = [DATA.function("s", IndexedBase(end)[i]) for end in "kl"]
_bond = _spins[0] * _spins[1]
_SPINS = [ForAll(mu.everywhere(equal(spin**2, 1), v), (i, 1, n)) for spin in _spins]
_MACHINE = {name: value for name, value in FLAT_EXAMPLE.items() if name != "F"}
_MACHINE |= {"s": Lambda((i, v), 1 + i * (2 * v - 2)), "k": Lambda(i, 0), "l": Lambda(i, 1)}
# The statistic is 2v - 1 in place of v, so the couplings are halved and the constants follow.
_MACHINE["theta0"], _MACHINE["c0"] = (
    Lambda(i, FLAT_EXAMPLE["theta0"](i) / 2),
    FLAT_EXAMPLE["c0"] - FLAT_EXAMPLE["theta0"](i) / 2,
)
_m = FLAT_EXAMPLE["c_hat"].variables[0]
_half = FLAT_EXAMPLE["theta_hat"](_m, i) / 2
_MACHINE["theta_hat"], _MACHINE["c_hat"] = Lambda((_m, i), _half), Lambda(_m, FLAT_EXAMPLE["c_hat"](_m) - _half)

bounded = Claim(
    "spin-means-exist",
    ForAll(Finite(integral(DATA.mixture * _bond)), (i, 1, n)),
    where=[n >= 0, *_SPINS, DATA.mass > 0],
    hints={"bound": DATA.mass},
    example={name: _MACHINE[name] for name in ("mu", "rho", "n", "s", "k", "l", "Q")},
    expect="proved",
    about="A product of two spins is bounded, so it has a mean under the e-mixture.",
)

fvbm = Claim(
    "fvbm",
    equal(DATA.error, model_error() + DATA.bias + DATA.variance),
    where=[*_SPINS, *DATA.flat(_bond, entropy()), DATA.means_match(_bond)],
    uses=[holder, bounded, matched.at(F=Lambda((i, v), _bond))],
    example=_MACHINE,
    expect="proved",
    source=kl_paper("section 6"),
    about="A machine on any graph: s(k, v) is spin k of the configuration v, and edge i joins the spins kᵢ and lᵢ. A"
    " field is a coupling to a spin that is held at 1. The couplings of Q₀ give the edges their true correlations;"
    " `fvbm-chain` finds them for one graph. The trained couplings must be finite. On some samples the plain"
    " maximum-likelihood estimate is not, so it has to be regularised.",
)

_CHAIN, _COUPLINGS, _CORRELATIONS = symbols("s1:4"), symbols("J1:3"), symbols("m1:3")
_bonds = [_CHAIN[0] * _CHAIN[1], _CHAIN[1] * _CHAIN[2]]
_chain = define(
    "Q_chain(s1, s2, s3, J1, J2)",
    exp(_COUPLINGS[0] * _bonds[0] + _COUPLINGS[1] * _bonds[1]) / (8 * cosh(_COUPLINGS[0]) * cosh(_COUPLINGS[1])),
    about="The machine on a chain of three spins.",
)
_BITS = symbols("x y z")


def _mean(quantity: Expr) -> Expr:
    """Under the machine whose couplings are the inverse hyperbolic tangents of the correlations."""
    body = quantity * _chain(*_CHAIN, *map(atanh, _CORRELATIONS))
    return Sum(
        body.subs({spin: 2 * bit - 1 for spin, bit in zip(_CHAIN, _BITS, strict=True)}), *product(_BITS, [0], [1])
    )


chain = Claim(
    "fvbm-chain",
    [equal(_mean(1), 1), *(equal(_mean(bond), mean) for bond, mean in zip(_bonds, _CORRELATIONS, strict=True))],
    where="-1 < m1 < 1, -1 < m2 < 1",
    expect="proved",
    about="On a chain the projection exists for every truth in which no two neighbours are tied: this machine has"
    " mass 1 and any given correlations along its edges. The sums run over its eight states.",
)


def _boltzmann() -> Any:
    from symgeo.decomposition import boltzmann_experiment
    from symgeo.plots import boltzmann_figure

    return boltzmann_figure(boltzmann_experiment())


boltzmann = Figure(
    "boltzmann",
    "The experiment that the paper leaves open: Boltzmann machines of growing connectivity, trained on samples of a"
    " ring of nine spins. The components are computed by exact enumeration for each of 300 training sets.",
    _boltzmann,
)
