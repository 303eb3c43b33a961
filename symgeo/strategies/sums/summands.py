"""Takes a summand apart: into polynomials times other factors, into partial fractions, and into ratios of terms."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from symgeo.kernel.algebra.normal_form import Algebra, factorised, in_algebra
from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.linear import linear
from symgeo.kernel.rules.series import Sum, moved
from symgeo.strategies.scalar.shapes import factors_of
from symgeo.terms import HALF, ONE, ZERO, Term, add, call, mul, num, substitute

_HIGHEST_DEGREE = 30


def _degree(factor: Term, k: Term) -> int:
    """The exponent if the factor is a whole power of k, and otherwise 0."""
    whole = factor.op == "pow" and factor.args[0] is k and factor.args[1].op == "num"
    return 1 if factor is k else int(factor.args[1].data) if whole and factor.args[1].data.denominator == 1 else 0


def _by_other_factor(expanded: Term, k: Term) -> dict[Term, dict[int, Term]]:
    """The coefficients of the polynomial that multiplies each product of other functions of k."""
    groups: dict[Term, dict[int, Term]] = defaultdict(dict)
    for monomial, weight in linear(expanded).items():
        factors = []
        for factor in factors_of(monomial):
            exponents = factor.args[0].args if factor.op == "exp" and factor.args[0].op == "add" else ()
            factors += [call("exp", exponent) for exponent in exponents] or [factor]
        key = mul(*(factor for factor in factors if k in factor.free and not _degree(factor, k)))
        degree = sum(_degree(factor, k) for factor in factors)
        require(degree <= _HIGHEST_DEGREE, "the degree is too high")
        coefficient = mul(weight, *(factor for factor in factors if k not in factor.free))
        groups[key][degree] = groups[key].get(degree, ZERO) + coefficient
    return groups


def _quotient(context: Context, term: Term) -> tuple[Term, ...]:
    expanded = context.expanded(term)
    return expanded.args if expanded.op == "div" else (expanded, ONE)


def coefficients(context: Context, term: Term, k: Term) -> list[Term] | None:
    """From the constant upwards, if the term is a polynomial in k."""
    above, below = _quotient(context, term)
    groups = _by_other_factor(above, k)
    if k in below.free or groups.keys() - {ONE}:
        return None
    return [groups[ONE].get(degree, ZERO) / below for degree in range(max(groups[ONE], default=-1) + 1)]


def polynomial(weights: Sequence[Term], k: Term) -> Term:
    return add(
        *(weight * k**degree if degree else weight for degree, weight in enumerate(weights) if weight is not ZERO)
    )


def combination(context: Context, k: Term, target: Term, columns: Sequence[Term]) -> list[Term] | None:
    """Weights with which the columns add up to the target, as polynomials in k. Earlier columns are preferred."""
    table = [coefficients(context, column, k) for column in (*columns, target)]
    lists = [column for column in table if column is not None]

    def work(algebra: Algebra) -> list[Term] | None:
        height = max(map(len, lists))
        rows = [[algebra.normal(column[d] if d < len(column) else ZERO) for column in lists] for d in range(height)]
        pivots = {}
        for index in range(len(columns)):
            # The highest degree goes first, so that pivots are leading coefficients.
            pivot = next((d for d in reversed(range(height)) if d not in pivots and not rows[d][index].is_zero), None)
            if pivot is not None:
                pivots[pivot], lead = index, [entry / rows[pivot][index] for entry in rows[pivot]]
                rows = [
                    lead if d == pivot else [a - row[index] * b for a, b in zip(row, lead, strict=True)]
                    for d, row in enumerate(rows)
                ]
        if any(d not in pivots and not row[-1].is_zero for d, row in enumerate(rows)):
            return None
        solved = {index: algebra.factored_term(rows[d][-1]) for d, index in pivots.items() if not rows[d][-1].is_zero}
        return [solved.get(index, ZERO) for index in range(len(columns))]

    return in_algebra(context.known, work) if len(lists) == len(table) else None


class Piece(NamedTuple):
    """The summand `factor * above / below`, where `factor` is a polynomial."""

    factor: Term
    above: Term
    below: Term

    def base(self, total: Sum) -> Term:
        return total.inside.simplified(self.above / self.below)

    def term(self, total: Sum) -> Term:
        return self.factor * self.base(total)


def pieces(total: Sum) -> list[Piece]:
    above, below = _quotient(total.inside, total.body)
    found = []
    for key, weights in _by_other_factor(above, total.k).items():
        factor = polynomial([weights.get(degree, ZERO) for degree in range(max(weights) + 1)], total.k)
        found.append(Piece(factor, key, below))
    if len(found) == 1:
        return found
    # The common denominator may have factors that a piece does not need.
    alone = [_quotient(total.inside, piece.factor * piece.above / piece.below) for piece in found]
    return [
        Piece(polynomial([weights.get(degree, ZERO) for degree in range(max(weights) + 1)], total.k), key, below)
        for above, below in alone
        for key, weights in _by_other_factor(above, total.k).items()
    ]


class Factored(NamedTuple):
    """A constant times a quotient of monic polynomials, each listed as often as it occurs, times anything else."""

    constant: Term
    above: list[Term]
    below: list[Term]
    rest: Term


def factored(context: Context, term: Term, k: Term) -> Factored:
    number, factors = factorised(context.known, term)
    constant, rest = num(number), ONE
    above: list[Term] = []
    below: list[Term] = []
    for factor, exponent in factors:
        if k not in factor.free:
            constant *= factor**exponent
        elif weights := coefficients(context, factor, k):
            constant *= weights[-1] ** exponent
            monic = polynomial([context.expanded(weight / weights[-1]) for weight in weights], k)
            (above if exponent > 0 else below).extend([monic] * abs(exponent))
        else:
            rest *= factor**exponent
    return Factored(context.simplified(constant), above, below, rest)


def term_ratio(total: Sum, base: Term) -> Factored:
    context = total._replace(last=moved(total.last, -1)).inside
    return factored(context, total.at(total.k + 1, base) / base, total.k)


def offset(context: Context, monic: Term, k: Term) -> Term | None:
    """a, for the polynomial k + a."""
    rest = context.expanded(monic - k)
    return None if k in rest.free else rest


def gosper_form(total: Sum, piece: Piece) -> tuple[Term, Term, Factored] | None:
    """The piece as a polynomial times a base, no factor above whose ratio is a later shift of one below."""
    context, k, base = total.inside, total.k, piece.base(total)
    ratio = term_ratio(total, base)
    if ratio.rest is not ONE:
        return None
    above, below, extra = list(ratio.above), list(ratio.below), ONE
    for top in ratio.above:
        shifts = [(_shift(context, top, bottom, k), index) for index, bottom in enumerate(below)]
        if found := [(shift, index) for shift, index in shifts if shift]:
            shift, index = min(found)
            above.remove(top)
            bottom = below.pop(index)
            extra *= mul(*(substitute(bottom, {k: k + n}) for n in range(shift)))
    return piece.factor * extra, context.simplified(base / extra), ratio._replace(above=above, below=below)


def _shift(context: Context, top: Term, bottom: Term, k: Term) -> int:
    """A positive h with top(k) == bottom(k + h), or 0."""
    mine, theirs = coefficients(context, top, k) or [], coefficients(context, bottom, k) or []
    if len(mine) != len(theirs):
        return 0
    gap = context.expanded((mine[-2] - theirs[-2]) / (len(mine) - 1))
    whole = gap.op == "num" and gap.data in range(1, 12)
    return int(gap.data) if whole and context.equal(top, substitute(bottom, {k: k + gap})) else 0


class Fractions(NamedTuple):
    """`rest` times the sum of a polynomial and of weight / monic**power for each pole."""

    rest: Term
    whole: Term
    poles: list[tuple[Term, Term, int]]

    def terms(self) -> list[Term]:
        parts = [weight * self.rest / monic**power for weight, monic, power in self.poles]
        return parts if self.whole is ZERO else [self.whole * self.rest, *parts]


def _real_factors(context: Context, monic: Term, k: Term) -> list[Term]:
    """A quadratic with two real roots is split, although they are irrational."""
    weights = coefficients(context, monic, k) or []
    if len(weights) != 3 or context.signs(square := context.expanded(weights[1] ** 2 / 4 - weights[0])) != {1}:
        return [monic]
    return [k + context.expanded(weights[1] / 2 + side * square**HALF) for side in (1, -1)]


def partial_fractions(total: Sum, piece: Piece) -> Fractions | None:
    context, k = total.inside, total.k
    parts = factored(context, piece.below, k)
    monics = [factor for monic in parts.above for factor in _real_factors(context, monic, k)]
    poles = [(monic, monics[: index + 1].count(monic)) for index, monic in enumerate(monics)]
    common = mul(*parts.above)
    degrees = [len(coefficients(context, term, k) or []) for term in (piece.factor, common)]
    powers = [k**degree if degree else ONE for degree in range(degrees[0] - degrees[1] + 1)]
    columns = [mul(*(Counter(monics) - Counter({monic: power})).elements()) for monic, power in poles]
    columns += [common * power for power in powers]
    weights = combination(context, k, piece.factor / parts.constant, columns)
    if weights is None:
        return None
    found = [(weight, *pole) for weight, pole in zip(weights, poles, strict=False) if weight is not ZERO]
    return Fractions(context.simplified(piece.above / parts.rest), polynomial(weights[len(poles) :], k), found)
