"""Tests a formula against a sampler or a NumPy implementation, at parameters that Hypothesis draws."""

import zlib
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies

from symgeo.claims.claim import Claim
from symgeo.claims.definitions import read_definitions
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.running import comparison
from symgeo.running.comparison import Point, Undefined, counted, described, value
from symgeo.syntax.reading import implied_conditions, read_expression, several
from symgeo.terms import RELATIONS, Term, fresh, unfold

SPAN = 10  # the width given to a side of the domain that has no end
_STEPS = 100


class _Mismatch(Exception):
    pass


def cross_check(
    formula: Any,
    *,
    where: Any = (),
    integer: Any = (),
    define: Any = (),
    sampler: Callable[..., Any] | None = None,
    implementation: Callable[..., Any] | None = None,
    points: int = 25,
    allowance: Any = 0,
    false_alarm: float = 1e-6,
    rtol: float = 1e-9,
    seed: int = 0,
) -> Verdict:
    """Return a `supported` verdict, or raise AssertionError with the simplest point at which the formula is off.

    `sampler(rng, **variables)` returns independent samples whose mean the formula should be, and
    `implementation(**variables)` its value. They may differ by `rtol` of the value, plus `allowance`, a formula in the
    variables for a known bias, plus the sampling error: a right formula fails with probability about `false_alarm` at
    most, if the means are close to normal. The variables are drawn from a grid over the domain.
    """
    __tracebackhide__ = True
    function = sampler or implementation
    if function is None or (sampler and implementation):
        raise InputError("cross_check takes either a sampler or an implementation")
    if not (isinstance(points, int) and points >= 1 and 0 < false_alarm < 1 and rtol >= 0):
        raise InputError("cross_check needs points >= 1, 0 < false_alarm < 1 and rtol >= 0")
    claim = _claim(formula, where, integer, define, "mean" if sampler else "value")
    measured, expected = claim.statement.args[0], unfold(claim.statement.args[1])
    symbols = [symbol for symbol in claim.symbols if symbol is not measured]
    conditions = [unfold(condition) for condition in claim.conditions]
    integers = {condition.args[0] for condition in conditions if condition.op == "integer"}
    bias = unfold(read_expression(allowance, read_definitions(define)))
    if not bias.free <= set(symbols):
        raise InputError(f"the allowance {bias} may use only the variables of the formula and its domain")
    samples: dict[str, int] = {}

    def compare(point: Point) -> None:
        # Seeded by the point, so that a failure repeats while Hypothesis simplifies it.
        rng = np.random.default_rng([seed, zlib.crc32(described(point).encode())])
        result = function(*[rng] * bool(sampler), **comparison.arguments(point, integers))
        try:
            found = comparison.measurement(f"the {measured}", result, false_alarm / points)
            wanted = float(value(expected, point))
            tolerance = found.margin + rtol * (abs(wanted) or 1) + abs(float(value(bias, point)))
        except Undefined as error:
            raise _Mismatch(f"{error}{described(point)}") from None
        if bool(found.samples) != bool(sampler):
            raise InputError("a sampler returns an array of samples, and an implementation one number")
        samples[described(point)] = found.samples
        if abs(found.value - wanted) > tolerance:
            raise _Mismatch(
                f"the formula is {wanted:.12g} but the {measured} is {found.value:.12g}{described(point)}"
                f" (tolerance {tolerance:.2g})"
            )

    try:
        _search(compare, _domain(symbols, conditions, integers), points, seed)
    except _Mismatch as error:
        raise AssertionError(str(error)) from None
    effort: dict[str, float] = {"points": len(samples), "rtol": rtol}
    reason = f"agrees with the {'sampler' if sampler else 'implementation'} at {counted(len(samples), 'point')}"
    if sampler:
        effort |= {"samples": sum(samples.values()), "false_alarm": false_alarm}
        reason += f", on {counted(sum(samples.values()), 'sample')}, at a false-alarm rate of {false_alarm:g}"
    return Verdict(claim, "supported", reason, effort=effort)


def _claim(formula: Any, where: Any, integer: Any, define: Any, name: str) -> Claim:
    term = read_expression(formula, read_definitions(define))
    options = {"where": [*several(where), *implied_conditions(formula)], "integer": integer, "define": define}
    draft = Claim("cross-check", Term("==", (term, term)), **options)
    is_scalar = all(symbol.op == "var" for symbol in draft.symbols) and term.op not in RELATIONS
    if not is_scalar or any(condition.op not in RELATIONS | {"integer"} for condition in draft.conditions):
        raise InputError("cross_check takes a formula, not a relation, whose variables are numbers")
    return draft._with(statement=Term("==", (fresh(name, term, *draft.conditions), term)))


def _search(compare: Callable[[Point], None], domain: Any, points: int, seed: int) -> None:
    settings = hypothesis.settings(
        max_examples=points,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    try:
        hypothesis.seed(seed)(settings(hypothesis.given(domain)(compare)))()
    except hypothesis.errors.Unsatisfiable:
        raise InputError("no point of the domain was found; bound each variable, as in 0 < x < 1") from None


@strategies.composite
def _domain(draw: Any, symbols: list[Term], conditions: list[Term], integers: set[Term]) -> Point:
    def dependence(symbol: Term) -> tuple[bool, int]:
        sides = [(c.op, c.args[c.args[0] is symbol]) for c in conditions if c.op in RELATIONS and symbol in c.args]
        open_sides = [op for op, other in sides if not other.free <= point.keys()]
        return "==" in open_sides, len(open_sides) - 2 * len(sides)

    point: dict[Term, Fraction] = {}
    while unknown := [symbol for symbol in symbols if symbol not in point]:
        symbol = min(unknown, key=dependence)
        try:
            point[symbol] = draw(_values(list(comparison.limits(symbol, conditions, point)), symbol in integers))
        except Undefined:
            hypothesis.reject()
    hypothesis.assume(all(comparison.holds(condition, point) for condition in conditions))
    return {symbol: point[symbol] for symbol in symbols}


def _values(bounds: Sequence[tuple[str, Fraction]], is_integer: bool) -> Any:
    """A grid, since at the extreme floats that Hypothesis favours neither samples nor float code tell anything."""
    if fixed := [end for sign, end in bounds if sign == "=="]:
        return strategies.just(fixed[0])
    lows, highs = ([end for sign, end in bounds if sign[0] == side] for side in "><")
    low = max(lows) if lows else min(highs) - SPAN if highs else Fraction(-SPAN)
    high = min(highs) if highs else low + SPAN if lows else Fraction(SPAN)
    if is_integer:
        first, last = comparison.integer_range([*bounds, (">=", low), ("<=", high)])
        hypothesis.assume(first is not None and last is not None and first <= last)
        return strategies.integers(first, last).map(Fraction)
    steps = strategies.integers(int((">", low) in bounds), _STEPS - (("<", high) in bounds))
    return steps.map(lambda step: low + (high - low) * step / _STEPS)
