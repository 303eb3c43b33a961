"""Rewrites f(a) - f(b) in terms of a - b, which keeps a gap that is smaller than every term of the series of f(a)."""

from collections.abc import Callable

from symgeo.kernel.linear import collected, linear
from symgeo.terms import Term, call, transform

_FORMULAS: dict[str, Callable[[Term, Term], Term]] = {
    "exp": lambda b, gap: call("exp", b) * (call("exp", gap) - 1),
    "log": lambda b, gap: call("log", 1 + gap / b),
    "sin": lambda b, gap: call("sin", b) * (call("cos", gap) - 1) + call("cos", b) * call("sin", gap),
    "cos": lambda b, gap: call("cos", b) * (call("cos", gap) - 1) - call("sin", b) * call("sin", gap),
}


def two_values(term: Term) -> tuple[Term, Term] | None:
    """f(a) and f(b), if the term is their difference."""
    form = linear(term)
    if sorted(form.values()) != [-1, 1]:
        return None
    right, left = sorted(form, key=form.__getitem__)
    return (left, right) if left.op == right.op and left.op in _FORMULAS else None


def _rewritten(term: Term) -> Term:
    if term.op != "add" or not (pair := two_values(term)):
        return term
    (a,), (b,) = (side.args for side in pair)
    return _FORMULAS[pair[0].op](b, _rewritten(collected(a - b)))


def with_gaps(body: Term) -> Term:
    return transform(body, _rewritten)
