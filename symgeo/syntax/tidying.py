"""Puts the signs of a computed formula where a person would. An author's own formula is never passed through this."""

import re
from collections.abc import Callable

from symgeo.terms import BINDERS, ONE, ZERO, Term, add, build, mul, num, subterms

IsNegative = Callable[[Term], bool]


def length(term: Term) -> int:
    """The names, numbers and signs that a reader sees. A long number counts as several."""
    return len(re.findall(r"\d{1,3}|\w+|[-+/]|\*\*", str(term)))


def tidied(term: Term, is_negative: IsNegative = lambda part: False) -> Term:
    """An equal formula: `1 - x` for `-x + 1`, one sign in front of a product, and no factor 1 or summand 0.

    A sum that `is_negative` is turned round where it is a factor. The result may be defined at more points.
    """
    free = set(subterms(term))
    done: dict[Term, Term] = {}
    for node in subterms(term, bound=True):
        rebuilt = build(node.op, tuple(done[arg] for arg in node.args), node.data)
        # What is known of the variables says nothing of a part under a binder.
        known = is_negative if node in free and node.op not in BINDERS else lambda part: False
        done[node] = _TIDIERS[rebuilt.op](rebuilt, known) if rebuilt.op in _TIDIERS else rebuilt
    return done[term]


def _signed(term: Term) -> tuple[bool, Term]:
    """Whether the term is written with a minus sign, and the term without it."""
    has_sign = term.op == "neg" or (term.op == "num" and term.data < 0)
    return has_sign, -term if has_sign else term


def _sum(term: Term, is_negative: IsNegative) -> Term:
    parts: list[Term] = []
    for part in term.args:
        has_sign, size = _signed(part)
        parts += [-inner for inner in size.args] if has_sign and size.op == "add" else [part]
    flat = add(*parts)
    if flat.op != "add":
        return flat
    first = next((part for part in flat.args if not _signed(part)[0]), flat.args[0])
    rest = list(flat.args)
    rest.remove(first)
    return Term("add", (first, *rest))


def _factor(term: Term, is_negative: IsNegative) -> tuple[bool, Term]:
    if term.op == "add" and is_negative(term):
        return True, _sum(Term("add", tuple(-part for part in term.args)), is_negative)
    return _signed(term)


def _quotient(term: Term, is_negative: IsNegative) -> Term:
    """A product or a quotient as one fraction."""
    above: list[Term] = []
    below: list[Term] = []
    has_sign, pending = False, [(term, above, below)]
    while pending:
        part, here, there = pending.pop(0)
        turned, part = _factor(part, is_negative)
        has_sign ^= turned
        if part.op == "mul":
            pending[:0] = [(factor, here, there) for factor in part.args]
        elif part.op == "div":
            pending[:0] = [(part.args[0], here, there), (part.args[1], there, here)]
        elif part.op == "num":
            here.append(num(part.data.numerator))
            there.append(num(part.data.denominator))
        else:
            here.append(part)
    if ZERO in above:
        return ZERO
    top, bottom = (mul(*sorted(side, key=lambda factor: factor.op != "var")) for side in (above, below))
    size = top / bottom
    return -size if has_sign else size


def _power(term: Term, is_negative: IsNegative) -> Term:
    base, exponent = term.args
    if base is ONE:
        return ONE
    if exponent.op != "num" or exponent.data.denominator > 1:
        return term
    if exponent is ZERO:
        return ONE
    has_sign, size = _factor(base, is_negative)
    power = size**exponent if exponent.data > 0 else ONE / size**-exponent
    return -power if has_sign and exponent.data % 2 else power


def _logarithm(term: Term, is_negative: IsNegative) -> Term:
    (argument,) = term.args
    if argument.op == "pow" and argument.args[1].op == "num" and is_negative(-argument.args[0]):
        return _quotient(argument.args[1] * Term("log", argument.args[:1]), is_negative)
    return term


def _exponential(term: Term, is_negative: IsNegative) -> Term:
    """The kernel's normal form writes a power with an unknown exponent through exp and log."""
    factors = term.args[0].args if term.args[0].op == "mul" else ()
    logarithms = [factor for factor in factors if factor.op == "log"]
    if len(logarithms) != 1:
        return term
    return logarithms[0].args[0] ** mul(*(factor for factor in factors if factor is not logarithms[0]))


def _size(term: Term, is_negative: IsNegative) -> Term:
    return term.args[0] if is_negative(-term.args[0]) else term


_TIDIERS = {
    "add": _sum,
    "mul": _quotient,
    "div": _quotient,
    "pow": _power,
    "exp": _exponential,
    "log": _logarithm,
    "abs": _size,
}
