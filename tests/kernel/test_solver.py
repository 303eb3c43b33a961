"""z3's word is a last resort, so it is held to systems whose one solution is an irrational point of tangency."""

from itertools import permutations

import pytest
import z3

from symgeo.kernel.context import Context
from symgeo.kernel.polynomials.solver import is_impossible
from symgeo.syntax.parser import parse_conditions
from symgeo.terms import unfold


def has_no_solution(text):
    return is_impossible(Context.of(()).known, tuple(map(unfold, parse_conditions(text))), 10**5, False)


@pytest.mark.slow
@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, -1), (2, 1), (2, 3), (-2, 2)])
def test_a_line_that_touches_the_circle_meets_it_in_any_order_of_the_facts(a, b):
    # By Cauchy-Schwarz the greatest value of a*x + b*y on the circle is sqrt(a**2 + b**2).
    for relation, impossible in ((">=", False), (">", True)):
        texts = [f"{a}*x + {b}*y {relation} sqrt({a * a + b * b})", "x**2 + y**2 == 1", "-1 <= x <= 1", "-1 <= y <= 1"]
        for order in permutations(texts):
            assert has_no_solution(", ".join(order)) is impossible, order


def test_one_wrong_answer_of_z3_proves_nothing(monkeypatch):
    check, wrong = z3.Solver.check, iter([z3.unsat])
    monkeypatch.setattr(z3.Solver, "check", lambda solver: next(wrong, None) or check(solver))
    assert not has_no_solution("sin(x) + cos(x) >= sqrt(2)")
    assert next(wrong, None) is None
