"""Vectors and matrices. A 1 by 1 matrix is printed as the number that it holds."""

from symgeo.syntax.formula.declarations import is_space, shape_of_space
from symgeo.syntax.formula.reader import Reader, reads
from symgeo.syntax.formula.sequences import range_latex
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import latex, latex_call, latex_form, latex_list, script, writes_latex
from symgeo.syntax.latex_layout import bracketed, is_tall
from symgeo.syntax.text import (
    ATOM,
    POWER,
    PRODUCT,
    RELATION,
    SIGN,
    SUM,
    Written,
    text,
    text_call,
    text_form,
    text_list,
    writes_text,
)
from symgeo.terms import INFINITY, ONE, TRUE, ZERO, Sort, Term, call, num, substitute, unfold, variables
from symgeo.terms import matrix_arithmetic as with_matrices
from symgeo.terms.matrices import SEQUENCES, grid

_WIDEST_PLAIN_MATRIX = 10
_SEQUENCE_NAMES = {"matrix_diagonal": "Diagonal", "matrix_column": "Column"}
_ORDER_SIGNS = {"<": r"\prec", "<=": r"\preceq", ">": r"\succ", ">=": r"\succeq"}
_OF_SQUARE_MATRICES = "trace tr Trace det Determinant inv inverse eigmin eigmax symmetric orthogonal invertible pd psd"


def _matrix(reader: Reader, node: Node) -> Term:
    term = reader.read(node)
    if term.sort is not Sort.MATRIX:
        node.fail(f"{term} is {term.sort}; declare a vector as x in R^d, and a matrix as A in R^(n, d)")
    return term


@reads("in", first=True)
def _declaration(reader: Reader, node: Node) -> Term | None:
    if not is_space(node.parts[1]):
        return None
    member, shape = reader.read(node.parts[0]), shape_of_space(reader, node.parts[1])
    if member.op not in ("matrix", "matrix_item") or not with_matrices.same_shape(with_matrices.shape(member), shape):
        node.fail(f"the size of {member} is declared once, among the conditions, and not inside another formula")
    for size in (size for size in shape if size.free):
        reader.scope.implied += [*(Term("integer", (x,)) for x in variables(size)), call(">=", size, 1)]
    return TRUE


@reads("transpose")
def _transpose(reader: Reader, node: Node) -> Term:
    return Term("matrix_transpose", (_matrix(reader, node.parts[0]),))


@reads(*(f"{name}()" for name in _OF_SQUARE_MATRICES.split()))
def _of_square_matrix(reader: Reader, node: Node) -> Term:
    args = tuple(_matrix(reader, part) for part in node.parts)
    for matrix in args:
        with_matrices.require_square(matrix)
    return reader.from_table(node, args)


@reads("dot()")
def _inner_product(reader: Reader, node: Node) -> Term:
    term = Term("dot", tuple(_matrix(reader, part) for part in node.parts))
    shapes = [with_matrices.shape(vector) for vector in term.args]
    if not with_matrices.same_shape(*shapes) or shapes[0][1] is not ONE:
        node.fail("dot takes two vectors of one size; for matrices write A*B or trace(A.T*B)")
    return term


@reads("norm()", "double bars")
def _norm(reader: Reader, node: Node) -> Term:
    if len(node.parts) not in (1, 2):
        node.fail("norm takes a vector or a matrix, and perhaps an order")
    matrix = _matrix(reader, node.parts[0])
    is_vector = with_matrices.shape(matrix)[1] is ONE
    if node.kind != "call" and not is_vector:
        node.fail('bars around a matrix can be read in two ways; write norm(A, 2) or norm(A, "fro")')
    if len(node.parts) == 1 or (node.parts[1].kind == "string" and node.parts[1].text == "fro"):
        return Term("norm", (matrix,))
    order = unfold(reader.read(node.parts[1])) if node.parts[1].kind != "string" else None
    if order is num(2):
        return Term("norm" if is_vector else "spectral_norm", (matrix,))
    if not is_vector or order not in (ONE, INFINITY):
        node.parts[1].fail('the order of a norm is 1, 2 or oo for a vector, and 2 or "fro" for a matrix')
    return Term("vector_norm", (matrix,), "1" if order is ONE else "oo")


@reads("brackets")
def _explicit(reader: Reader, node: Node) -> Term | None:
    """`[[1, 2], [3, 4]]` by rows, and `[1, 2]` for a column."""
    if node.text != "[]" or not node.parts:
        return None
    by_rows = all(part.kind == "brackets" and part.text == "[]" and part.parts for part in node.parts)
    rows = [reader.each(row.parts if by_rows else [row]) for row in node.parts]
    if len({len(row) for row in rows}) > 1:
        node.fail("the rows of a matrix differ in length")
    if len(rows) == 1 and not by_rows:
        node.fail("square brackets make a vector; to group a formula use round ones")
    op = "matrix_blocks" if rows[0][0].sort is Sort.MATRIX else "matrix_explicit"
    return Term(op, tuple(entry for row in rows for entry in row), len(rows[0]))


@reads("Diagonal()", "Column()")
def _of_sequence(reader: Reader, node: Node) -> Term:
    entry, index, *ends = reader.over_range(node)
    return Term(f"matrix_{node.text.lower()}", (Term("lambda", (entry, index)), *ends))


def _number_held(term: Term) -> Term | None:
    """What stands for a trace that only turns a 1 by 1 matrix into a number."""
    matrix = term.args[0]
    if with_matrices.shape(matrix) != (ONE, ONE):
        return None
    return matrix if matrix.op in ("matrix_mul", "matrix_expectation") else None


def _indices(entry: Term) -> tuple[Term, ...]:
    """Counted from 1. A vector has one."""
    matrix, row, column = entry.args
    indices = (row, column) if with_matrices.shape(matrix)[1] is not ONE or column is not ZERO else (row,)
    return tuple(
        index.args[0] if index.op == "add" and index.args[1:] == (num(-1),) else index + 1 for index in indices
    )


@writes_text("trace")
def _trace_text(term: Term) -> Written:
    held = _number_held(term)
    if held and held.op == "matrix_expectation" and held.args[0].op == "matrix_explicit":
        return text_form(Term("expectation", (*held.args[0].args, *held.args[1:])))
    return text_form(held) if held and held.op == "matrix_mul" else text_call(term)


@writes_text("is_equal", "matrix_order")
def _comparison_text(term: Term) -> Written:
    are_numbers = all(side.op == "matrix_explicit" and len(side.args) == 1 for side in term.args)
    left, right = (side.args[0] if are_numbers else side for side in term.args)
    return f"{text(left, SUM)} {term.data or '=='} {text(right, SUM)}", RELATION


@writes_text("matrix_scale")
def _scaled_text(term: Term) -> Written:
    scalar, matrix = term.args
    written = text(matrix, PRODUCT if matrix.op == "matrix_mul" else POWER)
    if scalar.op == "div" and scalar.args[0] is ONE:
        return f"{text(matrix, PRODUCT)}/{text(scalar.args[1], POWER)}", PRODUCT
    if scalar is num(-1) and matrix.op == "matrix_scale" and not text(matrix).startswith("-"):
        return f"-{text(matrix)}", PRODUCT
    return ("-" if scalar is num(-1) else text(scalar, PRODUCT) + "*") + written, PRODUCT


@writes_text("matrix_mul")
def _product_text(term: Term) -> Written:
    return "*".join(text(factor, POWER) for factor in term.args), PRODUCT


@writes_text("matrix_transpose")
def _transpose_text(term: Term) -> Written:
    return f"{text(term.args[0], ATOM)}.T", ATOM


@writes_text("matrix_power")
def _power_text(term: Term) -> Written:
    return f"{text(term.args[0], ATOM)}**{text(term.args[1])}", POWER


@writes_text("matrix_explicit", "matrix_blocks")
def _explicit_text(term: Term) -> Written:
    return f"[{', '.join(f'[{text_list(row)}]' for row in grid(term))}]", ATOM


@writes_text(*SEQUENCES)
def _of_sequence_text(term: Term) -> Written:
    entry, index = term.args[0].args
    return f"{_SEQUENCE_NAMES[term.op]}({text(entry)}, ({text_list([index, *term.args[1:]])}))", ATOM


@writes_text("entry")
def _entry_text(term: Term) -> Written:
    return f"{text(term.args[0], ATOM)}[{text_list(_indices(term))}]", ATOM


@writes_text("norm", "vector_norm", "spectral_norm")
def _norm_text(term: Term) -> Written:
    is_vector = with_matrices.shape(term.args[0])[1] is ONE
    order = {"norm": "" if is_vector else '"fro"', "spectral_norm": "2"}.get(term.op, term.data)
    return f"norm({', '.join(filter(None, [text(term.args[0]), order]))})", ATOM


@writes_latex("trace")
def _trace_latex(term: Term) -> Written:
    return latex_form(term.args[0]) if with_matrices.shape(term.args[0]) == (ONE, ONE) else latex_call(term)


@writes_latex("is_equal", "matrix_order")
def _comparison_latex(term: Term) -> Written:
    return f"{latex(term.args[0], SUM)} {_ORDER_SIGNS.get(term.data, '=')} {latex(term.args[1], SUM)}", RELATION


@writes_latex("matrix_scale")
def _scaled_latex(term: Term) -> Written:
    scalar, matrix = term.args
    # A sum or a derivative at the end of the scalar would seem to reach over the matrix.
    last = scalar
    while last.op in ("mul", "neg"):
        last = last.args[-1]
    factor = "-" if scalar is num(-1) else latex(scalar, SIGN if last.operator.binds else PRODUCT) + r"\,"
    if scalar is num(-1) and matrix.op == "matrix_scale" and not latex(matrix).startswith("-"):
        return f"-{latex(matrix)}", PRODUCT
    return factor + latex(matrix, PRODUCT if matrix.op == "matrix_mul" or matrix.operator.binds else POWER), PRODUCT


@writes_latex("matrix_mul")
def _product_latex(term: Term) -> Written:
    return r"\,".join(latex(factor, POWER) for factor in term.args), PRODUCT


@writes_latex("matrix_transpose", "matrix_inverse", "matrix_power")
def _raised_latex(term: Term) -> Written:
    raised = r"\top" if term.op == "matrix_transpose" else latex_list(term.args[1:]) or "-1"
    return f"{latex(term.args[0], ATOM)}^{{{raised}}}", POWER


@writes_latex("matrix_zero")
def _zero_latex(term: Term) -> Written:
    return "0", ATOM


def _diag(inside: str) -> Written:
    return r"\operatorname{diag}" + bracketed(inside), ATOM


@writes_latex("matrix_block_diagonal")
def _block_diagonal_latex(term: Term) -> Written:
    return _diag(latex_list(term.args))


@writes_latex("matrix_explicit")
def _explicit_latex(term: Term) -> Written:
    entries, columns = term.args, term.data
    if len(entries) == 1:
        return latex_form(entries[0])
    if len(entries) == columns**2 and all(x is ZERO for k, x in enumerate(entries) if k % (columns + 1)):
        return _diag(latex_list(entries[:: columns + 1]))
    if columns == 1:
        return bracketed(latex_list(entries)) + r"^{\top}", POWER
    if columns > _WIDEST_PLAIN_MATRIX:
        return bracketed("; ".join(map(latex_list, grid(term)))), ATOM
    return _grid_latex(term)


@writes_latex("matrix_blocks")
def _grid_latex(term: Term) -> Written:
    rows = r" \\ ".join(" & ".join(latex(part, SUM) for part in row) for row in grid(term))
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", ATOM


@writes_latex(*SEQUENCES)
def _of_sequence_latex(term: Term) -> Written:
    entry, index = term.args[0].args
    if entry.op in ("apply", "named") and entry.args.count(index) == 1:
        entries = r", \dots, ".join(latex(substitute(entry, {index: end}), SUM) for end in term.args[1:])
    else:
        # The first and last entries would not show what lies between them.
        entries = f"{latex(entry, SUM)} : {range_latex(Term('summation', (entry, index, *term.args[1:])))}"
    return _diag(entries) if term.op == "matrix_diagonal" else (bracketed(entries) + r"^{\top}", POWER)


@writes_latex("entry")
def _entry_latex(term: Term) -> Written:
    matrix = latex(term.args[0])
    base = matrix if term.args[0].op == "matrix" and not set("_^") & set(matrix) else bracketed(matrix)
    return f"{base}_{{{','.join(map(script, _indices(term)))}}}", ATOM


@writes_latex("norm", "vector_norm", "spectral_norm")
def _norm_latex(term: Term) -> Written:
    inside, is_vector = latex(term.args[0]), with_matrices.shape(term.args[0])[1] is ONE
    written = rf"\left\|{inside}\right\|" if is_tall(inside) else rf"\lVert {inside}\rVert"
    order = {"norm": "" if is_vector else r"\mathrm{F}", "spectral_norm": "2"}.get(term.op, term.data)
    order = r"\infty" if order == "oo" else order
    return f"{written}_{{{order}}}" if order else written + " ", ATOM
