"""Each rule for sums and limits, given a false goal, rejects it or leaves a goal that is plainly false."""

import re
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from formulas import points
from oracle import Undefined, Unsure, holds

from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, defined, evaluates, integer, obligations, undefined, valid
from symgeo.kernel.rules import induction, limit_sums, limits, series, series_bounds, series_convergence, series_table
from symgeo.kernel.rules.series import Sum
from symgeo.kernel.rules.series_bounds import between
from symgeo.kernel.rules.series_fourier import Fourier, fourier_series
from symgeo.kernel.rules.series_table import TABLE, Match
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import INFINITY, ONE, PI, ZERO, Term, call, conjunction, num, subterms, unfold, var

x, y, n, k = map(var, "xynk")
COUNTING = Context.of([integer(n), call(">=", n, 1)])


def term(text):
    return unfold(conjunction(parse_conditions(text)) if re.search("[<>=]", text) else parse_expression(text))


def left_by(rule, goal, *args):
    return [item for item in obligations(rule, goal, args) if isinstance(item, Goal)]


def is_plainly_false(goal):
    if any(node.op in ("limit", "evaluates", "integrate", "oo") for node in subterms(goal.proposition, bound=True)):
        return False
    for point in points(goal.context.facts, goal.proposition):
        with suppress(Undefined, Unsure):
            if not holds(goal.proposition, point):
                return True
    return False


def about_limit(text, value, *facts):
    limit = term(f"limit({text})")
    return Goal(Context.of(map(term, facts)), undefined(limit) if value is None else evaluates(limit, term(value)))


def about_sum(rule, text, value_of, *args, context=COUNTING):
    """The rule is offered the very value that it computes, so only its side conditions stand in the way."""
    total = term(f"summation({text})")
    return rule, Goal(context, evaluates(total, value_of(Sum.of(context, total), *args))), args


def table(text, name, parameters, base, *reducer, skipped=0):
    match = Match(name, tuple(map(term, parameters)), skipped, term(base), ONE, tuple(map(term, reducer)))
    return about_sum(series_table.from_table, text, lambda total, match: match.value(total), match)


def bounding(rule, text, bounds_of, *args):
    total = term(f"summation({text})")
    low, high = bounds_of(Sum.of(COUNTING, total), *args)
    return rule, Goal(COUNTING, valid(between(low, total, high))), args


def geometric(total, ratio):
    return -series_bounds.geometric_bound(total, ratio), series_bounds.geometric_bound(total, ratio)


def first_term(total, _):
    return call("min", total.at(total.first), 0), call("max", total.at(total.first), 0)


def series_goal(kind, text):
    return Goal(Context(), kind(term(f"summation({text})")))


def inducting(text):
    return induction.induct, Goal(COUNTING, valid(term(f"all({text})"))), ()


def comparing(small, large):
    return series_bounds.compare_terms, Goal(COUNTING, valid(term(f"summation({small}) <= summation({large})"))), ()


REJECTED = [
    (limits.by_expansion, about_limit("sin(1/x), x, 0", "0"), (4, False)),
    (limits.by_expansion, about_limit("x*log(-x), x, 0", "0"), (4, False)),
    (limits.by_expansion, about_limit("sqrt(-x)**2, x, 0", "0"), (4, True)),
    (limits.by_expansion, about_limit("x/sin(1/x), x, 0", "0"), (4, False)),
    (limits.by_expansion, about_limit("(sin(x) - x)/x**3, x, 0", "0"), (2, False)),
    (limits.by_expansion, about_limit("x**y, x, 0", "0", "y >= 0"), (4, False)),
    (limits.by_expansion, about_limit("exp(x*sin(x))/x, x, oo", "0"), (4, False)),
    (limits.by_expansion, about_limit("x - floor(x), x, oo", "0"), (4, False)),
    (limits.by_expansion, about_limit("(-1)**(x**2)/x, x, oo", "0"), (4, False)),
    (limits.no_limit, about_limit("sin(x)/x, x, oo", None), (4, False, ZERO, PI / 2)),
    (limits.no_limit, about_limit("(-1)**n*sin(pi*n), n, oo", None), (4, False, ZERO, PI / 4)),
    (limits.no_limit, about_limit("sin(pi*floor(x)), x, oo", None), (4, False, ZERO, PI / 2)),
    (limits.equal_nearby, about_limit("x, x, 0", "1", "y > 0"), (y, ONE, ONE)),
    (limit_sums.partial_sums, about_limit("summation(1/(n + k), (k, 1, n)), n, oo", "0"), ()),
    (series.move_ends, Goal(COUNTING, evaluates(term("summation(k, (k, 1, 4))"), num(6))), (3, 0)),
    (series.cut_at, Goal(COUNTING, evaluates(term("summation(k, (k, 1, 3))"), num(5))), (ONE,)),
    (
        series.reindex,
        Goal(COUNTING, evaluates(*(term(f"summation(k, (k, {r}))") for r in ("1, 3", "-3, -1")))),
        (-1, ZERO),
    ),
    (series.reindex, Goal(COUNTING, evaluates(*[term("summation(k, (k, 1, n))")] * 2)), (2, ZERO)),
    (series.reindex, Goal(COUNTING, evaluates(*(term(f"summation(k, (k, {r}))") for r in ("1, 3", "0, 2")))), (1, ONE)),
    table("k/(k + 1)**2, (k, 0, oo)", "the series of the polylogarithm", ["1", "2"], "1/(k + 1)**2", "1"),
    table("1/factorial(k), (k, 0, n)", "the exponential series", ["1"], "1/factorial(k)"),
    bounding(series_bounds.geometric_tail, "2**-k, (k, -oo, oo)", lambda *_: (-ONE, ONE), ONE / 2),
    bounding(series_bounds.partial_sum, "1/k, (k, 1, 3)", lambda *_: (ZERO, ONE), 1, 4, 64, ()),
    bounding(series_bounds.partial_sum, "1/k**2, (k, 1, oo)", lambda *_: (ONE, ONE), 1, 2, 64, ()),
    (series_convergence.convergent, series_goal(defined, "1/(k*log(k)), (k, 2, oo)"), (4, False)),
    (series_convergence.convergent, series_goal(defined, "sin(k)**2/k, (k, 1, oo)"), (4, False)),
    (series_convergence.convergent, series_goal(defined, "(-1)**k/(sqrt(k) + (-1)**k), (k, 2, oo)"), (4, False)),
    (series_convergence.divergent, series_goal(undefined, "(-1)**k/k, (k, 1, oo)"), (4, False, ZERO)),
    (series_convergence.divergent, series_goal(undefined, "sin(pi*k), (k, 1, oo)"), (4, False, PI / 2)),
    comparing("2**-k, (k, 1, oo)", "2**-k, (k, 1, 5)"),
    (series_convergence.convergent, series_goal(defined, "cos(2*pi*k)/k, (k, 1, oo)"), (4, False)),
    (series_convergence.divergent, series_goal(undefined, "sin(pi*k), (k, 1, oo)"), (4, False, PI)),
    inducting("k <= 1, (k, -oo, n)"),
    (induction.induct, Goal(COUNTING, valid(term("n <= 1"))), ()),
]

LEAVING_A_FALSE_GOAL = [
    (limits.by_expansion, about_limit("sin(x)/x, x, 0", "0"), (4, False)),
    (limits.by_expansion, about_limit("x*log(y), x, 0", "0"), (4, False)),
    (limits.no_limit, about_limit("sin(x)**2 + cos(x)**2, x, oo", None), (4, False, ZERO, PI / 2)),
    (limits.no_limit, about_limit("y/x, x, 0", None, "y >= 0"), (4, False, ZERO, ZERO)),
    (limits.equal_nearby, about_limit("x, x, 0", "1"), (y, ZERO, ONE)),
    (limits.squeeze, about_limit("sin(1/x), x, 0", "0"), (y, ONE, -y, y)),
    (limits.by_continuity, about_limit("floor(-x), x, 0", "floor(0)"), (y, ONE)),
    (limits.by_changes, about_limit("sin(x), x, oo", "0"), (y, ONE, y * call("sin", y), term("y + 0*y - y"), False)),
    (
        limit_sums.riemann_sums,
        Goal(Context(), evaluates(Term("limit", (term("summation(1/k, (k, 1, n))"), n, INFINITY), 0), 1)),
        (n, ONE, term("summation(1/k, (k, 1, n))"), term("integrate(1/y, (y, 0, 1))")),
    ),
    about_sum(series.move_ends, "k, (k, 1/2, 5/2)", series.with_ends_moved, 3, 0),
    about_sum(series.reindex, "k, (k, 1/2, 5/2)", series.reindexed, 1, ONE / 2),
    about_sum(series.move_ends, "k, (k, 3, n)", series.with_ends_moved, -2, 0),
    about_sum(series.distribute, "k**2, (k, 1, n)", series.distributed, ((ONE, k), (ONE, k))),
    about_sum(series.telescope, "k, (k, 1, n)", series.telescoped, term("k**2/2")),
    about_sum(series.telescope, "1/(k*(k + 1)), (k, -2, n)", series.telescoped, term("-1/k")),
    table("2**k, (k, 0, oo)", "the binomial series", ["2", "1"], "2**k"),
    table("(-1)**k, (k, 0, oo)", "the binomial series", ["-1", "1"], "(-1)**k"),
    table("1/factorial(k + 1), (k, 0, oo)", "the exponential series", ["1"], "1/factorial(k + 1)"),
    table("k/factorial(k), (k, 0, oo)", "the exponential series", ["1"], "1/factorial(k)", "1"),
    table("binomial(n, k), (k, 0, n - 1)", "the binomial theorem", ["1", "n"], "binomial(n, k)"),
    table("(-1)**k, (k, 0, oo)", "the series of the polylogarithm", ["-1", "0"], "(-1)**k"),
    about_sum(
        series_table.binomial_theorem,
        "binomial(n, k)*2**k, (k, 0, n)",
        lambda total, *args: series_table.binomial_moments(n, *args),
        *(ONE, ONE, (ONE,)),
    ),
    bounding(series_bounds.geometric_tail, "1/k**2, (k, 1, oo)", geometric, ONE / 3),
    bounding(series_bounds.geometric_tail, "2**k, (k, 1, oo)", geometric, num(2)),
    bounding(series_bounds.alternating_tail, "1/k**2, (k, 1, oo)", first_term, term("1/k**2")),
    bounding(series_bounds.integral_test, "k, (k, 1, n)", series_bounds.integral_bounds, k**2 / 2, (ONE, ONE), False),
    bounding(series_bounds.integral_test, "2*k, (k, 1, n)", series_bounds.integral_bounds, k**2 / 2, (ONE, ONE), True),
    bounding(series_bounds.majorised, "sin(k), (k, 1, 3)", lambda *_: (-ONE, ONE), ZERO),
    comparing("k, (k, 1, n)", "1, (k, 1, n)"),
    comparing("k, (k, 1, n)", "k, (k, -2, n)"),
    comparing("k, (k, 1, n + 1)", "k, (k, 1, n)"),
    (series_convergence.convergent, series_goal(defined, "1/k**2, (k, 0, oo)"), (4, False)),
    (series_convergence.divergent, series_goal(undefined, "k, (k, -oo, oo)"), (4, False, ZERO)),
    inducting("2**k >= k**2, (k, 1, oo)"),
    inducting("k >= 2, (k, 1, n)"),
    inducting("k <= 1, (k, 1, 2)"),
    inducting("k < n, (k, 1, n)"),
    inducting("k >= 0, (k, x, oo)"),
]


def named(value):
    return getattr(value, "name", "")


@pytest.mark.parametrize(("rule", "goal", "args"), REJECTED, ids=named)
def test_a_false_certificate_is_rejected(rule, goal, args):
    with pytest.raises(Rejected):
        left_by(rule, goal, *args)


@pytest.mark.parametrize(("rule", "goal", "args"), LEAVING_A_FALSE_GOAL, ids=named)
def test_a_false_certificate_leaves_a_false_goal(rule, goal, args):
    assert any(map(is_plainly_false, left_by(rule, goal, *args)))


def test_lhopital_asks_for_an_indeterminate_form():
    goal = about_limit("(x + 1)/(x + 2), x, 0", "1")
    for vanishing, part in ((True, y + 1), (False, 1 / (y + 2))):
        asked = [each.proposition for each in left_by(limits.by_changes, goal, y, ONE, y + 1, y + 2, vanishing)]
        assert evaluates(Term("limit", (part, y, ZERO), 1), 0) in asked


def fourier(text, *fields, where):
    found, context = Fourier(*fields, x, ONE), Context.of([term(where)])
    return left_by(fourier_series, Goal(context, evaluates(term(f"summation({text})"), found.value())), found)


def test_a_fourier_series_needs_its_terms_and_its_interval():
    right = "sin(k*x)/k, (k, 1, oo)", "sin", "all", 1
    assert not any(map(is_plainly_false, fourier(*right, where="0 < x < 6")))
    assert any(map(is_plainly_false, fourier(*right, where="x < 0")))
    assert any(map(is_plainly_false, fourier(*right, where="x == 0")))
    assert any(map(is_plainly_false, fourier("sin(k*x)/k, (k, 2, oo)", *right[1:], where="0 < x < 6")))
    with pytest.raises(Rejected):
        fourier("sin(k*x)/k**2, (k, 1, oo)", "sin", "all", 2, where="0 < x < 6")


@pytest.mark.parametrize(("wave", "power"), [("sin", 1), ("cos", 1), ("cos", 2), ("sin", 3), ("cos", 4), ("sin", 5)])
def test_fourier_series_agree_with_clausen_functions(wave, power):
    clausen = mpmath.clsin if wave == "sin" else mpmath.clcos
    plain, turned = clausen(power, 1), clausen(power, 1 + mpmath.pi)
    for frequencies, expected in (("all", plain), ("alternating", turned), ("odd", (plain - turned) / 2)):
        found = enclose(Fourier(wave, frequencies, power, ONE, ONE).value()).ball
        assert float(found) == pytest.approx(float(expected), abs=1e-10)


def as_mpf(value):
    return mpmath.mpf(enclose(value, bits=80).lo.mid().str(25, radius=False))


ENTRIES = {
    "the exponential series": ["-3/2"],
    "the binomial series": ["-1/3", "5/2"],
    "the binomial theorem": ["-7/3", "5"],
    "Vandermonde's identity": ["6", "7/3", "5/4"],
    "the beta-binomial form of Vandermonde's identity": ["5", "2/3", "7/4"],
    "Gauss's hypergeometric theorem": ["1/3", "2/3", "9"],
    "the series of the polylogarithm": ["-1/2", "3/2"],
    "the series of cosh": ["5/4"],
    "the series of sinh": ["5/4"],
    "the series of cos": ["5/4"],
    "the series of sin": ["5/4"],
    "the series of atanh": ["1/2"],
    "the series of atan": ["-2/3"],
    "the partial fractions of coth": ["1/100"],
    "Euler's sum of harmonic numbers over powers": ["6"],
    "the generating function of the Catalan numbers": ["-3/5"],
}


@pytest.mark.parametrize("name", TABLE)
def test_table_entry_against_its_own_terms(name):
    entry = TABLE[name](*map(term, ENTRIES[name]))
    terms = [mpmath.mpf(1)]
    for j in map(num, range(200 if entry.last is INFINITY else int(entry.last.data))):
        terms.append(terms[-1] * as_mpf(entry.above(j) / entry.below(j)))
    # The terms of the series for coth are like 1/j**2, so its tail is about j times the last.
    tail = terms[-1] * Fraction(399, 2) if "coth" in name else 0
    assert float(as_mpf(entry.total)) == pytest.approx(float(sum(terms) + tail), rel=1e-9)
