"""Random claims and the kernel's lemmas, against NumPy. Formula text is evaluated as Python, not through terms."""

from random import Random

import numpy as np
import pytest

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.rules import unknowns
from symgeo.kernel.rules.matrices import derivative_at
from symgeo.running.decide import decide
from symgeo.strategies.matrices import floats
from symgeo.terms import ONE, Term, call, conjuncts, num, unfold

WHERE = ["x, y in R^d", "A, B in R^(d, d)", "psd(A)", "convex(f)", "smooth(f, 2)"]
VECTORS = ["x", "y", "x + y", "x - y", "x - 2*y", "A@x", "grad(f, x)", "x - grad(f, x)/2", "grad(f, x) - grad(f, y)"]
KINDS = [
    ["norm({v})^2", "dot({v}, {w})", "norm({v})*norm({w})"],
    ["norm({v})", "norm({v}, 1)", "norm({v}, oo)"],
    ["f({v}) - f({w})", "dot(grad(f, {v}), {v} - ({w}))", "norm({v} - ({w}))^2"],
    ["eigmin(A)", "eigmax(A)", "trace(A)", "norm(B, 2)", "norm(B, 'fro')", "norm(A + B, 2)", "eigmin(B + B.T)"],
]


def model(rng):
    """A convex function whose Hessian is at most 2, with vectors and matrices of some size and scale."""
    d = int(rng.choice([1, 2, 3, 9]))
    root, frame = rng.normal(size=(d, rng.integers(1, d + 1))), np.linalg.qr(rng.normal(size=(d, d)))[0]
    bends, share, tilt = 2 * rng.choice([0, 0.5, 1], d), rng.choice([0, 1]), rng.normal(size=d) * rng.integers(2)

    def f(v):
        u = frame @ v
        return bends @ (share * u**2 / 2 + (1 - share) * np.hypot(1, u)) + tilt @ v

    def grad(_, v):
        u = frame @ v
        return frame.T @ (bends * (share * u + (1 - share) * u / np.hypot(1, u))) + tilt

    x, y = (rng.normal(size=d) * rng.choice([0.1, 1, 5]) for _ in range(2))
    return {"x": x, "y": y, "A": root @ root.T, "B": rng.normal(size=(d, d)), "f": f, "grad": grad}


def in_numpy(text, values):
    names = {"norm": np.linalg.norm, "dot": np.dot, "trace": np.trace, "oo": np.inf, "det": np.linalg.det}
    names |= {"eigmin": lambda m: np.linalg.eigvalsh(m)[0], "eigmax": lambda m: np.linalg.eigvalsh(m)[-1]}
    names |= {"inv": np.linalg.inv, "log": np.log, "exp": np.exp}
    return eval(text.replace("^", "**"), names, values)


def as_formula(text):
    return text.replace("@", "*").replace("'", '"')


def random_sides(random):
    kind = random.choice(KINDS)
    vectors = random.sample(VECTORS, 2)
    parts = [random.choice(kind).format(v=random.choice(vectors), w=random.choice(vectors)) for _ in range(3)]
    return parts[0], f"{random.choice([1, 1, 2])}*({parts[1]}) + {random.choice([0, 1, 1, 2])}*({parts[2]})"


def witness_in_numpy(witness):
    values = {name: floats.evaluate(witness[name], {}) for name in "xyAB"}
    d, text = len(values["x"]), str(witness["f"].args[0]).replace("Abs", "abs").replace("Max", "max")

    def f(v):
        return eval(text, {"sqrt": np.sqrt}, {"y": [None, *v]})

    def grad(_, v):
        return np.array([(f(v + 1e-5 * e) - f(v - 1e-5 * e)) / 2e-5 for e in np.eye(d)])

    return values | {"x": values["x"][:, 0], "y": values["y"][:, 0], "f": f, "grad": grad}


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 40), marks=pytest.mark.slow)])
def test_verdicts_agree_with_numpy(seeds):
    rng, outcomes = np.random.default_rng(0), set()
    models = [model(rng) for _ in range(150)]
    for seed in seeds:
        left, right = random_sides(Random(seed))
        # The last condition always holds. It puts every symbol in the witness.
        claim = Claim(
            "c",
            as_formula(f"{left} <= {right}"),
            where=[*WHERE, "f(x - y) <= f(x - y) + trace(A + B)^2"],
            expect="refuted",
        )
        found = decide(claim, {}, seconds=600, seed=0, depth=0)
        outcomes.add(found.outcome)
        if found.outcome == "proved":
            assert max(in_numpy(f"{left} - ({right})", values) for values in models) < 1e-8, claim
        elif found.outcome == "refuted":
            assert in_numpy(f"{left} - ({right})", witness_in_numpy(found.witness)) > 0, claim
    assert {"proved", "refuted"} <= outcomes


@pytest.mark.parametrize(
    "text",
    [
        "trace(B@B@A@B.T)",
        "log(det(B@B.T + A))",
        "dot(x, inv(B)@y)^2/(1 + norm(B@x)^2)",
        "norm(B@x - y)*exp(trace(B))",
        "trace(trace(B)*B@A)",
    ],
)
def test_gradients_agree_with_differences(text):
    rng = np.random.default_rng(1)
    values = {"x": rng.normal(size=3), "y": rng.normal(size=3), "A": np.diag([1.0, 2, 3]), "B": rng.normal(size=(3, 3))}
    statement = unfold(Claim("c", as_formula(f"diff({text}, B) == 0"), where=WHERE[:2]).statement)
    formula = derivative_at(statement.args[0])[1].args[1]
    point = {x: 3.0 if x.op == "var" else values[x.data].reshape(3, -1) for x in formula.free}
    steps = 1e-6 * np.eye(9).reshape(9, 3, 3)
    ends = [[in_numpy(text, values | {"B": values["B"] + sign * step}) for sign in (1, -1)] for step in steps]
    expected = np.reshape([(up - down) / 2e-6 for up, down in ends], (3, 3))
    assert floats.evaluate(formula, point) == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_explicit_spectra_and_norms_agree_with_numpy():
    rng = np.random.default_rng(2)
    for _ in range(20):
        m = rng.integers(-3, 4, size=(2, rng.integers(1, 4)))
        gram, column = m.T @ m - np.eye(m.shape[1], dtype=int), m.T[:, :1]
        cases = [("spectral_norm", m, None, np.linalg.norm(m, 2)), ("determinant", gram, None, np.linalg.det(gram))]
        cases += [(op, gram, None, np.linalg.eigvalsh(gram)[end]) for op, end in (("eigmin", 0), ("eigmax", -1))]
        cases += [
            ("vector_norm", column, order, np.linalg.norm(column[:, 0], p)) for order, p in (("1", 1), ("oo", np.inf))
        ]
        for op, matrix, data, expected in cases:
            term = call(op, call("matrix_explicit", *map(int, matrix.flat), data=matrix.shape[1]), data=data)
            assert floats.evaluate(Entries(Context(), term).scalar(term), {}) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("bends", [(1, 1), (1, 3), (3, 3), (2, 2)])
def test_cited_inequalities_hold_for_quadratics_and_are_tight(bends):
    """The curvature may be anywhere from 1 to 3. A wrong constant would fail at one of the ends, or leave room."""
    x, y, z = (Term("matrix", (num(2), ONE), name) for name in "xyz")
    f, rng = Term("field", x.args, "f"), np.random.default_rng(3)
    body = sum(bend * call("entry", z, i, 0) ** 2 / 2 for i, bend in enumerate(bends))
    values = {f: call("lambda", body, z), x: rng.normal(size=(2, 1)), y: rng.normal(size=(2, 1))}
    smooth, curved = call("is_smooth", f, 3), call("is_strongly_convex", f, 1)
    descent = conjuncts(unknowns.cited_fact((smooth,), (x, y))[1])[0]
    room = [floats.margin(fact, values) for fact in (descent, unknowns.cited_fact((smooth, curved), (x, y))[1])]
    assert min(room) >= 0
    assert [margin == 0 for margin in room] == [bends == (3, 3), bends != (2, 2)]
