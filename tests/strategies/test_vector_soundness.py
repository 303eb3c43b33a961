"""The kernel's gradients, spectra and lemmas, against NumPy. Formula text is evaluated as Python, not through terms."""

import numpy as np
import pytest

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.rules import unknowns
from symgeo.kernel.rules.matrices import derivative_at
from symgeo.strategies.matrices import floats
from symgeo.terms import ONE, Term, call, conjuncts, num, unfold

DECLARED = ["x, y in R^d", "A, B in R^(d, d)"]


def in_numpy(text, values):
    names = {"norm": np.linalg.norm, "dot": np.dot, "trace": np.trace, "det": np.linalg.det}
    names |= {"inv": np.linalg.inv, "log": np.log, "exp": np.exp}
    return eval(text.replace("^", "**"), names, values)


def as_formula(text):
    return text.replace("@", "*")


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
    statement = unfold(Claim("c", as_formula(f"diff({text}, B) == 0"), where=DECLARED).statement)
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
