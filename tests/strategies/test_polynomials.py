"""Each way to refute a polynomial system finds a certificate for a true goal, and none for its false twin."""

from functools import partial

import pytest

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.polynomials.refutation import check_refutation
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.kernel.rules.polynomial import denial
from symgeo.running.decide import decide
from symgeo.strategies.polynomials.cones import by_subdivision
from symgeo.strategies.polynomials.derivations import Row, written
from symgeo.strategies.polynomials.homogeneous import as_homogeneous
from symgeo.strategies.polynomials.isolation import by_isolation
from symgeo.strategies.polynomials.powers import without_roots
from symgeo.strategies.polynomials.products import by_products
from symgeo.strategies.polynomials.squares import by_squares
from symgeo.strategies.polynomials.systems import System, settled
from symgeo.syntax.parser import parse_conditions
from symgeo.terms import unfold

ABC = "a > 0, b > 0, c > 0"
products = partial(by_products, slack=0, most=3000)
isolation = partial(by_isolation, work=10**9)
cones = partial(by_subdivision, most=20_000)
homogeneous = partial(as_homogeneous, method=cones)
squares = partial(by_squares, slack=0, work=10**8, otherwise=isolation)


def relaxed(statement, where):
    facts = tuple(map(unfold, parse_conditions(where))) if where else ()
    goal = Goal(Context.of(facts), unfold(parse_conditions(statement)[0]))
    return relaxation(goal.context.known, denial(goal, goal.context.facts), False)


def refutation(method, statement, where):
    ring, unknowns, lines = relaxed(statement, where)
    rows = [Row(line.poly, line.signs) for line in lines]
    ending = settled(lambda: method(System(ring, rows[: len(unknowns)], rows[len(unknowns) :])))
    return None if ending is None else written(rows, ending)


# In each statement, # is 1 for a true one that is tight, and slightly more for a false one.
@pytest.mark.parametrize(
    ("method", "statement", "where"),
    [
        (products, "a + 2*b + c >= 3*#", "a + b >= 1, b + c >= 2"),
        (products, "a*d + b*c <= a*c + b*d + 1 - #", "a >= b, c >= d"),
        (products, "log(a)*b + 1 >= #", "log(a) >= b, b >= 0"),
        (isolation, "a^120 - 40*a^3 + 40 >= #", ""),
        (isolation, "a + b <= sqrt(2)/#", "a^2 + b^2 == 1"),
        (isolation, "a^4*b^2 + a^2*b^4 + 1 >= 3*#*a^2*b^2", ""),
        (isolation, "a*b + 0.54 > #", "a^2 + b^2 == 1, a^3 == b"),
        (cones, "a^3 + b^3 + c^3 + 3*a*b*c >= #*(a*b*(a + b) + b*c*(b + c) + c*a*(c + a))", ABC),
        (cones, "a*b*c >= #*(a + b - c)*(b + c - a)*(c + a - b)", "a + b > c, b + c > a, c + a > b"),
        (cones, "a^2 - a*b + b^2 + 1 > #", "a >= 0, b >= 0, a + b > 0"),
        (homogeneous, "a^4 + b^4 + c^4 >= #*(a + b + c)", f"{ABC}, a*b*c == 1"),
        (homogeneous, "a + b + c >= #*(a*b + b*c + c*a)", f"{ABC}, a^2 + b^2 + c^2 == 3"),
        (squares, "(a^2 + b^2 + c^2)*(u^2 + v^2 + w^2) >= #*(a*u + b*v + c*w)^2", ""),
        (squares, "a^2 + b^2 + c^2 + d^2 >= #", "a + b + c + d >= 2"),
        (squares, "a*c + b*d <= 1/#", "a^2 + b^2 == 1, c^2 + d^2 == 1"),
        (squares, "(a^2 + b^2 + c^2)^2 >= 3*#*(a^3*b + b^3*c + c^3*a)", ""),
        (partial(squares, slack=2), "a^4*b^2 + a^2*b^4 + c^6 >= 3*#*a^2*b^2*c^2", ""),
        (lambda system: cones(without_roots(system)), "(a + b + c)/3 >= #*(a*b*c)^(1/3)", ABC),
    ],
)
def test_a_certificate_is_found_for_the_true_goal_alone(method, statement, where):
    true, false = (statement.replace("#", value) for value in ("1", "(101/100)"))
    found = refutation(method, true, where)
    ring, _, lines = relaxed(true, where)
    check_refutation(ring, lines, found)
    assert refutation(method, false, where) is None
    ring, _, lines = relaxed(false, where)
    with pytest.raises(Rejected):
        check_refutation(ring, lines, found)


def verdict_of(statement, where):
    return decide(Claim("claim", statement, where=where), {}, seconds=60, seed=0)


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        ("sqrt(a/(b + c)) + sqrt(b/(c + a)) + sqrt(c/(a + b)) >= 2", ABC),
        ("abs(atan(x) - x + x^3/3 - x^5/5 + x^7/7) <= 1/2^48", "-1/32 <= x <= 1/32"),
        pytest.param(
            "a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1", ABC, marks=pytest.mark.slow
        ),
        pytest.param(
            "(1/a + 6*b)^(1/3) + (1/b + 6*c)^(1/3) + (1/c + 6*a)^(1/3) <= 1/(a*b*c)",
            f"{ABC}, a*b + b*c + c*a == 1",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_claim_is_proved_without_a_solvers_word(statement, where):
    verdict = verdict_of(statement, where)
    assert (verdict.outcome, verdict.assumes) == ("proved", ())


def test_a_strict_inequality_that_fails_only_at_an_irrational_point_is_refuted():
    verdict = verdict_of("x + 2*y < sqrt(5)", "x^2 + y^2 <= 1")
    assert verdict.record()["witness"] == {"x": "sqrt(1/5)", "y": "sqrt(4/5)"}
