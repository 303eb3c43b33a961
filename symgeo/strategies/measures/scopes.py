"""Contexts nest as the search enters sums and integrals. A term is worked on once, in the outermost that suits it."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, cast

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, Rule
from symgeo.kernel.rules.finite_sums import is_opaque
from symgeo.kernel.rules.measure_ranges import UNIVERSALS, is_total
from symgeo.kernel.rules.ranges import FOLDS, is_fold
from symgeo.strategies.search import Plan, Proof, Search
from symgeo.terms import Sort, Term, subterms

RANGED = frozenset({*FOLDS, "integral_over", *UNIVERSALS})


def table(search: Search, name: str) -> dict[Any, Any]:
    return cast("dict[Any, Any]", search.memory.setdefault((__name__, name), {}))


def unknowns(*terms: Term) -> set[Term]:
    return {symbol for term in terms for symbol in term.free if symbol.sort in Sort.FUNCTION | Sort.MEASURE}


def reach(context: Context, term: Term) -> set[Term]:
    """The term's unknowns, and those of the formulas that the facts give for them."""
    found = unknowns(term)
    for fact in context.facts:
        while fact.op in UNIVERSALS:
            fact = fact.args[0]
        if fact.op == "==" and fact.args[0].op == "apply" and fact.args[0].args[0] in term.free:
            found |= unknowns(fact)
    return found


def totals(terms: Iterable[Term]) -> list[Term]:
    """The outermost finite sums and integrals that rest on an unknown function or measure."""
    return list(dict.fromkeys(node for term in terms for node in subterms(term) if is_total(node) and is_opaque(node)))


def folds(terms: Iterable[Term]) -> list[Term]:
    """The outermost sums, products, maxima and minima over a finite range."""
    return list(dict.fromkeys(node for term in terms for node in subterms(term) if is_fold(node)))


@lru_cache(maxsize=20_000)
def is_plain(formula: Term) -> bool:
    """Whether it holds nothing but arithmetic, unknown sequences and functions of numbers, and their totals."""
    if any(symbol.op not in ("var", "function", "measure") for symbol in formula.free):
        return False
    if formula.args and formula.args[0].sort is Sort.FUNCTION and not formula.operator.applies:
        return False
    return not any(
        node.sort is Sort.MATRIX or (node.operator.binds and not (node.op in RANGED and unknowns(node)))
        for node in subterms(formula, bound=True)
    )


def nest(search: Search, outer: Context, inner: Context, *named: Term) -> Context:
    """Record that `inner` adds to `outer` only consequences, and perhaps a new point or `named` places."""
    if inner != outer:
        points = {fact.args[0] for fact in inner.facts[len(outer.facts) :] if fact.op == "is_point"}
        table(search, "outer").setdefault(inner, (outer, {*points, *named}))
    return inner


def home(search: Search, context: Context, term: Term) -> Context:
    outer = table(search, "outer")
    while context in outer and term.free.isdisjoint(outer[context][1]):
        context = outer[context][0]
    return context


def nesting(
    search: Search, rule: Rule, goal: Goal, *args: Hashable, depth: int = 0, plans: Mapping[int, Plan] | None = None
) -> Proof:
    """As `search.by`, for a rule whose goals have nested contexts."""
    for subgoal in search.subgoals(rule, goal, *args) or ():
        nest(search, goal.context, subgoal.context)
    return search.by(rule, goal, *args, depth=depth, plans=plans)
