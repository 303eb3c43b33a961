"""Asks SymPy for a suggestion. What comes back is only ever a candidate for the kernel to check."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from symgeo.kernel.context import Context
from symgeo.terms import Term, substitute, unfold, var, variables

_CPU_SECONDS = 2.0
_ASSUMPTIONS = {"positive": {1}, "negative": {-1}, "nonnegative": {0, 1}, "nonpositive": {-1, 0}}


class _Expired(BaseException):
    """Not an `Exception`, which SymPy would swallow."""


def _expire(*_: object) -> None:
    raise _Expired


@contextmanager
def _bounded_effort() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGVTALRM, _expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS, 0.2)  # Repeats, in case a finaliser swallows the first.
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def propose(context: Context, function: Callable[..., Any], *terms: Term) -> Term | None:
    """`function(*terms)` in SymPy, with what the context shows of each variable as its assumptions."""
    import sympy

    from symgeo.syntax.sympy_bridge import from_sympy, to_sympy

    symbols = {}
    for index, x in enumerate(variables(*terms)):
        kinds = [kind for kind, signs in _ASSUMPTIONS.items() if context.signs(x) <= signs][:1]
        kinds.append("integer" if context.known.is_integer(x) else "real")
        symbols[x] = sympy.Symbol(f"given{index}", **dict.fromkeys(kinds, True))
    try:
        with _bounded_effort():
            result = function(*(to_sympy(term, evaluate=True, symbols=symbols) for term in terms))
            names = {var(symbol.name): x for x, symbol in symbols.items()}
            return None if result is None else substitute(unfold(from_sympy(sympy.sympify(result))), names)
    except (Exception, _Expired):
        # SymPy fails in many ways, and each just means that it has no suggestion.
        return None
