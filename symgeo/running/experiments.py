"""Tests a claim against its experiment."""

import itertools
import zlib
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from symgeo.claims.claim import Claim
from symgeo.claims.experiment import Experiment
from symgeo.claims.verdict import Comparison, Verdict
from symgeo.errors import InputError
from symgeo.running import comparison
from symgeo.running.comparison import Measurement, Point, Undefined, counted, described, value
from symgeo.terms import RELATIONS, Term, conjuncts, unfold, var

MOST_POINTS = 100_000
_MOST_KEPT = 200  # comparisons on a verdict
ROUNDING = Fraction(1, 10**12)  # the relative error forgiven in an equation between floats


def run_experiment(claim: Claim, seed: int) -> Verdict:
    """`supported` if the statement fits the measurements at every point in every trial, and otherwise `undecided`."""
    experiment = claim.experiment
    if experiment is None:
        raise InputError("the claim has no experiment")
    relations = conjuncts(unfold(claim.statement))
    conditions = [unfold(condition) for condition in claim.conditions]
    parameters = _parameters(claim, experiment, [*relations, *conditions])
    integers = {condition.args[0] for condition in conditions if condition.op == "integer"}
    points = _points(experiment, parameters, conditions, integers)
    level = experiment.false_alarm / (len(points) * experiment.trials * len(experiment.measured))
    effort: dict[str, float] = {"points": len(points), "trials": experiment.trials, "samples": 0, "tolerance": 0.0}
    # Each claim has its own stream, so that two claims are not lucky together.
    rng = np.random.default_rng([seed, zlib.crc32(claim.id.encode())])
    kept: list[Comparison] = []
    for point, trial in itertools.product(points, range(experiment.trials)):
        arguments = comparison.arguments(point, integers)
        results = experiment.measure(rng, **arguments)
        try:
            measured = _measurements(experiment, results, level)
            effort["samples"] += max(each.samples for each in measured.values())
            allowance = abs(value(unfold(experiment.allowance), point))
            for index, relation in enumerate(relations):
                compared = Comparison(arguments, index, *_compare(relation, point, measured, allowance))
                effort["tolerance"] = max(effort["tolerance"], compared.tolerance)
                if trial == 0 and len(kept) < _MOST_KEPT:
                    kept.append(compared)
        except (Undefined, _Misfit) as error:
            reason = f"the experiment disagrees{described(point)}: {error}"
            return Verdict(claim, "undecided", reason, claim.assumes, effort=effort)
    effort["false_alarm"] = experiment.false_alarm if effort["samples"] else 0.0
    return Verdict(
        claim, "supported", _summary(experiment, effort), claim.assumes, effort=effort, measurements=tuple(kept)
    )


class _Misfit(Exception):
    pass


def _parameters(claim: Claim, experiment: Experiment, propositions: Sequence[Term]) -> list[Term]:
    is_scalar = all(symbol.op == "var" for symbol in claim.symbols)
    if not is_scalar or any(part.op not in RELATIONS | {"integer"} for part in propositions):
        raise InputError("a claim with an experiment has only relations between numbers")
    measured = [claim.symbol(name) for name in experiment.measured]
    for symbol in measured:
        if any(symbol in condition.free for condition in claim.conditions):
            raise InputError(f"{symbol} is measured, so the domain cannot restrict it")
    given = (var(name) for point in experiment.at for name in point)
    parameters = [symbol for symbol in dict.fromkeys([*claim.symbols, *given]) if symbol not in measured]
    if not experiment.allowance.free <= set(parameters):
        raise InputError(f"the allowance {experiment.allowance} may use only the parameters")
    return parameters


def _points(experiment: Experiment, parameters: list[Term], conditions: list[Term], integers: set[Term]) -> list[Point]:
    points: list[Point] = []
    for given in experiment.at:
        if any(term.free or name in experiment.measured for name, term in given.items()):
            raise InputError("each point of the experiment gives numbers to parameters")
        try:
            start = {var(name): value(unfold(term), {}) for name, term in given.items()}
            candidates = list(itertools.islice(_completions(start, parameters, conditions, integers), MOST_POINTS + 1))
        except Undefined as error:
            raise InputError(f"the experiment's parameters cannot be computed: {error}") from None
        if len(points) + len(candidates) > MOST_POINTS:
            raise InputError(f"the experiment has more than {MOST_POINTS:,} points")
        inside = [point for point in candidates if all(comparison.holds(condition, point) for condition in conditions)]
        if not inside:
            raise InputError(f"the domain is empty{described(start)}")
        points += inside
    return points


def _completions(point: Point, parameters: list[Term], conditions: list[Term], integers: set[Term]) -> Iterator[Point]:
    unknown = [symbol for symbol in parameters if symbol not in point]
    if not unknown:
        yield point
        return
    for symbol in unknown:
        bounds = list(comparison.limits(symbol, conditions, point))
        low, high = comparison.integer_range(bounds)
        values: Sequence[int | Fraction] = [end for sign, end in bounds if sign == "=="][:1]
        if not values:
            if symbol not in integers or low is None or high is None:
                continue
            values = range(low, high + 1)
        for each in values:
            yield from _completions({**point, symbol: Fraction(each)}, parameters, conditions, integers)
        return
    raise InputError(f"nothing fixes the parameter {unknown[0]}; give it an equation in the domain, or values in `at`")


def _measurements(experiment: Experiment, results: object, level: float) -> dict[Term, Measurement]:
    named = results if isinstance(results, Mapping) else {experiment.measured[0]: results}
    if missing := [name for name in experiment.measured if name not in named]:
        raise InputError(f"the experiment returned no measurement of {missing[0]}")
    return {var(name): comparison.measurement(name, named[name], level) for name in experiment.measured}


def _compare(
    relation: Term, point: Point, measured: Mapping[Term, Measurement], allowance: Fraction
) -> tuple[float, float, float]:
    """The two sides, and the tolerance within which the relation holds. Adding margins allows for any correlation."""
    centre = {**point, **{symbol: Fraction(each.value) for symbol, each in measured.items()}}
    left, right = (value(side, centre) for side in relation.args)
    below = above = allowance + ROUNDING * max(abs(left), abs(right)) * (relation.op == "==")
    for symbol, each in measured.items():
        if each.margin and symbol in relation.free:
            ends = [{**centre, symbol: centre[symbol] + sign * Fraction(each.margin)} for sign in (-1, 1)]
            shifts = [value(relation.args[0], end) - value(relation.args[1], end) - (left - right) for end in ends]
            below, above = below - min(Fraction(0), *shifts), above + max(Fraction(0), *shifts)
    tolerance = float(max(below, above))
    if not comparison.can_hold(relation.op, left - right - below, left - right + above):
        raise _Misfit(f"{float(left):.8g} {relation.op} {float(right):.8g} fails with a tolerance of {tolerance:.2g}")
    return float(left), float(right), tolerance


def _summary(experiment: Experiment, effort: Mapping[str, float]) -> str:
    """Counts only: measured floats differ between machines, and reports must not."""
    parts = [f"agrees with an experiment at {counted(int(effort['points']), 'point')}"]
    if experiment.trials > 1:
        parts.append(f"in each of {counted(experiment.trials, 'trial')}")
    if effort["samples"]:
        parts.append(f"on {counted(int(effort['samples']), 'sample')}")
        parts.append(f"at a false-alarm rate of {experiment.false_alarm:g}")
    if experiment.allowance.op != "num" or experiment.allowance.data:
        parts.append(f"allowing a bias of {experiment.allowance}")
    return ", ".join(parts)
