"""Refutations of polynomial systems: false ones are rejected, and root isolation agrees with independent deciders."""

from contextlib import nullcontext
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest
import sympy
import z3
from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import ANY, SIGNS
from symgeo.kernel.polynomials.cells import check_cells
from symgeo.kernel.polynomials.lines import Line
from symgeo.kernel.polynomials.refutation import check_refutation
from symgeo.kernel.polynomials.roots import between_roots
from symgeo.kernel.polynomials.solver import assertion, solver_for

RING = fmpq_mpoly_ctx.get(("x", "y", "z"), "lex")
x, y, z = RING.gens()
X, Y, Z, FIRST, SECOND, THIRD = range(6)


def lines(*constraints):
    """The unknowns, and then each polynomial with its relation to 0."""
    given = [Line(poly, SIGNS[relation]) for poly, relation in constraints]
    return [*(Line(unknown, ANY) for unknown in RING.gens()), *given]


def total(*monomials):
    return "sum", tuple((Fraction(weight), tuple(powers)) for weight, *powers in monomials)


def absurd(*steps):
    return steps, ("absurd", -1)


def cells(places, equations, free):
    return (), ("cells", places, equations, free)


def by_walls(walls, degree):
    return absurd(("walls", THIRD, walls, degree))


def has_solution(system):
    answer = solver_for(3, [*map(assertion, system)], 20_000, z3.Context()).check()
    return None if answer == z3.unknown else answer == z3.sat


FARKAS = absurd(total((1, (FIRST, 1)), (1, (SECOND, 1))))
SQUARE = absurd(total((1, (X, 1)), (-1, (Y, 1))), total((1, (FIRST, 1)), (1, (SECOND, 2))))
ON_CIRCLE = cells((SECOND, THIRD), ((FIRST, Y),), (X,))
WALLS = (x - 1, ">"), (2 - x, ">")
CIRCLE = x * x + y * y - 1, "=="


@pytest.mark.parametrize(
    ("system", "refutation"),
    [
        (lines((x - y, ">"), (y - x, ">=")), FARKAS),
        (lines((2 * x * y - x * x - y * y, ">")), SQUARE),
        (lines(*WALLS, (x * x - 4, ">")), by_walls((FIRST, SECOND), 2)),
        (lines((x * x + y * y - 1, "<"), (x * y - 1, ">")), cells((FIRST, SECOND), (), (X, Y))),
        (lines(CIRCLE, (2 * y, "!="), (2 * x + 2 * y - 3, ">")), ON_CIRCLE),
    ],
)
def test_a_true_refutation_is_accepted(system, refutation):
    assert has_solution(system) is False
    check_refutation(RING, system, refutation)


FALSE_REFUTATIONS = {
    "nothing is strict": (lines((x - y, ">="), (y - x, ">=")), FARKAS),
    "the sum is not constant": (lines((x - y, ">"), (y, ">")), FARKAS),
    "the constant has the right sign": (lines((x, ">"), (1 - x, ">")), FARKAS),
    "a weight is negative": (lines((x, ">"), (x, ">=")), absurd(total((1, (FIRST, 1)), (-1, (SECOND, 1))))),
    "a square may vanish": (lines((2 * x * y - x * x - y * y, ">=")), SQUARE),
    "an odd power is no square": (lines((-(x**3), ">")), absurd(total((1, (FIRST, 1)), (1, (X, 3))))),
    "a power is 0": (lines((x, "==")), absurd(total((1, (FIRST, 0))))),
    "the division is not exact": (lines((x * 0 + 1, ">"), (x, ">")), absurd(("quotient", FIRST, SECOND))),
    "the divisor may be zero": (lines((x, "=="), (x, ">=")), absurd(("quotient", FIRST, SECOND))),
    "the divisor is zero": (lines((x * 0, "==")), absurd(("quotient", FIRST, FIRST))),
    "two polynomials meet": (lines((x, ">"), (y, "<")), absurd(("meet", FIRST, SECOND))),
    "a case is missing": (lines((x, ">=")), ((), ("cases", X, (("<", absurd(("meet", FIRST, SECOND))),)))),
    "one case leaks into another": (
        lines((x, ">=")),
        ((), ("cases", X, (("<", absurd(("meet", FIRST, SECOND))), (">=", absurd(("meet", FIRST, SECOND)))))),
    ),
    "a coefficient has the wrong sign": (lines(*WALLS, (x * x - 2, ">")), by_walls((FIRST, SECOND), 2)),
    "the walls may vanish": (lines((x, ">="), (x * 0 + 1, ">"), (-x * x, ">=")), by_walls((FIRST, SECOND), 2)),
    "a wall is not linear": (lines((x * x + x, ">"), WALLS[1], (-x, ">")), by_walls((FIRST, SECOND), 1)),
    "the walls are dependent": (lines((x, ">"), (2 * x, ">"), (x - 1, ">")), by_walls((FIRST, SECOND), 1)),
    "the walls miss an unknown": (lines(*WALLS, (-y, ">")), by_walls((FIRST, SECOND), 1)),
    "the degree is too low": (lines(*WALLS, (x * x - 2, ">")), by_walls((FIRST, SECOND), 1)),
    "no such step": (lines(), absurd(("guess", X))),
    "no such ending": (lines(), ((), ("trust", X))),
    "a weak line has a single point": (lines((x * x, "<=")), cells((FIRST,), (), (X,))),
    "an unknown is left out": (lines((x * y, ">")), cells((FIRST,), (), (X,))),
    "an unknown is fixed and free": (lines((x * x - 2, "=="), (x, ">")), cells((SECOND,), ((FIRST, X),), (X,))),
    "a cell is very narrow": (lines(((10**9 * x - 1) * (10**9 * x - 2), "<")), cells((FIRST,), (), (X,))),
    "a cell is a small disc": (
        lines(((x - 3) ** 2 + (y - 5) ** 2 - fmpq_mpoly("1/1000000", RING), "<")),
        cells((FIRST,), (), (X, Y)),
    ),
    "a cell lies between two curves": (
        lines((y - x * x, ">"), (y - 20 * x + 99, "<")),
        cells((FIRST, SECOND), (), (X, Y)),
    ),
    "a cell is by an asymptote": (lines(((x - 7) * y - 1, ">"), (y, ">")), cells((FIRST, SECOND), (), (X, Y))),
    "a cone is on the negative side": (lines((x, "<"), (x * y, "<")), cells((FIRST, SECOND), (), (X, Y))),
    "an inequality passes for an equation": (lines((x * x + 1, ">")), cells((), ((FIRST, X),), ())),
    "the curve is an isolated point": (lines((x * x + y * y, "==")), cells((), ((FIRST, Y),), (X,))),
    "the equations are out of order": (
        lines((x - y, "=="), (y * y - 2, "=="), (x * 0 + 1, ">")),
        cells((THIRD,), ((FIRST, X), (SECOND, Y)), ()),
    ),
    "an arc is short": (lines(CIRCLE, (2 * y, "!="), (1000 * x + 1000 * y - 1414, ">")), ON_CIRCLE),
    "the other root is a solution": (lines((x * x - 2, "=="), (x, "<")), cells((SECOND,), ((FIRST, X),), ())),
}


@pytest.mark.parametrize("flaw", FALSE_REFUTATIONS)
def test_a_false_refutation_is_rejected(flaw):
    system, refutation = FALSE_REFUTATIONS[flaw]
    assert has_solution(system)
    with pytest.raises(Rejected):
        check_refutation(RING, system, refutation)


def test_a_huge_power_or_resultant_is_refused():
    with pytest.raises(Rejected, match="too large"):
        check_refutation(RING, lines((x + y + z + 1, ">")), absurd(total((1, (FIRST, 1000)))))
    with pytest.raises(Rejected, match="too large"):
        check_cells([Line((x + y + z + 1) ** 30 + x * y, SIGNS["<"])], [], [X, Y, Z])


def test_one_point_lies_between_each_two_roots():
    random, t = Random(0), sympy.Symbol("t")
    for _ in range(30):
        poly = fmpq_poly([1])
        for _ in range(random.randint(1, 4)):
            poly *= fmpq_poly([*(random.randint(-9, 9) for _ in range(random.randint(1, 3))), 2]) ** random.randint(
                1, 2
            )
        reference = sympy.Poly([int(weight) for weight in reversed(poly.coeffs())], t).sqf_part()
        points = [sympy.Rational(str(point)) for point in between_roots(poly)]
        assert all(reference.eval(point) for point in points)
        assert [reference.count_roots(*pair) for pair in pairwise(points)] == [1] * reference.count_roots()


def random_poly(random, unknowns, degree):
    poly = RING.constant(random.randint(-3, 3))
    for _ in range(4):
        monomial = RING.constant(random.randint(-3, 3))
        for _ in range(random.randint(1, degree)):
            monomial *= random.choice(unknowns)
        poly += monomial
    return poly


@pytest.mark.slow
def test_root_isolation_decides_strict_systems_as_z3_does():
    random, answers = Random(1), []
    for trial in range(90):
        unknowns = [x, y, z] if trial % 3 else [x, y]
        strict = [Line(random_poly(random, unknowns, 2), SIGNS[random.choice("<>")]) for _ in range(3)]
        strict.append(Line(x * x + y * y - random.randint(1, 4), SIGNS["<"]))
        equations = [(Line(z * z - random_poly(random, [x, y], 2), SIGNS["=="]), Z)] if trial % 3 else []
        strict += [Line(2 * z, SIGNS[">"])] if equations else []
        expected = has_solution([*strict, *(line for line, _ in equations)])
        answers.append(expected)
        if expected is not None:
            with pytest.raises(Rejected, match="has a solution") if expected else nullcontext():
                check_cells(strict, equations, [X, Y])
    assert min(answers.count(True), answers.count(False)) > 15
