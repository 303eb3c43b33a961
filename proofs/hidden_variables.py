"""What hidden variables do to the decomposition, shown on mixtures of two product laws on three bits."""

from collections.abc import Callable
from itertools import combinations, product
from math import prod

from sympy import Add, Expr, Gt, IndexedBase, Le, Limit, Lt, Rational, Sum, exp, log, sqrt, symbols

from symgeo import Claim, Remark, Section, Step, define, derive
from symgeo.theory import exponential_family as theory

from .papers import equal, kl_paper

section = Section("Lemmas on mixtures of two product laws", kind="appendix")

_i, _j, _h, _visible, _hidden, _states = symbols("i j h N_V N_H K")
_v, _b, _c, _W, _unit = map(IndexedBase, ["v", "b", "c", "W", "y"])


def _over_states(body: Expr) -> Expr:
    return Sum(body, (_h, 1, _states))


def _over_visible(body: Expr) -> Expr:
    return Sum(body, (_i, 1, _visible))


_field = define(
    "phi(i, h)",
    _b[_i] + Sum(_W[_i, _j] * _unit[_h, _j], (_j, 1, _hidden)),
    latex=r"b^{\mathrm{eff}}",
    about="The field on the visible unit i of a restricted Boltzmann machine, when the hidden units y are in state h.",
)(_i, _h)
_hidden_energy = Sum(_c[_j] * _unit[_h, _j], (_j, 1, _hidden))
_weight = define(
    "omega(h)",
    exp(_hidden_energy + _over_visible(log(1 + exp(_field)))),
    about="The weight of the hidden state h, summed over the visible ones.",
)(_h)
_Z = define("Z_RBM", _over_states(_weight), about="The partition function.")()
_on = define(
    "sigma(i, h)", 1 / (1 + exp(-_field)), latex=r"p_{\mathrm{on}}", about="The probability that the unit i is on."
)(_i, _h)

rbm = Claim(
    "rbm-mixture",
    [
        equal(
            _over_states(exp(_hidden_energy + _over_visible(_v[_i] * _field))) / _Z,
            _over_states(_weight / _Z * exp(_over_visible(_v[_i] * log(_on) + (1 - _v[_i]) * log(1 - _on)))),
        ),
        equal(_over_states(_weight / _Z), 1),
    ],
    where=[_visible >= 0, _hidden >= 0, _states >= 1],
    expect="proved",
    source=kl_paper("sketch of Proposition 1"),
    about="The visible marginal of a machine of any size is a mixture, with one product of Bernoulli laws for each of"
    " the K hidden states. The product is written as the exponential of a sum.",
)

Law = Callable[..., Expr]
_w, _x, _y, _z = symbols("w x y z")
_BITS, _SAMPLE, _FIRST, _SECOND = (_x, _y, _z), symbols("s1:4"), symbols("a1:4"), symbols("b1:4")
_STRINGS = list(product((0, 1), repeat=3))
_CHARGED = _STRINGS[1:-1]
_bernoulli = define("Ber(w, x)", theory.bernoulli(_w, _x), about="The law of a bit x whose mean is w.")
IN_CLASS = [bound for p in (_w, *_FIRST, *_SECOND) for bound in (Le(0, p), p <= 1)]


def _two_products(weight: Expr, first: list[Expr], second: list[Expr]) -> Expr:
    one, other = (prod(map(_bernoulli, means, _BITS)) for means in (first, second))
    return weight * one + (1 - weight) * other


def _mean(law: Law) -> Expr:
    """The mean under the truth."""
    return Add(*(law(*string) for string in _CHARGED)) / 6


def _total(body: Expr) -> Expr:
    return Sum(body, *((bit, 0, 1) for bit in _BITS))


def _from_truth(law: Law) -> Expr:
    return -log(6) - _mean(lambda *string: log(law(*string)))


def _determinant(law: Law, fixed: int, value: int = 0) -> Expr:
    """Of the table of the other two bits."""
    cells = [law(*string) for string in _STRINGS if string[fixed] == value]
    return cells[0] * cells[3] - cells[1] * cells[2]


_model = define("M(x, y, z)", _two_products(_w, _FIRST, _SECOND), about="A mixture of two product laws.")
_trained = define(
    "T(s1, s2, s3, x, y, z)",
    (1 + 14 * _two_products(Rational(1, 2), _SAMPLE, [1 - seen for seen in _SAMPLE])) / 22,
    about="The model learnt from the one sample s: 4/11 on s and on its complement, and 1/22 on each other string.",
)
_geometric = define(
    "G_T(x, y, z)",
    exp(_mean(lambda *sample: log(_trained(*sample, *_BITS)))),
    about="The geometric mean of the trained models.",
)
_mixture = define(
    "T_bar(x, y, z)", _geometric(*_BITS) / _total(_geometric(*_BITS)), about="The e-mixture of the trained models."
)
_third = Rational(1, 3)
_projection = define(
    "M0(x, y, z)",
    _two_products(Rational(1, 2), [2 * _third, 2 * _third, 0], [_third, _third, 1]),
    about="The mixture (1, 4, 2, 2, 2, 2, 4, 1)/18, which will turn out to be a best one.",
)
_model_error = define(
    "ME_3", _from_truth(_projection), latex=r"\mathrm{ME}_3", about="Its divergence from the truth."
)()
_misfit = define("KL_M", _from_truth(_model), latex=r"\mathrm{KL}(P\|M)", about="The error of a mixture.")()

_sure = define(
    "kappa",
    (1 + sqrt(Rational(7, 11))) / 2,
    latex=r"p_{\mathrm{copy}}",
    about="The probability that a bit is copied faithfully.",
)()
_copy = [_bernoulli(_sure, seen) for seen in _SAMPLE]
trained_in_class = Claim(
    "hidden-learner",
    equal(_trained(*_SAMPLE, *_BITS), _two_products(Rational(1, 2), _copy, [1 - mean for mean in _copy])),
    expect="proved",
    about="Each trained model is in the class: it mixes a noisy copy of the sample with one of its complement.",
)

_sign = define(
    "S_M",
    prod(_determinant(_model, fixed) for fixed in range(3)),
    about="The product of the determinants of the three tables in which one bit is 0.",
)()
_shift = [a - b for a, b in zip(_FIRST, _SECOND, strict=True)]
sign = derive(
    "hidden-determinants",
    _sign,
    [
        Step("==", (_w * (1 - _w)) ** 3 * prod(1 - p for p in (*_FIRST, *_SECOND)) * prod(_shift) ** 2, "Factorise."),
        Step(">=", 0, "No factor is negative."),
    ],
    where=IN_CLASS,
    expect="proved",
)

not_flat = Claim(
    "marginal-not-eflat",
    [_sign >= 0, Lt(prod(_determinant(_mixture, fixed) for fixed in range(3)), 0, evaluate=False)],
    where=IN_CLASS,
    uses=[trained_in_class, sign],
    expect="proved",
    source=kl_paper("Proposition 1(1)"),
    about="One example shows that marginals are not e-flat in general. The product is never negative in the class, and"
    " is negative for the e-mixture of six of its members, which is (1, 2, 2, 2, 2, 2, 2, 1)/14. So the class is not"
    " closed under e-mixtures, as an e-flat one would be.",
)

harmonium = Remark(
    "harmonium-exception",
    "The paper names harmoniums as the exception whose marginal is an exponential family. But a restricted Boltzmann"
    " machine is a harmonium, and the trained models above belong to one with a single hidden unit. What a harmonium"
    " has is conditional laws in exponential families, not a marginal in one.",
    source=kl_paper("sketch of Proposition 1"),
)

_p, _q, _r, _s = symbols("p q r s")


def _cap(table: list[Expr]) -> Expr:
    return Rational(16, 729) * Add(*table) ** 3


one_table = Claim(
    "table-product",
    _q * _r * _s <= _cap([_p, _q, _r, _s]),
    where=[_p >= 0, _q > 0, _r > 0, _s > 0, _p * _s >= _q * _r],
    expect="proved",
    about="A bound on three cells of a 2 × 2 table whose determinant is not negative.",
)

_CELLS = dict(zip(_STRINGS, symbols("q0:8"), strict=True))
_LOW = [_CELLS[string] for string in _STRINGS if string[2] == 0]
_HIGH = [_CELLS[string] for string in reversed(_STRINGS) if string[2] == 1]
_TABLES = [
    *(table[0] >= 0 for table in (_LOW, _HIGH)),
    *(_CELLS[string] > 0 for string in _CHARGED),
    *(table[0] * table[3] >= table[1] * table[2] for table in (_LOW, _HIGH)),
    equal(Add(*_CELLS.values()), 1),
]
_UNIFORM = dict.fromkeys(_CELLS.values(), Rational(1, 8))


def _bounded(table: list[Expr]) -> object:
    return one_table.at(dict(zip((_p, _q, _r, _s), table, strict=True)))


two_tables = derive(
    "tables-product",
    prod(_CELLS[string] for string in _CHARGED),
    [
        Step("<=", _cap(_LOW) * prod(_HIGH[1:]), "The bound on the first table.", uses=_bounded(_LOW)),
        Step("<=", _cap(_LOW) * _cap(_HIGH), "The bound on the second.", uses=_bounded(_HIGH)),
        Step("<=", Rational(4, 729**2), "The two masses add up to 1."),
    ],
    where=_TABLES,
    example=_UNIFORM,
    expect="proved",
    about="The cells are numbered in binary, and the two tables are those with the last bit fixed.",
)

_product = prod(_CELLS[string] for string in _CHARGED)
log_rises = Claim("logarithm-rises", "log(a) <= log(b)", where="0 < a <= b", expect="proved")
tables_fit = derive(
    "tables-divergence",
    _from_truth(lambda *string: _CELLS[string]),
    [
        Step("==", -log(6) - log(_product) / 6),
        Step(
            ">=",
            -log(6) - log(Rational(4, 729**2)) / 6,
            uses=[two_tables, log_rises.at(a=_product, b=Rational(4, 729**2))],
        ),
        Step("==", _model_error),
    ],
    where=_TABLES,
    example=_UNIFORM,
    expect="proved",
)

FITS = [*IN_CLASS, *(_model(*string) > 0 for string in _CHARGED)]
_HALVES = dict.fromkeys((_w, *_FIRST, *_SECOND), Rational(1, 2))


def _aligned(one: int, other: int) -> Claim:
    order = one, other, 3 - one - other
    cells = {_CELLS[tuple(string[k] for k in order)]: _model(*string) for string in _STRINGS}
    return Claim(
        f"hidden-projection-{one + 1}{other + 1}",
        _misfit >= _model_error,
        where=[*FITS, _shift[one] * _shift[other] >= 0],
        uses=tables_fit.at(cells),
        example=_HALVES,
        expect="proved",
        about=f"If the components differ in the same direction on bits {one + 1} and {other + 1}, neither table of"
        " those bits has a negative determinant.",
    )


aligned = [_aligned(*pair) for pair in combinations(range(3), 2)]

global_projection = Claim(
    "hidden-projection",
    _misfit >= _model_error,
    where=FITS,
    uses=aligned,
    hints={"split": [shift >= 0 for shift in _shift]},
    example=_HALVES,
    expect="proved",
    about="Among three bits some two differ in the same direction, so no mixture fits the truth better than M₀. A"
    " mixture that misses one of the six strings is infinitely far from it.",
)

_algebraic = define(
    "Bias_alg3",
    _mean(lambda *string: log(_projection(*string) / _mixture(*string))),
    latex=r"\mathrm{Bias}_{\mathrm{alg},3}",
    about="The algebraic bias in this example.",
)()

_t = symbols("t")
_nearby = define(
    "M_t(x, y, z)",
    _two_products(Rational(1, 2), [2 * _third, 2 * _third, _t], [_third, _third, 1 - _t]),
    about="For `0 < t < 1` no bit of this mixture is certain, so it is a marginal of eq. 14 with finite parameters.",
)

negative = Claim(
    "negative-bias-hidden",
    [
        define(
            "KL_Tbar", _from_truth(_mixture), latex=r"\mathrm{KL}(P\|\bar{T})", about="The error of the e-mixture."
        )()
        < _misfit,
        equal(
            Limit(
                define(
                    "KL_Mt", _from_truth(_nearby), latex=r"\mathrm{KL}(P\|M_{t})", about="The error of that mixture."
                )(),
                _t,
                0,
            ),
            _model_error,
        ),
        equal(_algebraic, log(Rational(686, 729)) / 3),
        _algebraic < 0,
    ],
    where=FITS,
    uses=[global_projection, trained_in_class],
    example=_HALVES,
    expect="proved",
    source=kl_paper("Proposition 1(2)"),
    about="The e-mixture is nearer to the truth than every mixture M. The limit shows that the error of M₀ is"
    " the infimum over the paper's family too, where no bit is certain. So the bias has the same value there.",
)

_as_divergence = theory.divergence(_projection(*_BITS), _mixture(*_BITS), _total)
differ = Claim(
    "two-forms-differ",
    [_algebraic < -Rational(2, 100), Gt(_as_divergence, Rational(5, 100), evaluate=False)],
    expect="proved",
    source=kl_paper("after eq. 13"),
    about="In the same example the algebraic bias is −0.0203, and the divergence from M₀ to the e-mixture is 0.0568.",
)

follows = Remark(
    "prop1-follows",
    "The sketch infers a negative bias from the loss of flatness. That shows only that one proof of the sign fails, and"
    " the paper gives no example. The one above fills the gap.",
    source=kl_paper("sketch of Proposition 1"),
)

diagnostic = Remark(
    "sign-diagnostic",
    "The sign is a one-sided test. A negative bias shows that the class is not e-flat, but a positive one shows"
    " nothing: if the truth is in the class, the bias is its divergence to the e-mixture, however curved the class is.",
    source=kl_paper("remark on the sign of the data bias"),
)

nonaffine = Remark(
    "any-nonaffine",
    "Not every constraint that is not affine lets the bias turn negative. If the natural parameters range over a convex"
    " set, such as those of the Bernoulli laws with a probability from 1/3 to 2/3, then the e-mixture stays in the"
    " class and cannot fit better than the projection.",
    source=kl_paper("remark that the obstruction is not specific to hidden variables"),
)
