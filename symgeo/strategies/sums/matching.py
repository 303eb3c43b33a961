"""Relations between two series over one range, whose terms are proportional."""

from itertools import combinations

from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.rules import series
from symgeo.kernel.rules.series import Sum
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import replacing
from symgeo.terms import INFINITY, Term, up_to_renaming


def by_proportion(search: Search, goal: Goal, sums: list[Term], depth: int) -> Proof:
    for one, other in combinations(sums, 2):
        if (
            one.args[3] is not INFINITY
            or one.args[2:] != other.args[2:]
            or up_to_renaming(one) is up_to_renaming(other)
        ):
            continue
        total, model = Sum.of(goal.context, one), Sum.of(goal.context, other)
        if total.k in other.free:
            continue
        body = model.at(total.k)
        ratio = total.inside.simplified(total.body / body)
        if total.k not in ratio.free:
            parts = ((ratio, body),)
            value = series.distributed(total, parts)
            if same := search.by(series.distribute, Goal(goal.context, evaluates(one, value)), parts, depth=depth):
                return replacing(search, goal, one, (value, same), depth)
    return None
