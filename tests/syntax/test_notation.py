"""What each notation is read as, and that what is printed reads back."""

import tomllib
from pathlib import Path

import pytest
from latex2mathml.converter import convert

from symgeo import Claim, InputError, check, verify
from symgeo.syntax.latex import latex
from symgeo.terms import OPERATORS, Sort, Term, num, unfold, var

DATA = Path(__file__).parents[1] / "data"
TABLES = tomllib.loads((DATA / "notation-claims.toml").read_text(encoding="utf-8"))["claim"]
FUNCTIONS = [
    name
    for name, row in OPERATORS.items()
    if row.spellings and not row.binds and {*row.takes, row.gives} == {Sort.NUMBER} and row.takes
]
VECTORS = "x, y in R^d, A in R^(d, d)"
FURTHER = [
    ('limit(1/x, x, 0, "-") == -oo', ""),
    ('limit(sin(x)/x, x, 0, "+-") == 1', ""),
    ("not x > 1 or x > 0 and x != 5", ""),
    ("diff(x^3, x, 2, at=y + 1) >= 0", ""),
    ("sup(dot(z, y), z, z in R^d and norm(z) <= 1) == norm(y)", VECTORS),
    ("x[1]*A[i, 2] + norm(x, oo) <= norm(x, 1)*[[1, 2], [3, 4]][1, 1]", VECTORS),
    ("x.T*A*x/2 == trace(A*x*x.T)/2 and A - A >= 0 and x/2 != y", VECTORS),
    ("forall((u, v), f(u) >= f(v) + dot(grad(f, v), u - v)) and f(x) > 0", VECTORS + ", convex(f)"),
    ("E[E[X | Y, Z]] == P(X > 0 | Y > 0) + Var[X | Y] + entropy(Normal(0, 1))", "random(X, Y, Z)"),
    ("information((X, Y), Z | W) >= 0", "discrete(X, Y, Z, W), independent((X, Y), W)"),
    ("E[X*X.T] >= E[X]*E[X].T", "X ~ MultivariateNormal(m, S), m in R^d, S in R^(d, d)"),
    ("mu.integral(f(v), v) >= Measure({0: 1, 1: 1/2}).integral(v, v)", "function(f), mu.everywhere(f(v) > 0, v)"),
    ("`pi` + `a b` > pi", ""),
]


def meaning(claim):
    return unfold(claim.statement), set(map(unfold, claim.conditions))


@pytest.mark.parametrize(
    ("statement", "where"), [*((table["statement"], table.get("where", ())) for table in TABLES), *FURTHER]
)
def test_a_claim_prints_as_text_that_reads_back_and_as_latex(statement, where):
    claim = Claim("first", statement, where=where or ())
    assert meaning(Claim("second", str(claim.statement), where=claim.domain_text)) == meaning(claim)
    assert "<mi>\\" not in convert(claim._repr_latex_().strip("$"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_spelling_of_a_function_is_its_operator(name):
    args = (num(2), var("x"))[-len(OPERATORS[name].takes) :]
    for spelling in OPERATORS[name].spellings:
        claim = Claim("spelled", f"{spelling}({', '.join(map(str, args))}) > 0")
        assert claim.statement.args[0] is Term(name, args)


@pytest.mark.parametrize(
    ("short", "long", "where"),
    [
        ("x in (0, 1]", "0 < x and x <= 1", ""),
        ("x, y in [0, oo)", "0 <= x and 0 <= y", ""),
        ("a <= b < c", "a <= b and b < c", ""),
        ("2^n! > ||x| - |y||", "2^factorial(n) > abs(abs(x) - abs(y))", ""),
        ("log(x, b) == ceil(x)", "log(x)/log(b) == -floor(-x)", ""),
        ("P(|X| > 1 | X > 0) > 0", "P[abs(X) > 1 | X > 0] > 0", "random(X)"),
        ("E[X] > 0", "E(X) > 0", "X ~ Gamma(a, rate=b)"),
        ("‖x‖² > 0", "sqrt(x.T*x)^2 > 0", VECTORS),
        ("norm(A) > 0", 'norm(A, "fro") > 0', VECTORS),
        ("A <= eye(d)", "psd(eye(d) - A)", VECTORS),
        ("𝑥 + sin(𝜋) > µ", "x + sin(pi) > μ", ""),
    ],
)
def test_two_spellings_mean_the_same(short, long, where):
    assert meaning(Claim("short", short, where=where or ())) == meaning(Claim("long", long, where=where or ()))


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        ("E[X^2] == E[X]^2", "", "nothing in X.*is random"),
        ("norm(x) >= 0", "", "declare a vector"),
        ("x + 1 == x", VECTORS, "is a number"),
        ("x*y == 0", VECTORS, "do not fit"),
        ("A + I >= 0", VECTORS, r"eye\(d\)"),
        ("A^T == A", VECTORS, r"A\.T"),
        ("x >= 0", VECTORS, "square"),
        ("|x| > 0", VECTORS, r"norm\(x\)"),
        ("‖A‖ > 0", VECTORS, "two ways"),
        ("E[X | Y | Z] > 0", "random(X, Y, Z)", "two ways"),
        ("|a|b|c| > 0", "", "two ways"),
        ("n!! > 0", "", "double factorial"),
        ("x == O(x)", "", "needs a condition"),
        ("x == 1 + 2*O(x)", "x -> 0", "an order is written"),
        ("sin(x) == x", "x -> 0", "goes with O"),
        ("x == O(1)", "x -> 0, x^3 > 0", "leave out the condition"),
        ("x == O(1)", "x -> 0-, x > 0", "no way to approach"),
        ("a > a[1]", "", "function"),
        ("f(x) > f(1)", VECTORS + ", convex(f)", "two different shapes"),
        ("ϵ - ε == 0", "", "two forms of one letter"),
        (r"\frac{1}{2} > 0", "", "--latex"),
    ],
)
def test_what_has_no_one_meaning_is_refused_with_its_cause(statement, where, cause):
    with pytest.raises(InputError, match=cause):
        Claim("refused", statement, where=where or ())


def test_a_name_that_is_not_called_or_indexed_stays_a_variable():
    names = ["beta", "zeta", "P", "O", "R", "sup", "inf", "Var", "norm", "sum"]
    assert {symbol.data for symbol in Claim("names", " + ".join(names) + " > 0").symbols} == set(names)


def test_an_index_and_the_end_of_its_range_are_integers():
    claim = Claim("whole", "sum(a[i], (i, 1, n - 1)) > a[k + 1] + c")
    assert claim.domain_text == ["n in Integers", "k in Integers"]


def test_a_bound_index_does_not_make_its_free_namesake_whole():
    claim = Claim("bound", "f(sum(x[t], (t, 1, T))) > t", where="all(x[t] in R^d, (t, 1, T)), convex(f)")
    assert "t in Integers" not in claim.domain_text


def test_a_condition_on_the_variable_of_an_order_chooses_its_side():
    assert str(Claim("side", "sqrt(x) == o(1)", where="x -> 0, x > 0").statement).endswith("as x -> 0+")


def test_a_definition_hides_a_built_in():
    assert check("beta(3, 1) + gamma(1) == 7", define=["beta(a, b) = a - b", "gamma(t) = 5*t"]).outcome == "proved"


def test_a_definition_is_read_under_the_declarations_of_each_claim():
    definitions = ["loss(w) = norm(A*w - y)^2", "spread(Z) = E[Z^2] - E[Z]^2"]
    where = VECTORS + ", random(X)"
    named = Claim("named", "loss(2*x) > spread(X + 1)", where=where, define=definitions)
    plain = Claim("plain", "norm(A*(2*x) - y)^2 > E[(X + 1)^2] - E[X + 1]^2", where=where)
    assert meaning(named) == meaning(plain)
    assert str(named.statement) == "loss(2*x) > spread(X + 1)"


def test_norms_are_printed_as_in_a_paper():
    statement = Claim("step", "norm(x - eta*y)^2 >= 0", where=VECTORS).statement
    assert latex(statement) == r"\lVert x - \eta\,y\rVert ^{2} \ge 0"


def test_a_chain_and_shared_definitions_in_a_claim_file(tmp_path):
    file = tmp_path / "chain.toml"
    file.write_text("""
        define = ["square(t) = t^2"]
        [[claim]]
        id = "chain"
        statement = "2*a*b"
        steps = [
          { relation = "<=", to = "square(a) + square(b)", why = "A square is not negative." },
          { relation = "<", to = "square(a) + square(b) + 1" },
        ]
    """)
    (verdict,) = verify(file)
    assert (verdict.outcome, str(verdict.claim.statement)) == ("proved", "2*a*b < square(a) + square(b) + 1")
    assert [step.id for step in verdict.claim.steps] == ["chain.1", "chain.2"]
