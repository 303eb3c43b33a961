"""What it takes for values to be put in the place of symbols."""

from collections.abc import Iterator

from symgeo.claims.claim import Proposition
from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import require
from symgeo.kernel.goals import defined
from symgeo.terms import RELATIONS, Term, substitute, subterms, unfold
from symgeo.terms.matrices import is_random

Values = tuple[tuple[Term, Term], ...]
_NOT_NUMBERS = RELATIONS | {"and", "or", "forall", "integer", "lambda", "function", "oo", "matrix", "measure"}


def is_number(term: Term) -> bool:
    """A random scalar is not one: it could not be moved out of an expectation."""
    return (
        term.op not in _NOT_NUMBERS and not term.op.startswith(("is_", "matrix_", "measure_")) and not is_random(term)
    )


def admissibility(about: Proposition | Term, values: Values, *, total: bool) -> Iterator[Term]:
    """Propositions that make each value one that its symbol ranges over. With `total`, functions have no gaps."""
    formulas = [about] if isinstance(about, Term) else list(map(unfold, [about.statement, *about.conditions]))
    require(len(dict(values)) == len(values), "a symbol has two values")
    for symbol, value in values:
        if symbol.op == "var":
            require(is_number(value), f"the value of {symbol} is not a number")
            yield defined(value)
        elif symbol.op == "function":
            yield from _function(symbol, value, formulas, total)
        else:
            require(symbol.op in ("matrix", "measure"), f"{symbol} is not a symbol")
            sizes = tuple(substitute(arg, dict(values)) for arg in symbol.args)
            yield Term(f"is_{symbol.op}_value", (value, *sizes), symbol.data)


def _function(symbol: Term, value: Term, formulas: list[Term], total: bool) -> Iterator[Term]:
    calls = [node for formula in formulas for node in subterms(formula, bound=True) if node.op == "apply"]
    counts = {len(node.args) - 1 for node in calls if node.args[0] is symbol}
    body, count = value, 0
    while body.op == "lambda":
        # A name that no context can mention makes the obligation one about every argument.
        body, count = substitute(body.args[0], {body.args[1]: Term("var", (), f"#argument{count}")}), count + 1
    if value.op == "function":
        return
    require(counts <= {count} and count and is_number(body), f"the value of {symbol} is not such a function")
    if total:
        require(all(node.op in ELEMENTARY for node in subterms(body)), f"the value of {symbol} is not explicit")
        yield defined(body)
