"""The parts of a term."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from symgeo.terms.term import Term, build

RANDOM_SOURCES = frozenset({"random", "matrix_outcomes", "random_variable", "random_function", "draw", "outcomes"})


def inner_args(term: Term) -> tuple[Term, ...]:
    """The first arguments, which need not have a value where the term does: see `Operator.binds` and `lazy`."""
    operator = term.operator
    if operator.lazy:
        return term.args
    return term.args[:2] if operator.binds else ()


def outer_args(term: Term) -> tuple[Term, ...]:
    """The other arguments. Each is defined wherever the term is."""
    operator = term.operator
    if operator.lazy:
        return ()
    return term.args[2:] if operator.binds else term.args


def subterms(term: Term, *, bound: bool = False) -> Iterator[Term]:
    """Each distinct subterm, parts before wholes. Inner arguments are entered only if `bound`."""
    return iter(_subterms(term, bound))


@lru_cache(maxsize=20_000)
def _subterms(term: Term, bound: bool) -> tuple[Term, ...]:
    found: list[Term] = []
    seen = {term}
    pending = [(term, iter(term.args if bound else outer_args(term)))]
    while pending:
        for arg in pending[-1][1]:
            if arg not in seen:
                seen.add(arg)
                pending.append((arg, iter(arg.args if bound else outer_args(arg))))
                break
        else:
            found.append(pending.pop()[0])
    return tuple(found)


def parts_with(term: Term, symbol: Term) -> Iterator[Term]:
    """The subterms that mention the symbol itself, and not a bound one of the same name."""
    pending, seen = [term], set[Term]()
    while pending:
        node = pending.pop()
        if symbol in node.free and node not in seen:
            seen.add(node)
            yield node
            pending += node.args[2:] if node.operator.binds and node.args[1] is symbol else node.args


def transform(term: Term, step: Callable[[Term], Term], *, tidy: bool = True) -> Term:
    """Rebuild the whole term from its leaves, passing each node through `step`; without `tidy`, as it was written."""
    make = build if tidy else Term
    done: dict[Term, Term] = {}
    for node in subterms(term, bound=True):
        done[node] = step(make(node.op, tuple([done[arg] for arg in node.args]), node.data) if node.args else node)
    return done[term]


@lru_cache(maxsize=50_000)
def is_random(term: Term) -> bool:
    """Whether the value of a term may depend on the outcome."""
    if term.op in RANDOM_SOURCES:
        return True
    if term.op == "named":
        body = term.data.body
        return is_random(body) or any(
            is_random(arg) and not is_random(symbol) for arg, symbol in zip(term.args, term.data.symbols, strict=True)
        )
    return any(map(is_random, term.args[term.operator.random_through or slice(None)]))
