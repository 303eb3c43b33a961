"""A few short sequences that satisfy a context, by which the search abandons a false goal or lemma at once."""

from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import NamedTuple

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.rules.measures import written_out
from symgeo.strategies.measures.drawing import Drawer
from symgeo.strategies.measures.grounding import Values, calls, ground, layout
from symgeo.strategies.measures.scopes import home
from symgeo.strategies.points.numeric import truth
from symgeo.strategies.points.sampling import BITS
from symgeo.strategies.search import Search
from symgeo.terms import TRUE, Term, substitute, variables

_SIZES = (2, 3)
_TURNS = range(4, 14)


class _Models(NamedTuple):
    """Points at one size. A point has values for variables and for calls at explicit indices."""

    fixed: Values
    points: list[dict[Term, arb]]


@lru_cache(maxsize=500)
def _models(context: Context) -> list[_Models]:
    facts = [fact for fact in context.facts if fact.op not in ("is_point", "is_finite")]
    if any(symbol.op not in ("var", "function") for symbol in context.free):
        return []
    random, found = Random(0), []
    for size in _SIZES:
        with suppress(Rejected):
            sizes = layout([], facts, size, random)
            problem = None if sizes is None else ground(facts, TRUE, sizes, random)
            if problem is None or not problem.is_faithful or problem.fixed != sizes:
                continue
            drawer = Drawer(problem)
            cases = filter(None, (drawer.case(drawer.recipe(random, turn)) for turn in _TURNS))
            points = [{problem.entries.get(x, x): number for x, number in case.point.items()} for case in cases]
            found.append(_Models(problem.fixed, points))
    return found


def fails_in_a_model(search: Search, context: Context, relation: Term) -> bool:
    """What the facts do not mention may be anything. A sum that is not yet written out has no value, so it passes."""
    if relation.op == "!=" or any(symbol.op not in ("var", "function") for symbol in relation.free):
        return False
    random = Random(0)
    with ctx.workprec(BITS):
        for fixed, points in _models(home(search, context, relation)):
            written = written_out(substitute(relation, fixed))
            uses = calls(written)
            if any(index.op != "num" for use in uses for index in use.args[1:]):
                continue
            for point in points:
                free = {part: arb(random.randint(-8, 12)) / 4 for part in (*variables(written), *uses)}
                if truth(leniently(written), free | point) is False:
                    return True
    return False


def leniently(relation: Term) -> Term:
    """A tiny value passes for zero, so a tie shows nothing."""
    return Term(relation.op + "=", relation.args) if relation.op in ("<", ">") else relation
