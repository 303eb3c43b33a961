"""Exact points of a domain worth trying, simplest first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice, product

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import difference
from symgeo.strategies.points.charts import Axis, Chart
from symgeo.strategies.points.numeric import Point, is_explicit, simplest_between, value
from symgeo.strategies.polynomials.models import suggested_values
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import HALF, PI, RELATIONS, ZERO, Term, call, conjuncts, fresh, num, substitute, subterms

Exact = dict[Term, Term]
BITS = 256
_FAVOURITES = "0 1 2 1/2 -1 3 1/3 2/3 -2 -1/2 1/4 3/4 4 3/2 5 10 1/10 9/10 -10 100"
_PLAIN = [num(Fraction(text)) for text in _FAVOURITES.split()]
_BALANCED_COUNTS, _NEAR_ZERO = range(3, 6), num(Fraction(1, 10**6))
_WHOLE = [num(n) for n in (0, 1, 2, 3, -1, 4, 5, -2, -3, *range(6, 200))]


def complexity(term: Term) -> tuple[int, int]:
    """The one meaning of "simpler": a rational before a formula, then fewer digits, then no minus sign."""
    numbers = [node.data for node in subterms(term) if node.op == "num"]
    digits = sum(abs(n.numerator).bit_length() + n.denominator.bit_length() for n in numbers)
    return 8 * (term.size - 1) + digits, sum(n < 0 for n in numbers)


def numeric_point(point: Mapping[Term, Term]) -> dict[Term, arb]:
    return {x: value(term, {}) for x, term in point.items()}


def tidy(term: Term, point: Mapping[Term, Term]) -> Term:
    there = substitute(term, point)
    with suppress(Rejected):
        return there if there.op == "num" else min(there, Context().simplified(there), key=complexity)
    return there


def near(number: arb, digits: int) -> Term:
    """The simplest rational that agrees to about so many significant digits."""
    middle = fraction(number.mid()) if abs(number.mid()) > 1e-300 else Fraction(0)
    slack = abs(middle) / 10**digits
    return num(simplest_between(middle - slack, middle + slack))


def recognised(number: arb) -> Term:
    """The simplest of a few closed forms that agrees with a number found by minimising."""
    sign = -1 if number < 0 else 1
    forms = [near(number, 7), near(number / arb.pi(), 7) * PI, sign * near(number * number, 7) ** HALF]
    if 1e-9 < abs(number) < 40:
        forms += [call("log", near(number.exp(), 7)), sign * call("exp", near(abs(number).log(), 7))]
    return ZERO if abs(number) < 1e-9 else min(forms, key=lambda form: complexity(form)[0] - 7 * form.size)


def _options(chart: Chart, axis: Axis, point: Exact, special: Sequence[Term]) -> list[Term]:
    """Values for one variable, given those of the earlier ones."""
    if axis.pins:
        return [tidy(pin, point) for pin in axis.pins]
    numbers = numeric_point(point)
    ends = [tidy(end, point) for _, end, _ in chart.ends(axis, numbers)]
    placed = [chart.place(axis, numbers, coordinate) for coordinate in (0.0, -1.1, 1.1)]
    inner = [near(number, digits) for number in placed if number.is_finite() for digits in (1, 3, 12, 40)]
    ready = [term for term in special if term.free <= {*point, axis.x} and axis.x in term.free]
    roots = [root for term in ready for root in solutions(Context(), substitute(term, point), axis.x)]
    plain = _WHOLE if axis.whole else _PLAIN
    facts = [
        fact for fact in (*chart.explicit, *chart.compound) if axis.x in fact.free and fact.free <= {*point, axis.x}
    ]

    def fitting(terms: Sequence[Term], most: int) -> list[Term]:
        trials = ((term, {**numbers, axis.x: value(term, {})}) for term in dict.fromkeys(terms))
        fit = (term for term, trial in trials if trial[axis.x].is_finite() and chart.satisfies(trial, facts))
        return list(islice((term for term in fit if not axis.whole or value(term, {}).is_integer()), most))

    simple = fitting(plain, 200 if len(chart.axes) == 1 else 12)
    awkward = fitting([*ends, *point.values(), *roots], 12)
    return list(dict.fromkeys([*simple[:2], *awkward, *simple[2:], *fitting(inner, 3)]))


def simple_points(chart: Chart, special: Sequence[Term] = (), start: Exact | None = None) -> Iterator[Exact]:
    """Plain values, ends, diagonals and the zeros of the `special` terms, by the sum of their places in line."""
    options: dict[tuple[Term, ...], list[Term]] = {}
    boundaries = [difference(fact)[0] for fact in chart.explicit if fact.size > 5]
    boundaries += [term for fact in chart.compound for term in critical_terms(fact) if is_explicit(term)]

    def filled(point: Exact, budget: int) -> Iterator[Exact]:
        if len(point) == len(chart.axes):
            yield from [point] * (budget == 0)
            return
        axis, key = chart.axes[len(point)], tuple(point.values())
        if key not in options:
            with ctx.workprec(BITS):
                given = (start or {}).get(axis.x)
                options[key] = [given] if given else _options(chart, axis, point, [*special, *boundaries])
        for place, option in enumerate(options[key][: budget + 1]):
            yield from filled({**point, axis.x: option}, budget - place)

    for budget in count():
        if budget > (200 if len(chart.axes) == 1 else 30) or len(options) > 1500:
            return
        yield from filled({}, budget)


def balanced_points(chart: Chart) -> Iterator[Exact]:
    """Where a constraint on three or more variables is met with some of them equal, and the others at or near 0."""
    names = [axis.x for axis in chart.axes]
    surfaces = [fact for fact in chart.explicit if fact.op != "!=" and len(fact.free) == len(names)]
    if not surfaces or len(names) not in _BALANCED_COUNTS:
        return
    gap = difference(min(surfaces, key=lambda fact: fact.op != "=="))[0]
    t = fresh("t", *names)
    small = [ZERO if 0 in chart.context.signs(x) else _NEAR_ZERO for x in names]
    for pattern in sorted(product((True, False), repeat=len(names)), key=sum, reverse=True):
        line = {x: t if moves else rest for x, moves, rest in zip(names, pattern, small, strict=True)}
        for root in solutions(Context(), substitute(gap, line), t):
            yield {x: root if place is t else place for x, place in line.items()}


def exact_point(chart: Chart, numbers: Point) -> Exact:
    """The point as rationals, but for variables that an equation fixes or that sit on an end."""
    point: Exact = {}
    for axis in chart.axes:
        formulas = [tidy(term, point) for term in (*axis.pins, *(bound.end for bound in axis.bounds))]
        matching = [
            term for term in formulas if value(term, {}).is_finite() and value(term, {}).overlaps(numbers[axis.x])
        ]
        point[axis.x] = matching[0] if matching else num(fraction(numbers[axis.x].mid()))
    return point


def solved_point(chart: Chart, *relations: Term) -> Exact | None:
    """A point that z3 suggests for the explicit facts and the relations."""
    try:
        values = suggested_values(chart.context.known, (*chart.explicit, *relations))
    except Rejected:
        return None
    return None if values is None else {axis.x: values.get(axis.x, num(1)) for axis in chart.axes}


def critical_terms(statement: Term) -> list[Term]:
    """Terms at whose zeros a statement is most likely to fail: the gap itself, denominators, and kinks."""
    found = []
    for node in subterms(statement, bound=True):
        if node.op in RELATIONS and not (node.op == "==" and node in conjuncts(statement)):
            found.append(difference(node)[0])
        elif node.op in FUNCTIONS and (smooth := FUNCTIONS[node.op].smooth):
            usual = (condition.args[0] if condition.op == "or" else condition for condition in smooth(*node.args))
            found += [difference(condition)[0] for condition in usual if condition.op in RELATIONS]
    return [term for term in dict.fromkeys(found) if term.free and term.op != "var" and term.size < 200][:12]
