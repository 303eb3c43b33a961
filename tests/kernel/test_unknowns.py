"""Each rule for unknown functions accepts a true certificate, and rejects a false one or leaves a false goal."""

import pytest

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, check, defined, integer, valid
from symgeo.kernel.rules import connectives
from symgeo.kernel.rules import unknowns as rules
from symgeo.kernel.rules.unknowns import gradient, value
from symgeo.strategies.prover import new_search
from symgeo.terms import ONE, TRUE, Term, call, num, var
from symgeo.terms.matrices import RANDOM, difference, explicit, inner, norm

d, L, a, b, t = map(var, "dLabt")
f, g = (Term("field", (d, ONE), name) for name in "fg")
h = Term("function", (), "h")
x, y, z = (Term("matrix", (d, ONE), name) for name in "xyz")
p = Term("matrix", (num(2), ONE), "p")
p1, p2 = (call("entry", p, i, 0) for i in range(2))
convex, concave, increasing, differentiable, smooth, lipschitz, strongly_convex = (
    lambda *args, name=name: call(f"is_{name}", *args)
    for name in ["convex", "concave", "increasing", "differentiable", "smooth", "lipschitz", "strongly_convex"]
)
AT_LEAST_ZERO = call("for_every", call(">=", value(f, z), 0), z)
LEAST = call("for_every", call("<=", value(f, x), value(f, z)), z)
BELOW_SHIFTED = call("for_every", call("<=", value(f, x), value(g, z)), z)
# A rule's last goal is the old one with more facts. With this goal, only the rule and its side conditions can fail.
ANYTHING = valid(TRUE)


def of_number(body):
    return call("lambda", body, t)


def of_pair(body):
    return call("lambda", body, p)


def fits(kind, given, rows):
    return Term(f"is_{kind}_value", (given, num(rows), ONE), "f")


def column(*entries):
    return explicit([[num(entry)] for entry in entries])


def accepted(rule, proposition, facts=(), *args):
    goal = Goal(Context.of([integer(d), call(">=", d, 1), *facts]), proposition)
    proof = new_search().by(rule, goal, *args, depth=1)
    return proof is not None and check(goal, proof) is not None


def adds(rule, true, false):
    return rule, (ANYTHING, *true), (ANYTHING, *false)


def explicitly(true, false, *, is_smooth=True):
    return rules.explicit_property, (valid(true), [], is_smooth), (valid(false), [], is_smooth)


KINK, WAVE = of_number(call("abs", t)), of_pair(call("cos", p1) + p2**2)
CASES = {
    "gradient": (
        rules.has_gradient,
        (valid(differentiable(f)), [smooth(f, L)]),
        (valid(differentiable(f)), [smooth(g, L)]),
    ),
    "derivative": (
        rules.has_gradient,
        (defined(gradient(h, a)), [smooth(h, L)]),
        (defined(gradient(h, a)), [convex(h)]),
    ),
    "second derivative": (
        rules.has_gradient,
        (defined(call("diff", value(h, t), t, a, data=1)), [smooth(h, L)]),
        (defined(call("diff", value(h, t), t, a, data=2)), [smooth(h, L)]),
    ),
    "plane": adds(rules.supporting_plane, ([convex(f)], convex(f), x, "s"), ([convex(g)], convex(f), x, "s")),
    "old slope": adds(
        rules.supporting_plane,
        ([convex(f)], convex(f), x, "y"),
        ([convex(f), call(">", norm(y), 1)], convex(f), x, "y"),
    ),
    "slope that is the point": adds(
        rules.supporting_plane, ([convex(h)], convex(h), a, "b"), ([convex(h)], convex(h), a, "a")
    ),
    "missing gradient": adds(
        rules.supporting_plane, ([convex(f), differentiable(f)], convex(f), x, None), ([convex(f)], convex(f), x, None)
    ),
    "undefined point": adds(
        rules.supporting_plane, ([convex(h)], convex(h), a, "s"), ([convex(h)], convex(h), 1 / a, "s")
    ),
    "other shape": adds(connectives.at_value, ([AT_LEAST_ZERO], AT_LEAST_ZERO, x), ([AT_LEAST_ZERO], AT_LEAST_ZERO, p)),
    "random point": adds(
        connectives.at_value,
        ([AT_LEAST_ZERO], AT_LEAST_ZERO, x),
        ([AT_LEAST_ZERO], AT_LEAST_ZERO, Term("matrix", (d, ONE, RANDOM), "r")),
    ),
    "order": adds(
        rules.at_two_points, ([increasing(h)], increasing(h), a, a + 1), ([increasing(h)], increasing(h), a, b)
    ),
    "constant": (
        rules.at_two_points,
        (call("<=", value(f, x), value(f, y) + 2 * norm(difference(x, y))), [lipschitz(f, 2)], lipschitz(f, 2), x, y),
        (call("<=", value(f, x), value(f, y) + norm(difference(x, y))), [lipschitz(f, 2)], lipschitz(f, 2), x, y),
    ),
    "two functions": adds(
        rules.by_textbook,
        ([smooth(f, L), convex(f)], (smooth(f, L), convex(f)), (x, y)),
        ([smooth(f, L), convex(g)], (smooth(f, L), convex(g)), (x, y)),
    ),
    "concave": adds(
        rules.by_textbook,
        ([smooth(f, L), strongly_convex(f, a)], (smooth(f, L), strongly_convex(f, a)), (x, y)),
        ([smooth(f, L), concave(f)], (smooth(f, L), concave(f)), (x, y)),
    ),
    "bounded gradient": adds(
        rules.by_textbook,
        ([lipschitz(f, L), differentiable(f)], (lipschitz(f, L),), (x,)),
        ([lipschitz(f, L)], (lipschitz(f, L),), (x,)),
    ),
    "extremum": adds(rules.stationary, ([LEAST, smooth(f, L)], LEAST), ([BELOW_SHIFTED, smooth(f, L)], BELOW_SHIFTED)),
    "extremum at a kink": adds(rules.stationary, ([LEAST, differentiable(f)], LEAST), ([LEAST], LEAST)),
    "gap": (rules.function_value, (fits("field", of_pair(p1), 2),), (fits("field", of_pair(1 / p1), 2),)),
    "domain": (rules.function_value, (fits("field", of_pair(inner(p, p)), 2),), (fits("field", of_pair(p1), 3),)),
    "ragged list": (
        rules.function_value,
        (fits("sequence_of_matrices", call("listed", column(1), column(2), data=0), 1),),
        (fits("sequence_of_matrices", call("listed", column(1), column(2, 3), data=0), 1),),
    ),
    "curvature": explicitly(smooth(WAVE, 2), smooth(WAVE, 1)),
    "downward curvature": explicitly(smooth(of_number(-(t**2)), 2), smooth(of_number(-(t**2)), 1)),
    "flat coordinate": explicitly(strongly_convex(of_pair(p1**2 + p2**2), 2), strongly_convex(of_pair(p1**2), 2)),
    "mixed term": explicitly(convex(of_pair(p1**2 + p2)), convex(of_pair(p1 * p2))),
    "slopes add up": explicitly(lipschitz(of_pair(3 * p1 + 4 * p2), 5), lipschitz(of_pair(3 * p1 + 4 * p2), 4)),
    "negative constant": explicitly(lipschitz(of_number(t), 1), lipschitz(of_number(t), -1)),
    "kink": explicitly(differentiable(of_number(t**3)), differentiable(KINK)),
    "midpoints": explicitly(convex(KINK), concave(KINK), is_smooth=False),
    "values": explicitly(increasing(of_number(call("max", t, 0))), increasing(KINK), is_smooth=False),
    "smooth by values": explicitly(lipschitz(KINK, 1), smooth(KINK, 1), is_smooth=False),
}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_tells_true_from_false(name):
    rule, true, false = CASES[name]
    assert accepted(rule, *true)
    assert not accepted(rule, *false)


def test_every_rule_has_a_case():
    assert {each for each in vars(rules).values() if hasattr(each, "reduce")} <= {case[0] for case in CASES.values()}
