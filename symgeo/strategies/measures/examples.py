"""Explicit cases of a claim: sequences of up to some thirty terms, and measures on a few points."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import groupby, islice, tee
from random import Random
from typing import NamedTuple

from flint import ctx

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import difference
from symgeo.strategies.measures.drawing import Case, Drawer
from symgeo.strategies.measures.grounding import (
    ARGUMENTS,
    Ground,
    Values,
    as_function,
    calls,
    ground,
    layout,
    symbol_values,
)
from symgeo.strategies.points.numeric import truth, value
from symgeo.terms import ONE, RELATIONS, Term, conjunction, conjuncts, substitute, subterms, unfold, variables

_BITS = 128
# Each size that is tried, and how many cases are drawn at it if the problem is small.
_SIZES = ((1, 24), (2, 40), (0, 3), (3, 40), (4, 24), (5, 20), (6, 16), (8, 16), (12, 16), (20, 16), (32, 16))
_LAYOUTS = 4  # at each size, where there is a choice
_USUAL_SIZE, _LARGEST_GROUND, _LARGEST_VALUE = 250, 1200, 2000
_MUTATIONS, _ROUNDINGS = 30, 10
_DOMAIN_POINTS, _FEWEST_CASES, _MOST_SUSPECTS = 5, 20, 6


class Trial(NamedTuple):
    """`holds` is None where the statement has no value."""

    problem: Ground
    case: Case
    holds: bool | None
    reach: int


def _margin(statement: Term, case: Case) -> float:
    """How narrowly an inequality holds. Equality counts as wide, since it is usually a trivial case."""
    margins = [1.0]
    for part in conjuncts(statement):
        if part.op in RELATIONS - {"==", "!="}:
            sides = [abs(value(side, case.point)) for side in part.args]
            margin = float((value(difference(part)[0], case.point) / (sides[0] + sides[1])).mid())
            margins.append(margin if margin > 1e-20 else 1.0)
    return min(margins)


def _nesting(term: Term) -> int:
    inner = max(map(_nesting, term.args), default=0)
    return inner + 1 if term.operator.binds and len(term.args) == 4 else inner


def _drawn(problem: Ground, count: int, reach: int, random: Random) -> Iterator[Trial]:
    """Cases at random, and then changes to the narrowest so far."""
    drawer = Drawer(problem)
    share = _USUAL_SIZE / max(problem.size, _USUAL_SIZE)
    drawn = max(round(count * share), 4)
    best: tuple[float, Case] | None = None
    for turn in range(drawn + round(_MUTATIONS * share * count / 24)):
        if turn >= drawn and (best is None or not best[1].exact):
            return
        recipe = drawer.recipe(random, turn) if turn < drawn or best is None else drawer.mutated(best[1], random)
        with ctx.workprec(_BITS):
            if (case := drawer.case(recipe)) is None:
                continue
            holds = truth(problem.statement, case.point) if problem.is_faithful else True
            margin = _margin(problem.statement, case) if holds and problem.is_faithful else 1.0
        if best is None or margin < best[0]:
            best = margin, case
        yield Trial(problem, case, holds, reach)


def _trials(claim: Claim, seed: int) -> Iterator[Trial]:
    """They are drawn once, for a point of the domain, for a counterexample and as evidence."""
    return copy(_shared_trials(claim, seed))


@lru_cache(maxsize=1)
def _shared_trials(claim: Claim, seed: int) -> Iterator[Trial]:
    return tee(_new_trials(claim, seed), 1)[0]


def _new_trials(claim: Claim, seed: int) -> Iterator[Trial]:
    kinds = {symbol.op for symbol in claim.symbols}
    if kinds.isdisjoint({"function", "measure"}) or not kinds <= {"function", "measure", "var"}:
        return
    conditions = [part for condition in claim.conditions for part in conjuncts(unfold(condition))]
    statement, random = unfold(claim.statement), Random(seed)
    nesting = max(map(_nesting, [statement, *conditions]))
    for reach, count in _SIZES:
        if reach**nesting > _LARGEST_GROUND:
            return
        problems = []
        for _ in range(_LAYOUTS):
            with suppress(Rejected), ctx.workprec(_BITS):
                sizes = layout(claim.symbols, conditions, reach, random)
                problems += [] if sizes is None else [ground(conditions, statement, sizes, random)]
            if problems and len(problems[0].fixed) <= 1 and "measure" not in kinds and problems[0].entries:
                break
        distinct = [problem for index, problem in enumerate(problems) if problem not in problems[:index]]
        for problem in distinct:
            yield from _drawn(problem, max(count // len(distinct), 8), reach, random)


def _values(claim: Claim, trial: Trial) -> Values | None:
    """Exact values of the claim's symbols, unless they would be unwieldy."""
    numbers: Values = {}
    for x, choice in trial.case.exact.items():
        with suppress(Rejected):
            numbers[x] = Context().expanded(substitute(choice, numbers)) if choice.free else choice
        if x not in numbers or _length(numbers[x]) > _LARGEST_VALUE:
            return None
    # What occurred only in an empty sum may be anything.
    whole = conjunction(unfold(part) for part in (claim.statement, *claim.conditions))
    unused = {node.args[0]: as_function(ONE, len(node.args) - 1) for node in calls(whole)}
    found = dict.fromkeys(variables(whole), ONE) | unused | dict(symbol_values(trial.problem, numbers))
    return {symbol: given for symbol, given in found.items() if symbol in claim.symbols}


def _length(term: Term) -> int:
    numbers = (node.data for node in subterms(term) if node.op == "num")
    return 10 * term.size + sum(number.numerator.bit_length() + number.denominator.bit_length() for number in numbers)


def _simplest(trial: Trial) -> Trial:
    """The same failure in shorter numbers, if rounding keeps it."""

    def length(case: Case) -> int:
        return sum(map(_length, case.exact.values()))

    drawer, best = Drawer(trial.problem), trial.case
    with ctx.workprec(_BITS):
        for _ in range(_ROUNDINGS):
            cases = filter(None, map(drawer.case, drawer.simplified(best)))
            shorter = (case for case in cases if length(case) < length(best))
            found = next((case for case in shorter if truth(trial.problem.statement, case.point) is trial.holds), None)
            if found is None:
                break
            best = found
    return trial._replace(case=best)


def _explicit(claim: Claim, trials: Iterator[Trial]) -> Iterator[Values]:
    seen = []
    for trial in trials:
        if (values := _values(claim, trial)) is not None and values not in seen:
            seen.append(values)
            yield values


def instances(claim: Claim) -> Iterator[Values]:
    """Explicit values for the symbols, which seem to meet the conditions: a few to serve as points of the domain, and
    then only those at which the statement does not seem to hold."""
    if any(symbol.op == "matrix" for symbol in claim.symbols):
        yield from _beside_matrices(claim)
    # A formula that meets an endless condition at the sampled indices alone is the same in all its cases.
    firsts = (next(group) for _, group in groupby(_trials(claim, 0), key=lambda trial: trial.problem))
    yield from islice(_explicit(claim, firsts), _DOMAIN_POINTS)
    yield from islice(
        _explicit(claim, (_simplest(trial) for trial in _trials(claim, 0) if not trial.holds)), _MOST_SUSPECTS
    )


def _beside_matrices(claim: Claim) -> Iterator[Values]:
    """The sizes are not ours to choose, so sequences are given by formulas."""
    uses = [node for part in (claim.statement, *claim.conditions) for node in calls(unfold(part))]
    i = ARGUMENTS[0]
    for body in (ONE, i + 1, 1 / (i**2 + 1), 3 - 2 * i) if uses else ():
        yield {node.args[0]: as_function(body, len(node.args) - 1) for node in uses}


def _caveat(claim: Claim, longest: int) -> str:
    if any(symbol.op == "measure" for symbol in claim.symbols):
        # On a few points every integral converges, so these cases say nothing about convergence.
        return ", all on finite spaces, where no integral can diverge"
    return f", with sequences of up to {longest} terms" if longest > 1 else ""


def evidence(claim: Claim, seed: int) -> Verdict | None:
    """`supported` or `undecided` from a numerical attempt to refute the claim; None if it is not of this subject."""
    if all(symbol.op not in ("function", "measure") for symbol in claim.symbols):
        return None
    passed, longest = set(), 0
    for trial in _trials(claim, seed):
        if not trial.problem.is_faithful:
            return None
        if not trial.holds:
            values = _values(claim, trial) or {}
            place = ", ".join(f"{symbol} = {given}" for symbol, given in values.items()) or "an explicit case"
            seen = "has no value that could be computed" if trial.holds is None else "looks false"
            return Verdict(claim, "undecided", f"the statement {seen} at {place}, but this could not be certified")
        passed.add((*trial.problem.fixed.values(), *sorted(trial.case.exact.items(), key=lambda pair: pair[0].data)))
        sequences = Counter(node.args[0] for node in trial.problem.entries.values())
        longest = max([longest, *sequences.values()])
    if len(passed) < _FEWEST_CASES:
        return Verdict(claim, "undecided", "no proof was found, and too few explicit cases met the conditions")
    reason = f"no proof was found; no counterexample in {len(passed)} explicit cases{_caveat(claim, longest)}"
    return Verdict(claim, "supported", reason, claim.assumes, effort={"points": len(passed), "precision_bits": _BITS})
