"""Every field of every function's record, against mpmath, on a grid that holds the edges of the domains."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from inspect import signature
from itertools import combinations, product
from pathlib import Path

import pytest
from flint import acb, arb, arb_series, ctx
from formulas import ARITIES, NAMED
from oracle import Undefined, Unsure, apply, holds, inexact, is_defined, mp, sign, value

from symgeo.kernel.asymptotics.expansion import expand
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.record import Function, Whole
from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, Interval, ball
from symgeo.kernel.regularity import continuity, definedness, smoothness
from symgeo.kernel.rules.domains import violations
from symgeo.syntax.parser import parse_expression
from symgeo.terms import OPERATORS, Sort, call, num, subterms, unfold, var

GRID = [Fraction(text) for text in ("-3", "-3/2", "-1", "-1/4", "0", "1/2", "1", "7/4", "2")]
# The first of two arguments. mpmath is slow at the others.
ORDERS = {"polygamma": "0 1 2", "polylog": "-1 1 2", "imag_dilog": "1/4", "besselk": "-3/2 1/4 1/2 5/2"}
ORDERS |= dict.fromkeys(["besseli", "besselj"], "-1 -1/2 0 1/4 3/2 2") | {"uppergamma": "-1/2 1/4 1 3/2 3"}
STEP = Fraction(1, 10**30)

each_record = pytest.mark.parametrize("record", FUNCTIONS.values(), ids=list(FUNCTIONS))


def grid(record):
    if record.name in ORDERS:
        return list(product(map(Fraction, ORDERS[record.name].split()), GRID))
    if record.name in ("add", "mul", "min", "max"):
        return list(product(GRID[1::2], repeat=2))
    return list(product(GRID, repeat=len(signature(record.enclosure).parameters)))


@cache
def truth(name, args):
    """The value, None where there is none, and nan where mpmath cannot say."""
    try:
        return inexact(apply(name, list(args)))
    except Undefined:
        return None
    except Unsure:
        return mp.nan


def known_values(record):
    found = ((args, truth(record.name, args)) for args in grid(record))
    return [(args, number) for args, number in found if number is not None and mp.isfinite(number)]


def number_of(real):
    if not real.is_finite():
        return mp.inf if real > 0 else -mp.inf if real < 0 else mp.nan
    mantissa, exponent = real.mid().man_exp()
    return mp.ldexp(int(mantissa), int(exponent))


def is_inside(number, span):
    lo, hi = number_of(span.lo), number_of(span.hi)
    on_open_end = (span.lo_open and number == lo) or (span.hi_open and number == hi)
    return lo - 1e-60 <= number <= hi + 1e-60 and not on_open_end


def is_close(first, second, digits=12):
    return abs(inexact(first) - inexact(second)) <= mp.mpf(10) ** -digits * (1 + abs(inexact(second)))


def all_hold(conditions, point):
    with suppress(Unsure):
        return all(holds(condition, point) for condition in conditions)
    return False


def moved(args, position, to):
    return (*args[:position], to, *args[position + 1 :])


def one_variable_calls(record):
    """For each point and position: the call with x in that position, x's value, and the true function of x."""
    for args in grid(record):
        for position in range(record.name == "polygamma", len(args)):
            term = call(record.name, *moved(args, position, var("x")))
            if term.op == record.name:
                yield term, args[position], lambda x, a=args, p=position: truth(record.name, moved(a, p, x))


def test_a_record_has_no_default_for_where_it_is_defined_continuous_or_smooth():
    with pytest.raises(TypeError, match="'defined', 'continuous', and 'smooth'"):
        Function(name="new", enclosure=abs, value=abs)


@each_record
def test_domain(record):
    accepted = 0
    for args in grid(record):
        term, number = call(record.name, *args), truth(record.name, args)
        if all_hold(definedness(term), {}):
            accepted += 1
            assert number is not None, term
        if any(all_hold([violation], {}) for violation in violations(term)):
            assert number is None, term
        if number is not None and record.necessary:
            assert all_hold(record.necessary(*map(num, args)), {}), term
    assert accepted


@each_record
def test_values(record):
    computed = 0
    for args, number in known_values(record):
        with ctx.workprec(128):
            found = record.value(*map(ball, args))
            extended = record.holomorphic(*(acb(ball(arg)) for arg in args)) if record.holomorphic else acb("nan")
        computed += found.is_finite()
        assert not found.is_finite() or is_close(number_of(found), number), args
        assert not extended.is_finite() or is_close(number_of(extended.real), number), args
        assert not extended.is_finite() or abs(extended.imag) < 1e-15, args
        assert Interval.of(found).signs >= {mp.sign(mp.chop(number, 1e-90))}
    assert computed > 0.8 * len(known_values(record))


def spans_around(x):
    end = Interval.of(x).lo
    yield from (Interval(end, end), Interval(end, ABOVE_ALL), Interval(BELOW_ALL, end))
    yield from (Interval(end - 0.125, end + 0.0625, True, True), Interval(end - 3, end + 1))


@each_record
def test_enclosures_and_preimages(record):
    for args, number in known_values(record):
        for spans in product(*map(spans_around, args)):
            assert is_inside(number, record.enclosure(*spans)), (args, spans)
        if record.preimage:
            image = record.enclosure(*map(Interval.of, args))
            assert is_inside(inexact(args[0]), record.preimage(image, *map(num, args))), args


@each_record
def test_continuity_and_derivatives(record):
    x = var("x")
    for term, at, function in one_variable_calls(record):
        with suppress(Rejected):
            conditions = continuity(term, x)
            for near in (at - STEP, at + STEP):
                if all_hold(conditions, {"x": at}) and all_hold(conditions, {"x": near}):
                    assert is_close(function(near), function(at), 6), (term, at)
        with suppress(Rejected, Unsure):
            if all_hold(smoothness(term, x), {"x": at}):
                slope = value(derivative(term, x), {"x": at})
                for step in (-STEP, STEP):
                    assert is_close((function(at + step) - function(at)) / inexact(step), slope), (term, at)


@each_record
def test_complex_and_taylor_forms_are_finite_only_off_singular_points(record):
    for term, at, function in one_variable_calls(record):
        if term.args[-1].op != "var":
            continue
        wide = acb(arb(ball(at), 1e-9), arb(0, 1e-9))
        fixed = [acb(ball(arg.data)) for arg in term.args[:-1]]
        slopes = []
        if record.holomorphic and record.holomorphic(*fixed, wide).is_finite() and function(at) is not None:
            slopes.append((function(at) - function(at - STEP)) / inexact(STEP))
        with suppress(ValueError), ctx.workprec(128):
            if record.taylor and (series := record.taylor(arb_series([ball(at), 1], prec=3)))[1].is_finite():
                slopes.append(number_of(series[1]))
        for slope in slopes:
            assert is_close((function(at + STEP) - function(at)) / inexact(STEP), slope), (term, at)


@each_record
def test_normal_forms_signs_and_whole_values(record):
    for args, number in known_values(record):
        term = call(record.name, *args)
        with suppress(Unsure):
            assert is_close(value(Context().expanded(term), {}), number), term
        if record.signs:
            with suppress(Unsure):
                assert sign(apply(record.name, list(args))) in record.signs(Context().known, *map(num, args)), term
        if record.whole is Whole.ALWAYS or (record.whole and all(arg.denominator == 1 for arg in args)):
            assert is_close(number, mp.nint(number)), term


@pytest.mark.parametrize("name", [name for name, record in FUNCTIONS.items() if record.formula])
def test_a_formula_has_the_same_domain_and_values(name):
    for args in grid(FUNCTIONS[name]):
        formula = FUNCTIONS[name].formula(*map(num, args))
        if truth(name, args) is None:
            with pytest.raises(Undefined):
                value(formula, {})
        else:
            with suppress(Unsure):
                assert is_close(value(formula, {}), truth(name, args))


def test_each_function_of_the_table_has_a_record_or_unfolds():
    rows = [row for row in OPERATORS.values() if row.spellings and row.gives is Sort.NUMBER]
    plain = [row for row in rows if set(row.takes) <= {Sort.NUMBER} and not (row.binds or row.lazy)]
    assert [row.name for row in plain if (row.name in FUNCTIONS) == bool(row.unfolds)] == ["oo"]


def test_the_manual_lists_every_function():
    manual = (Path(__file__).parents[2] / "docs/functions.md").read_text()
    assert [name for name in NAMED if f"`{OPERATORS[name].spellings[0]}`" not in manual] == []


@pytest.mark.parametrize("name", [name for name in NAMED if name not in FUNCTIONS and name != "E"])
def test_notation_unfolds_to_the_same_domain_and_values(name):
    for args in product(GRID, repeat=ARITIES[name]):
        term, number = unfold(call(name, *args)), truth(name, args)
        with suppress(Unsure):
            assert is_defined(term, {}) == (number is not None) or mp.isnan(number), args
            assert number is None or mp.isnan(number) or is_close(value(term, {}), number), args


@pytest.mark.parametrize("name", [name for name, record in FUNCTIONS.items() if record.bounds])
def test_known_bounds(name):
    for x in map(Fraction, ["-1/2", "1/100", "1/2", "1", "1001/1000", "3/2", "4", "60"]):
        for bound in FUNCTIONS[name].bounds(num(x)):
            assert not holds(bound.provided, {}) or holds(call(bound.relation, call(name, x), bound.value), {})


@pytest.mark.parametrize("name", [name for name, record in FUNCTIONS.items() if record.monotone])
def test_monotonicity(name):
    direction, start, strict = FUNCTIONS[name].monotone
    values = [number for (x,), number in known_values(FUNCTIONS[name]) if start is None or x >= start.data]
    assert len(values) > 1
    for earlier, later in combinations(values, 2):
        assert direction * (later - earlier) > 0 or (not strict and later == earlier)


@each_record
def test_a_series_at_a_point_gives_the_values_beside_it(record):
    """Orders of the error, and series at infinity, are tested with the limits."""
    x = var("x")
    for (term, at, function), side in product(one_variable_calls(record), (1, -1)):
        if term.args[-1] is not x:
            continue
        try:
            expansion, series = expand(Context(), call("limit", term, x, at, data=side), 2, False, False)
        except Rejected:
            continue
        is_plain = all(base == 0 for monomial in series.monomials for base, _ in monomial)
        if is_plain and all_hold([need for need in expansion.needs if hasattr(need, "op")], {}):
            with suppress(Unsure):
                total = sum(inexact(value(weight, {})) * size(monomial) for monomial, weight in series.terms)
                slack = 1e6 * sum(map(size, series.errors)) + 1e-100 * (1 + abs(total))
                assert abs(function(at + side * STEP) - total) <= slack, (term, at, side)


def size(monomial):
    return mp.fprod(inexact(STEP) ** -inexact(value(exponent, {})) for _, exponent in monomial)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name}({order}, x)" for name in ("besseli", "besselj", "besselk") for order in ("-1/2", "7/2")),
        *(f"{name}(n + 3, x) + 2*{name}(n - 1, x) + 3*{name}(n + 1, x)" for name in ("besseli", "besselj", "besselk")),
        "uppergamma(n + 2, x) + 2*uppergamma(n - 1, x) + uppergamma(5/2, x)",
        *(f"digamma({value})" for value in ("1/3", "-5/3", "3/4", "13/4", "1/6", "-1/6")),
    ],
)
def test_recurrences_and_special_values_in_the_normal_form(text):
    term, point = unfold(parse_expression(text)), {"x": Fraction(7, 4), "n": Fraction(1, 3)}
    normal = Context.of([call(">", var("x"), 0)]).expanded(term)
    assert normal is not term and is_close(value(normal, point), value(term, point))


@pytest.mark.parametrize("order", range(6))
def test_the_reflection_of_polygamma_keeps_the_value(order):
    head = ("polygamma", order) if order else ("digamma",)
    one, other = (call(*head, num(Fraction(top, 7))) for top in (2, 12))
    term = one - (-1) ** order * other
    normal = Context().expanded(term)
    assert all(node.op not in ("digamma", "polygamma") for node in subterms(normal))
    assert enclose(normal - term).magnitude().hi < 1e-6
