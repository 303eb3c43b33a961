"""Whether an integral with no closed form exists."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, defined, undefined
from symgeo.kernel.intervals import fraction
from symgeo.kernel.regularity import definedness
from symgeo.kernel.rules import integral_convergence as tests
from symgeo.kernel.rules import integrals
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies.integrals.antiderivatives import primitive
from symgeo.strategies.integrals.approximation import gaps, sign_changes
from symgeo.strategies.integrals.breaks import inner_break
from symgeo.strategies.integrals.closed_forms import by_antiderivative, hinted_primitives, inner_operators, orientation
from symgeo.strategies.integrals.enclosures import enclose
from symgeo.strategies.integrals.products import coefficients, degree, natural, product, root, summands
from symgeo.strategies.integrals.questions import by_open_questions
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.strategies.integrals.waves import by_parts_on_tail, oscillates_for_ever
from symgeo.strategies.points.numeric import is_explicit, value
from symgeo.strategies.scalar.variables import by_elimination
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import as_part_of
from symgeo.terms import HALF, ONE, ZERO, Term, add, call, is_infinite, mul, num, subterms

_LARGEST_BOUND = 10**6
_ROUGH_BITS = 16
_NARROW = Fraction(1, 4096)


def _apply(task: Task, goal: Goal, move: Move) -> Proof:
    goals = task.search.subgoals(move.rule, goal, *move.args)
    proofs = task.prove_all(goals, move) if goals is not None else None
    return None if proofs is None else task.search.by(move.rule, goal, *move.args, plans=dict(enumerate(proofs)))


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `defined(term)`, once `evaluate` has failed."""
    (term,) = goal.proposition.args
    task = Task(search, Integral.of(goal.context, term), depth)
    with suppress(Rejected):
        if proof := first(_apply(task, goal, move) for move in _convergence_moves(task, term)):
            return proof
    if not term.free and (found := enclose(search, goal.context, term, _ROUGH_BITS)):
        return as_part_of(search, goal, *found)
    return by_elimination(search, goal, depth) or by_open_questions(search, goal, depth)


def _convergence_moves(task: Task, term: Term) -> Iterator[Move]:
    way = orientation(task)
    if way is not True:
        yield from [way] if way else ()
        return
    if move := inner_operators(task):
        yield move
        return
    closed = task.closed_for(task.body)
    if all(closed):
        yield Move(tests.continuous_integrand, ((None, None),))
    if (point := inner_break(task)) is not None:
        yield Move(integrals.split_range, ((point,),))
        return
    powers = []
    for side, is_closed in zip((-1, 1), closed, strict=True):
        powers.append(None if is_closed else _sufficient_power(task, side))
        if not is_closed and powers[-1] is None:
            break
    else:
        yield Move(tests.continuous_integrand, (tuple(powers),))
    if oscillates_for_ever(term) and not any(closed):
        yield Move(integrals.split_range, ((_middle(task),),))
    elif majorant := _majorant(task):
        yield Move(tests.dominated, (majorant,))
    if len(pieces := summands(task, task.body, keep_polynomials=True)) > 1:
        yield Move(integrals.linearity, (tuple((piece.weight, piece.shape) for piece in pieces),))
    if oscillates_for_ever(term) and any(closed) and (found := by_parts_on_tail(task, 2)):
        ends = [task.integral.at_end(found[0], side, closed) for side in (-1, 1)]
        if all(task.search.shows(task.context, defined(end), task.depth) for end in ends):
            yield by_antiderivative(task, found[0], found[1] + found[2])


def _majorant(task: Task) -> Term | None:
    """Bounded factors give way to their bounds, and log(u) to u where u >= 1."""
    part, simpler = product(task, task.body), {}
    for base, exponent in part.powers.items():
        size = task.inside.known.enclosures()(call("abs", base**exponent)).hi
        if not coefficients(task, base) and size < _LARGEST_BOUND:
            simpler[base] = num(ceil(fraction(size)))
        elif base.op == "log" and natural(exponent) and not coefficients(task, base.args[0]) and task.sign(base) > 0:
            simpler[base] = base.args[0] ** exponent
    rest = part.without(*simpler).term
    return mul(*simpler.values(), task.sign(rest) * rest if task.sign(rest) else call("abs", rest)) if simpler else None


def _middle(task: Task) -> Term:
    if is_infinite(task.lo) or is_infinite(task.hi):
        return ZERO if task.lo is -task.hi else task.hi - 1 if is_infinite(task.lo) else task.lo + 1
    return task.tidy((task.lo + task.hi) / 2)


def _sufficient_power(task: Task, side: int) -> Term | None:
    """A power of the distance to an end that is integrable there, and that the integrand does not outgrow."""
    end, powers = task.integral.segment().end(side), product(task, task.body).powers
    if is_infinite(end):
        read = -add(*((degree(task, base) or 0) * exponent for base, exponent in powers.items()))
        usual = [num(2), 3 * HALF, num(Fraction(1001, 1000))]
    else:
        read = -add(*(e for base, e in powers.items() if (zero := root(task, base)) and task.context.equal(zero, end)))
        usual = [HALF, num(Fraction(999, 1000))]
    read = task.tidy(read)
    candidates = [read, task.tidy((read + 1) / 2), task.tidy(read / 2 if not is_infinite(end) else read + 1)]
    for power in dict.fromkeys([*candidates, *usual] if read.free else [*usual, *candidates]):
        if task.shows(call(">" if is_infinite(end) else "<", power, ONE)):
            scaled = task.body * tests.distance(task.integral, side) ** power
            if task.search.shows(task.context, defined(task.integral.at_end(scaled, side, (False, False))), task.depth):
                return power
    return None


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `undefined(term)`."""
    (term,) = goal.proposition.args
    if not term.free and is_explicit(term.args[0]) and value(term, {}).rel_accuracy_bits() > _ROUGH_BITS:
        return None
    task = Task(search, Integral.of(goal.context, term), depth)
    return first(_apply(task, goal, move) for move in _divergence_moves(task, term))


def _divergence_moves(task: Task, term: Term) -> Iterator[Move]:
    way = orientation(task)
    if way is not True:
        yield from [way] if way and way.rule is integrals.reverse_ends else ()
        return
    is_defined = is_explicit(task.body) and all(task.search.shows(task.inside, part) for part in definedness(task.body))
    if not is_defined and task.search.shows(task.inside, undefined(task.body), task.depth):
        yield Move(tests.undefined_integrand)
    if not is_defined and not term.free and is_explicit(task.body):
        yield from _undefined_slices(task)
        yield from _unnamed_poles(task)
    if not is_defined and (point := inner_break(task)) is not None:
        yield from (Move(tests.part_of_range, ends) for ends in ((task.lo, point), (point, task.hi)))
        return
    closed = task.closed_for(task.body) if is_defined else (False, False)
    sides = [side for side, is_closed in zip((-1, 1), closed, strict=True) if not is_closed]
    has_logs = any(node.op == "log" for node in subterms(task.body))
    yield from (Move(tests.divergent_end, (side, logs)) for logs in range(3 if has_logs else 1) for side in sides)
    if not is_defined:
        return
    for found in [*hinted_primitives(task), primitive(task, task.body)] if sides else ():
        yield from (Move(tests.divergent_antiderivative, (found, ZERO, side)) for side in sides if found)
    if oscillates_for_ever(term) and len(sides) == 2:
        yield from (Move(tests.part_of_range, ends) for ends in ((task.lo, _middle(task)), (_middle(task), task.hi)))
    elif oscillates_for_ever(term) and (parts := by_parts_on_tail(task, 3)):
        if (steady := primitive(task, parts[2])) is not None:
            yield Move(tests.divergent_antiderivative, (steady, task.body - parts[2], sides[0]))
        yield Move(tests.divergent_antiderivative, (parts[0], parts[1] + parts[2], sides[0]))


def _unnamed_poles(task: Task) -> Iterator[Move]:
    """Narrow the range to where a divisor changes sign."""
    part = product(task, task.body)
    for divisor, exponent in part.powers.items():
        if not natural(-exponent):
            continue
        if not (is_infinite(task.lo) or is_infinite(task.hi)) and task.shows(call("<", task.hi - task.lo, 4 * _NARROW)):
            yield Move(tests.inner_pole, (divisor, natural(-exponent), part.without(divisor).term))
            continue
        for zero in sign_changes(divisor, task.x, task.lo, task.hi)[:2]:
            near = round(fraction(zero) / _NARROW) * _NARROW
            yield Move(tests.part_of_range, (num(near - _NARROW), num(near + _NARROW)))


def _undefined_slices(task: Task) -> Iterator[Move]:
    """Narrow the range to around a point where the integrand has no value."""
    for place in gaps(task.body, task.x, task.lo, task.hi)[:3]:
        reach = min(_NARROW, abs(fraction(place)) / 16)
        lo, hi = (num(fraction(place) + side * reach) for side in (-1, 1))
        if task.search.shows(task.changed(lo=lo, hi=hi).inside, undefined(task.body)):
            yield Move(tests.part_of_range, (lo, hi))
