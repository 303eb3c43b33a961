"""Unknown functions, their gradients, and explicit functions such as `i -> i^2`."""

from symgeo.syntax.formula.reader import Reader, reads
from symgeo.syntax.formula.sequences import member_latex, member_text
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import latex, latex_list, writes_latex
from symgeo.syntax.latex_layout import bracketed
from symgeo.syntax.text import ATOM, LOOSEST, POWER, Written, text, text_list, writes_text
from symgeo.terms import TRUE, Sort, Term, fresh
from symgeo.terms import matrix_arithmetic as with_matrices


def _at_vector(op: str, function: Term, point: Term, node: Node) -> Term:
    if point.sort is not Sort.MATRIX or not with_matrices.same_shape(with_matrices.shape(point), function.args):
        node.fail(f"{function} is given arguments of two different shapes")
    return Term(op, (function, point))


@reads("call")
def _value(reader: Reader, node: Node) -> Term | None:
    function = reader.function(node.text)
    if function is None:
        return None
    args = reader.each(node.parts)
    if function.op == "function":
        return Term("apply", (function, *args))
    if len(args) != 1:
        node.fail("a function of a vector takes one argument")
    return _at_vector("value_at", function, args[0], node)


@reads("grad()")
def _gradient(reader: Reader, node: Node) -> Term:
    function = reader.function(node.parts[0].text) if len(node.parts) == 2 else None
    if function is None or node.parts[0].kind not in ("name", "quoted"):
        node.fail("grad takes a declared function and a point, as in grad(f, x); for a formula write diff(e, x)")
    point = reader.read(node.parts[1])
    if function.op == "field":
        return _at_vector("gradient_at", function, point, node)
    t = fresh("t", function)
    return Term("diff", (Term("apply", (function, t)), t, point), 1)


@reads("function()")
def _declaration(reader: Reader, node: Node) -> Term:
    if not node.parts or not all(part.kind in ("name", "quoted") and reader.function(part.text) for part in node.parts):
        node.fail("function takes the names of unknown functions")
    return TRUE


@reads("->")
def _explicit(reader: Reader, node: Node) -> Term:
    if node is reader.scope.approach:
        return TRUE
    x = reader.variable(node.parts[0])
    declared = reader.declared(x.data)
    x = declared if declared and declared.op == "matrix" else x
    return Term("lambda", (reader.binding(x).read(node.parts[1]), x))


@writes_text("apply", "value_at")
def _value_text(term: Term) -> Written:
    return member_text(term) if term.data else (f"{text(term.args[0], ATOM)}({text_list(term.args[1:])})", ATOM)


@writes_text("lambda")
def _explicit_text(term: Term) -> Written:
    return f"{text(term.args[1])} -> {text(term.args[0])}", LOOSEST


@writes_latex("apply", "value_at")
def _value_latex(term: Term) -> Written:
    if term.data:
        return member_latex(term)
    return latex(term.args[0], POWER) + bracketed(latex_list(term.args[1:])), ATOM


@writes_latex("lambda")
def _explicit_latex(term: Term) -> Written:
    return rf"{latex(term.args[1])} \mapsto {latex(term.args[0])}", LOOSEST
