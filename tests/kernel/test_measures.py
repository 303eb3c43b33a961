"""Each rule for measures accepts a true certificate, and rejects a false one or leaves a goal that is false."""

from fractions import Fraction

import pytest

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, check, defined, evaluates, valid
from symgeo.kernel.rules import finite_sums
from symgeo.kernel.rules import measures as rules
from symgeo.kernel.rules.measure_ranges import finite
from symgeo.strategies.prover import new_search
from symgeo.terms import ONE, ZERO, Term, call, num, var
from symgeo.terms.measures import explicit

u, v, t = map(var, "uvt")
mu, rho = (Term("measure", (), name) for name in ("mu", "rho"))
coin = explicit({Fraction(0): Fraction(1, 3), Fraction(2): Fraction(2, 3)})


def function(name):
    return lambda *args: Term("apply", (Term("function", (), name), *args))


f, g = function("f"), function("g")


def over(body, measure=mu, point=v):
    return Term("integral_over", (body, point, measure))


def everywhere(condition, measure=mu):
    return Term("is_everywhere", (condition, v, measure))


def grounds(rule, proposition, facts, *args):
    goal = Goal(Context.of(facts), proposition)
    proof = new_search().by(rule, goal, *args)
    return proof and check(goal, proof)


def rejects(rule, proposition, *args):
    with pytest.raises(Rejected):
        list(rule.reduce(Goal(Context(), proposition), *args))


def termwise(left, relation, weighted, special, *facts):
    statement = valid(call(relation, left, finite_sums.combination((mu,), weighted, ZERO)))
    return grounds(finite_sums.termwise, statement, facts, weighted, ZERO, special)


def test_all_integrals_but_one_must_be_known_to_converge():
    whole, parts = over(f(v) + g(v)), ((ONE, over(f(v))), (ONE, over(g(v))))
    assert termwise(whole, "==", parts, whole, finite(over(f(v))), finite(over(g(v))))
    assert termwise(whole, "==", parts, over(g(v)), finite(over(f(v))), finite(whole))
    assert not termwise(whole, "==", parts, over(g(v)), finite(whole))


def test_an_integral_does_not_vouch_for_itself():
    alone = over(f(v))
    assert not termwise(alone, "==", ((ONE, alone),), alone)
    assert not termwise(ZERO, "==", ((ZERO, alone),), alone)
    assert not termwise(ZERO, "<=", ((ONE, over(f(v) ** 2)),), over(f(v) ** 2))


def test_a_constant_has_no_integral_of_its_own():
    rejects(finite_sums.termwise, valid(call("==", over(ONE), ONE)), (), ONE, over(ONE))


def test_the_measure_may_be_zero():
    positive = over(call("exp", f(v)))
    assert termwise(ZERO, "<", ((ONE, positive),), over(g(v)), finite(positive), call("==", over(g(v)), 1))
    assert not termwise(ZERO, "<", ((ONE, positive),), positive, finite(positive))
    assert not termwise(ZERO, "<", ((ONE, positive),), None, finite(positive))
    assert not termwise(ZERO, "<", ((ONE, positive),), over(ONE, rho), finite(positive), call("==", over(ONE, rho), 1))


def test_fubini_needs_absolute_convergence_and_both_inner_integrals():
    left = over(over(f(u, v)), rho, u)
    right = finite_sums.exchanged(left, 0)
    statement, size = valid(call("==", left, right)), finite(over(over(call("abs", f(u, v))), rho, u))
    assert grounds(finite_sums.exchange, statement, [finite(right), size], 0).cited == ("Fubini's theorem",)
    assert not grounds(finite_sums.exchange, statement, [finite(left), finite(right)], 0)
    assert not grounds(finite_sums.exchange, statement, [size], 0)


def test_a_fact_about_one_space_says_nothing_of_another():
    fact, wanted = everywhere(call(">", f(v), 1)), call(">", f(v), 0)
    assert grounds(rules.at_any_point, valid(everywhere(wanted)), [fact])
    assert not grounds(rules.at_any_point, valid(everywhere(wanted, rho)), [fact])
    assert not grounds(rules.at_any_point, valid(everywhere(wanted)), [wanted])
    assert not grounds(rules.at_any_point, defined(everywhere(call(">", 1 / f(v), 0))), [])


def test_finiteness_is_not_free():
    assert grounds(rules.finiteness, valid(finite(over(f(v)))), [call(">", over(f(v)), 0)])
    assert not grounds(rules.finiteness, valid(finite(over(f(v)))), [])


def test_domination():
    wave, bound = over(f(v) * call("sin", g(v))), over(f(v))
    assert grounds(rules.dominated, defined(wave), [finite(bound)], (bound,))
    assert not grounds(rules.dominated, defined(wave), [], (bound,))
    assert not grounds(rules.dominated, defined(over(f(v) ** 2)), [finite(bound)], (bound,))
    assert not grounds(rules.dominated, defined(over(f(v) * g(v) / g(v))), [finite(bound)], (bound,))
    rejects(rules.dominated, defined(wave), (over(f(v), rho),))


def slope(body, radius, bound, *facts):
    term = Term("diff", (body, t, ZERO), 1)
    statement = evaluates(term, rules.slope_through_integrals(term)[0])
    return grounds(rules.under_the_integral, statement, facts, radius, bound)


def test_differentiation_needs_a_bound_on_a_neighbourhood():
    size = over(call("abs", f(v)))
    assert slope(over(call("sin", t * f(v))), ONE, size, finite(size))
    assert not slope(over(call("sin", t * f(v) ** 2)), ONE, size, finite(size))
    assert not slope(over(call("exp", t * f(v)) - 1), ZERO, size, finite(size))
    assert not slope(over(call("abs", t) * f(v)), ONE, size, finite(size))
    assert not slope(call("abs", over(t * f(v))), ONE, size, finite(size))
    assert not slope(over(1 + t * f(v)), ONE, size, finite(size))
    rejects(rules.under_the_integral, evaluates(Term("diff", (over(t * f(v)), t, ZERO), 1), ONE), ONE, size)


def test_writing_out_weighs_each_point_and_keeps_gaps():
    assert grounds(rules.write_out, valid(call("==", over(v**2, coin), Fraction(8, 3))), [])
    assert not grounds(rules.write_out, valid(call("==", over(v**2, coin), 4)), [])
    assert not grounds(rules.write_out, defined(over(1 / v, coin)), [])
    assert not grounds(rules.write_out, defined(Term("summation", (v, v, num(3), ONE))), [])


@pytest.mark.parametrize("value", [explicit({Fraction(0): Fraction(-1)}), explicit({}), ONE, f(v)])
def test_only_a_measure_is_a_value_of_a_measure(value):
    assert grounds(rules.a_measure, Term("is_measure_value", (coin,)), [])
    rejects(rules.a_measure, Term("is_measure_value", (value,)))


def test_a_universal_statement_fails_only_inside_its_range():
    fails = Term("fails", (everywhere(call("<", v, 1), coin),))
    assert grounds(rules.fails_at, fails, [], num(2))
    assert not grounds(rules.fails_at, fails, [], ZERO)
    rejects(rules.fails_at, fails, num(3))
    assert not grounds(rules.fails_at, Term("fails", (Term("forall", (call("<", v, 3), v, ONE, num(2))),)), [], num(3))


def test_a_conjunction_fails_where_a_part_does():
    fails = Term("fails", (Term("and", (call("<", 0, 1), call("<", 1, 1))),))
    assert grounds(rules.fails_in_part, fails, [], 1)
    assert not grounds(rules.fails_in_part, fails, [], 0)
