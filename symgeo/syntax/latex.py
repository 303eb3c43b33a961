"""Terms as LaTeX. Nothing is simplified or reordered: what is printed is what is checked."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from symgeo.errors import InputError
from symgeo.syntax.latex_layout import WIDEST, bracketed, is_tall, width
from symgeo.syntax.latex_names import is_harmless, name_latex
from symgeo.syntax.text import ATOM, POWER, PRODUCT, RELATION, SIGN, SUM
from symgeo.terms import BINDERS, ONE, SYMBOLS, Term, matrices, measures

if TYPE_CHECKING:
    from symgeo.claims.claim import Proposition
    from symgeo.claims.definitions import Definition
    from symgeo.claims.verdict import Verdict

RELATION_SIGNS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONSTANTS = {"pi": r"\pi", "E": r"\mathrm{e}", "oo": r"\infty"}
_FUNCTIONS = {name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max")}
_FUNCTIONS |= {f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")}
_FUNCTIONS |= {f"a{name}": rf"\operatorname{{ar{name}}}" for name in ("sinh", "cosh", "tanh")}
_FUNCTIONS |= {"gamma": r"\Gamma", "loggamma": r"\log\Gamma", "digamma": r"\psi", "LambertW": r"\mathrm{W}"}
_LONGEST_NUMBER = 30


def latex(term: Term, level: int = RELATION) -> str:
    """The term, in brackets if it binds less tightly than `level`, one of those in `symgeo.syntax.text`."""
    written, binding = _written(term)
    return bracketed(written) if binding < level else written


@lru_cache(maxsize=4096)
def _written(term: Term) -> tuple[str, int]:
    return (
        matrices.latex(term, latex) or measures.latex(term, latex) or _arithmetic(term) or _binder(term) or _call(term)
    )


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(latex, terms))


def _digits(digits: str) -> str:
    return r"\,".join(textwrap.wrap(digits, 10)) if len(digits) > _LONGEST_NUMBER else digits


def _number(value: Fraction) -> tuple[str, int]:
    if value < 0:
        written, binding = _number(-value)
        return f"-{written}", min(binding, SIGN)
    top, bottom = _digits(str(value.numerator)), _digits(str(value.denominator))
    if value.denominator == 1:
        return top, ATOM
    stacked = rf"\frac{{{top}}}{{{bottom}}}"
    return (stacked, POWER) if width(stacked) <= WIDEST else (rf"{top} \big/ {bottom}", PRODUCT)


def _decimal(literal: str) -> tuple[str, int]:
    mantissa, _, exponent = literal.partition("e")
    if not exponent:
        return _digits(mantissa), ATOM
    scale = f"10^{{{int(exponent)}}}"
    return (scale, POWER) if mantissa == "1" else (rf"{_digits(mantissa)} \times {scale}", PRODUCT)


def _unsigned(term: Term) -> str:
    """The term as it follows a minus sign."""
    written = latex(term, PRODUCT)
    return bracketed(written) if written.startswith("-") else written


def _summand(term: Term) -> str:
    written = f"-{_unsigned(term.args[0])}" if term.op == "neg" else latex(term, PRODUCT)
    return f" - {written[1:]}" if written.startswith("-") else f" + {written}"


def _product(factors: tuple[Term, ...]) -> str:
    written = previous = latex(factors[0], SIGN)
    for count, factor in enumerate(factors[1:], 2):
        # A sum or an integral reaches to the end of the product, so only there can it do without brackets.
        following = latex(factor, PRODUCT if count == len(factors) and factor.op in BINDERS else POWER)
        after_digit = previous.lstrip("-").isdigit()
        if re.match(r"[0-9.]", following) or (after_digit and following.startswith(r"\frac")):
            written += r" \cdot "
        else:
            written += " " if after_digit and not re.match(r"\\math(rm|it)\{\w\w", following) else r"\,"
        written, previous = written + following, following
    return written


def _script(term: Term) -> str:
    """A raised or lowered term, in which a simple fraction takes a slash."""
    if term.op == "neg" and term.args[0].op == "div" and not (written := _script(term.args[0])).startswith("-"):
        return f"-{written}"
    if term.op == "num" and len(str(term.data)) <= _LONGEST_NUMBER:
        return str(term.data)
    if term.op == "div":
        slashed = f"{latex(term.args[0], PRODUCT)}/{latex(term.args[1], POWER)}"
        if not is_tall(slashed):
            return slashed
    return latex(term)


def _arithmetic(term: Term) -> tuple[str, int] | None:
    op, args = term.op, term.args
    if op in RELATION_SIGNS:
        return f"{latex(args[0], SUM)} {RELATION_SIGNS[op]} {latex(args[1], SUM)}", RELATION
    if op in SYMBOLS:
        return _name(name_latex(term.data))
    if op in _CONSTANTS:
        return _CONSTANTS[op], ATOM
    match op:
        case "num":
            return _number(term.data)
        case "decimal":
            return _decimal(term.data)
        case "add":
            return latex(args[0], SUM) + "".join(map(_summand, args[1:])), SUM
        case "neg":
            return f"-{_unsigned(args[0])}", SIGN if _written(args[0])[1] >= POWER else PRODUCT
        case "mul":
            return _product(args), PRODUCT
        case "div" if width(stacked := rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}") <= WIDEST:
            return stacked, POWER
        case "div":
            return rf"{latex(args[0], POWER)} \big/ {latex(args[1], POWER)}", PRODUCT
        case "pow" if args[1].op == "num" and 2 * args[1].data == 1:
            return _root(args[0])
        case "sqrt":
            return _root(args[0])
        case "pow" if width(raised := _script(args[1])) <= WIDEST:
            return f"{latex(args[0], ATOM)}^{{{raised}}}", POWER
        case "exp" if width(raised := _script(args[0])) <= WIDEST / 4 and not is_tall(raised):
            return rf"\mathrm{{e}}^{{{raised}}}", POWER
        case "and":
            return r" \quad\text{and}\quad ".join(map(latex, args)), RELATION
        case "integer":
            return rf"{latex(args[0], SUM)} \in \mathbb{{Z}}", RELATION
    return None


def _name(written: str) -> tuple[str, int]:
    """A name with a raised part needs brackets before it can take an exponent."""
    return written, POWER if re.search(r"[\^']", written) else ATOM


def _root(radicand: Term) -> tuple[str, int]:
    written = latex(radicand)
    return rf"\sqrt{{{written}}}" if width(written) <= WIDEST else f"{bracketed(written)}^{{1/2}}", POWER


def _binder(term: Term) -> tuple[str, int] | None:
    if term.op not in BINDERS:
        return None
    body, bound, ends = term.args[0], latex(term.args[1]), [_script(end) for end in term.args[2:]]
    if term.op in ("integrate", "summation", "limit") and max(map(width, ends)) > WIDEST:
        return None  # Scripts cannot break, so it is printed as a call.
    match term.op:
        case "integrate":
            return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {latex(body, PRODUCT)}\,\mathrm{{d}}{bound}", PRODUCT
        case "summation":
            return rf"\sum_{{{bound}={ends[0]}}}^{{{ends[1]}}} {_unsigned(body)}", PRODUCT
        case "limit":
            side = r"\to" if ends[0].lstrip("-") == r"\infty" else r"\downarrow" if term.data > 0 else r"\uparrow"
            return rf"\lim_{{{bound} {side} {ends[0]}}} {_unsigned(body)}", PRODUCT
        case "diff":
            d = r"\partial " if len(body.free) > 1 else r"\mathrm{d}"
            power = f"^{{{term.data}}}" * (term.data > 1)
            written = rf"\frac{{{d}{power}}}{{{d}{latex(term.args[1], ATOM)}{power}}}\,{latex(body, POWER)}"
            if term.args[1] is term.args[2]:
                return written, PRODUCT
            return rf"\left.{written}\right|_{{{bound}={ends[0]}}}", POWER
        case "forall":
            return rf"{latex(body)} \quad\text{{for }} {ends[0]} \le {bound} \le {ends[1]}", RELATION
        case "lambda":
            return rf"{bound} \mapsto {latex(body)}", RELATION
    return None


def _call(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "abs":
            return rf"\left|{latex(args[0])}\right|", ATOM
        case "floor":
            return rf"\left\lfloor {latex(args[0])}\right\rfloor ", ATOM
        case "factorial":
            return f"{latex(args[0], ATOM)}!", POWER
        case "binomial" if width(stacked := rf"\binom{{{latex(args[0])}}}{{{latex(args[1])}}}") <= WIDEST:
            return stacked, ATOM
        case "polylog":
            return rf"\mathrm{{Li}}_{{{_script(args[0])}}}{bracketed(latex(args[1]))}", ATOM
        case "polygamma":
            return rf"\psi^{{({_script(args[0])})}}{bracketed(latex(args[1]))}", ATOM
        case "imag_dilog":
            point = rf"{latex(args[0], SUM)} + \mathrm{{i}}\,{latex(args[1], POWER)}"
            return rf"\operatorname{{Im}}\mathrm{{Li}}_{{2}}{bracketed(point)}", POWER
        case "apply" if term.data == "index":
            name = latex(args[0], ATOM)
            return f"{f'{{{name}}}' if '_' in name else name}_{{{','.join(map(_script, args[1:]))}}}", ATOM
        case "apply":
            return latex(args[0], POWER) + bracketed(_listed(args[1:])), ATOM
        case "named":
            return _named(term.data, args)
    name = _FUNCTIONS.get(op) or rf"\operatorname{{{op.replace('_', '-')}}}"
    return name + bracketed(_listed(args)), POWER if op == "loggamma" else ATOM


def definition_name(definition: Definition) -> str:
    if definition.latex and not is_harmless(definition.latex):
        raise InputError(
            f"the LaTeX name {definition.latex!r} of {definition.name} may hold only letters, common signs, fonts,"
            " accents and scripts"
        )
    return definition.latex or name_latex(definition.name, upright=True)


def _named(definition: Definition, args: tuple[Term, ...]) -> tuple[str, int]:
    """Symbols that the definition leaves implicit appear, after a semicolon, only where they are replaced."""
    count = len(definition.parameters)
    pairs = zip(definition.symbols[count:], args[count:], strict=True)
    replaced = ", ".join(f"{latex(old)} = {latex(new, SUM)}" for old, new in pairs if old is not new)
    inside = "; ".join(filter(None, [_listed(args[:count]), replaced]))
    name = definition_name(definition)
    # A name such as a-b must not dissolve into the formula around it.
    if re.search(r"(?<![_^])[-+/=]", re.sub(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]", "", name)):
        name = f"({name})"
    return (name + bracketed(inside), ATOM) if inside else _name(name)


def definition_latex(definition: Definition) -> str:
    return f"{latex(definition.term())} := {latex(definition.body)}"


def conditions_latex(conditions: Iterable[Term]) -> list[str]:
    """The conditions, with neighbours such as 0 < p and p < 1 joined into a chain, and the integers listed last."""
    chains: list[str] = []
    integers, last = [], None
    for condition in conditions:
        if condition.op == "integer":
            integers.append(condition.args[0])
            continue
        is_order = condition.op in ("<", "<=", ">", ">=")
        if (
            is_order
            and last
            and last.op[0] == condition.op[0]
            and last.args[1] is condition.args[0]
            and last.args[1].free
        ):
            chains[-1] += f" {RELATION_SIGNS[condition.op]} {latex(condition.args[1], SUM)}"
        else:
            chains.append(latex(condition))
        last = condition if is_order else None
    return chains + [rf"{_listed(integers)} \in \mathbb{{Z}}"] * bool(integers)


def domain_latex(proposition: Proposition) -> list[str]:
    """The conditions, and the size of each matrix, which its name does not show."""
    kinds: dict[tuple[Term, ...], list[Term]] = {}
    for symbol in proposition.symbols:
        if symbol.op == "matrix":
            kinds.setdefault(symbol.args, []).append(symbol)
    sizes = []
    for (rows, columns, *random), symbols in kinds.items():
        size = latex(rows) if columns is ONE else rf"{latex(rows, PRODUCT)} \times {latex(columns, PRODUCT)}"
        space = r"\mathbb{R}" if rows is columns is ONE else rf"\mathbb{{R}}^{{{size}}}"
        sizes.append(r"\text{random } " * bool(random) + rf"{_listed(symbols)} \in {space}")
    return conditions_latex(proposition.conditions) + sizes


def witness_latex(verdict: Verdict) -> list[str]:
    symbols = {symbol.data: latex(symbol) for symbol in verdict.claim.symbols}
    point = (verdict.witness or {}).items()
    return [f"{symbols.get(name) or name_latex(name)} = {latex(value, SUM)}" for name, value in point]


def proposition_latex(proposition: Proposition) -> str:
    statement = latex(proposition.statement)
    conditions = r",\ ".join(domain_latex(proposition))
    return rf"{statement} \qquad\text{{for }} {conditions}" if conditions else statement


def verdict_latex(verdict: Verdict) -> str:
    point = r",\ ".join(witness_latex(verdict))
    notes = [rf"\text{{ at }} {point}"] * bool(point)
    if verdict.assumes:
        # Notebooks differ in how they read escapes inside \text, so the characters that need one are left out.
        assumed = re.sub(r"[\\{}$%&#^_~<>`]", " ", "; ".join(verdict.assumes))
        notes.append(rf"\text{{, assuming {assumed}}}")
    return rf"\textbf{{{verdict.outcome}}}{''.join(notes)}\text{{:}}\quad {proposition_latex(verdict.claim)}"
