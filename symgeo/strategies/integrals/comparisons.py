"""Relations that hold integrals with no closed form, or with one that depends on the case."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, evaluates
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import integrals
from symgeo.kernel.rules.integrals import Integral, Parts
from symgeo.kernel.rules.monotone import Segment
from symgeo.strategies import operators
from symgeo.strategies.integrals.breaks import is_inside
from symgeo.strategies.integrals.closed_forms import orientation
from symgeo.strategies.integrals.exchanges import exchanges
from symgeo.strategies.integrals.products import Product, at, coefficients, product
from symgeo.strategies.integrals.questions import by_open_questions
from symgeo.strategies.integrals.substitutions import (
    change,
    hinted_substitutions,
    substitution_moves,
    trigonometric_moves,
)
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.strategies.points.sampling import looks_false
from symgeo.strategies.scalar.variables import by_elimination
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import once_defined, replacing
from symgeo.terms import ONE, RELATIONS, ZERO, Term, add, is_infinite, substitute, subterms


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation, or `valid` of one, that holds such a term with no closed form."""
    with suppress(Rejected):
        if (
            proof := by_elimination(search, goal, depth)
            or _by_exchange(search, goal, depth)
            or _compared(search, goal, depth)
        ):
            return proof
    return by_open_questions(search, goal, depth)


def _integrals_in(term: Term) -> list[Term]:
    return [node for node in subterms(term) if node.op == "integrate"]


def _by_exchange(search: Search, goal: Goal, depth: int) -> Proof:
    """For an equation with one integral. What an exchange leaves is not exchanged again."""
    terms = _integrals_in(goal.proposition)
    if goal.proposition.op != "valid" or goal.proposition.args[0].op != "==" or len(terms) != 1:
        return None
    if search.memory.get(_by_exchange):
        return None
    search.memory[_by_exchange] = True
    try:
        return first(
            replacing(search, goal, terms[0], found, depth) for found in exchanges(search, goal, terms[0], depth)
        )
    finally:
        search.memory[_by_exchange] = False


def _compared(search: Search, goal: Goal, depth: int) -> Proof:
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if relation.op not in RELATIONS - {"!="}:
        return None
    expression, terms = difference(relation)[0], _integrals_in(relation)
    tasks = [Task(search, Integral.of(goal.context, term), depth) for term in terms]
    for task, term in zip(tasks, terms, strict=True):
        if (way := orientation(task)) is not True:
            return _rewritten(task, goal, term, way) if way else None
    if len({term.args[2:] for term in terms}) > 1:
        return first(_rewritten(task, goal, term, move) for task, term, move in _towards_one_range(tasks, terms))
    rest = goal.context.simplified(substitute(expression, dict.fromkeys(terms, ZERO)))
    units = [{other: ONE if other is term else ZERO for other in terms} for term in terms]
    weights = [goal.context.simplified(substitute(expression, unit) - rest) for unit in units]
    parts = tuple(zip(weights, terms, strict=True))
    if not goal.context.equal(expression, rest + add(*(weight * term for weight, term in parts))):
        return None
    task = tasks[0]
    body = add(*(weight * substitute(term.args[0], {term.args[1]: task.x}) for weight, term in parts))

    def with_filler(plain: Goal, filler: Term) -> Proof:
        chosen: Parts = (*parts, (ONE, task.integral.over(filler))) if filler is not ZERO else parts
        goals = search.subgoals(integrals.compare_integrands, plain, chosen)
        if not goals or _is_hopeless(goals[0]) or _is_hopeless(goals[-2]):
            return None
        return search.by(integrals.compare_integrands, plain, chosen, depth=depth)

    def compare(plain: Goal) -> Proof:
        # Integrals that have no closed form apart may have one together.
        if len(terms) > 1 and operators.evaluate(search, goal.context, task.integral.over(-body), depth):
            return with_filler(plain, -body)
        return first(with_filler(plain, filler) for filler in _fillers(task.changed(body=body), rest))

    proof = once_defined(search, goal, depth, then=compare) if goal.proposition.op == "valid" else compare(goal)
    if proof or len(terms) != 2 or relation.op != "==":
        return proof
    moves = _onto(tasks[0], tasks[1], only_flips=True)
    return first(_rewritten(tasks[0], goal, terms[0], move) for move in moves) if depth else None


def _is_hopeless(goal: Goal) -> bool:
    return not _integrals_in(goal.proposition) and looks_false(goal)


def _fillers(task: Task, rest: Term) -> Iterator[Term]:
    """Integrands whose integral is `rest`: flat, or a multiple of a density in the integrand, perhaps tilted.

    A tilt that touches at the mean gives Jensen's inequality.
    """
    yield ZERO
    if rest is ZERO:
        return
    if not (is_infinite(task.lo) or is_infinite(task.hi)):
        yield from _spread(task, ONE, rest)
    part = product(task, task.body)
    powers = {base: exponent for base, exponent in part.powers.items() if coefficients(task, base)}
    densities = [Product(growth=part.growth).shape, Product(ONE, powers, part.growth).shape, Product(ONE, powers).shape]
    for density in dict.fromkeys(densities):
        if density is not ONE and density is not part.shape:
            yield from _spread(task, density, rest)


def _spread(task: Task, density: Term, rest: Term) -> Iterator[Term]:
    mass, moment = (
        operators.evaluate(task.search, task.context, task.integral.over(weight), task.depth)
        for weight in (density, task.x * density)
    )
    if mass:
        yield density * task.tidy(rest / mass[0])
    if mass and moment:
        mean = task.tidy(moment[0] / mass[0])
        slope = task.tidy(at(task, derivative(task.tidy(task.body / density), task.x), mean))
        yield density * (task.tidy(rest / mass[0]) - slope * (task.x - mean))


def _onto(task: Task, other: Task, *, only_flips: bool = False) -> Iterator[Move]:
    """Changes of variable that may carry one range onto the other."""
    t = task.new_variable(other.lo, other.hi)
    ends = [task.lo, task.hi, other.lo, other.hi]
    if not any(map(is_infinite, ends)):
        scale = (task.hi - task.lo) / (other.hi - other.lo)
        if not only_flips:
            yield change(task, t, task.lo + task.tidy(scale) * (t - other.lo), 1, other.lo, other.hi)
        yield change(task, t, task.hi - task.tidy(scale) * (t - other.lo), -1, other.hi, other.lo)
    elif task.sign(task.x) > 0 and other.sign(other.x) > 0:
        yield change(task, t, 1 / t, -1, other.hi, other.lo)
    elif task.lo is -other.hi:
        yield change(task, t, -t, -1, other.hi, other.lo)


def _towards_one_range(tasks: list[Task], terms: list[Term]) -> Iterator[tuple[Task, Term, Move]]:
    for (task, term), other in itertools.product(zip(tasks, terms, strict=True), tasks):
        if (other.lo, other.hi) == (task.lo, task.hi):
            continue
        for move in [*hinted_substitutions(task), *trigonometric_moves(task), *substitution_moves(task)]:
            segment = move.args[1] if move.rule is integrals.substitution else None
            if isinstance(segment, Segment) and all(map(task.context.equal, segment[1:3], (other.lo, other.hi))):
                aligned = segment._replace(lo=other.lo, hi=other.hi)
                yield task, term, Move(move.rule, (move.args[0], aligned, move.args[2]))
        shared = other.hi if other.lo is task.lo else other.lo if other.hi is task.hi else None
        if shared and not is_infinite(shared) and is_inside(task, shared):
            yield task, term, Move(integrals.split_range, ((shared,),))
        if task.depth and task is tasks[0]:
            yield from ((task, term, move) for move in _onto(task, other))


def _rewritten(task: Task, goal: Goal, term: Term, move: Move) -> Proof:
    """Make the move inside the goal, and go on."""
    search = task.search
    goals = search.subgoals(move.rule, Goal(goal.context, evaluates(term, term)), *move.args)
    if goals is None or (sides := task.prove_all(goals[:-1], move)) is None:
        return None
    step = Certificate(move.rule, move.args, (*sides, Certificate(integrals.identical)))
    other = goals[-1].proposition.args[0]
    depth = task.depth - 1 if move.rule is integrals.substitution and task.depth else task.depth
    return replacing(search, goal, term, (other, step), depth)
