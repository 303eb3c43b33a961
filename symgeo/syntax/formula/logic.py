"""Relations, membership, connectives, `forall`, and values that depend on a condition."""

from contextlib import suppress
from itertools import islice, pairwise, product

from symgeo.syntax.formula.declarations import REALS
from symgeo.syntax.formula.reader import Reader, reads
from symgeo.syntax.formula.sequences import is_index
from symgeo.syntax.formula.trees import Node, Unfit
from symgeo.syntax.latex import RELATION_SIGNS, latex, writes_latex
from symgeo.syntax.latex_layout import bracketed
from symgeo.syntax.text import ATOM, CONJUNCTION, LOOSEST, RELATION, SUM, Written, text, writes_text
from symgeo.terms import INFINITY, MINUS_INFINITY, RELATIONS, TRUE, Sort, Term, conjunction, is_infinite
from symgeo.terms import matrix_arithmetic as with_matrices

_INTEGERS = ("Integers", "Z", "ℤ")
_MOST_READINGS = 64


def related(node: Node, sign: str, left: Term, right: Term) -> Term:
    if Sort.MATRIX in (left.sort, right.sort):
        return with_matrices.comparison(sign, left, right)
    low, high = (left, right) if sign[0] == "<" else (right, left)
    if sign[0] in "<>" and is_infinite(low) != is_infinite(high) and (high is INFINITY or low is MINUS_INFINITY):
        return _is_real(low if high is INFINITY else high)
    if is_infinite(left) or is_infinite(right):
        node.fail("both sides of a relation are finite numbers, and oo is not one")
    return Term(sign, (left, right))


def _is_real(value: Term) -> Term:
    return TRUE if value.operator.symbol and value.sort is Sort.NUMBER else Term("is_finite", (value,))


@reads("chain")
def _chain(reader: Reader, node: Node) -> Term:
    links = zip(node.text.split(), pairwise(reader.each(node.parts)), strict=True)
    return conjunction(related(node, sign, *sides) for sign, sides in links)


@reads("in")
def _membership(reader: Reader, node: Node) -> Term:
    member, collection = reader.read(node.parts[0]), node.parts[1]
    if member.sort is not Sort.NUMBER:
        node.fail(f"{member} is {member.sort}, and the set holds numbers")
    if collection.is_name(*_INTEGERS):
        return Term("integer", (member,))
    if collection.is_name(*REALS):
        return _is_real(member)
    if collection.kind == "brackets" and collection.text == "{}" and collection.parts:
        options = tuple(related(node, "==", member, value) for value in reader.each(collection.parts))
        return options[0] if len(options) == 1 else Term("either", options)
    if collection.kind != "brackets" or len(collection.parts) != 2:
        collection.fail("a set is Integers, R, R^d, an interval such as (0, 1], or a list such as {0, 1}")
    low, high = reader.each(collection.parts)
    above = related(node, "<=" if collection.text[0] == "[" else "<", low, member)
    return conjunction([above, related(node, "<=" if collection.text[1] == "]" else "<", member, high)])


def proposition(reader: Reader, node: Node) -> Term:
    term = reader.read(node)
    if term.sort is not Sort.PROPOSITION:
        node.fail(f"expected a relation (==, <, <=, >, >=) but found {term.sort}")
    return term


@reads("and")
def _conjunction(reader: Reader, node: Node) -> Term:
    return conjunction(proposition(reader, part) for part in node.parts)


@reads("or", "not")
def _connective(reader: Reader, node: Node) -> Term:
    return Term("either" if node.kind == "or" else "not", tuple(proposition(reader, part) for part in node.parts))


@reads("forall()")
def _for_every(reader: Reader, node: Node) -> Term:
    """The variables are numbers if the body can be read so, and otherwise of the one shape with which it can."""
    if len(node.parts) != 2:
        node.fail("forall takes a variable, or several in brackets, and a condition")
    listed, body = node.parts
    numbers = [reader.variable(name) for name in (listed.parts if listed.kind == "brackets" else [listed])]
    try:
        return _quantified(reader, numbers, body)
    except Unfit:
        symbols = [*reader.scope.symbols.values(), *reader.bound.values()]
        shapes = dict.fromkeys(symbol.args[:2] for symbol in symbols if symbol.args)
        kinds = [[x, *(Term("matrix", shape, x.data) for shape in shapes)] for x in numbers]
        readings = []
        for choice in islice(product(*kinds), 1, _MOST_READINGS):
            with suppress(Unfit):
                readings.append(_quantified(reader, list(choice), body))
        if not readings:
            raise
    if len(readings) > 1:
        node.fail("the use of a variable of forall does not show its size; use it beside a vector or a matrix")
    return readings[0]


def _quantified(reader: Reader, symbols: list[Term], body: Node) -> Term:
    term = proposition(reader.binding(*symbols), body)
    for symbol in reversed(symbols):
        if is_index(symbol, term):
            term = Term("forall", (term, symbol, MINUS_INFINITY, INFINITY))
        else:
            term = Term("for_every", (term, symbol))
    return term


@reads("Piecewise()", "piecewise()")
def _piecewise(reader: Reader, node: Node) -> Term:
    args = []
    for branch in node.parts:
        if branch.text != "()" or len(branch.parts) != 2:
            branch.fail("each branch of a Piecewise is (formula, condition), and the last condition may be True")
        value, condition = branch.parts
        args += [reader.read(value), TRUE if condition.is_name("True", "true") else proposition(reader, condition)]
    return Term("piecewise", tuple(args))


def _branches(term: Term) -> list[tuple[Term, Term]]:
    return list(zip(term.args[::2], term.args[1::2], strict=True))


@writes_text(*RELATIONS)
def _relation_text(term: Term) -> Written:
    return f"{text(term.args[0], SUM)} {term.op} {text(term.args[1], SUM)}", RELATION


@writes_text("integer")
def _integer_text(term: Term) -> Written:
    return f"{text(term.args[0], SUM)} in Integers", RELATION


@writes_text("and")
def _conjunction_text(term: Term) -> Written:
    return " and ".join(text(part, RELATION) for part in term.args) or "0 == 0", CONJUNCTION


@writes_text("either")
def _disjunction_text(term: Term) -> Written:
    return " or ".join(text(part, RELATION) for part in term.args), LOOSEST


@writes_text("not")
def _negation_text(term: Term) -> Written:
    return f"not {text(term.args[0], ATOM)}", RELATION


@writes_text("for_every")
def _for_every_text(term: Term) -> Written:
    return f"forall({text(term.args[1])}, {text(term.args[0])})", ATOM


@writes_text("piecewise")
def _piecewise_text(term: Term) -> Written:
    branches = [f"({text(value)}, {'True' if where is TRUE else text(where)})" for value, where in _branches(term)]
    return f"Piecewise({', '.join(branches)})", ATOM


@writes_latex(*RELATIONS)
def _relation_latex(term: Term) -> Written:
    return f"{latex(term.args[0], SUM)} {RELATION_SIGNS[term.op]} {latex(term.args[1], SUM)}", RELATION


@writes_latex("integer", "is_finite")
def _membership_latex(term: Term) -> Written:
    if term.args[0].sort is Sort.MATRIX:
        return rf"{latex(term.args[0], SUM)} \text{{ exists}}", RELATION
    return rf"{latex(term.args[0], SUM)} \in \mathbb{{{'Z' if term.op == 'integer' else 'R'}}}", RELATION


@writes_latex("and", "either")
def _connective_latex(term: Term) -> Written:
    word, binding = ("and", CONJUNCTION) if term.op == "and" else ("or", LOOSEST)
    return rf" \quad\text{{{word}}}\quad ".join(latex(part, RELATION) for part in term.args) or "0 = 0", binding


@writes_latex("not")
def _negation_latex(term: Term) -> Written:
    return r"\text{not }" + bracketed(latex(term.args[0])), RELATION


@writes_latex("implies")
def _implication_latex(term: Term) -> Written:
    return rf"{latex(term.args[0], CONJUNCTION)} \;\Rightarrow\; {latex(term.args[1], CONJUNCTION)}", LOOSEST


@writes_latex("for_every")
def _for_every_latex(term: Term) -> Written:
    symbols = []
    while term.op == "for_every":
        term, symbol = term.args
        symbols.append(latex(symbol))
    return rf"{latex(term, RELATION)} \quad\text{{for all }} {', '.join(symbols)}", LOOSEST


@writes_latex("piecewise")
def _piecewise_latex(term: Term) -> Written:
    rows: list[str] = []
    for value, where in _branches(term):
        words = r"\text{else if } " if rows else r"\text{if } "
        rows.append(f"{latex(value)} & " + (r"\text{otherwise}" if where is TRUE else words + latex(where)))
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM
