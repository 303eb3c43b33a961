import json
from fractions import Fraction

import pytest

from symgeo import InputError
from symgeo.syntax.parser import parse_expression
from symgeo.terms import ONE, ZERO, IllFormed, Term, call, num, substitute, subterms, unfold, up_to_renaming, var
from symgeo.terms.json_form import TermWriter, read_terms

x, y, k, n = map(var, "xykn")
A = Term("matrix", (n, n), "A")


@pytest.mark.parametrize(
    ("op", "args", "data"),
    [
        ("no_such_operator", (x,), None),
        ("log", (x, y), None),
        ("max", (x,), None),
        ("add", (x, call("<", x, y)), None),
        ("exp", (A,), None),
        ("trace", (x,), None),
        ("integrate", (call(">", x, 0), x, ZERO, ZERO), None),
        ("summation", (k, k + 1, ONE, n), None),
        ("limit", (x, x, ZERO), 0),
        ("limit", (x, x, ZERO), True),
        ("var", (), 3),
        ("sin", (x,), "data"),
        ("matrix_explicit", (x, y, k), 2),
    ],
)
def test_an_ill_formed_term_cannot_be_built(op, args, data):
    with pytest.raises(IllFormed):
        Term(op, args, data)


@pytest.mark.parametrize("name", ["s", "#1", "#2", "#3", "1", "2", "k1"])
def test_no_symbol_is_taken_for_a_bound_variable(name):
    mixed, square = (Term("summation", (k * other, k, ONE, n)) for other in (var(name), k))
    assert up_to_renaming(mixed) is not up_to_renaming(square)
    assert var(name) in up_to_renaming(mixed).free


def test_terms_that_differ_in_bound_names_alone_are_one():
    texts = ["sum(sum(i*j^2, (j, 1, i)), (i, 1, n))", "sum(sum(j*i^2, (i, 1, j)), (j, 1, n))"]
    first, second = (up_to_renaming(parse_expression(text)) for text in texts)
    assert first is second
    assert first is not up_to_renaming(parse_expression("sum(sum(j*i^2, (j, 1, i)), (i, 1, n))"))


def test_substitution_renames_a_bound_variable_rather_than_capture():
    result = substitute(parse_expression("sum(k*x, (k, 1, n))"), {x: k})
    assert up_to_renaming(result) is up_to_renaming(parse_expression("sum(j*k, (j, 1, n))"))


def test_a_bound_vector_follows_its_size():
    v = Term("matrix", (n, ONE), "v")
    everywhere = Term("for_every", (call(">=", call("vector_norm", v, data="1"), 0), v))
    assert everywhere.free == {n}
    assert substitute(everywhere, {n: k}).free == {k}


def test_a_branch_is_not_a_part_that_must_be_defined():
    term = unfold(parse_expression("Piecewise((log(x), x > 0), (0, True)) + 1/y"))
    assert "log" not in {part.op for part in subterms(term)}
    assert {"log", "div"} <= {part.op for part in subterms(term, bound=True)}


def test_terms_come_back_from_json():
    terms = [unfold(parse_expression("limit(x^(1/3)*sum(a[k], (k, 1, n)), x, 0)")), num(Fraction(10**5000, 7))]
    writer = TermWriter()
    indices = [writer.index(term) for term in terms]
    read = read_terms(json.loads(json.dumps(writer.rows)))
    assert [read[index] for index in indices] == terms


@pytest.mark.parametrize(
    "rows",
    [
        None,
        [["var", [], None]],
        [["neg", [0], None]],
        [["var", [], "x"], ["neg", [-1], None]],
        [["var", [], "x"], ["neg", [False], None]],
        [["var", [], "x"], ["<", [0, 0], None], ["neg", [1], None]],
        [["num", [], 1]],
        [["num", [], {"hex": "1/0"}]],
        [["bound", [], 2]],
        [["var", [], "x"], ["diff", [0, 0, 0], 1.0]],
        [["var", [], "x"], *(["sin", [row], None] for row in range(1000))],
    ],
)
def test_rows_that_are_no_terms_are_refused(rows):
    with pytest.raises(InputError):
        read_terms(rows)
