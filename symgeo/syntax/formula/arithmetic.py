"""Numbers, names, arithmetic and the functions with a notation of their own."""

import re
import textwrap
from fractions import Fraction

from flint import fmpz

from symgeo.syntax.formula.reader import Reader, reads
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import (
    LONGEST_NUMBER,
    as_name,
    latex,
    latex_call,
    latex_form,
    script,
    unsigned,
    writes_latex,
)
from symgeo.syntax.latex_layout import WIDEST, bracketed, is_tall, width
from symgeo.syntax.latex_names import literal_latex
from symgeo.syntax.text import ATOM, CONSTANTS, POWER, PRODUCT, SIGN, SUM, Written, text, text_form, writes_text
from symgeo.terms import HALF, Sort, Term, is_infinite, num, var
from symgeo.terms import matrix_arithmetic as with_matrices

MOST_DIGITS = 2_000
_LONGEST_PLAIN_INTEGER = 10**MOST_DIGITS


@reads("number")
def _number(reader: Reader, node: Node) -> Term:
    literal = node.text.lower().replace("_", "")
    if len(literal) > MOST_DIGITS or abs(int(literal.partition("e")[2] or 0)) > MOST_DIGITS:
        node.fail(f"a number has more than {MOST_DIGITS:,} digits")
    return num(int(literal)) if literal.isdigit() else Term("decimal", (), literal)


@reads("name", "quoted")
def _name(reader: Reader, node: Node) -> Term:
    constant = CONSTANTS.get(node.text) if node.kind == "name" else None
    return reader.declared(node.text) or constant or var(node.text)


@reads("add", "mul", "neg", "div", "pow")
def _operation(reader: Reader, node: Node) -> Term:
    args = reader.each(node.parts)
    if node.kind != "neg" and any(map(is_infinite, args)):
        node.fail("oo is not a number; it can only be an end of a range")
    if any(arg.sort is Sort.MATRIX for arg in args):
        return with_matrices.operation(node.kind, args)
    for arg in args:
        if arg.sort is Sort.FUNCTION:
            node.fail(f"{arg} is a sequence or a function, and needs an index or an argument")
    return Term(node.kind, args)


@reads("factorial")
def _factorial(reader: Reader, node: Node) -> Term:
    return Term("factorial", reader.each(node.parts))


@reads("bars")
def _bars(reader: Reader, node: Node) -> Term:
    (inside,) = reader.each(node.parts)
    if inside.sort is Sort.MATRIX:
        node.fail("bars are the absolute value of a number; write norm(x) or det(A)")
    return Term("abs", (inside,))


def _integer_text(value: int) -> str:
    """One that is too long to be read back is cut into shorter ones."""
    if value < _LONGEST_PLAIN_INTEGER:
        return str(value)
    pieces = textwrap.wrap(str(fmpz(value))[::-1], MOST_DIGITS)
    scaled = [f"{piece[::-1]}*10**{MOST_DIGITS * place}" for place, piece in enumerate(pieces) if piece.strip("0")]
    return f"({' + '.join(reversed(scaled))})"


@writes_text("num")
def _number_text(term: Term) -> Written:
    written = ("-" if term.data < 0 else "") + _integer_text(abs(term.data.numerator))
    if term.data.denominator > 1:
        return f"{written}/{_integer_text(term.data.denominator)}", PRODUCT
    return written, SIGN if term.data < 0 else ATOM


@writes_text("decimal")
def _decimal_text(term: Term) -> Written:
    return term.data, ATOM


@writes_text("spelled")
def _spelled_text(term: Term) -> Written:
    return text_form(term.args[0])


@writes_text("add", "matrix_add")
def _sum_text(term: Term) -> Written:
    written = text(term.args[0], SUM)
    for part in term.args[1:]:
        following = f"-{text(part.args[0], PRODUCT)}" if part.op == "neg" else text(part, PRODUCT)
        written += f" - {following[1:]}" if following.startswith("-") else f" + {following}"
    return written, SUM


@writes_text("mul")
def _product_text(term: Term) -> Written:
    first, rest = term.args[0], "*".join(text(arg, POWER) for arg in term.args[1:])
    if first.op == "num" and abs(first.data.numerator) == 1 and first.data != 1 and rest:
        below = f"/{_integer_text(first.data.denominator)}" if first.data.denominator > 1 else ""
        return ("-" if first.data < 0 else "") + rest + below, PRODUCT
    return "*".join(filter(None, [text(first, PRODUCT), rest])), PRODUCT


@writes_text("div")
def _quotient_text(term: Term) -> Written:
    return f"{text(term.args[0], PRODUCT)}/{text(term.args[1], POWER)}", PRODUCT


@writes_text("neg")
def _negative_text(term: Term) -> Written:
    (operand,) = term.args
    return (f"-{text(operand)}", PRODUCT) if operand.op in ("mul", "div") else (f"-{text(operand, POWER)}", SIGN)


@writes_text("pow")
def _power_text(term: Term) -> Written:
    base, exponent = term.args
    return (
        (f"sqrt({text(base)})", ATOM) if exponent is HALF else (f"{text(base, ATOM)}**{text(exponent, POWER)}", POWER)
    )


def _digits(digits: str) -> str:
    return r"\,".join(textwrap.wrap(digits, 10)) if len(digits) > LONGEST_NUMBER else digits


def _rational_latex(value: Fraction) -> Written:
    if value < 0:
        written, binding = _rational_latex(-value)
        return f"-{written}", min(binding, SIGN)
    # Python limits the number of digits that it will print.
    top, bottom = _digits(str(fmpz(value.numerator))), _digits(str(fmpz(value.denominator)))
    if value.denominator == 1:
        return top, ATOM
    stacked = rf"\frac{{{top}}}{{{bottom}}}"
    return (stacked, POWER) if width(stacked) <= WIDEST else (rf"{top} \big/ {bottom}", PRODUCT)


@writes_latex("num")
def _number_latex(term: Term) -> Written:
    return _rational_latex(term.data)


@writes_latex("decimal")
def _decimal_latex(term: Term) -> Written:
    mantissa, _, exponent = term.data.partition("e")
    if not exponent:
        return _digits(mantissa), ATOM
    scale = f"10^{{{int(exponent)}}}"
    return (scale, POWER) if mantissa == "1" else (rf"{_digits(mantissa)} \times {scale}", PRODUCT)


@writes_latex("spelled")
def _spelled_latex(term: Term) -> Written:
    return as_name(literal_latex(term.args[0].data))


@writes_latex("add", "matrix_add")
def _sum_latex(term: Term) -> Written:
    written = latex(term.args[0], SUM)
    for part in term.args[1:]:
        following = f"-{unsigned(part.args[0])}" if part.op == "neg" else latex(part, PRODUCT)
        written += f" - {following[1:]}" if following.startswith("-") else f" + {following}"
    return written, SUM


@writes_latex("neg")
def _negative_latex(term: Term) -> Written:
    return f"-{unsigned(term.args[0])}", SIGN if latex_form(term.args[0])[1] >= POWER else PRODUCT


@writes_latex("mul")
def _product_latex(term: Term) -> Written:
    written = previous = latex(term.args[0], SIGN)
    for count, factor in enumerate(term.args[1:], 2):
        # A sum or an integral reaches to the end of the product, so only there can it do without brackets.
        following = latex(factor, PRODUCT if count == len(term.args) and factor.operator.binds else POWER)
        after_digit = previous.lstrip("-").isdigit()
        if re.match(r"[0-9.]", following) or (after_digit and following.startswith(r"\frac")):
            written += r" \cdot "
        else:
            written += " " if after_digit and not re.match(r"\\math(rm|it)\{\w\w", following) else r"\,"
        written, previous = written + following, following
    return written, PRODUCT


@writes_latex("div")
def _quotient_latex(term: Term) -> Written:
    above, below = term.args
    if above.op == below.op == "num" and above.data < 0 < below.data:
        return "-" + latex(Term("div", (Term("num", data=-above.data), below)), POWER), SIGN
    if width(stacked := rf"\frac{{{latex(above)}}}{{{latex(below)}}}") <= WIDEST:
        return stacked, POWER
    return rf"{latex(above, POWER)} \big/ {latex(below, POWER)}", PRODUCT


@writes_latex("sqrt")
def _root_latex(term: Term) -> Written:
    written = latex(term.args[0])
    return rf"\sqrt{{{written}}}" if width(written) <= WIDEST else f"{bracketed(written)}^{{1/2}}", POWER


@writes_latex("pow")
def _power_latex(term: Term) -> Written:
    base, exponent = term.args
    if exponent is HALF:
        return _root_latex(term)
    raised = script(exponent)
    return (f"{latex(base, ATOM)}^{{{raised}}}", POWER) if width(raised) <= WIDEST else latex_call(term)


@writes_latex("exp")
def _exponential_latex(term: Term) -> Written:
    raised = script(term.args[0])
    is_small = width(raised) <= WIDEST / 4 and not is_tall(raised)
    return (rf"\mathrm{{e}}^{{{raised}}}", POWER) if is_small else latex_call(term)


@writes_latex("factorial")
def _factorial_latex(term: Term) -> Written:
    return f"{latex(term.args[0], ATOM)}!", POWER


@writes_latex("binomial")
def _binomial_latex(term: Term) -> Written:
    stacked = rf"\binom{{{latex(term.args[0])}}}{{{latex(term.args[1])}}}"
    return (stacked, ATOM) if width(stacked) <= WIDEST else latex_call(term)


@writes_latex("loggamma")
def _log_gamma_latex(term: Term) -> Written:
    return latex_call(term)[0], POWER


@writes_latex("imag_dilog")
def _imag_dilog_latex(term: Term) -> Written:
    point = rf"{latex(term.args[0], SUM)} + \mathrm{{i}}\,{latex(term.args[1], POWER)}"
    return rf"\operatorname{{Im}}\mathrm{{Li}}_{{2}}{bracketed(point)}", POWER
