"""Each rule for connectives, orders, optima and special values proves a true goal, and not a false one much like it."""

import pytest

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, check
from symgeo.kernel.rules import connectives, limit_sums, optima, orders, special_values
from symgeo.strategies.prover import new_search
from symgeo.terms import ONE, Term, unfold, var

n, x = var("n"), var("x")


def statement(text, *where):
    return unfold(Claim("c", text, where=where).statement)


def number(text):
    return statement(f"{text} > 0").args[0]


def valid(text, *facts):
    return Goal(Context.of(map(statement, facts)), Term("valid", (statement(text),)))


def fails(text, *facts):
    return valid(text, *facts)._replace(proposition=Term("fails", (statement(text),)))


def about(op, *numbers):
    return Goal(Context(), Term(op, tuple(map(number, numbers))))


def order(op, text, approach="x -> oo"):
    return Goal(Context(), Term(op, (statement(text, *[approach] * ("limit" not in text)),)))


OUTSIDE, ABOVE = "x < -1 or x > 1", "implies(y > 0, x > y)"
EVERY = "forall(t, x >= 2*t - t^2)"
CASES = {
    # The rule; a true goal and its arguments; then false goals with theirs.
    connectives.one_of: [
        (valid("x > 0 or x < 0", "x > 1"), 0),
        (valid("log(x) < x or x > 5"), 0),
        (valid("x > 0 or x < 0"), -1),
    ],
    connectives.suppose: [(valid("implies(x > 0, log(x) < x)"),), (valid("implies(x >= 0, log(x) < x)"),)],
    connectives.by_alternatives: [
        (valid("x^2 > 1", OUTSIDE), statement(OUTSIDE)),
        (valid("x > 1", OUTSIDE), statement(OUTSIDE)),
        (valid("x^2 > 1"), statement(OUTSIDE)),
        (valid("x > 0", ABOVE), statement(ABOVE)),
        (valid("x > 0", "implies(log(x) > 0, x > 1)"), statement("implies(log(x) > 0, x > 1)")),
    ],
    connectives.take_branch: [
        (valid("sign(x) == -1", "x < 0"), number("sign(x)"), 1),
        (valid("sign(x) == -1", "x <= 0"), number("sign(x)"), 1),
        (valid("sign(x) == 0", "x < 0"), number("sign(x)"), 2),
        (valid("summation(sign(x), (x, 1, 2)) == -2", "x < 0"), number("sign(x)"), 1),
    ],
    connectives.no_branch: [
        (about("undefined", "Piecewise((1, 1 < 0), (2, 1/0 > 0))"),),
        (about("undefined", "Piecewise((1, 1 < 0), (2, 1 > 0))"),),
    ],
    connectives.opposite_holds: [(fails("1 > 2 and 2 > 1"),), (fails("1 > 2 or 2 > 1"),)],
    connectives.has_no_meaning: [(fails("1/0 > 2"),), (fails("1/0 > 2 or 2 > 1"),)],
    connectives.all_ways_fail: [
        (fails("implies(2 > 1, 1 > 2)"),),
        (fails("implies(1/0 > 1, 1 > 2)"),),
        (fails("1 > 2 or 2 > 1"),),
    ],
    connectives.for_any: [(valid("forall(x, x^2 >= 0)"),), (valid("forall(x, x > 0)", "x > 0"),)],
    connectives.at_value: [
        (valid("x >= 1", EVERY), statement(EVERY), ONE),
        (valid("x >= 1"), statement(EVERY), ONE),
        (valid("y > 0", EVERY), statement(EVERY), number("log(y)")),
    ],
    connectives.fails_for: [(fails("forall(x, x != 1)"), ONE), (fails("forall(x, x^2 >= 0)"), number("1/0"))],
    orders.by_ratio: [
        (order("valid", "x + 1 ~ x"),),
        (order("valid", "x ~ 2*x"),),
        (order("valid", "x^2 == O(x)"),),
        (order("valid", "x <= o(-x)"),),
        (order("valid", "limit(-x, x, oo) == oo"),),
    ],
    orders.far_below: [
        (order("valid", "-x <= O(1)"),),
        (order("valid", "-x == O(1)"),),
        (order("valid", "-x >= O(1)"),),
    ],
    orders.by_bounds: [
        (order("valid", "sin(x) == O(1)"), n, ONE, (ONE, -ONE)),
        (order("valid", "-x == O(1)"), n, ONE, (ONE,)),
        (order("valid", "-x == O(1)"), n, ONE, (ONE, -n)),
        (order("valid", "sin(x) == o(1)"), n, ONE, (ONE, -ONE)),
        (order("valid", "limit(1/x, x, oo) == oo"), n, ONE, (n,)),
    ],
    orders.by_sizes: [
        (order("valid", "sin(x) == O(1)"), 2, False),
        (order("valid", "sin(x) == o(1)"), 2, False),
        (order("valid", "x*sin(x) <= O(1)"), 2, False),
        (order("valid", "exp(1/x) == 1 + 1/x + O(1/x^3)"), 2, False),
        (order("valid", "log(-x) == O(x)"), 2, False),
    ],
    orders.no_gap: [
        (order("valid", "x == x + o(0)"),),
        (order("valid", "x + 1 == x + o(0)"),),
        (order("valid", "x == x + O(log(-x))"),),
    ],
    orders.too_large: [
        (order("fails", "x*cos(x) <= O(1)"), 2, False, number("0")),
        (order("fails", "x == O(x)"), 2, False, number("0")),
        (order("fails", "-x <= O(1)"), 2, False, number("0")),
        (order("fails", "x*sin(pi*x) == O(1)", "x -> oo, x in Integers"), 2, False, number("pi/2")),
        (order("fails", "limit(x, x, oo) == oo"), 2, False, number("0")),
    ],
    orders.wrong_limit: [
        (order("fails", "x == o(x)"), 0),
        (order("fails", "x == O(x)"), 0),
        (order("fails", "-x <= O(1)"), -1),
        (order("fails", "-x <= o(x)"), 0),
        (order("fails", "limit(x, x, oo) == oo"), 1),
    ],
    orders.undefined_nearby: [
        (order("fails", "log(-x) == O(x)"), n, ONE, 0),
        (order("fails", "log(x - 5) == O(x)"), n, ONE, 0),
        (about("undefined", "limit(x*log(x), x, 0)"), n, number("0"), 0),
    ],
    limit_sums.partial_sums: [
        (about("defined", "limit(summation(1/k^2, (k, 1, n)), n, oo)"),),
        (about("defined", "limit(summation(1/k, (k, 1, n)), n, oo)"),),
        (Goal(Context(), Term("defined", (Term("limit", (number("sum(1/k^2, (k, 1, n))"), n, Term("oo")), -1),))),),
    ],
    optima.approached: [
        (about("evaluates", "inf(x, x, x > 0)", "0"), n, 1, 1 / n),
        (about("evaluates", "inf(x, x, x > 1)", "0"), n, 1, 1 / n),
        (about("evaluates", "inf(x, x, x > -1)", "0"), n, 1, 1 / n),
        (about("evaluates", "inf(x, x, x > 0)", "-1"), n, 1, 1 / n),
    ],
    optima.between: [
        (valid("sup(sin(x), x) <= 1"), number("sup(sin(x), x)"), ONE, ONE),
        (valid("sup(x, x) <= 1"), number("sup(x, x)"), ONE, ONE),
        (valid("sup(x, x, x^2 < 0) <= 1"), number("sup(x, x, x^2 < 0)"), ONE, ONE),
        (valid("sup(x, x, x <= 0) >= 1"), number("sup(x, x, x <= 0)"), ONE, ONE),
        (valid("argmax(2 - x, x, x >= 1) <= 1"), number("argmax(2 - x, x, x >= 1)"), ONE, ONE),
        (valid("sup(x, x) <= x"), number("sup(x, x)"), x, x),
    ],
    optima.no_worse_than: [
        (valid("sup(-x^2, x) >= -1"), number("sup(-x^2, x)"), ONE),
        (valid("sup(x, x) >= 1"), number("sup(x, x)"), ONE),
        (valid("sup(x, x, x < 0) >= 1"), number("sup(x, x, x < 0)"), ONE),
    ],
    optima.unique_best: [
        (about("evaluates", "argmin((x - 1)^2, x)", "1"),),
        (about("evaluates", "argmin((x^2 - 1)^2, x)", "1"),),
        (about("evaluates", "argmin(x, x, x > 1)", "1"),),
        (about("evaluates", "argmin(1/(x - 1), x, x == 1)", "1"),),
    ],
    optima.unbounded: [
        (about("undefined", "sup(x, x)"), n, 1, n),
        (about("undefined", "sup(x, x, x < 5)"), n, 1, n),
        (about("undefined", "inf(x^2, x)"), n, 1, n),
    ],
    optima.empty_range: [(about("undefined", "sup(x, x, x^2 < 0)"),), (about("undefined", "sup(x, x, x^2 <= 0)"),)],
    optima.tied: [
        (about("undefined", "argmin((x^2 - 1)^2, x)"), ONE, -ONE),
        (about("undefined", "argmin(x^2, x)"), ONE, -ONE),
        (about("undefined", "argmin((x - 1)^2, x)"), ONE, ONE),
        (about("undefined", "inf((x^2 - 1)^2, x)"), ONE, -ONE),
        (about("undefined", "argmin((x^2 - 1)^2, x, x > 0)"), ONE, -ONE),
    ],
    optima.unattained: [
        (about("undefined", "argmin(x, x, x > 1)"), ONE),
        (about("undefined", "argmin(x, x, x >= 1)"), ONE),
        (about("undefined", "argmin(x, x, x >= 2)"), ONE),
    ],
    special_values.known_bound: [
        (valid("zeta(x) < x/(x - 1)", "x > 1"), number("zeta(x)"), 1),
        (valid("zeta(x) < x/(x - 1)", "x > 0", "x != 1"), number("zeta(x)"), 1),
    ],
    special_values.algebraic_zero: [
        (Goal(Context(), statement("cos(pi/5) == (1 + sqrt(5))/4")),),
        (Goal(Context(), statement("cos(pi/5) == (1 + sqrt(5))/4 + 10^-300")),),
        (Goal(Context(), statement("sqrt(10^80 + 1) == 10^40")),),
        (Goal(Context(), statement("(sqrt(2) - 1)^200 == 0")),),
        (Goal(Context(), statement("exp(-10^6) == 0")),),
        (Goal(Context(), statement("sin(1)^1000 == 0")),),
    ],
}


@pytest.mark.parametrize("rule", CASES, ids=lambda rule: rule.name)
def test_rule(rule):
    true, *false = CASES[rule]
    check(true[0], new_search(seconds=600).by(rule, *true, depth=1))
    assert [case for case in false if new_search(seconds=600).by(rule, *case, depth=1)] == []


def test_every_rule_of_these_subjects_has_cases():
    modules = (connectives, orders, optima, special_values)
    assert {each for module in modules for each in vars(module).values() if hasattr(each, "reduce")} <= CASES.keys()
