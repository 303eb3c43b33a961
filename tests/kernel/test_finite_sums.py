"""Each rule for finite sums accepts a true certificate, and rejects a false one or leaves a goal that is false."""

import pytest

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, check, defined, integer, valid
from symgeo.kernel.rules import finite_sums as rules
from symgeo.kernel.rules import ranges
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.strategies.prover import new_search
from symgeo.terms import ONE, ZERO, Term, call, num, var

i, j, k, n, c = map(var, "ijknc")
WHOLE = [integer(n), call(">=", n, 0)]
SPAN = (ONE, n)


def a(*index):
    return Term("apply", (Term("function", (), "a"), *index), "index")


def total(body, first=ONE, last=n, index=i):
    return Term("summation", (body, index, first, last))


def each(condition, first=ONE, last=n):
    return Term("forall", (condition, i, first, last))


def goal(left, relation, right, *facts):
    return Goal(Context.of([*WHOLE, *facts]), valid(call(relation, left, right)))


def accepted(rule, wanted, *args):
    proof = new_search().by(rule, wanted, *args)
    return proof is not None and check(wanted, proof) is not None


def rejects(rule, wanted, *args):
    with pytest.raises(Rejected):
        list(rule.reduce(wanted, *args))


def termwise(left, relation, weighted, constant, *facts):
    wanted = goal(left, relation, rules.combination(SPAN, weighted, constant), *facts)
    return accepted(rules.termwise, wanted, weighted, constant, None)


def test_linearity_checks_each_weight_and_the_constant():
    left, parts = total(2 * a(i) + c), total(a(j), index=j)
    assert termwise(left, "==", ((num(2), parts),), c)
    assert not termwise(left, "==", ((num(3), parts),), c)
    assert not termwise(left, "==", ((num(2), parts),), ZERO)


def test_the_index_is_not_a_weight():
    assert not termwise(total(i * a(i)), "==", ((i, total(a(i))),), ZERO)


def test_a_weight_must_be_defined_even_if_the_sum_is_empty():
    assert not termwise(total(a(i) / n), "==", ((1 / n, total(a(i))),), ZERO)


def test_termwise_needs_one_range_and_the_stated_combination():
    weighted = ((ONE, total(a(i), last=n + 1)),)
    rejects(rules.termwise, goal(total(a(i)), "==", weighted[0][1]), weighted, ZERO, None)
    rejects(rules.termwise, goal(total(a(i)), "==", ZERO), ((ONE, total(a(i))),), ZERO, None)
    endless = total(a(i), last=Term("oo"))
    rejects(rules.termwise, goal(endless, "==", endless), ((ONE, endless),), ZERO, None)


def test_a_strict_comparison_needs_a_term():
    weighted = ((ONE, total(call("exp", a(i)))),)
    assert termwise(ZERO, "<", weighted, ZERO, call(">=", n, 1))
    assert not termwise(ZERO, "<", weighted, ZERO)


def test_a_reversed_range_has_no_sum():
    wanted = Goal(Context.of([integer(n)]), valid(call("==", total(c), rules.combination(SPAN, (), c))))
    assert not accepted(rules.termwise, wanted, (), c, None)


def test_a_universal_fact_is_used_only_inside_its_range():
    weighted = ((ONE, total(a(i))),)
    assert termwise(ZERO, "<=", weighted, ZERO, each(call(">=", a(i), 0), first=ZERO))
    assert not termwise(ZERO, "<=", weighted, ZERO, each(call(">=", a(i), 0), first=num(2)))
    assert not termwise(ZERO, "<=", weighted, ZERO, each(call(">=", a(i), 0), last=n - 1))


def test_the_arbitrary_index_is_not_one_that_the_facts_name():
    assert enter(Context.of([call(">", a(i), 0)]), SPAN)[1] is not i
    assert not termwise(ZERO, "<=", ((ONE, total(a(i))),), ZERO, call(">", a(i), 0))


def test_exchange():
    left = total(a(i, i) * total(a(i, j), last=n + 1, index=j))
    assert accepted(rules.exchange, goal(left, "==", rules.exchanged(left, 1)), 1)
    rejects(rules.exchange, goal(left, "==", left), 1)
    triangle = total(total(a(i, j), last=i, index=j))
    rejects(rules.exchange, goal(triangle, "==", total(total(a(i, j)), last=i, index=j)), 0)


def test_exchange_keeps_indices_of_one_name_apart():
    moved = rules.exchanged(total(a(i) * total(a(i) ** 2)), 1)
    assert moved.args[1] is not moved.args[0].args[1]


@pytest.mark.parametrize(
    ("cuts", "right"),
    [((ZERO, k, n), True), ((ONE, k, n), False), ((ZERO, k, n + 1), False), ((ZERO, k + 1, n), False),
     ((ZERO, k / 2, n), False)],
)  # fmt: skip
def test_split(cuts, right):
    wanted = goal(total(a(i)), "==", ranges.pieces(total(a(i)), cuts), integer(k), call(">=", k, 0), call("<=", k, n))
    assert accepted(ranges.split, wanted, cuts) is right


def test_split_writes_out_single_members():
    assert accepted(ranges.split, goal(total(a(i), n, n + 1), "==", a(n) + a(n + 1)), (n - 1, n, n + 1))
    rejects(ranges.split, goal(total(a(i), n, n + 1), "==", a(n)), (n - 1, n, n + 1))
    assert not accepted(ranges.split, goal(total(a(i), n + 2, n), "==", ZERO), (n + 1,))
    assert not accepted(ranges.split, goal(total(a(i)), "==", a(ONE)), (ZERO, ONE))


def fold(op, body, first=ONE, last=n):
    return Term(op, (body, i, first, last))


def test_a_piece_of_a_maximum_has_a_member():
    largest, cuts = fold("range_max", a(i)), (ZERO, k, n)
    for least, right in ((0, False), (1, True)):
        facts = integer(k), call(">=", k, least), call("<", k, n), Term("is_finite", (largest,))
        assert accepted(ranges.split, goal(largest, "==", ranges.pieces(largest, cuts), *facts), cuts) is right
    rejects(ranges.split, goal(fold("range_max", a(i), ONE, ZERO), "==", ZERO), (ZERO,))


def test_an_extreme_is_attained_at_a_new_place_of_a_range_with_members():
    largest = fold("range_max", a(i))
    wanted = goal(largest, ">=", a(k))
    needed, rest = ranges.attained.reduce(wanted, largest, j)
    assert needed.proposition is defined(largest)
    assert call("==", largest, a(j)) in rest.context.facts
    rejects(ranges.attained, wanted, largest, k)
    rejects(ranges.attained, wanted, largest, n)
    rejects(ranges.attained, wanted, total(a(i)), j)
    rejects(ranges.attained, wanted, fold("range_max", a(i), ONE, Term("oo")), j)
    rejects(ranges.attained, wanted, fold("range_max", Term("apply", (Term("random_function", (), "X"), i))), j)


def test_rewriting_needs_the_equation_and_leaves_bodies_alone():
    known = call("==", a(i), 0)
    assert accepted(rules.rewrite, goal(a(i) + 1, ">", ZERO, known), ((a(i), ZERO),))
    assert not accepted(rules.rewrite, goal(a(i) + 1, ">", ZERO), ((a(i), ZERO),))
    assert not accepted(rules.rewrite, goal(total(a(i)), "==", ZERO, known), ((a(i), ZERO),))
    rejects(rules.rewrite, Goal(Context(), Term("exists", (known,))), ())


def test_generalising_keeps_different_values_apart():
    context = Context.of([call(">", a(i), 0), call(">", var("u0_"), 0)])
    assert accepted(rules.generalise, Goal(context, call(">", a(i) ** 3, 0)), (a(i),))
    assert not accepted(rules.generalise, Goal(context, call(">", a(j), 0)), (a(i), a(j)))
    rejects(rules.generalise, Goal(context, defined(total(1 / a(i)))), ())
    positive = Goal(context, call(">", a(i), 0))
    rejects(rules.generalise, positive, (total(1 / a(j), index=j),))
    rejects(rules.generalise, positive, (Term("apply", (Term("random_function", (), "X"), i)),))
    rejects(rules.generalise, positive, (ONE,))
