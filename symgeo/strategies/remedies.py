"""Looks for a further condition under which a claim that was not proved is."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.claims.claim import Claim
from symgeo.errors import InputError
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.lemmas import prove_claim
from symgeo.strategies.points.domain_points import find_point
from symgeo.strategies.search import OutOfMoves, Search
from symgeo.terms import RELATIONS, IllFormed, Term, call, conjuncts, is_random, subterms, unfold, variables

_MOVES = 600  # for each condition
_MOST_TRIED = 10
_AVERAGES = ("expectation", "variance", "covariance", "integral_over", "matrix_expectation")
_COUNTING = ("factorial", "binomial", "floor", "ceiling", "summation", "product", "forall")


def settling_condition(search: Search, claim: Claim) -> str | None:
    """As formula text. Only OutOfTime gets through."""
    stated, known = set(map(unfold, claim.conditions)), truth_goal(claim).context.known

    def is_new(option: tuple[Term, ...]) -> bool:
        return any(part not in stated and not known.shows(part) for part in map(unfold, option))

    options = list(filter(is_new, dict.fromkeys(_options(claim))))
    for option in options[:_MOST_TRIED]:
        narrower = claim._with(conditions=(*claim.conditions, *option))
        search.moves_left = _MOVES
        # An InputError says that the condition leaves the domain empty.
        with suppress(OutOfMoves, Rejected, InputError, RecursionError):
            is_proved = prove_claim(search, narrower, 0) or prove_claim(search, narrower, 1)
            if is_proved and find_point(search, narrower, 1):
                return ", ".join(map(str, option))
    return None


def holds_where_defined(search: Search, claim: Claim) -> bool:
    """Whether all that is wrong with a relation is that a side is sometimes undefined."""
    parts = conjuncts(unfold(claim.statement))
    search.moves_left = _MOVES
    with suppress(OutOfMoves, Rejected, IllFormed, RecursionError):
        context = truth_goal(claim).context
        return all(part.op in RELATIONS and search.prove(Goal(context, part), 1) for part in parts)
    return False


def _options(claim: Claim) -> Iterator[tuple[Term, ...]]:
    averages = [node for node in subterms(claim.statement) if node.op in _AVERAGES and not is_random(node)]
    finite = tuple(call("is_finite", _mean_behind(node)) for node in averages)
    yield from ((condition,) for condition in finite)
    if len(finite) > 1:
        yield tuple(dict.fromkeys(finite))
    statement = unfold(claim.statement)
    nodes = list(subterms(statement, bound=True))
    counted = [part for node in nodes for part in _whole_parts(node) if part.free <= statement.free]
    yield from ((call("integer", x),) for x in variables(*counted))
    delicate = [part for node in nodes for part in _delicate_parts(node) if part.free and part.free <= statement.free]
    yield from ((call(">", x, 0),) for x in variables(*delicate))
    yield from ((call(">", part, 0),) for part in delicate if not is_random(part))
    if len(variables(*delicate)) > 1:
        yield tuple(call(">", x, 0) for x in variables(*delicate))


def _mean_behind(average: Term) -> Term:
    return call("expectation", average.args[0] ** 2) if average.op == "variance" else average


def _whole_parts(node: Term) -> tuple[Term, ...]:
    if node.op == "pow":
        return node.args[1:]
    if node.op in ("sin", "cos") or node.op in _COUNTING:
        return node.args[2:] if node.operator.binds else node.args
    return ()


def _delicate_parts(node: Term) -> tuple[Term, ...]:
    """The arguments whose sign decides whether the node is defined."""
    if node.op == "div":
        return node.args[1:]
    is_root = node.op == "pow" and (node.args[1].op != "num" or node.args[1].data.denominator > 1)
    return node.args[:1] if is_root or node.op in ("log", "gamma") else ()
