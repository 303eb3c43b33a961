"""Derivatives, integrals, limits, orders of growth and optima."""

from dataclasses import replace

from symgeo.syntax.formula.declarations import is_space, optimised
from symgeo.syntax.formula.logic import proposition
from symgeo.syntax.formula.reader import Reader, conjoined, keyword, reads
from symgeo.syntax.formula.sequences import is_index
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import RELATION_SIGNS, latex, latex_call, script, unsigned, writes_latex
from symgeo.syntax.latex_layout import WIDEST, bracketed, width
from symgeo.syntax.text import ATOM, LOOSEST, POWER, PRODUCT, RELATION, SUM, Written, text, text_list, writes_text
from symgeo.terms import INFINITY, TRUE, ZERO, Sort, Term, conjunction, conjuncts, is_infinite
from symgeo.terms.operators.calculus import BOTH_SIDES, FROM_LEFT, FROM_RIGHT, OPTIMA, WHOLE

MOST_DERIVATIVES = 50
_SIDES = {"+": FROM_RIGHT, "-": FROM_LEFT, "+-": BOTH_SIDES, "whole": WHOLE}
_ORDER_FORM = "an order is written f == g + O(h), with <=, >= or o(h) if you like, and g may be left out"


@reads("diff()", "Derivative()")
def _derivative(reader: Reader, node: Node) -> Term:
    options = dict(filter(None, map(keyword, node.parts)))
    parts = [part for part in node.parts if not keyword(part)]
    if len(parts) not in (2, 3) or options.keys() - {"at"}:
        node.fail("diff takes a formula, a variable and perhaps an order")
    x = reader.variable(parts[1])
    declared = reader.declared(x.data)
    if declared and declared.op == "matrix":
        x = declared
    elif declared and declared.op != "var":
        parts[1].fail(f"a derivative is taken in a variable, and {declared} is random or a function")
    body, point = reader.binding(x).read(parts[0]), reader.read(options["at"]) if options else x
    order = reader.read(parts[2]) if len(parts) == 3 else None
    if order and (x.op == "matrix" or order.op != "num" or not 1 <= order.data <= MOST_DERIVATIVES):
        parts[2].fail(f"the order of a derivative is a whole number from 1 to {MOST_DERIVATIVES}, and 1 for a gradient")
    if x.op == "matrix":
        return Term("matrix_gradient", (body, x, point))
    return Term("diff", (body, x, point), int(order.data) if order else 1)


def side_at(point: Term, side: int) -> int:
    """Infinity has one side."""
    if side == WHOLE or not is_infinite(point):
        return side
    return FROM_LEFT if point is INFINITY else FROM_RIGHT


@reads("limit()", "Limit()")
def _limit(reader: Reader, node: Node) -> Term:
    sides = [part.text if part.kind == "string" else "" for part in node.parts[3:]]
    if len(node.parts) not in (3, 4) or not set(sides) <= _SIDES.keys():
        node.fail('limit takes a formula, a variable, a point and perhaps a side: "+", "-" or "+-"')
    x, point = reader.variable(node.parts[1]), reader.read(node.parts[2])
    args = reader.binding(x).read(node.parts[0]), x, point
    side = side_at(point, _SIDES[sides[0]] if sides else FROM_RIGHT)
    return Term("two_sided_limit", args) if side == BOTH_SIDES else Term("limit", args, side)


@reads("chain", first=True)
def _divergence(reader: Reader, node: Node) -> Term | None:
    if node.text != "==" or not any(part.is_name("oo") for side in node.parts for part in (side, *side.parts[:1])):
        return None
    limit, value = sorted(reader.each(node.parts), key=is_infinite)
    if limit.op not in ("limit", "two_sided_limit") or not is_infinite(value):
        return None
    body = Term("diverges", limit.args[:1], 1 if value is INFINITY else -1)
    return Term("as_tends", (body, *limit.args[1:]), limit.data if limit.op == "limit" else BOTH_SIDES)


def _approach(reader: Reader, node: Node) -> tuple[Term, Term, int]:
    """The variable, the point and the side under which the order or the equivalence `node` is stated."""
    arrow = reader.scope.approach or node.fail("this needs a condition such as x -> 0 or n -> oo")
    target = arrow.parts[1]
    is_whole = target.kind == "in" and target.parts[1].is_name("Integers")
    x, point = reader.variable(arrow.parts[0]), reader.read(target.parts[0] if is_whole else target)
    return x, point, side_at(point, WHOLE if is_whole else _SIDES.get(arrow.text, BOTH_SIDES))


@reads("as")
def _under_approach(reader: Reader, node: Node) -> Term:
    inner = Reader(replace(reader.scope, approach=node.parts[1]), reader.bound)
    if node.parts[1].kind != "->" or (term := inner.read(node.parts[0])).op != "as_tends":
        node.fail("`as x -> a` follows an order or an equivalence")
    return term


@reads("chain", first=True)
def _order(reader: Reader, node: Node) -> Term | None:
    def is_order(part: Node) -> bool:
        return reader.calls_built_in(part.parts[0] if part.kind == "neg" else part, "O", "o")

    right = node.parts[-1]
    summands = right.parts if right.kind == "add" else (right,)
    orders = [part.parts[0] if part.kind == "neg" else part for part in summands if is_order(part)]
    if not orders:
        return None
    if len(orders) > 1 or len(orders[0].parts) != 1 or node.text not in ("==", "<=", ">="):
        node.fail(_ORDER_FORM)
    x, point, side = _approach(reader, node)
    inside = reader.binding(x)
    rest = inside.each(part for part in summands if not is_order(part))
    main = Term("add", rest) if len(rest) > 1 else rest[0] if rest else ZERO
    sides = inside.read(node.parts[0]), main, inside.read(orders[0].parts[0])
    return Term("as_tends", (Term("within_order", sides, (node.text, orders[0].text)), x, point), side)


@reads("O()", "o()")
def _misplaced_order(reader: Reader, node: Node) -> Term:
    node.fail(_ORDER_FORM)


@reads("~")
def _equivalence(reader: Reader, node: Node) -> Term:
    if node.parts[1].kind == "call" and not reader.scope.approach:
        reader.read(node.parts[1])  # A misspelt law is the likelier mistake.
    x, point, side = _approach(reader, node)
    return Term("as_tends", (Term("equivalent", reader.binding(x).each(node.parts)), x, point), side)


@reads(*(f"{name}()" for name in OPTIMA))
def _optimum(reader: Reader, node: Node) -> Term:
    if len(node.parts) not in (2, 3):
        node.fail(f"{node.text} takes a formula, a variable and perhaps a condition")
    x = optimised(reader, node)
    inside = reader.binding(x)
    conditions = [part for part in conjoined(node.parts[2:]) if not (part.kind == "in" and is_space(part.parts[1]))]
    constraint = conjunction(proposition(inside, part) for part in conditions)
    objective = inside.read(node.parts[0])
    if is_index(x, objective) or is_index(x, constraint):
        constraint = conjunction(dict.fromkeys([Term("integer", (x,)), *conjuncts(constraint)]))
    return Term(node.text, (objective if constraint is TRUE else Term("subject_to", (objective, constraint)), x))


def _objective_and_constraint(optimum: Term) -> tuple[Term, ...]:
    body = optimum.args[0]
    return body.args if body.op == "subject_to" else (body, TRUE)


def space_text(symbol: Term) -> str:
    rows, columns = symbol.args[:2]
    is_vector = columns.op == "num" and columns.data == 1
    return f"R^{text(rows, ATOM)}" if is_vector else f"R^({text(rows)}, {text(columns)})"


def space_latex(symbol: Term) -> str:
    rows, columns = symbol.args[:2]
    if columns.op != "num" or columns.data != 1:
        return rf"\mathbb{{R}}^{{{latex(rows, PRODUCT)} \times {latex(columns, PRODUCT)}}}"
    return r"\mathbb{R}" if rows is columns else rf"\mathbb{{R}}^{{{latex(rows)}}}"


@writes_text("diff", "matrix_gradient")
def _derivative_text(term: Term) -> Written:
    body, x, point = term.args
    options = [str(term.data)] if term.op == "diff" and term.data > 1 else []
    options += [] if point is x else [f"at={text(point, SUM)}"]
    return f"diff({', '.join([text(body), text(x), *options])})", ATOM


def _limit_text(args: tuple[Term, ...], side: int) -> str:
    if side == side_at(args[2], FROM_RIGHT):
        return f"limit({text_list(args)})"
    return f'limit({text_list(args)}, "{next(word for word, code in _SIDES.items() if code == side)}")'


@writes_text("limit", "two_sided_limit")
def _any_limit_text(term: Term) -> Written:
    return _limit_text(term.args, side_at(term.args[2], term.data) if term.op == "limit" else BOTH_SIDES), ATOM


@writes_text("as_tends")
def _asymptotic_text(term: Term) -> Written:
    body, x, point = term.args
    if body.op == "diverges":
        return f"{_limit_text((*body.args, x, point), term.data)} == {'oo' if body.data > 0 else '-oo'}", RELATION
    side = {FROM_RIGHT: "+", FROM_LEFT: "-", BOTH_SIDES: ""}[term.data] if not is_infinite(point) else ""
    return f"{text(body)} as {text(x)} -> {text(point)}{' in Integers' if term.data == WHOLE else side}", LOOSEST


@writes_text("within_order")
def _order_text(term: Term) -> Written:
    (left, main, size), (relation, kind) = term.args, term.data
    return f"{text(left, SUM)} {relation} {'' if main is ZERO else text(main, SUM) + ' + '}{kind}({size})", RELATION


@writes_text("equivalent")
def _equivalence_text(term: Term) -> Written:
    return f"{text(term.args[0], SUM)} ~ {text(term.args[1], SUM)}", RELATION


@writes_text(*OPTIMA)
def _optimum_text(term: Term) -> Written:
    (objective, constraint), x = _objective_and_constraint(term), term.args[1]
    conditions = [f"{text(x)} in {space_text(x)}"] if x.sort is Sort.MATRIX else []
    conditions += [text(part, RELATION) for part in conjuncts(constraint)]
    return f"{term.op}({', '.join(filter(None, [text(objective), text(x), ' and '.join(conditions)]))})", ATOM


@writes_latex("integrate")
def _integral_latex(term: Term) -> Written:
    body, x, *ends = term.args
    low, high = map(script, ends)
    if max(width(low), width(high)) > WIDEST:
        return latex_call(term)  # Scripts cannot break.
    return rf"\int_{{{low}}}^{{{high}}} {latex(body, PRODUCT)}\,\mathrm{{d}}{latex(x)}", PRODUCT


@writes_latex("diff", "matrix_gradient")
def _derivative_latex(term: Term) -> Written:
    body, x, point = term.args
    if term.op == "matrix_gradient":
        written = rf"\nabla_{{{latex(x)}}}\,{latex(body, POWER)}"
    else:
        d = r"\partial " if len(body.free) > 1 else r"\mathrm{d}"
        power = f"^{{{term.data}}}" if term.data > 1 else ""
        written = rf"\frac{{{d}{power}}}{{{d}{latex(x, ATOM)}{power}}}\,{latex(body, POWER)}"
    return (written, PRODUCT) if point is x else (rf"\left.{written}\right|_{{{latex(x)}={script(point)}}}", POWER)


def _approach_latex(binder: Term, side: int) -> str:
    _, x, point = binder.args
    arrow = r"\to" if is_infinite(point) or side == BOTH_SIDES else r"\downarrow" if side > 0 else r"\uparrow"
    return f"{latex(x)} {arrow} {script(point)}" + (rf",\, {latex(x)} \in \mathbb{{Z}}" if side == WHOLE else "")


@writes_latex("limit", "two_sided_limit")
def _limit_latex(term: Term) -> Written:
    approach = _approach_latex(term, term.data if term.op == "limit" else BOTH_SIDES)
    if width(approach) > WIDEST:
        return r"\lim" + bracketed(f"{latex(term.args[0])} : {approach}"), PRODUCT
    return rf"\lim_{{{approach}}} {unsigned(term.args[0])}", PRODUCT


@writes_latex("as_tends")
def _asymptotic_latex(term: Term) -> Written:
    body, approach = term.args[0], _approach_latex(term, term.data)
    if body.op == "diverges":
        return rf"\lim_{{{approach}}} {unsigned(body.args[0])} = {'' if body.data > 0 else '-'}\infty", RELATION
    return rf"{latex(body)} \quad\text{{as }} {approach}", LOOSEST


@writes_latex("within_order")
def _order_latex(term: Term) -> Written:
    (left, main, size), (relation, kind) = term.args, term.data
    right = ("" if main is ZERO else latex(main, SUM) + " + ") + kind + bracketed(latex(size))
    return f"{latex(left, SUM)} {RELATION_SIGNS[relation]} {right}", RELATION


@writes_latex("equivalent")
def _equivalence_latex(term: Term) -> Written:
    return rf"{latex(term.args[0], SUM)} \sim {latex(term.args[1], SUM)}", RELATION


@writes_latex(*OPTIMA)
def _optimum_latex(term: Term) -> Written:
    (objective, constraint), x = _objective_and_constraint(term), term.args[1]
    below = rf"{latex(x)} \in {space_latex(x)}" if x.sort is Sort.MATRIX else latex(x)
    if constraint is not TRUE:
        below += r" :\, " + r",\, ".join(latex(part, RELATION) for part in conjuncts(constraint))
    name = rf"\operatorname{{arg}}\{term.op[3:]}" if term.op.startswith("arg") else f"\\{term.op}"
    return rf"{name}_{{{below}}} {unsigned(objective)}", PRODUCT
