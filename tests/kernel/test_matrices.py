"""Each rule for matrices accepts a true certificate, and rejects a false one or leaves a goal that is false."""

import pytest

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, check, defined, integer, undefined
from symgeo.kernel.instances import admissibility
from symgeo.kernel.rules import domains
from symgeo.kernel.rules import matrices as rules
from symgeo.kernel.rules import matrix_signs as signs
from symgeo.strategies.prover import new_search
from symgeo.terms import ONE, Term, call, num, var
from symgeo.terms.matrices import RANDOM, boxed, difference, explicit, identity, inner, norm, product, transposed

n, m, k, c, i = map(var, "nmkci")
A, B = (Term("matrix", (n, n), name) for name in "AB")
X, u, v = Term("matrix", (n, m), "X"), Term("matrix", (n, ONE), "u"), Term("matrix", (n, ONE), "v")
x, z = (Term("matrix", (n, ONE, RANDOM), name) for name in "xz")
UNIT = identity(n)
SIZES = [integer(n), integer(m), integer(k), call(">=", n, 1), call(">=", m, 1), call(">=", k, 0)]


def named(op):
    return lambda *args: call(op, *args)


equal, invertible, full_rank = named("is_equal"), named("is_invertible"), named("is_full_rank")
definite, semidefinite = named("is_positive_definite"), named("is_positive_semidefinite")
trace, det, inverse, mean = named("trace"), named("determinant"), named("matrix_inverse"), named("matrix_expectation")
plus, times = named("matrix_add"), named("matrix_scale")
symmetric, eigmin = named("is_symmetric"), named("eigmin")


def slope(body):
    return call("matrix_gradient", body, u, u)


def outer(first, second=None):
    return product(first, transposed(second or first))


def numbers(*rows):
    return explicit([list(map(num, row)) for row in rows])


def outcomes(*values):
    return call("matrix_outcomes", *(boxed(num(value)) for value in values))


def diagonal(entry, last=n):
    return call("matrix_diagonal", call("lambda", entry, i), 1, last)


def accepted(rule, proposition, facts=(), *args):
    goal = Goal(Context.of([*SIZES, *facts]), proposition)
    proof = new_search().by(rule, goal, *args)
    return proof is not None and check(goal, proof) is not None


WHITE_X, WHITE_Z = equal(mean(outer(x)), UNIT), equal(mean(outer(z)), UNIT)
SINGULAR, REGULAR = numbers([1, 2], [2, 4]), numbers([1, 2], [2, 5])
FOURTH_DEGREE = mean(boxed(trace(product(transposed(x), z)) ** 2))
ORTHONORMAL = equal(product(transposed(X), X), identity(m))
RAMP = call("matrix_sum", times(i, v), i, 1, k)
GRAM = product(transposed(X), A, X)

# A rule; a true proposition, its facts and the rule's arguments; and the same for a false one.
CASES = {
    "inverse": (rules.matrix_defined, (defined(inverse(A)), [invertible(A)]), (defined(inverse(A)), [invertible(B)])),
    "shapes": (rules.matrix_defined, (defined(trace(outer(X))), []), (defined(trace(product(X, X))), [])),
    "entry": (rules.matrix_defined, (defined(call("entry", A, n - 1, 0)), []), (defined(call("entry", A, n, 0)), [])),
    "sequence": (rules.matrix_defined, (defined(diagonal(1 / i)), []), (defined(diagonal(1 / (i - 1))), [])),
    "size": (rules.matrix_defined, (defined(identity(k)), []), (defined(identity(k - 1)), [])),
    "moment": (rules.matrix_defined, (defined(mean(x)), [WHITE_X]), (defined(mean(outer(x))), [equal(mean(x), u)])),
    "moment of a projection": (
        rules.matrix_defined,
        (defined(mean(x)), [equal(mean(outer(difference(x, u))), A)]),
        (defined(mean(x)), [equal(mean(product(A, outer(x))), A)]),
    ),
    "moment of a difference": (
        rules.matrix_defined,
        (defined(mean(outer(x, z))), [WHITE_X, WHITE_Z]),
        (defined(mean(outer(x, z))), [equal(mean(outer(difference(x, z))), A)]),
    ),
    "product of moments": (
        rules.matrix_defined,
        (defined(FOURTH_DEGREE), [equal(mean(outer(x), z), UNIT), WHITE_Z]),
        (defined(FOURTH_DEGREE), [WHITE_X, WHITE_Z]),
    ),
    "random logarithm": (
        rules.matrix_defined,
        (defined(mean(boxed(call("log", call("exp", trace(outer(x))))))), [WHITE_X]),
        (defined(mean(boxed(call("exp", call("log", trace(outer(x, u))))))), [WHITE_X]),
    ),
    "random scalar": (
        rules.matrix_defined,
        (defined(trace(mean(outer(x)))), [WHITE_X]),
        (defined(trace(outer(x))), [WHITE_X]),
    ),
    "random part": (domains.part_of_fact, (defined(mean(outer(x))), [WHITE_X]), (defined(outer(x)), [WHITE_X])),
    "random value": (
        rules.matrix_value,
        (call("is_matrix_value", x, n, 1, RANDOM), []),
        (call("is_matrix_value", x, n, 1), []),
    ),
    "shape of a value": (
        rules.matrix_value,
        (call("is_matrix_value", X, n, m), []),
        (call("is_matrix_value", X, m, n), []),
    ),
    "cyclic": (
        rules.matrix_algebra,
        (call("==", trace(product(A, B)), trace(product(B, A))), []),
        (equal(product(A, B), product(B, A)), []),
    ),
    "one-sided inverse": (
        rules.matrix_algebra,
        (equal(outer(A), UNIT), [equal(product(transposed(A), A), UNIT)]),
        (equal(outer(X), UNIT), [ORTHONORMAL]),
    ),
    "orthogonal": (
        rules.matrix_algebra,
        (call("==", det(A) ** 2, 1), [call("is_orthogonal", A)]),
        (call("==", det(A), 1), [call("is_orthogonal", A)]),
    ),
    "cancelling a number": (
        rules.matrix_algebra,
        (equal(A, B), [equal(times(c, A), times(c, B)), call(">", c, 0)]),
        (equal(A, B), [equal(times(c, A), times(c, B))]),
    ),
    "empty inverse": (
        rules.matrix_algebra,
        (call("==", c * trace(inverse(times(c, UNIT))), n), []),
        (call("!=", c + trace(inverse(times(c, identity(k)))) ** 2, 0), [call(">=", c, 0)]),
    ),
    "empty diagonal": (
        rules.matrix_algebra,
        (call("==", trace(diagonal(c, k)), c * k), []),
        (call(">", c**2 + trace(diagonal(1 / c, k)) ** 2, 0), []),
    ),
    "conditioning": (
        rules.matrix_algebra,
        (equal(mean(outer(x, z)), product(u, transposed(mean(z)))), [equal(mean(x, z), u), WHITE_X, WHITE_Z]),
        (equal(mean(outer(x, z)), product(u, transposed(mean(z)))), [equal(mean(x), u), WHITE_X, WHITE_Z]),
    ),
    "entries": (rules.by_entries, (definite(REGULAR), []), (definite(SINGULAR), [])),
    "all minors": (rules.by_entries, (semidefinite(SINGULAR), []), (semidefinite(numbers([0, 0], [0, -1])), [])),
    "asymmetric": (
        rules.by_entries,
        (invertible(numbers([1, 1], [0, 1])), []),
        (definite(numbers([1, 1], [0, 1])), []),
    ),
    "explicit inverse": (
        rules.by_entries,
        (defined(trace(inverse(REGULAR))), []),
        (defined(trace(inverse(SINGULAR))), []),
    ),
    "fails": (
        rules.by_entries,
        (call("fails", invertible(SINGULAR)), [], 0),
        (call("fails", invertible(REGULAR)), [], 0),
    ),
    "outcomes": (
        rules.by_entries,
        (equal(mean(outcomes(1, -1, 1, -1), outcomes(0, 0, 1, 1)), numbers([0])), []),
        (equal(mean(outcomes(1, -1, 1, -1), outcomes(0, 1, 0, 1)), numbers([0])), []),
    ),
    "through": (
        rules.equal_through,
        (equal(A, UNIT), [equal(A, B), equal(B, UNIT)], B),
        (equal(A, UNIT), [equal(A, B)], B),
    ),
    "multiply": (
        rules.multiply,
        (equal(u, v), [equal(product(A, u), product(A, v)), invertible(A)], A),
        (equal(u, v), [equal(product(A, u), product(A, v))], A),
    ),
    "determinant": (
        rules.by_determinant,
        (invertible(product(A, B)), [invertible(A), invertible(B)]),
        (invertible(plus(A, B)), [invertible(A), invertible(B)]),
    ),
    "right inverse": (
        rules.by_right_inverse,
        (invertible(A), [equal(product(A, B), UNIT)], B),
        (invertible(transposed(X)), [ORTHONORMAL], X),
    ),
    "diagonal": (rules.by_diagonal_entries, (semidefinite(diagonal(i - 1)), []), (definite(diagonal(i - 1)), [])),
    "singular": (domains.outside_domain, (undefined(inverse(SINGULAR)), [], 0), (undefined(inverse(REGULAR)), [], 0)),
    "sum": (
        signs.by_parts,
        (definite(plus(A, B)), [semidefinite(A), definite(B)], 1),
        (definite(plus(A, B)), [semidefinite(A), semidefinite(B)], 2),
    ),
    "multiple": (signs.by_parts, (semidefinite(times(c**2, UNIT)), []), (definite(times(c**2, UNIT)), [])),
    "product": (
        signs.by_parts,
        (definite(inverse(A)), [definite(A)]),
        (definite(product(A, B)), [definite(A), definite(B)]),
    ),
    "equal matrix": (
        signs.as_equal_matrix,
        (definite(A), [equal(A, UNIT)], UNIT),
        (definite(A), [equal(product(A, A), UNIT)], UNIT),
    ),
    "congruence": (
        signs.congruence,
        (definite(GRAM), [definite(A), full_rank(X), call(">=", n, m)]),
        (definite(GRAM), [definite(A), full_rank(X)]),
    ),
    "not congruent": (
        signs.congruence,
        (semidefinite(GRAM), [definite(A)]),
        (semidefinite(product(B, A, B)), [definite(A)]),
    ),
    "from definite": (signs.from_definite, (invertible(A), [definite(A)]), (invertible(A), [semidefinite(A)])),
    "rank": (signs.full_rank, (full_rank(X), [ORTHONORMAL], "columns"), (full_rank(X), [], "columns")),
    "trace": (
        signs.trace_sign,
        (call(">", trace(A), 0), [definite(A)], A, True),
        (call(">", trace(identity(k)), 0), [], identity(k), True),
    ),
    "trace of a product": (
        signs.trace_of_product,
        (call(">=", trace(product(A, B)), 0), [semidefinite(A), semidefinite(B)], A, B),
        (call(">=", trace(product(A, B)), 0), [semidefinite(A)], A, B),
    ),
    "Cauchy-Schwarz": (
        signs.cauchy_schwarz,
        (call(">=", trace(product(transposed(u), A, u)), 0), [semidefinite(A)], u, A, v),
        (call(">=", trace(product(transposed(u), A, u)), 0), [call("is_symmetric", A)], u, A, v),
    ),
    "Cauchy-Schwarz in norms": (
        signs.cauchy_schwarz,
        (call("<=", inner(u, v), norm(u) * norm(v)), [], u, UNIT, v, True),
        (call("<=", inner(u, v), norm(u) * norm(v) / 2), [], u, UNIT, v, True),
    ),
    "quadratic form": (
        signs.by_quadratic_form,
        (semidefinite(difference(UNIT, outer(u))), [call("<=", inner(u, u), 1)], "w"),
        (semidefinite(difference(UNIT, outer(u))), [call("<=", inner(u, u), 2)], "w"),
    ),
    "form at an old vector": (
        signs.by_quadratic_form,
        (semidefinite(A), [semidefinite(A), call(">=", inner(u, product(A, u)), 0)], "w"),
        (semidefinite(A), [symmetric(A), call(">=", inner(u, product(A, u)), 0)], "u"),
    ),
    "form of a skew matrix": (
        signs.by_quadratic_form,
        (semidefinite(difference(A, transposed(A))), [symmetric(A)], "w"),
        (semidefinite(difference(A, transposed(A))), [], "w"),
    ),
    "zero norm": (
        signs.by_quadratic_form,
        (equal(u, v), [call("<=", norm(difference(u, v)), 0)], "w"),
        (equal(u, v), [call("==", norm(u), norm(v))], "w"),
    ),
    "Rayleigh": (
        signs.rayleigh,
        (call(">=", eigmin(A), 0), [semidefinite(A)], eigmin(A), "w"),
        (call(">=", eigmin(A), 0), [symmetric(A)], eigmin(A), "w"),
    ),
    "Rayleigh at an old vector": (
        signs.rayleigh,
        (call("<=", eigmin(A) * inner(u, u), inner(u, product(A, u))), [symmetric(A)], eigmin(A), "w"),
        (call("==", inner(u, u), 1), [symmetric(A)], eigmin(A), "u"),
    ),
    "Rayleigh without symmetry": (
        signs.rayleigh,
        (symmetric(A), [symmetric(A)], eigmin(A), "w"),
        (symmetric(A), [], eigmin(A), "w"),
    ),
    "no eigenvalue": (
        domains.outside_domain,
        (undefined(eigmin(numbers([1, 2], [0, 1]))), [], 0),
        (undefined(eigmin(REGULAR)), [], 0),
    ),
    "no entry": (
        domains.outside_domain,
        (undefined(call("entry", REGULAR, 2, 0)), [], 1),
        (undefined(call("entry", REGULAR, 1, 0)), [], 1),
    ),
    "inner product with a sum": (
        rules.as_fold,
        (call("==", inner(u, RAMP), call("summation", inner(u, times(i, v)), i, 1, k)), [], inner(u, RAMP)),
        (call("==", inner(u, RAMP), call("summation", inner(u, times(i, v)), i, 2, k)), [], inner(u, RAMP)),
    ),
    "entries of a matrix product": (
        rules.as_fold,
        (call("==", c, c), [], inner(u, v)),
        (call("==", c, c), [], inner(A, B)),
    ),
    "commuting factors": (
        signs.by_parts,
        (semidefinite(product(A, B)), [semidefinite(A), semidefinite(B), equal(product(A, B), product(B, A))]),
        (semidefinite(product(A, B)), [semidefinite(A), semidefinite(B)]),
    ),
    "chain rule": (
        rules.chain_rule,
        (
            equal(slope(inner(u, product(A, u))), times(2, product(A, u))),
            [symmetric(A)],
            slope(inner(u, product(A, u))),
        ),
        (equal(slope(inner(u, product(A, u))), times(2, product(A, u))), [], slope(inner(u, product(A, u)))),
    ),
    "chain rule at a kink": (
        rules.chain_rule,
        (defined(slope(norm(u))), [call(">", inner(u, u), 0)], slope(norm(u))),
        (defined(slope(norm(u))), [], slope(norm(u))),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_tells_true_from_false(name):
    rule, true, false = CASES[name]
    assert accepted(rule, *true)
    assert not accepted(rule, *false)


def test_every_rule_has_a_case():
    defined_there = {value for module in (rules, signs) for value in vars(module).values() if hasattr(value, "reduce")}
    assert defined_there <= {case[0] for case in CASES.values()}


@pytest.mark.parametrize("symbol", [c, Term("function", (), "f")])
def test_neither_a_variable_nor_a_function_takes_a_random_value(symbol):
    value = trace(outer(x)) if symbol is c else call("lambda", trace(outer(x)), i)
    with pytest.raises(Rejected):
        list(admissibility(c, ((symbol, value),), total=False))


@pytest.mark.parametrize("rule", [rules.by_entries, rules.matrix_algebra])
def test_a_random_number_does_not_leave_an_expectation(rule):
    scaled = times(Term("random_variable", (), "R"), Term("matrix", (ONE, ONE), "w"))
    assert not accepted(rule, equal(mean(scaled), scaled))
