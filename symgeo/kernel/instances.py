"""What it takes for values to be put in the place of symbols."""

from collections.abc import Iterator

from symgeo.claims.claim import Proposition
from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import require
from symgeo.kernel.goals import defined, valid
from symgeo.kernel.matrices.shapes import shape
from symgeo.terms import INFINITY, ONE, Sort, Term, call, is_infinite, is_random, substitute, subterms, unfold
from symgeo.terms.probability import has_chance, has_law

Values = tuple[tuple[Term, Term], ...]


def is_number(term: Term) -> bool:
    """A random scalar is not one: it could not be moved out of an expectation."""
    return term.sort is Sort.NUMBER and term is not INFINITY and not is_random(term)


def is_finite_number(term: Term) -> bool:
    return is_number(term) and not is_infinite(term)


def has_value(term: Term) -> Term:
    """That the term is defined, almost surely if it is random."""
    if not is_random(term):
        return defined(term)
    if term.sort is Sort.MATRIX:
        return valid(call("is_equal", term, term))
    return valid(call("almost_surely", call("==", term, term)))


def admissibility(about: Proposition | Term, values: Values, *, total: bool) -> Iterator[Term]:
    """Propositions that make each value one that its symbol ranges over. With `total`, functions have no gaps."""
    formulas = [about] if isinstance(about, Term) else list(map(unfold, [about.statement, *about.conditions]))
    require(len(dict(values)) == len(values), "a symbol has two values")
    for symbol, value in values:
        if symbol.op in ("var", "random_variable"):
            yield _number(symbol, value)
        elif symbol.op in ("function", "random_function"):
            yield from _function(symbol, value, formulas, total)
        elif symbol.op == "matrix" and is_random(symbol) and has_chance(value):
            yield from _random_matrix(value, tuple(substitute(size, dict(values)) for size in symbol.args[:2]))
        else:
            require(symbol.op in ("matrix", "measure", "field", "sequence_of_matrices"), f"{symbol} is not a symbol")
            sizes = tuple(substitute(arg, dict(values)) for arg in symbol.args)
            yield Term(f"is_{symbol.op}_value", (value, *sizes), symbol.data)


def _number(symbol: Term, value: Term) -> Term:
    """Only a random symbol may have a random value."""
    is_fitting = is_number(value) or (is_random(symbol) and is_random(value) and value.sort is Sort.NUMBER)
    require(is_fitting, f"the value of {symbol} is not a number")
    return has_value(value)


def _random_matrix(value: Term, sizes: tuple[Term, ...]) -> Iterator[Term]:
    """A draw of a Gaussian vector, or explicit entries."""
    require(value.op in ("draw", "matrix_explicit") and value.sort is Sort.MATRIX, "not an explicit random matrix")
    if value.op == "draw":
        centre, covariance = value.args[0].args
        require(shape(centre) == sizes and shape(covariance) == (sizes[0], sizes[0]), "the value has another shape")
        require(sizes[1] is ONE, "a draw is a vector")
        yield valid(has_law(value, value.args[0]))
    else:
        require(shape(value) == sizes, "the value has another shape")
        yield from map(has_value, value.args)


def _entries(symbol: Term, value: Term, counts: set[int]) -> Iterator[Term]:
    """A list of numbers, nested once for each index."""
    if value.op == "listed":
        yield from (need for entry in value.args for need in _entries(symbol, entry, {n - 1 for n in counts}))
    else:
        require(counts <= {0}, f"the value of {symbol} is not such a list")
        yield _number(symbol, value)


def _gaps_matter(symbol: Term, formulas: list[Term]) -> bool:
    """Whether a formula can be defined, or speak of the whole function, although its value is undefined somewhere."""
    nodes = (node for formula in formulas for node in subterms(formula, bound=True) if symbol in node.free)
    return any(
        node.operator.lazy or node.op == "subject_to" or (symbol in node.args and not node.operator.applies)
        for node in nodes
    )


def _function(symbol: Term, value: Term, formulas: list[Term], total: bool) -> Iterator[Term]:
    calls = [node for formula in formulas for node in subterms(formula, bound=True) if node.op == "apply"]
    counts = {len(node.args) - 1 for node in calls if node.args[0] is symbol}
    if value.op == "listed":
        yield from _entries(symbol, value, counts)
        return
    if value.op in ("function", symbol.op):
        return
    body, arguments = value, list[Term]()
    while body.op == "lambda" and body.args[1].op == "var":
        body, arguments = body.args[0], [*arguments, body.args[1]]
    require(counts <= {len(arguments)} and bool(arguments), f"the value of {symbol} is not such a function")
    everywhere = _number(symbol, body)
    is_explicit = is_random(body) or all(node.op in ELEMENTARY for node in subterms(body))
    require(is_explicit or not total, f"the value of {symbol} is not explicit")
    if total or is_random(symbol) or _gaps_matter(symbol, formulas):
        for argument in reversed(arguments):
            everywhere = Term("for_every", (everywhere, argument))
        yield everywhere
