"""Reading never merges two names or drops an assumption, and what is printed tells apart what the kernel does."""

from pathlib import Path

import pytest
import sympy
import sympy.stats
from sympy import Abs, Derivative, Determinant, Eq, IndexedBase, Integral, MatMul, MatrixSymbol, Max, Sum, Symbol, sqrt

from symgeo import Claim, Diagonal, ForAll, InputError, Measure, check, define, expectation, verify
from symgeo.syntax.latex import latex

x, t, k, v = sympy.symbols("x t k v")
a, m = Symbol("a", positive=True), Symbol("m", positive=True, integer=True)
s = IndexedBase("s")


def test_names_constants_and_sequences_in_text(tmp_path):
    verdicts = verify(Path(__file__).parents[1] / "data" / "names-and-limits.toml", store=tmp_path, jobs=1)
    assert [verdict.claim.id for verdict in verdicts if not verdict.ok] == []


def test_a_definition_is_not_mpmaths_function_of_that_name():
    phi, beta, zeta = map(define, ["phi(x) = exp(-x^2/2)/sqrt(2*pi)", "beta(a, b) = a - b", "zeta(x) = x^2"])
    assert check(x * Max(phi(0), 1) < x / 2, where=x > 0).outcome == "refuted"
    assert check(x**2 * Abs(beta(1, 2)) <= 0).outcome == "refuted"
    assert check(x * zeta(0.5) < 0, where=x > 0).outcome == "refuted"


def test_a_definition_keeps_what_sympy_assumed():
    g, root = define("g(x)", a * x**2), define("r(a)", sqrt(a**2))
    assert check(g(x) >= 0).outcome == check("g(x) >= 0", define=g).outcome == "proved"
    assert check(sympy.diff(g(x), a) + t**2 <= t**2 + x**2 / 2).outcome == "refuted"
    assert check(Eq(root(x), x)).outcome == "refuted"
    assert check(Eq(root(x), x), where=x > 0).outcome == "proved"


def test_a_definition_with_a_positive_parameter_works_under_the_operators():
    f = define("f(a)", 1 / a + sympy.log(a))
    assert check("diff(f(x), x) == 1/x - 1/x^2", where="x > 0", define=f).outcome == "proved"
    assert check("integrate(f(x), (x, 1, 2)) == 3*log(2) - 1", define=f).outcome == "proved"
    assert check("limit(x*f(x), x, 0) == 1", define=f).outcome == "proved"


def odd_skew_matrix():
    size = Symbol("n", odd=True)
    matrix = MatrixSymbol("K", size, size)
    return Claim("odd", Eq(Determinant(matrix), 0), where=Eq(matrix.T, -matrix))


def random_vector():
    vector = sympy.stats.MultivariateNormal("Y", [0, 0], [[1, 0], [0, 1]])
    return Claim("vector", Eq(expectation(vector[0] ** 2), expectation(vector[0]) ** 2))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (odd_skew_matrix, "carries an assumption"),
        (random_vector, "JointRandomSymbol"),
        (lambda: Claim("scalar", sympy.stats.Normal("X", 0, 1) ** 2 + t >= t), "RandomSymbol"),
        (lambda: Claim("order", Eq(sympy.sin(x), x + sympy.O(x**3), evaluate=False)), "Order"),
        (lambda: Claim("namesakes", a - Symbol("a") + t**2 >= 0), "both called a"),
        (lambda: Claim("bound", Eq(Integral(sqrt(a**2), (a, -1, 1)), t)), "all over its range"),
        (lambda: Claim("kinds", Eq(sympy.Function("s")(1), s[1])), "two different kinds"),
    ],
)
def test_what_sympy_means_otherwise_is_refused_by_name(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_distinct_symbols_stay_distinct():
    assert check(Symbol("ϑ") - Symbol("θ") + t**2 >= 0).outcome == "refuted"


@pytest.mark.parametrize("name", ["#2", "#3"])
def test_no_name_is_private_to_the_kernel(name):
    assert check(Eq(Sum(s[k], (k, 1, m)), Sum(s[Symbol(name)], (k, 1, m)))).outcome == "refuted"
    free, own = (Sum(factor * sympy.sin(k), (k, 1, m)) > 0 for factor in (Symbol(name), k))
    assert check(free, where=own, timeout=1).outcome != "proved"


def test_sympys_piecewise_and_product_mean_what_they_mean_there():
    assert check(Eq(sympy.Piecewise((x, x > 0), (-x, True)), Abs(x), evaluate=False)).outcome == "proved"
    assert str(Claim("product", sympy.Product(k, (k, 1, m)) >= 1).statement) == "product(k, (k, 1, m)) >= 1"


@pytest.mark.parametrize(
    "sides",
    [
        (Symbol("s_1"), s[1]),
        (Symbol("pi"), sympy.pi),
        (define("h(t) = t^2")(x), define("h(t) = t^3")(x)),
    ],
)
def test_different_things_are_printed_differently(sides):
    verdict = check(Eq(*sides, evaluate=False))
    left, right = verdict.claim.statement.args
    assert verdict.outcome == "refuted"
    assert str(left) != str(right)
    assert latex(left) != latex(right)


def printed(statement):
    return latex(Claim("printed", statement).statement)


def test_print_shows_a_range_a_space_and_the_reach_of_an_operator():
    f, matrix = sympy.Function("f"), MatrixSymbol("A", m, m)
    assert r"k = 0, \dots, 1" in printed(ForAll(k**2 >= k, (k, 0, 1)))
    assert printed(Measure("mu").everywhere(f(v) > 0, v)) != printed(Measure("rho").everywhere(f(v) > 0, v))
    assert "(k - 1)" in printed(Eq(sympy.Trace(Diagonal((k - 1) * (k - 4) + 1, (k, 1, 4))), 0))
    scaled = MatMul(Derivative(t**2, t), matrix)
    assert printed(Eq(scaled, 2 * t * matrix, evaluate=False)).startswith(r"\left(\frac")


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        ("limit(summation((-1)^k, (k, 1, 2*x)), x, oo) == 0", ()),
        ("limit(r^x, x, oo) == 0", "-1 < r < 0"),
        ("limit(sin(pi*x), x, oo) == 0", "x in Integers"),
    ],
)
def test_the_limit_of_a_sequence_is_printed_as_one(statement, where):
    verdict = check(statement, where=where)
    assert verdict.outcome == "proved"
    assert '"whole"' in str(verdict.claim.statement)
    assert r"x \in \mathbb{Z}" in latex(verdict.claim.statement)


@pytest.mark.parametrize(
    ("statement", "where", "hint"),
    [
        ("e^x >= 1 + x", (), "Euler's number is E"),
        ("integrate(exp(-x), (x, 0, inf)) == 1", (), "infinity is oo"),
        ("p*q > 0", "0 < p, q < 1", "p, q in (0, 1)"),
        ("I^2 == -1", (), "no imaginary unit"),
    ],
)
def test_a_probable_slip_gets_a_hint(statement, where, hint):
    verdict = check(statement, where=where)
    assert verdict.outcome == "refuted"
    assert hint in verdict.reason


def test_a_long_chain_of_definitions_gets_a_verdict_or_one_line():
    def chain(body):
        return ["f0(t) = t", *(f"f{n}(t) = {body.format(f'f{n - 1}(t)')}" for n in range(1, 151))]

    assert check("f150(x) == x + 150", define=chain("{} + 1")).outcome == "proved"
    with pytest.raises(InputError, match="nested"):
        check("f150(x) <= 2", define=chain("sin(1 + {})"))
