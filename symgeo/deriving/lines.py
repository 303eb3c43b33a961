"""Proposes the lines that lead from an expression to its closed form."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from symgeo.claims.claim import Claim
from symgeo.deriving.simplifying import readable, shortest
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.matrices.normal_form import Algebra
from symgeo.kernel.rules.logic import replaced
from symgeo.kernel.rules.matrices import derivative_at
from symgeo.strategies import operators
from symgeo.strategies.optima.over_vectors import likely_value
from symgeo.strategies.probability.normal_form import in_normal_form
from symgeo.strategies.proposals import propose
from symgeo.strategies.prover import new_search
from symgeo.strategies.search import OutOfTime, Search
from symgeo.strategies.subjects import is_operator
from symgeo.syntax.tidying import length, tidied
from symgeo.terms import BINDERS, Sort, Term, is_infinite, is_random, substitute, subterms, unfold
from symgeo.terms.matrices import has_matrices
from symgeo.terms.operators.calculus import OPTIMA
from symgeo.terms.probability import has_chance

_DEEPEST = 3
_MOST_ROUNDS = 20
_MOVES = {
    "diff": "Differentiate.",
    "integrate": "Evaluate the integral.",
    "summation": "Evaluate the sum.",
    "limit": "Take the limit.",
    "product": "Evaluate the product.",
    **dict.fromkeys(("sup", "inf", "argmax", "argmin"), "Find the optimum."),
}


class Line(NamedTuple):
    expression: Term
    why: str


Evaluator = Callable[[Search, Context, Term], Term | None]


def proposals(start: Term, domain: Claim, seconds: float) -> Iterator[list[Line]]:
    """Chains of lines that end in a closed form, the most promising first. `domain` lends its conditions and hints."""
    context = Context.of(map(unfold, domain.conditions))
    context = _with_scalar_facts(context, unfold(start))
    search = new_search(seconds=seconds, hints=domain.hints)
    seen: list[list[Line]] = []
    for evaluator in (_by_tactics, _by_sympy):
        with suppress(OutOfTime, RecursionError):
            lines = _evaluated(search, context, start, evaluator)
            last = lines[-1].expression if lines else start
            if lines in seen or open_operators(last):
                continue
            seen.append(lines)
            simple = last if last.sort is Sort.MATRIX else shortest(context, unfold(last))
            if length(simple) < length(unfold(last)):
                yield [*lines, Line(simple, "Simplify.")]
            yield lines or [Line(start, "It is a closed form already.")]


def _with_scalar_facts(context: Context, term: Term) -> Context:
    """With what the facts about matrices say of their determinants and traces."""
    with suppress(Rejected):
        return context.given(*Algebra(context, term).scalar_facts()) if has_matrices(term) else context
    return context


def open_operators(term: Term) -> list[Term]:
    """Those that a closed form may not hold. A sum over an unknown sequence has no other form, and may stay."""
    return [part for part in subterms(unfold(term)) if _is_open(part)]


def _is_open(term: Term) -> bool:
    if any(argument.sort is Sort.LAW or is_random(argument) for argument in term.args):
        return True
    is_unknown = any(symbol.op == "function" for symbol in term.free)
    return (is_operator(term) or term.op in BINDERS - {"lambda"}) and not is_unknown


def _under_the_laws(search: Search, context: Context, term: Term) -> Term:
    return in_normal_form(search, context, term) if has_chance(term) else term


def _by_matrix_algebra(search: Search, context: Context, term: Term) -> Term:
    if not has_matrices(term):
        return term
    algebra = Algebra(context, term)
    return algebra.tidy(algebra.matrix(term)).term if term.sort is Sort.MATRIX else algebra.scalar(term)


def _with_gradients(search: Search, context: Context, term: Term) -> Term:
    for part in subterms(term):
        if part.op in ("diff", "matrix_gradient") and has_matrices(part):
            return _with_gradients(search, context, substitute(term, {part: derivative_at(part)[1].args[1]}))
    return term


def _at_best_vectors(search: Search, context: Context, term: Term) -> Term:
    optima = (part for part in subterms(term) if part.op in OPTIMA and part.args[1].op == "matrix")
    values = {part: value for part in optima if (value := likely_value(context, part))}
    return substitute(term, values) if values else term


_NORMAL_FORMS = (
    (_with_gradients, "Differentiate."),
    (_at_best_vectors, "Find the optimum."),
    (_under_the_laws, "Evaluate the expectations under their laws."),
    (_by_matrix_algebra, "Expand the matrices, and use what is given of them."),
)


def _evaluated(search: Search, context: Context, start: Term, evaluator: Evaluator) -> list[Line]:
    current = unfold(start)
    has_names = any(part.op == "named" for part in subterms(start, bound=True))
    lines = [Line(tidied(current), "Write out the definitions.")] if has_names and not has_matrices(current) else []
    for normal_form, why in _NORMAL_FORMS:
        with suppress(Rejected):
            reduced = normal_form(search, context, current)
            is_swollen = lines and current.sort is Sort.MATRIX and length(reduced) > length(current)
            if reduced is not current and not is_swollen:
                current = _tidied(context, reduced)
                lines.append(Line(current, why))
    for _ in range(_MOST_ROUNDS):
        values = ((part, evaluator(search, context, part)) for part in operators.operators_in(current))
        part, value = next(((part, value) for part, value in values if value not in (None, part)), (None, None))
        if part is None or value is None:
            break
        current = replaced(current, part, _tidied(context, value))
        lines.append(Line(current, _MOVES.get(part.op, "Evaluate.")))
    return [list(run)[-1] for _, run in groupby(lines, lambda line: line.why)]


def _tidied(context: Context, term: Term) -> Term:
    """A derivative comes swollen with factors 1 and summands 0, which nobody wants to read."""
    if term.sort is Sort.MATRIX:
        return term
    with suppress(Rejected):
        return min(readable(context, term), readable(context, context.simplified(term)), key=length)
    return readable(context, term)


def _by_tactics(search: Search, context: Context, term: Term) -> Term | None:
    for depth in range(_DEEPEST + 1):
        if found := operators.evaluate(search, context, term, depth):
            return found[0]
    return None


def _done(expression: Any) -> Any:
    return expression.doit()


def _by_sympy(search: Search, context: Context, term: Term) -> Term | None:
    value = propose(context, _done, term) if open_operators(term) else None
    if value is None or open_operators(value) or any(map(is_infinite, subterms(value))):
        return None
    return value
