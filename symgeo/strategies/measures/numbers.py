"""The last step of every method here: unknown values and totals are taken for plain variables."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.regularity import definedness
from symgeo.kernel.rules import finite_sums, logic
from symgeo.kernel.rules.ranges import is_fold
from symgeo.strategies.measures.models import leniently
from symgeo.strategies.measures.universals import with_instances
from symgeo.strategies.points.charts import linear_bound
from symgeo.strategies.points.numeric import truth
from symgeo.strategies.points.sampling import BITS, looks_false, samples, seen_signs
from symgeo.strategies.search import Plan, Proof, Search, first
from symgeo.strategies.steps import at_once, forgetting, in_cases, normalising, subtracting
from symgeo.terms import RELATIONS, ZERO, Sort, Term, call, is_random, subterms, variables
from symgeo.terms.operators.logic import BRANCHING

_LONGEST_CHAIN = 4
_SIMPLE = 3  # nodes, as in x > 0


@lru_cache(maxsize=20_000)
def atoms(term: Term) -> tuple[Term, ...]:
    """The outermost numbers of which scalar methods know nothing. A sum with an explicit body is not one."""
    is_plain = all(symbol.op == "var" for symbol in term.free)
    if term.sort is Sort.NUMBER and not is_random(term):
        is_closed = term.operator.binds or any(map(_is_no_number, term.args))
        if (is_closed and not is_plain) or (is_fold(term) and term.op != "summation"):
            return (term,)
    if term.operator.binds:
        return ()
    return tuple(dict.fromkeys(atom for arg in term.args for atom in atoms(arg)))


def _is_no_number(term: Term) -> bool:
    return term.sort not in Sort.NUMBER | Sort.PROPOSITION or is_random(term)


def as_numbers(search: Search, goal: Goal, depth: int, also: tuple[Term, ...] = ()) -> Proof:
    """Prove a relation by scalar methods. The terms in `also` become variables too."""
    return at_once(search, goal) or with_instances(search, goal, partial(_generalised, search, depth=depth, also=also))


def _generalised(search: Search, goal: Goal, depth: int, also: tuple[Term, ...]) -> Proof:
    def marks(formula: Term) -> set[Term]:
        return {*variables(formula), *map(finite_sums.canonical, atoms(formula))}

    useful = _linked(goal, [fact for fact in goal.context.facts if _is_scalar_fact(fact)], marks)
    formulas = [goal.proposition, *useful]
    have_values = {node for formula in formulas for node in subterms(formula)}
    candidates = dict.fromkeys([*also, *(atom for formula in formulas for atom in atoms(formula))])
    terms = tuple(term for term in candidates if term in have_values or not definedness(term))

    def on_variables(plain: Goal) -> Proof:
        is_scalar = all(symbol.op == "var" for symbol in plain.proposition.free)
        return _by_cases(search, plain, depth) if is_scalar else None

    def generalised(bare: Goal) -> Proof:
        return search.by(finite_sums.generalise, bare, terms, plans={0: on_variables})

    return forgetting(search, goal, (fact for fact in goal.context.facts if fact not in useful), then=generalised)


def _is_scalar_fact(fact: Term) -> bool:
    return fact.op in RELATIONS or fact.op in ("integer", "either", "implies")


def _linked(goal: Goal, facts: list[Term], marks: Callable[[Term], set[Term]]) -> list[Term]:
    """The facts that a chain of shared marks links to the proposition."""
    reached, chosen = marks(goal.proposition), set[Term]()
    while new := [fact for fact in facts if fact not in chosen and (not fact.free or reached & marks(fact))]:
        chosen.update(new)
        reached = reached.union(*map(marks, new))
    return [fact for fact in facts if fact in chosen]


def _by_cases(search: Search, goal: Goal, depth: int) -> Proof:
    """Treat apart the points where a density in a power such as p**p vanishes."""
    powers = (node for node in subterms(goal.proposition) if node.op == "pow" and node.args[0] in node.args[1].free)
    base = next((power.args[0] for power in powers if goal.context.signs(power.args[0]) == {0, 1}), None)
    if base is None:
        return _settled(search, goal, depth, _LONGEST_CHAIN)
    return in_cases(
        search,
        goal,
        call("==", base, 0),
        if_so=lambda edge: search.by(logic.eliminate, edge, base, ZERO, depth=depth),
        if_not=lambda inside: _by_cases(search, inside, depth),
    )


def _needed(goal: Goal) -> list[Context]:
    """The facts about the goal's own variables, and all that are linked to it. Each only if it seems to suffice."""
    linked = _linked(goal, list(goal.context.facts), lambda formula: set(formula.free))
    simple = Context(tuple(fact for fact in linked if fact.size <= _SIMPLE))
    kept = [fact for fact in linked if fact.size <= _SIMPLE or not simple.known.shows(fact)]
    own = [fact for fact in kept if fact.free <= goal.proposition.free]
    contexts = dict.fromkeys(Context(tuple(facts)) for facts in (own, kept))
    return [context for context in contexts if not _seems_false(Goal(context, goal.proposition))]


def _seems_false(goal: Goal) -> bool:
    """Also where the goal or a fact has a piecewise value, which the samples of scalar methods ignore."""
    context, relation = goal
    if not any(node.op in BRANCHING for formula in (relation, *context.facts) for node in subterms(formula)):
        return looks_false(goal)
    with ctx.workprec(BITS):
        failing = (point for point in samples(context, relation) if truth(leniently(relation), point) is False)
        return relation.op != "!=" and any(all(truth(fact, point) for fact in context.facts) for point in failing)


def _settled(search: Search, goal: Goal, depth: int, steps: int) -> Proof:
    def proved(less: Goal) -> Proof:
        return search.prove(less, 0) or _chained(search, less, depth, steps) or search.prove(less, depth)

    # All the facts are tried only if fewer fail with little effort, as they do where the samples have misled.
    contexts = _needed(goal)
    plans: list[Plan] = [proved, 0]
    unneeded = ([fact for fact in goal.context.facts if fact not in context.facts] for context in contexts)
    return first(forgetting(search, goal, facts, then=plan) for facts, plan in zip(unneeded, plans, strict=False))


def _eliminations(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """Facts, and the multiples whose removal rids the goal of a variable that occurs linearly in both."""
    context, relation = goal.context, difference(goal.proposition)[1]
    kinds = RELATIONS - {"!="} if relation[0] == ">" else {"=="}
    links = [fact for fact in context.facts if fact.op in kinds and len(fact.free) > 1]
    for x in sorted(variables(goal.proposition), key=lambda x: sum(x in fact.free for fact in links)):
        wanted = None if context.known.is_integer(x) else linear_bound(goal.proposition, x)
        for fact in links if wanted else ():
            if wanted and (given := linear_bound(fact, x)):
                weight = context.simplified(wanted.slope / given.slope)
                if fact.op == "==" or -1 not in seen_signs(context, weight):
                    yield fact, weight


def _chained(search: Search, goal: Goal, depth: int, steps: int) -> Proof:
    """Put a variable's bound in its place, as in a chain of inequalities, while what is left still seems true."""
    is_strict = difference(goal.proposition)[1] == ">"

    def onward(rest: Goal, fact: Term) -> Proof:
        settled = partial(_settled, search, depth=depth, steps=steps - 1)
        return normalising(search, rest, then=lambda normal: forgetting(search, normal, (fact,), then=settled))

    return first(
        subtracting(search, goal, ((fact, weight),), strict=strict, then=partial(onward, fact=fact))
        for fact, weight in islice(_eliminations(goal), steps)
        for strict in ((0, None) if is_strict and fact.op in ("<", ">") else (None,))
    )
