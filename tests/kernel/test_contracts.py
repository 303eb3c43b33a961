"""Each trusted computation against the independent evaluator, on random formulas."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice

import pytest
from flint import ctx
from formulas import VALUES, domains, expressions, fuzzing, points
from hypothesis import given
from hypothesis import strategies as st
from oracle import TINY, Undefined, Unsure, both, gap_sign, holds, inexact, is_defined, mp, sign, value

from symgeo.kernel.algebra.normal_form import in_algebra
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import integer
from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, Interval
from symgeo.kernel.regularity import definedness, smoothness
from symgeo.kernel.rules.domains import violations
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import unfold, var


def read(text, conditions=()):
    facts = [integer(var("n")), *(unfold(fact) for line in conditions for fact in parse_conditions(line))]
    return unfold(parse_expression(text)), Context.of(facts)


def values(term, context):
    for point in islice(points(context.facts, term, stride=7), 30):
        with suppress(Undefined, Unsure):
            yield point, value(term, point)


def as_number(end):
    if not end.is_finite():
        return mp.inf if end > 0 else -mp.inf
    mantissa, exponent = end.man_exp()
    return mp.ldexp(int(mantissa), int(exponent))


def assert_inside(number, span):
    lo, hi = as_number(span.lo), as_number(span.hi)
    assert lo - TINY <= inexact(number) <= hi + TINY
    if isinstance(number, Fraction):
        assert not (span.lo_open and inexact(number) == lo)
        assert not (span.hi_open and inexact(number) == hi)


@st.composite
def ranges(draw):
    """A value, and an interval around it whose ends are often the value itself, zero or infinite."""
    member = draw(st.sampled_from(VALUES))
    lo = draw(st.sampled_from([None, member, *(v for v in VALUES if v < member)]))
    hi = draw(st.sampled_from([None, member, *(v for v in VALUES if v > member)]))
    ends = BELOW_ALL if lo is None else Interval.of(lo).lo, ABOVE_ALL if hi is None else Interval.of(hi).hi
    return member, Interval(*ends, lo != member and draw(st.booleans()), hi != member and draw(st.booleans()))


@fuzzing(500)
@given(expressions, ranges(), ranges(), ranges(), st.sampled_from([2, 8, 64, 200]))
def test_an_enclosure_holds_the_value_at_any_precision(text, x, y, n, bits):
    term, chosen = read(text)[0], {"x": x, "y": y, "n": n}
    with suppress(Undefined, Unsure):
        number = value(term, {name: pair[0] for name, pair in chosen.items()})
        assert_inside(number, enclose(term, {var(name): pair[1] for name, pair in chosen.items()}, bits))


@fuzzing(300)
@given(ranges(), ranges())
def test_a_product_of_intervals_holds_the_product(a, b):
    with ctx.workprec(64):
        assert_inside(a[0] * b[0], a[1].times(b[1]))


@pytest.mark.slow
@fuzzing(250)
@given(expressions, domains)
def test_what_is_evident_is_true(text, conditions):
    term, context = read(text, conditions)
    for _, number in values(term, context):
        assert_inside(number, context.known.enclosures()(term))
        with suppress(Unsure):
            assert sign(number) in context.signs(term)
        if context.known.is_integer(term):
            assert abs(inexact(number) - mp.nint(inexact(number))) < 1e-60


@pytest.mark.slow
@fuzzing(300)
@given(expressions, domains)
def test_the_normal_form_is_defined_and_equal_wherever_the_term_is_defined(text, conditions):
    term, context = read(text, conditions)
    try:
        whole_roots = in_algebra(context.known, lambda ring: ring.term(ring.normal(term)), factors_radicands=False)
        forms = [context.expanded(term), context.simplified(term), whole_roots]
    except Rejected:
        return
    for point, number in values(term, context):
        for form in forms:
            with suppress(Unsure):
                assert gap_sign(value(form, point), number) == 0


@pytest.mark.slow
@fuzzing(200)
@given(expressions)
def test_the_conditions_suffice_and_the_violations_are_fatal(text):
    term, context = read(text)
    for point in islice(points(context.facts, term, stride=7), 30):
        with suppress(Unsure):
            if all(holds(condition, point) for condition in definedness(term)):
                assert is_defined(term, point)
        with suppress(Unsure, Undefined):
            if any(holds(violation, point) for violation in violations(term)):
                assert not is_defined(term, point)


@fuzzing(150)
@given(expressions)
def test_where_a_term_is_smooth_its_derivative_is_both_one_sided_slopes(text):
    (term, context), x, step = read(text), var("x"), Fraction(1, 10**40)
    try:
        conditions, slope = smoothness(term, x), derivative(term, x)
    except Rejected:
        return
    for point, number in islice(values(term, context), 8 * (x in term.free)):
        with suppress(Unsure):
            if all(holds(condition, point) for condition in conditions):
                wanted = inexact(value(slope, point))
                for shift in (step, -step):
                    rise = both(lambda a, b: a - b, value(term, {**point, "x": point["x"] + shift}), number)
                    assert abs(
                        inexact(rise / shift if isinstance(rise, Fraction) else rise / inexact(shift)) - wanted
                    ) < 1e-15 * (1 + abs(wanted) + abs(inexact(number)))
