"""Takes connectives and piecewise values out of a goal and its facts, by splitting into cases."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.goals import FALSE, Goal, evaluates, undefined, valid
from symgeo.kernel.rules import algebra, connectives, domains, integrals, logic
from symgeo.strategies.points import candidates
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.numeric import is_condition, truth, value
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.subjects import Evaluation, Subject
from symgeo.terms import RELATIONS, TRUE, Term, subterms
from symgeo.terms.operators.logic import BRANCHING, branches, opposite

_MOST_FACTS = 48
_MOST_COMPOUND_FACTS = 8
_MOST_WITNESSES = 200
_SPLITTABLE = RELATIONS | {"integer"}
_ABOUT_VALUES = _SPLITTABLE | {"valid", "defined", "undefined", "evaluates", "false", "or", "either"}


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal; returns at once if it has no connective and no piecewise value."""
    proposition = goal.proposition
    core = proposition.args[0] if proposition.op == "valid" else proposition
    if proposition.op == "fails":
        return _fails(search, goal, depth)
    if core.op == "implies":
        return search.by(connectives.suppose, goal, plans={0: lambda case: _or_absurd(search, case, depth)})
    if core.op == "for_every":
        return search.by(connectives.for_any, goal, depth=depth)
    if proposition.op not in _ABOUT_VALUES or core.op == "and" or len(goal.context.facts) > _MOST_FACTS:
        return None
    if core.op == "either":
        return _by_facts(search, goal, depth) or _one_of(search, goal, core, depth)
    pieces = _pieces(proposition)
    if pieces and proposition.op != "defined":
        return search.by(algebra.evident, goal) or _by_branch(search, goal, pieces[0], depth)
    return _by_facts(search, goal, depth)


def _pieces(term: Term) -> list[Term]:
    return [node for node in subterms(term) if node.op in BRANCHING]


def _or_absurd(search: Search, goal: Goal, depth: int) -> Proof:
    """A case may be empty, and is then the only place where a false goal holds."""
    return search.prove(goal, depth) or (goal.proposition is not FALSE and search.by(logic.absurd, goal)) or None


def _by_facts(search: Search, goal: Goal, depth: int) -> Proof:
    compound = [fact for fact in goal.context.facts if fact.op in ("either", "implies") or _pieces(fact)]
    if not compound or len(compound) > _MOST_COMPOUND_FACTS:
        return None
    reached = set(goal.proposition.free)
    for other in goal.context.facts:
        if not other.free.isdisjoint(goal.proposition.free):
            reached |= other.free
    fact = next((f for f in compound if goal.proposition is FALSE or not reached.isdisjoint(f.free)), None)
    if fact is None or goal.proposition.op == "defined":
        return None
    if proof := search.by(algebra.evident, goal):
        return proof
    if pieces := _pieces(fact):
        return _by_branch(search, goal, pieces[0], depth)
    cases = range(-len(fact.args), 0)
    plans = dict.fromkeys(cases, lambda case: _or_absurd(search, case, depth))
    return search.by(connectives.by_alternatives, goal, fact, depth=depth, plans=plans)


def decided(search: Search, context: Context, condition: Term) -> bool | None:
    """Whether the condition, or else its opposite, can be shown with no costly move and no split."""
    if condition.op in ("and", "either"):
        decisive, parts = condition.op == "either", []
        for part in condition.args:
            parts.append(decided(search, context, part))
            if parts[-1] is decisive:
                return decisive
        return None if None in parts else not decisive
    if condition.op == "implies":
        return decided(search, context, Term("either", (opposite(condition.args[0]), condition.args[1])))
    if condition.op not in _SPLITTABLE:
        return True if condition in context.facts else None
    for answer, fact in ((True, condition), (False, opposite(condition))):
        if fact in context.facts:
            return answer
    for answer, fact in ((True, condition), (False, opposite(condition))):
        if search.shows(context, valid(fact)):
            return answer
    return None


def _open_relations(search: Search, context: Context, condition: Term) -> Iterator[Term]:
    """The relations on which the condition still depends, in the order in which they are read."""
    if decided(search, context, condition) is not None:
        return
    if condition.op in _SPLITTABLE:
        yield condition
    elif condition.op in ("and", "either", "implies"):
        yield from chain.from_iterable(_open_relations(search, context, part) for part in condition.args)


def _split(search: Search, goal: Goal, condition: Term, depth: int) -> Proof:
    relation = next(_open_relations(search, goal.context, condition), None)
    if relation is None:
        return None
    plans = dict.fromkeys((1, 2), lambda case: _or_absurd(search, case, depth))
    return search.by(logic.cases, goal, relation, depth=depth, plans=plans)


def _one_of(search: Search, goal: Goal, choice: Term, depth: int) -> Proof:
    """Split on all the alternatives but one, which then has the opposites of the others to go on."""
    states = [decided(search, goal.context, part) for part in choice.args]
    if True in states:
        return search.by(connectives.one_of, goal, states.index(True), depth=depth)
    left = [index for index, state in enumerate(states) if state is None]
    if len(left) == 1:
        return search.by(connectives.one_of, goal, left[0], depth=depth)
    if not left:
        return search.by(logic.absurd, goal, depth=depth)
    singly = left if not (choice.free and is_condition(choice)) else []
    if proof := first(search.by(connectives.one_of, goal, index, depth=depth) for index in singly):
        return proof
    definable = (index for index in left if search.shows(goal.context, Term("defined", (choice.args[index],))))
    return _split(search, goal, choice.args[next(definable, left[0])], depth)


def _reached(search: Search, context: Context, term: Term) -> tuple[int, bool | None]:
    """The first branch that is not ruled out, and whether it is surely taken; False if all are ruled out."""
    for index, (_, condition) in enumerate(branches(term)):
        if (state := decided(search, context, condition)) is not False:
            return index, state
    return -1, False


def _by_branch(
    search: Search, goal: Goal, term: Term, depth: int, then: Callable[[Goal], Proof] | None = None
) -> Proof:
    index, taken = _reached(search, goal.context, term)
    if taken:
        return search.by(connectives.take_branch, goal, term, index, depth=depth, plans={-1: then or depth})
    condition = branches(term)[index][1]
    if taken is False or (not condition.free and goal.proposition.op == "undefined"):
        return _nowhere(search, goal, term, depth) or _hard_condition(search, goal, condition, depth)
    return _split(search, goal, condition, depth)


def _hard_condition(search: Search, goal: Goal, condition: Term, depth: int) -> Proof:
    facts = (fact for fact in (condition, opposite(condition)) if fact not in goal.context.facts and fact is not TRUE)
    return first(search.by(logic.have, goal, fact, depth=depth) for fact in facts if not fact.free)


def _nowhere(search: Search, goal: Goal, term: Term, depth: int) -> Proof:
    """For a goal that has a piecewise value with no branch to take."""
    if goal.proposition is undefined(term):
        return search.by(connectives.no_branch, goal, depth=depth)
    return search.by(domains.in_part, goal, term, depth=depth) if goal.proposition.op == "undefined" else None


def _fails(search: Search, goal: Goal, depth: int) -> Proof:
    (statement,) = goal.proposition.args
    if statement.op in ("either", "implies"):
        return search.by(connectives.all_ways_fail, goal, depth=depth)
    if statement.op == "for_every":
        return first(search.by(connectives.fails_for, goal, point, depth=depth) for point in _witnesses(statement))
    if statement.op not in _SPLITTABLE:
        return None
    return search.by(connectives.opposite_holds, goal, depth=depth) or search.by(
        connectives.has_no_meaning, goal, depth=depth
    )


def _witnesses(statement: Term) -> list[Term]:
    """Values of the first variable in simple points at which a statement about all numbers seems to fail."""
    body, x = statement.args
    while body.op == "for_every":
        body = body.args[0]
    if statement.free or x not in body.free or not is_condition(body):
        return []
    points = candidates.simple_points(Chart(Context(), [body]), candidates.critical_terms(body))
    with ctx.workprec(candidates.BITS):
        failing = (p[x] for p in islice(points, _MOST_WITNESSES) if not truth(body, candidates.numeric_point(p)))
        return list(islice(failing, 2))


def _evaluate(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    index, taken = _reached(search, context, term)
    branch = branches(term)[index][0]
    goal = Goal(context, evaluates(term, branch))
    proof = taken and _by_branch(search, goal, term, depth, lambda same: search.by(integrals.identical, same))
    return (branch, proof) if proof else None


def _in_cases(search: Search, goal: Goal, depth: int) -> Proof:
    return _by_branch(search, goal, goal.proposition.args[0], depth)


def _split_already(search: Search, goal: Goal, depth: int) -> Proof:
    return None


# By this, the other subjects put a branch in the place of a piecewise value inside a sum, an integral or a limit.
SUBJECT = Subject(
    evaluate=_evaluate, converges=_in_cases, diverges=_split_already, attack=_split_already, approximate=value
)
