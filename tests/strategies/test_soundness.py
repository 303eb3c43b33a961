"""Every `proved` and `refuted` on random claims, against the independent evaluator."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice

import pytest
from formulas import conditions_on, domains, expressions, fuzzing, points
from hypothesis import event, given
from hypothesis import strategies as st
from oracle import COMPARISONS, Undefined, Unsure, gap_sign, holds, truth, value

from symgeo import Claim, InputError
from symgeo.running.decide import decide
from symgeo.terms import Term

# Laws that hold only under side conditions, so that many claims are nearly true.
LAWS = [
    "log({0}*{1}) == log({0}) + log({1})",
    "sqrt({0}*{1}) == sqrt({0})*sqrt({1})",
    "sqrt({0}**2) == {0}",
    "exp(log({0})) == {0}",
    "({0}**2)**{1} == {0}**(2*{1})",
    "{0}**({1} + 1) == {0}*{0}**{1}",
    "{0}*{1}/{1} == {0}",
    "asin(sin({0})) == {0}",
    "atan(tan({0})) == {0}",
    "acos(cos({0})) == abs({0})",
    "cos(asin({0})) == sqrt(1 - {0}**2)",
    "acosh(cosh({0})) == {0}",
    "LambertW({0}*exp({0})) == {0}",
    "gamma({0} + 1) == {0}*gamma({0})",
    "floor({0} + {1}) == floor({0}) + floor({1})",
    "log(1 + {0}) < {0}",
    "exp({0}) >= 1 + {0} + {0}**2/2",
    "sin({0}) <= {0}",
    "{0} + 1/{0} >= 2",
    "{0}**2 + {1}**2 > 2*{0}*{1}",
    "abs({0} + {1}) >= abs({0})",
    "{0}*log({0}) >= {0} - 1",
    "atan({0}) <= {0}",
    "sign({0})*{0} > 0",
    "ceiling({0}) == floor({0}) + 1",
    "floor(2*{0}) == 2*floor({0})",
    "xlogy({0}, {1}) == {0}*log({1})",
    "{0}*sinc({0}) == sin({0})",
    "indicator({0} >= {1}) <= {0}/{1}",
    "beta({0}, 1) == 1/{0}",
    "uppergamma(1, {0}) <= 1",
    "zeta({0}) > 1",
    "loggamma({0}) > {0}*log({0}) - {0}",
    "implies({0}**2 > {1}**2, {0} > {1})",
    "{0} <= 0 or log({0}) < {1}",
]
small = expressions.filter(lambda text: len(text) < 25).map("({})".format)
statements = st.one_of(
    st.builds("{} {} {}".format, expressions, st.sampled_from(["<", "<=", ">", ">=", "=="]), small),
    st.builds(str.format, st.sampled_from(LAWS), small, small),
    conditions_on(small),
)


@fuzzing(120)
@given(statements, domains)
def test_no_verdict_is_wrong(statement, conditions):
    whole = ["n"] if any(symbol.data == "n" for symbol in Claim("c", statement, where=conditions).symbols) else []
    claim = Claim("c", statement, where=conditions, integer=whole)
    try:
        verdict = decide(claim, {}, seconds=0.6, seed=0)
    except InputError:
        assert next(points(claim.conditions), None) is None
        return
    event(verdict.outcome)
    if verdict.outcome == "proved":
        for point in islice(points(claim.conditions, claim.statement, stride=3), 120):
            with suppress(Unsure):
                assert is_true(claim.statement, point) or is_tight(claim.statement, point)
    elif verdict.outcome == "refuted":
        with suppress(Unsure):
            point = {name: value(exact, {}) for name, exact in verdict.witness.items()}
            assert all(is_true(fact, point) or is_tight(fact, point) for fact in claim.conditions)
            assert not is_true(claim.statement, point) or is_tight(claim.statement, point)


def is_true(statement, point):
    return holds(Term("valid", (statement,)), point) if statement.op in COMPARISONS else truth(statement, point)


def is_tight(relation, point):
    """The sides agree to every digit computed, but not exactly, so the evaluator cannot judge."""
    with suppress(Undefined):
        if relation.op not in COMPARISONS:
            return False
        sides = [value(side, point) for side in relation.args]
        return gap_sign(*sides) == 0 and any(hasattr(side, "_mpf_") for side in sides)
    return False


# Sums of c * x**a * log(x)**b as x tends to oo, whose order is read off the largest (a, b) that does not cancel.
_growths = st.tuples(st.sampled_from([Fraction(n, 2) for n in range(-2, 3)]), st.integers(-1, 1))
_sums = st.dictionaries(_growths, st.sampled_from([-2, -1, 1, 2]), min_size=1, max_size=3)


def written(summands, variable):
    return " + ".join(f"({c})*{variable}^({a})*log({variable})^({b})" for (a, b), c in summands.items())


@fuzzing(30)
@given(_sums, _sums, _growths, st.sampled_from(["==", "<=", ">=", "~", "oo"]), st.sampled_from("Oo"), st.booleans())
def test_no_verdict_on_an_order_is_wrong(f, g, scale, relation, kind, at_zero):
    variable, (point, approach) = ("(1/x)", ("0", "0+")) if at_zero else ("x", ("oo", "oo"))
    gap = {growth: f.get(growth, 0) - g.get(growth, 0) for growth in f | g}
    lead = max((growth for growth in gap if gap[growth]), default=None)
    left, right, where = written(f, variable), written(g, variable), [f"x -> {approach}"]
    if relation == "oo":
        statement, where, expected = f"limit({left}, x, {point}) == oo", [], max(f) > (0, 0) and f[max(f)] > 0
    elif relation == "~":
        statement, expected = f"{left} ~ {right}", lead is None or lead < max(g)
    else:
        statement = f"{left} {relation} {right} + {kind}({written({scale: 1}, variable)})"
        is_small = lead is None or lead < scale or (lead == scale and kind == "O")
        expected = is_small or (relation != "==" and (gap[lead] < 0) == (relation == "<="))
    verdict = decide(Claim("c", statement, where=where), {}, seconds=60, seed=0)
    assert verdict.outcome == ("proved" if expected else "refuted")


@st.composite
def objectives(draw):
    """A formula with whole or half-whole optimal points on each of the ranges below, and the same as a function."""
    a, b, c = (draw(st.integers(-2, 2)) for _ in range(3))
    if draw(st.booleans()):
        return f"({a})*abs(x - ({b})) + ({c})*x", lambda x: a * abs(x - b) + c * x
    a = (a > 0) - (a < 0)
    return f"({a})*x^2 + ({b})*x + ({c})*indicator(x > 0)", lambda x: a * x**2 + b * x + c * (x > 0)


@pytest.mark.slow
@fuzzing(30)
@given(
    objectives(),
    st.sampled_from(["sup", "inf", "argmax", "argmin"]),
    st.tuples(st.integers(-2, 0), st.sampled_from(["<", "<="]), st.sampled_from(["<", "<="]), st.integers(1, 2)),
    st.sampled_from(["==", "==", "<", ">="]),
    st.sampled_from([0, 0, Fraction(1, 4), Fraction(-1, 4)]),
)
def test_no_verdict_on_an_optimum_is_wrong(objective, kind, ends, relation, shift):
    (formula, function), (lo, above, below, hi), step = objective, ends, Fraction(1, 10**9)
    side = 1 if kind in ("sup", "argmax") else -1
    marks = [Fraction(n, 4) for n in range(4 * lo, 4 * hi + 1)]
    inside = [x for x in marks if (x > lo or above == "<=") and (x < hi or below == "<=")]
    beside = [x + shift for x in marks for shift in (step, -step) if lo < x + shift < hi]
    best = Fraction(max(side * function(x) for x in [*inside, *beside])).limit_denominator(100)
    places = [x for x in inside if side * function(x) == best]
    true_value = side * best if kind in ("sup", "inf") else places[0] if len(places) == 1 else None
    claimed = (true_value or 0) + shift
    statement = f"{kind}({formula}, x, {lo} {above} x {below} {hi}) {relation} {claimed}"
    outcome = decide(Claim("c", statement), {}, seconds=0.6, seed=0).outcome
    event(outcome)
    is_right = true_value is not None and gap_sign(true_value, Fraction(claimed)) in COMPARISONS[relation]
    assert outcome != ("refuted" if is_right else "proved")
