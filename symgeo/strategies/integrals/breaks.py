"""Where inside the range an integrand has a kink, a jump or a singularity."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import ceil, floor

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.goals import defined, valid
from symgeo.kernel.rules.integrals import linearity, split_range
from symgeo.strategies.integrals.products import at, coefficients, line, natural, root
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.terms import HALF, ONE, PI, RELATIONS, ZERO, Term, call, is_infinite, substitute, subterms
from symgeo.terms.operators.logic import BRANCHING

_MOST_TURNS = 24
_VANISH_WITH_ARGUMENT = ("mul", "neg", "abs", "erf", "sinh", "tanh", "asinh", "atanh", "asin", "atan")
_INVERSES = {"exp": "log", "log": "exp", "sin": "asin", "cos": "acos", "tan": "atan", "atan": "tan", "asin": "sin"}
_INVERSES |= {"acos": "cos", "sinh": "asinh", "cosh": "acosh", "tanh": "atanh", "neg": "neg"}


def inverse(term: Term, x: Term, value: Term) -> Term | None:
    """The principal solution for x of term == value, if x occurs once."""
    while term is not x:
        holders = [arg for arg in term.args if x in arg.free]
        others = [arg for arg in term.args if x not in arg.free]
        if len(holders) != 1:
            return None
        is_first = holders[0] is term.args[0]
        if term.op in ("add", "mul"):
            value = value - call("add", *others) if term.op == "add" else value / call("mul", *others)
        elif term.op == "div":
            value = value * others[0] if is_first else others[0] / value
        elif term.op == "pow":
            value = value ** (1 / others[0]) if is_first else call("log", value) / call("log", others[0])
        elif term.op in _INVERSES:
            value = call(_INVERSES[term.op], value)
        else:
            return None
        term = holders[0]
    return value


def crossings(task: Task, angle: Term, offset: Term, period: Term) -> list[Term]:
    """The points near the range where a line takes the values offset + k * period."""
    span = task.inside.known.enclosures()(task.inside.expanded((angle - offset) / period))
    if not (straight := line(task, angle)):
        return []
    if not (span.is_bounded and span.hi - span.lo < _MOST_TURNS):
        ends = [task.tidy((substitute(angle, {task.x: end}) - offset) / period) for end in finite_ends(task)]
        if len(ends) < 2 or any(end.op != "num" for end in ends) or abs(ends[0].data - ends[1].data) > _MOST_TURNS:
            return []
        lo, hi = sorted(float(end.data) for end in ends)
    else:
        lo, hi = float(span.lo), float(span.hi)
    return [task.tidy((offset + k * period - straight[0]) / straight[1]) for k in range(floor(lo), ceil(hi) + 1)]


def finite_ends(task: Task) -> list[Term]:
    return [end for end in (task.lo, task.hi) if not is_infinite(end)]


def zeros(task: Task, term: Term) -> Iterator[Term]:
    """Candidates, which may lie outside the range."""
    if task.is_constant(term):
        return
    if term.op in _VANISH_WITH_ARGUMENT or (term.op in ("div", "pow") and task.is_constant(term.args[1])):
        for arg in term.args:
            yield from zeros(task, arg)
    elif term.op in ("sin", "cos", "tan") and line(task, term.args[0]):
        yield from crossings(task, term.args[0], HALF * PI if term.op == "cos" else ZERO, PI)
    else:
        for factor, _ in factorised(task.inside.known, term)[1]:
            if not task.is_constant(factor) and 0 in task.inside.signs(factor):
                yield from _factor_zeros(task, factor)


def _factor_zeros(task: Task, factor: Term) -> Iterator[Term]:
    weights = coefficients(task, factor) or []
    turns = [node for node in subterms(factor) if node.op in ("sin", "cos") and line(task, node.args[0])]
    if len(weights) == 2:
        yield root(task, factor) or ZERO
    elif not weights and not turns and task.search.shows(task.context, valid(call("==", at(task, factor, 0), 0))):
        yield ZERO
    elif len(weights) == 3:
        c, b, a = weights
        if task.sign(b**2 - 4 * a * c) > 0:
            yield from (task.tidy((side * (b**2 - 4 * a * c) ** HALF - b) / (2 * a)) for side in (-1, 1))
    elif turns and len({node.args for node in turns}) == 1:
        t, angle = task.new_variable(), turns[0].args[0]
        # With both a sine and a cosine, only a*sin + b*cos is solved: by its tangent.
        plain = substitute(factor, {node: t if len(turns) == 1 or node.op == "sin" else ONE for node in turns})
        value = inverse(plain, t, ZERO) if task.is_constant(plain) else None
        if value is not None and len(turns) == 2:
            yield from crossings(task, angle, call("atan", value), PI)
        elif value is not None and task.shows(call("<=", value**2, 1)):
            first = task.tidy(call("a" + turns[0].op, value))
            for offset in (first, PI - first if turns[0].op == "sin" else -first):
                yield from crossings(task, angle, offset, 2 * PI)
    elif (value := inverse(factor, task.x, ZERO)) is not None and task.search.shows(task.context, defined(value)):
        yield task.tidy(value)


def _switches(task: Task) -> Iterator[tuple[Term, Term]]:
    """Each abs, min or max, with a term whose sign picks its branch."""
    for node in subterms(task.body):
        if node.op == "abs" and not task.is_constant(node):
            yield node, node.args[0]
        elif node.op in ("min", "max") and not task.is_constant(node):
            yield from ((node, a - b) for a, b in combinations(node.args, 2))


def _joint_points(task: Task, gap: Term) -> Iterator[Term]:
    """Where the two sides of a branch's condition may cross."""
    kink = next((node for node in subterms(gap) if node.op == "abs" and not task.is_constant(node)), None)
    if kink is None:
        yield from zeros(task, gap)
        return
    for side in (1, -1):
        yield from _joint_points(task, substitute(gap, {kink: side * kink.args[0]}))


def _candidates(task: Task) -> Iterator[Term]:
    for _, switch in _switches(task):
        if task.inside.signs(switch) >= {-1, 1}:
            yield from zeros(task, switch)
    for node in subterms(task.body):
        if task.is_constant(node):
            continue
        if node.op in BRANCHING:
            joints = (part for part in subterms(node, bound=True) if part.op in RELATIONS and part.free <= node.free)
            yield from (point for joint in joints for point in _joint_points(task, joint.args[0] - joint.args[1]))
        elif node.op == "floor":
            yield from crossings(task, node.args[0], ZERO, ONE)
        elif node.op in ("asin", "acos", "atanh", "acosh"):
            yield from zeros(task, 1 - node.args[0] ** 2)
        elif node.op == "tan":
            yield from zeros(task, call("cos", *node.args))
        elif node.op in ("div", "log") or (node.op == "pow" and not natural(node.args[1])):
            critical = node.args[1] if node.op == "div" else node.args[0]
            if 0 in task.inside.signs(critical):
                yield from zeros(task, critical)


def is_inside(task: Task, point: Term) -> bool:
    """Between the ends, and not always at one of them."""
    gaps = [side * (end - point) for side, end in ((-1, task.lo), (1, task.hi)) if not is_infinite(end)]
    if any(task.tidy(gap) is ZERO or task.sign(gap) < 0 for gap in gaps):
        return False
    return all(task.needed_sign(gap) > 0 for gap in gaps)


def inner_break(task: Task) -> Term | None:
    return next((point for point in _candidates(task) if is_inside(task, point)), None)


def break_moves(task: Task) -> Iterator[Move]:
    """Split at a break; or, where there is none, pick the branch of an abs, a min or a max."""
    if (point := inner_break(task)) is not None:
        yield Move(split_range, ((point,),))
        return
    for node, switch in _switches(task):
        if len(node.args) <= 2 and (sign := task.sign(switch)):
            chosen = 1 if (sign > 0) == (node.op == "min") else 0
            branch = sign * switch if node.op == "abs" else node.args[chosen]
            part = ONE, substitute(task.body, {node: branch})
            yield Move(linearity, ((part,),), (call(">=", sign * switch, 0),))
            return
